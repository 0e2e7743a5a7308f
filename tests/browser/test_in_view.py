"""What a user needs next is on the screen, and nothing lies over it."""

from playwright.sync_api import expect

from tests.support.gestures import enter, field, saved, settled, step

LAPTOP = {"width": 1280, "height": 720}
PHONE = {"width": 390, "height": 700}
COVERED = """(buttons) => buttons.filter((button) => {
  const { left, right, top, bottom } = button.getBoundingClientRect();
  const at = (x) => button.getRootNode().elementFromPoint(x, (top + bottom) / 2);
  return ![left + 2, right - 2].every((x) => button.contains(at(x)));
}).map((button) => button.id)"""


def test_with_no_square_or_cube_the_truth_table_takes_their_room(visit):
    tab = visit("logic", viewport=LAPTOP)
    truth, place = tab.page.locator("[data-card=truth]"), tab.page.locator("[data-card=plane]")
    room = place.bounding_box()
    for expression in ("!A", "A ^ B ^ C ^ D"):
        enter(tab, "Expression", expression)
        assert truth.bounding_box() == room
        expect(truth.locator("button.row").last).to_be_in_viewport()
    enter(tab, "Expression", "A ^ B ^ C")
    assert truth.bounding_box()["x"] > room["x"] + room["width"]


def test_on_a_phone_a_long_remedy_fits_and_so_does_the_labs_first_network(visit):
    tab = visit("lab?dataset=spiral&activation=linear&init=zero", viewport=PHONE)
    expect(tab.page.locator(".diagnosis button")).to_be_in_viewport(ratio=1)
    box = tab.picture("network").bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 390


def test_on_a_phone_a_mistake_and_a_diagnosis_come_into_view(visit):
    tab = visit("logic?hidden=", viewport=PHONE)
    expect(tab.page.locator(".diagnosis")).to_be_in_viewport(ratio=1)
    tab.button("Start again with 4 units").click()
    expect(tab.shown("diagnosis")).to_be_hidden()
    field(tab, "Expression").evaluate("(box) => box.scrollIntoView({ block: 'end' })")
    enter(tab, "Expression", "A &")
    expect(tab.page.locator(".problem")).to_be_in_viewport(ratio=0.99)


def test_every_button_over_the_labs_diagram_can_be_pressed_at_any_depth(visit):
    tab = visit("lab", viewport={"width": 1100, "height": 720})
    for depth in range(3, 9):
        tab.button("Add a layer").click()
        buttons = settled(tab).page.locator(".network .stepper button")
        assert (buttons.count(), buttons.evaluate_all(COVERED)) == (2 * depth + 2, [])
    tab.page.set_viewport_size(LAPTOP)
    assert not settled(tab).page.locator(".network .stepper button").evaluate_all(COVERED)
    tab.button("Units in layer 8: more").click()
    assert saved(tab).hidden == (4, *[2] * 6, 3)


def test_compare_has_the_test_accuracy_and_a_blank_canvas_a_third_class(visit):
    tab = visit("lab", viewport=LAPTOP)
    step(tab, 2)
    tab.button("Compare").click()
    tab.button("Pin this run").click()
    row = tab.shown("differences").get_by_role("row", name="Test accuracy")
    expect(row.get_by_role("cell")).to_have_text([tab.shown("test_accuracy").inner_text()] * 2)
    expect(row).to_be_in_viewport()

    tab.button("Blank canvas").click()
    tab.button("Add a class").click()
    expect(tab.button("Paint C")).to_have_attribute("aria-pressed", "true")
    tab.page.mouse.click(*tab.at("plane", -3, -3))
    assert saved(tab).data.T.tolist() == [[0, 0, 1]]
