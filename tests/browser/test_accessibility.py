import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.support.gestures import field, open_menu, settled, tap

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


@pytest.mark.parametrize("slug", ["rows", "columns", "mixed", "backprop"])
def test_a_lesson_with_a_unit_selected_has_no_serious_violation(visit, slug):
    tab = visit(slug)
    tap(tab, "network", "neurons", "1:0")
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
