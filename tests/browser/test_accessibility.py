import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from geoapp import BackpropLesson
from geoapp.hosts.snapshot import snapshot
from tests.support.gestures import field, hover, open_menu, settled, step, tap
from tests.support.lessons import trained

SERIOUS = """async (within) => {
  const { violations } = await axe.run(within, { resultTypes: ["violations"] });
  return violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
}"""


def violations(tab, within="html"):
    """Those that axe-core calls serious or critical, in light and in dark."""
    if tab.page.evaluate("!window.axe"):
        tab.page.evaluate(AXE_SCRIPT)
    found = []
    for scheme in ("dark", "light"):
        tab.page.emulate_media(color_scheme=scheme)
        expect(tab.page.locator(".app")).to_have_attribute("data-theme", scheme)
        found += [f"{scheme} {each}" for each in tab.page.locator(within).evaluate(SERIOUS)]
    return found


def test_the_gallery_has_no_serious_violation(new_tab, server):
    assert not violations(new_tab().go(server.url, lesson=False))


@pytest.mark.parametrize("slug", ["columns", "mixed"])
def test_a_lesson_with_a_unit_selected_has_no_serious_violation(visit, slug):
    tab = visit(slug)
    tap(tab, "network", "neurons", "1:0")
    assert not violations(tab)


@pytest.mark.parametrize(
    "slug", ["depth", "digits", "autoencoder", "filters", "letters", "attention"]
)
def test_a_lesson_with_cards_of_its_own_has_no_serious_violation(visit, slug):
    assert not violations(visit(slug))


def test_a_model_of_images_with_a_row_selected_has_no_serious_violation(visit):
    tab = visit("model?dataset=digits")
    tap(tab, "plane", "labels", "1:3")
    assert not violations(tab)


def test_an_exercise_and_its_open_tabs_have_no_serious_violation(visit):
    tab = visit("logic?exercise=xor-needs-a-layer&hidden=2")
    tab.button("A hint").click()
    found = violations(tab)
    for name, *buttons in (
        ("Why?",),
        ("Arithmetic",),
        ("Hidden space",),
        ("Many runs", "Run them all", "Cancel"),
        ("Compare", "Pin this run"),
        ("Code",),
    ):
        tab.button(name).click()
        if name == "Many runs":
            field(tab, "Epochs").fill("1000000")
        for button in buttons:
            tab.button(button).click()
        found += violations(settled(tab), ".card.tabs")
    assert not found


def test_the_lab_with_a_wide_table_and_its_menus_has_no_serious_violation(visit):
    tab = visit("lab")
    found = violations(tab, ".cards.upper")
    for name in ("Points", "Training", "Playground link"):
        open_menu(tab, name)
        found += violations(tab, ".menu[open]")
    open_menu(tab, "Your table")
    rows = (",".join(str(k * j % 5) for j in range(1, 10)) for k in range(20))
    field(tab, "Pasted table").fill("\n".join([",".join("abcdefghi"), *rows]))
    tab.button("Use pasted text").click()
    expect(tab.shown("preview")).to_contain_text("Predicting")
    found += violations(tab, ".menu[open]")
    tab.button("Done").click()
    found += violations(tab)
    tab.button("Results").click()
    settled(tab).page.locator(".large button:visible").first.click()
    assert not found + violations(settled(tab), ".card.tabs")


def spoken(tab):
    """The description of each picture, by its name, as Chromium hands it to a screen reader."""
    tree = tab.page.context.new_cdp_session(tab.page).send("Accessibility.getFullAXTree")
    return {
        node["name"]["value"].partition(":")[0]: node.get("description", {}).get("value")
        for node in tree["nodes"]
        if node.get("role", {}).get("value") in ("image", "application")
    }


def test_escape_dismisses_a_tip_and_a_screen_reader_is_told_what_each_picture_shows(visit):
    tab = visit("backprop")
    expect(tip := hover(tab, "network", "neurons", "1:0")).to_be_visible()
    tab.page.keyboard.press("Escape")
    expect(tip).to_be_hidden()

    assert spoken(tab)["Error"] == "The loss is 0.2984 at epoch 0."
    assert "gives the output (0.75, 0.77)" in spoken(tab)["Network"]
    step(tab)
    after = "The loss is 0.2910 at epoch 1, from 0.2984 at epoch 0."
    assert spoken(tab)["Error"] == after

    # With the focus on it, a picture is described once, and training adds nothing to that.
    tab.picture("loss").focus()
    news, keys = tab.page.locator(".card.loss [aria-live]"), spoken(tab)["Error"]
    tab.page.keyboard.press("Space")
    expect(tab.page.locator(".card.loss .description")).not_to_have_text(after)
    assert (news.text_content(), spoken(tab)["Error"]) == (after, keys)


def test_a_snapshot_describes_the_frame_that_it_shows(new_tab, tmp_path):
    (path := tmp_path / "run.html").write_bytes(snapshot(trained(BackpropLesson(), 1)))
    tab = new_tab(offline=True).go(path.as_uri())
    assert spoken(tab)["Error"].startswith("The loss is 0.2910 at epoch 1")
    tab.page.keyboard.press("ArrowLeft")
    assert spoken(tab)["Error"] == "The loss is 0.2984 at epoch 0."


def test_a_narrow_page_does_not_scroll_sideways_or_hide_the_focus_under_its_bar(visit):
    tab = visit("rows", viewport={"width": 320, "height": 568})
    assert tab.page.evaluate("document.documentElement.scrollWidth") == 320
    tab.button("Arithmetic").focus()
    tab.button("Weights").evaluate("(tab) => scrollBy(0, tab.getBoundingClientRect().top - 10)")
    tab.page.keyboard.press("Shift+Tab")
    bar, focused = settled(tab).page.locator(".bar").bounding_box(), tab.button("Weights")
    expect(focused).to_be_focused()
    assert focused.bounding_box()["y"] >= bar["y"] + bar["height"]
