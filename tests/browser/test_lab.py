import numpy as np
from playwright.sync_api import expect

from geoapp import LabLesson
from geoapp.hosts.snapshot import snapshot
from geoapp.nn.descent import epoch_order
from tests.support.gestures import (
    field,
    open_menu,
    saved,
    selected,
    settled,
    step,
    swipe,
    tap,
)
from tests.support.lessons import trained

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
PLAYGROUND = (
    "https://playground.tensorflow.org/#activation=relu&dataset=xor&networkShape=3&xTimesY=true"
    "&activation_hide=true&numHiddenLayers_hide=true&sinX_hide=true&stepButton_hide=true"
)


def test_the_diagram_adds_layers_and_features_freezes_a_layer_and_switches_off_a_unit(visit):
    tab = visit("lab")
    for name in ("Add a layer", "Units in layer 3: more", "x₁x₂", "Freeze W₁"):
        settled(tab).page.locator(".card.network").get_by_role("button", name=name).click()
    tap(tab, "network", "neurons", "2:1")
    expect(tab.page.get_by_role("heading", name="computes")).to_be_visible()
    tab.button("Off").click()
    before = saved(tab)
    step(tab, 2)
    after = saved(tab)
    assert (after.sizes, after.off) == ((3, 4, 2, 3, 1), ("2.2",))
    assert np.array_equal(after.layers[0].W, before.layers[0].W)
    assert not np.array_equal(after.layers[1].W, before.layers[1].W)
    tab.button("Same start").click()
    assert np.array_equal(saved(tab).network.theta, before.network.theta)


def test_a_mouse_paints_and_erases_while_it_trains_and_the_points_survive_a_reload(visit):
    tab = visit("lab?speed=3")
    tab.button("Train").click()
    tab.button("Paint +1").click()
    settled(tab).drag("plane", (-5, 5), (-2, 5))
    tab.button("Erase points").click()
    settled(tab).drag("plane", (-1, 0), (1, 0))
    settled(tab).button("Pause").click()
    paint, drawn = saved(tab).paint, tab.drawn("plane", "samples")
    assert len(paint.added) and len(paint.erased)
    assert paint.added[:, 1].min() > 4
    tab.page.reload()
    assert tab.ready().drawn("plane", "samples")["x"] == drawn["x"]
    tab.button("Copy link").click()
    expect(tab.shown("notice")).to_contain_text("the points that you painted")


def test_a_finger_paints_up_a_picture_without_scrolling_the_page(visit):
    tab = visit("mixed?speed=3", **PHONE)
    tab.button("Train").tap()
    tab.page.locator("#brush-1").tap()
    settled(tab).picture("plane").scroll_into_view_if_needed()
    scrolled = tab.page.evaluate("scrollY")
    swipe(tab, tab.at("plane", 2, -2), tab.at("plane", 2, 2))
    assert settled(tab).page.evaluate("scrollY") == scrolled
    tab.button("Pause").tap()
    assert saved(tab).paint.added[:, 1].max() > 1


def test_a_playground_link_brings_its_set_up_and_hides_its_controls(visit):
    tab = visit("lab")
    activation, sine = field(tab, "Activation"), tab.button("sin x₁")
    hidden = (activation, sine, tab.button("Add a layer"), tab.button("Step"))
    for control in hidden:
        expect(control).to_be_visible()
    open_menu(tab, "Playground link")
    field(tab, "Playground link").fill(PLAYGROUND)
    tab.button("Open this set-up").click()
    tab.page.keyboard.press("Escape")
    expect(field(tab, "Playground link")).to_be_hidden()
    settled(tab).page.reload()
    lesson = saved(tab.ready())
    assert (lesson.dataset, lesson.activation, lesson.sizes) == ("xor", "relu", (3, 3, 1))
    for control in hidden:
        expect(control).to_be_hidden()


def test_a_foreign_link_changes_nothing_and_a_mangled_one_opens(visit):
    tab = visit("lab")
    step(tab)
    open_menu(tab, "Playground link")
    field(tab, "Playground link").fill("https://example.com/?q=1&seed=3")
    tab.button("Open this set-up").click()
    expect(tab.shown("notice")).to_contain_text("neither a Playground link")
    expect(tab.shown("epoch")).to_have_text("1")
    field(tab, "Playground link").fill(PLAYGROUND.replace("&", "&amp;").replace("#", "%23") + ")")
    tab.button("Open this set-up").click()
    expect(field(tab, "Activation")).to_have_value("relu")


def test_a_snapshot_of_the_lab_rewinds_and_shows_a_unit_large(new_tab, tmp_path):
    (path := tmp_path / "lab.html").write_bytes(snapshot(trained(LabLesson(), 5)))
    tab = new_tab(offline=True).go(path.as_uri())
    output = tab.drawn("plane", "heat")
    tap(tab, "network", "neurons", "1:0")
    expect(selected(tab)).to_contain_text("Unit h")
    assert tab.drawn("plane", "heat") != output
    field(tab, "Time").press("Home")
    expect(tab.shown("epoch")).to_have_text("0")


def test_the_crossed_out_units_are_those_that_the_next_step_leaves_alone(visit):
    tab = visit("lab?hidden=8&batch_size=1&schedule=step&schedule_period=1&validation_fraction=0.2")
    open_menu(tab, "Training")
    tab.page.get_by_role("spinbutton", name="Dropout").fill("0.5")
    tab.page.keyboard.press("Enter")
    expect(tab.page.locator(".card.network")).to_contain_text("is dropped in the next step")
    tops = settled(tab).drawn("network", "frames")["top"][2:10]
    crossed = np.isin(tops, tab.drawn("network", "dropped")["top"])
    lesson = saved(tab)
    before = lesson.layers[1].W[0]
    lesson.train(1, batch=epoch_order(lesson.make_recipe(), 0, 200)[:1])
    assert 0 < crossed.sum() < 8 and np.array_equal(crossed, lesson.layers[1].W[0] == before)
    step(tab)
    expect(tab.shown("rate")).to_have_text("0.015")
    expect(tab.page.locator(".card.loss .legend")).to_contain_text("validation")
