"""Cards alone: enlarged for a hall, embedded in notes, and exported."""

import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.gestures import open_menu, place, rows, settled, step, tap
from tests.support.lessons import LAYOUTS, ONE_OF_EACH_PART
from tests.support.servers import GEOAPP, ROOT
from tests.support.tours import at_rest

SCROLLS = """() => {
  const { scrollWidth, scrollHeight } = document.documentElement;
  return scrollWidth > innerWidth || scrollHeight > innerHeight;
}"""
TICK_TYPE = "(box) => parseFloat(box.figure.view.model.below[0].major_label_text_font_size)"


def notes(new_tab, server, *frames):
    """A long page on the server's origin, with these frames at its top and its end."""
    tab = new_tab()
    body = '<p style="height: 1500px"></p>'.join(frames)
    tab.page.route("**/notes", lambda route: route.fulfill(body=body, content_type="text/html"))
    return tab.go(f"{server.url}/notes", lesson=False)


def frame(address, width=600, height=500):
    return f'<iframe src="{address}" width="{width}" height="{height}"></iframe>'


def test_a_card_enlarges_with_larger_type_and_keys_and_drags_go_on(visit):
    tab = visit("rows?hidden=2", viewport={"width": 1920, "height": 1080})
    plane = tab.picture("plane")
    small, small_type = plane.bounding_box()["height"], plane.evaluate(TICK_TYPE)
    plane.hover()
    tab.page.keyboard.press("f")
    expect(tab.picture("network")).to_be_hidden()
    tab.page.wait_for_function(f"(box) => ({TICK_TYPE})(box) > 20", arg=plane.element_handle())
    at_rest(tab)
    assert plane.bounding_box()["height"] > max(700, small)
    tab.page.keyboard.press("ArrowRight")
    expect(tab.shown("epoch")).to_have_text("1")
    tab.drag("plane", place(tab, "plane", "probe"), (-1, -2))
    assert place(tab, "plane", "probe") == pytest.approx((-1, -2), abs=0.03)
    tab.page.keyboard.press("Escape")
    expect(tab.picture("network")).to_be_visible()
    tab.page.wait_for_function(
        f"(box) => ({TICK_TYPE})(box) == {small_type}", arg=plane.element_handle()
    )


def test_every_card_on_show_has_a_button_that_enlarges_it(visit):
    tab = visit("logic")
    shown = tab.page.locator(".card[data-card]:not([data-card=text]):visible")
    for name in shown.evaluate_all("(cards) => cards.map((card) => card.dataset.card)"):
        card = tab.page.locator(f"[data-card={name}]")
        card.get_by_role("button", name="Enlarge").click()
        expect(shown).to_have_count(1)
        assert card.bounding_box()["width"] > 1300
        tab.button("Close").click()


@pytest.mark.parametrize("slug", ONE_OF_EACH_PART)
def test_chosen_cards_fill_a_small_frame_without_scrolling(new_tab, server, slug):
    main = LAYOUTS[slug].usual[0]
    tab = notes(new_tab, server, frame(f"{slug}?cards={main},bar"))
    inside = tab.page.frame_locator("iframe")
    for width, height in ((600, 500), (360, 400)):
        tab.page.locator("iframe").evaluate(
            "(f, [w, h]) => ([f.width, f.height] = [w, h])", [width, height]
        )
        for part in (inside.locator("[data-painted]"), inside.get_by_role("button", name="Train")):
            expect(part).to_be_in_viewport(ratio=1)
        expect(inside.get_by_test_id("epoch")).to_be_in_viewport(ratio=1)
        assert inside.locator("[data-painted]").bounding_box()["height"] > 0.6 * height
        assert not tab.page.frames[1].evaluate(SCROLLS)


def test_embeds_keep_their_work_apart_and_leave_the_page_its_keys_and_scrolling(new_tab, server):
    tab = notes(new_tab, server, *[frame("rows?cards=plane,bar&hidden=2")] * 2)
    first, second = (tab.page.frame_locator("iframe").nth(k) for k in range(2))
    for each in (first, second):
        expect(each.get_by_test_id("epoch")).to_have_text("0")
    assert tab.page.evaluate("[scrollY, document.activeElement.tagName]") == [0, "BODY"]
    first.locator("[data-painted]").hover()
    tab.page.mouse.wheel(0, 200)
    tab.page.wait_for_function("scrollY == 200")
    tab.page.keyboard.press("Space")
    tab.page.wait_for_function("scrollY > 200")
    for each, times in ((first, 1), (second, 2)):
        for epoch in range(1, times + 1):
            each.get_by_role("button", name="Step").click()
            expect(each.get_by_test_id("epoch")).to_have_text(str(epoch))
    alone = new_tab(tab.page.context).go(f"{server.url}/rows")
    expect(alone.shown("epoch")).to_have_text("0")
    tab.page.reload()
    expect(first.get_by_test_id("epoch")).to_have_text("1")
    expect(second.get_by_test_id("epoch")).to_have_text("2")


def test_embed_gives_a_line_that_shows_the_ticked_cards_with_these_weights(visit, new_tab, server):
    tab = visit("mixed")
    step(tab, 2)
    open_menu(tab, "Cards")
    tab.page.locator(".picker").get_by_label("Network", exact=True).check()
    tab.button("Show only these").click()
    expect(tab.picture("loss")).to_be_hidden()
    tab.page.reload()
    assert rows(tab.ready(), "network", "neurons")
    settled(tab).button("Embed").click()
    expect(tab.shown("notice")).to_contain_text("HTML")
    line = tab.page.get_by_label("Link", exact=True).input_value()
    inside = notes(new_tab, server, line).page.frame_locator("iframe")
    expect(inside.get_by_test_id("epoch")).to_have_text("2")
    expect(inside.locator("[data-painted]:visible")).to_have_count(2)
    tab.button("Full page").click()
    expect(tab.picture("loss")).to_be_visible()


def test_a_snapshot_of_some_cards_shows_them_alone(new_tab, tmp_path):
    command = [*GEOAPP, "export", "snapshot", "rows", "--epochs", "5", "-o", tmp_path / "a.html"]
    refused = subprocess.run(
        [*command, "--cards", "plan"], cwd=ROOT, capture_output=True, text=True
    )
    assert "--cards: There is no card “plan”. Did you mean plane?" in refused.stderr
    subprocess.run([*command, "--cards", "plane,loss"], cwd=ROOT, check=True)
    tab = new_tab(viewport={"width": 600, "height": 500}).go((tmp_path / "a.html").as_uri())
    expect(tab.page.locator("[data-card]:visible")).to_have_count(2)
    expect(tab.picture("loss")).to_be_in_viewport(ratio=1)
    assert not tab.page.evaluate(SCROLLS)


@pytest.mark.parametrize("address", ["backprop?cards=network", "backprop"])
def test_a_tap_opens_the_editor_beside_a_diagram_that_is_alone_or_enlarged(visit, address):
    tab = visit(address)
    if "cards" not in address:
        tab.page.locator("[data-enlarge=network]").click()
    expect(editor := tab.page.locator("[data-card=editor]")).to_be_hidden()
    expect(tab.page.locator(".chosen [data-picture=network]")).to_be_visible()
    at_rest(tab)
    tap(tab, "network", "neurons", "1:0")
    editor.get_by_role("spinbutton").first.fill("-3")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(".card.network .description")).not_to_contain_text("(0.75, 0.77)")
    tab.button("Close the editor").click()
    expect(editor).to_be_hidden()
