"""How every page is laid out, and that a run can be taken out, put back and replayed."""

import pytest
from playwright.sync_api import expect

import geoapp
from geoapp.hosts.snapshot import snapshot
from geoapp.model.reports import score_text
from tests.support.gestures import enter, field, open_menu, saved, settled, spot, step
from tests.support.lessons import LAYOUTS, LESSONS, ONE_OF_EACH_PART, as_it_opens, trained, weights

LAPTOP, DESKTOP, PHONE = (
    {"width": width, "height": height} for width, height in ((1280, 720), (1440, 900), (390, 844))
)
EXERCISES = ("rows?exercise=half-plane", "logic?exercise=and-by-hand", "lab?exercise=regularise")
SEEN_IN_SNAPSHOTS = ("columns", "rows", "mixed", "logic", "backprop", "lab")  # By other tests.

# The words and numbers that a box cuts off. Those in a box that plainly scrolls can be reached.
CLIPPED = """(main) => {
  const found = [], range = document.createRange();
  const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode, owner = text.parentElement;
    if (!text.data.trim() || !owner.checkVisibility()) continue;
    range.selectNode(text);
    // A formula's letters have boxes far taller than their ink.
    const inner = range.getBoundingClientRect(), slack = owner.closest("math") ? 99 : 3;
    for (let box = owner; box && inner.width; box = box.parentElement) {
      const style = getComputedStyle(box), outer = box.getBoundingClientRect();
      if (style.clipPath !== "none" || box.matches(".matrices, .dials, .truth .scrolls")) break;
      const cuts = box === main || style.overflowX !== "visible" || style.contain === "strict";
      const scrolls = style.overflowY === "auto";
      const across = inner.left < outer.left - 1 || inner.right > outer.right + 1;
      const down = inner.top < outer.top - slack || inner.bottom > outer.bottom + slack;
      if (cuts && (across || (down && !scrolls))) found.push(`${text.data} (${box.className})`);
      if (scrolls) break;
    }
  }
  for (const input of main.querySelectorAll("[role=spinbutton]"))
    if (input.scrollWidth > input.clientWidth + 1) found.push(input.value);
  return found;
}"""


def clipped(tab):
    return settled(tab).page.locator("main").evaluate(CLIPPED)


def boxes(tab):
    """Where each picture is on the page."""
    pictures = settled(tab).page.locator("[data-picture]:visible").all()
    return {each.get_attribute("data-picture"): each.bounding_box() for each in pictures}


def resize(tab, size):
    tab.page.set_viewport_size(size)
    tab.page.evaluate("scrollTo(0, 0)")


def clipped_in_tabs(tab, slug):
    """Open each tab, on a laptop and on a phone. Few lessons need show the tabs that wait."""
    cut, sizes = {}, [PHONE, LAPTOP]
    offered = geoapp.cards(LESSONS[slug](**LAYOUTS[slug].opens_with))
    for card in LAYOUTS[slug].tabs:
        waits = "spare" in tab.page.locator(f"#tab-{card.name}").get_attribute("class")
        is_offered = card.name in offered and card.name != "results"  # Only a table brings those.
        if not is_offered or (waits and slug not in ONE_OF_EACH_PART):
            continue
        tab.open_tab(card.name)
        if card.name == "compare":
            tab.button("Pin this run").click()
        for size in sizes:
            resize(settled(tab), size)
            cut[card.name, size["width"]] = clipped(tab)
            if size is LAPTOP:
                expect(tab.page.locator(".board")).to_be_in_viewport(ratio=0.99)
        sizes.reverse()  # The next tab begins at the size that the window has.
    return cut


@pytest.mark.parametrize("address", [*LESSONS, *EXERCISES])
def test_the_main_picture_leads_beside_its_controls_and_nothing_is_clipped(visit, address):
    tab = visit(address, viewport=LAPTOP)
    pictures = LAYOUTS[address.partition("?")[0]].pictures
    name = "plane" if "plane" in pictures else "network"
    editor = tab.page.locator("[data-card=editor]")
    expect(editor).to_be_hidden()
    if tab.page.locator("#tab-matrices").count():  # It need not be the first tab.
        tab.open_tab("matrices")
    units, entries = (tab.page.locator(f".matrix tbody {cell} button") for cell in ("th", "td"))
    expect(entries.first).to_be_attached()
    (units if units.count() else entries).first.click()  # A filter's row is no unit.
    tab.shown("editor").get_by_role("spinbutton").first.fill("-10.41")
    tab.page.keyboard.press("Enter")

    cut = {}
    for size in (LAPTOP, DESKTOP, PHONE):
        resize(tab, size)
        places = boxes(tab)
        main = places.pop(name)
        for other in places.values():
            assert main["width"] * main["height"] > other["width"] * other["height"]
            assert size is not PHONE or main["y"] < other["y"]
        sides = {main["x"] < other["x"] for other in places.values()}
        assert size is PHONE or len(sides) == 1, "It stands at one end of the board."
        asked = tab.page.locator(".bar, .exercise .task")
        for each in (tab.picture(name), editor, *asked.all()):
            expect(each).to_be_in_viewport(ratio=0.99)
        if size is PHONE:
            assert main["y"] + main["height"] <= editor.bounding_box()["y"]
        else:
            for card in tab.page.locator(".board :is(.card, .scrolls):visible").all():
                expect(card).to_be_in_viewport(ratio=0.99)
        assert tab.page.evaluate("document.documentElement.scrollWidth") == size["width"]
        cut[size["width"]] = clipped(tab)
    if address in LESSONS:
        tab.button("Close the editor").click()
        cut |= clipped_in_tabs(tab, address)
    assert not any(cut.values()), cut


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_the_editor_opens_under_a_drag_and_moves_nothing_that_can_select(visit, size):
    tab = visit("rows?hidden=1", viewport=size)
    x, y = spot(tab, "plane", "lines")
    before, entry = boxes(tab), tab.page.locator(".matrix").first.bounding_box()
    tab.page.mouse.move(x, y)
    tab.page.mouse.down()
    tab.page.mouse.move(x + 20, y + 20, steps=3)
    expect(field(tab, "bias")).to_be_in_viewport()
    assert boxes(tab) | {"loss": None} == before | {"loss": None}
    assert tab.page.locator(".matrix").first.bounding_box() == entry


def test_what_belongs_to_training_is_away_where_training_is_forbidden(visit):
    tab = visit("rows?exercise=half-plane")
    expect(field(tab, "Seed")).to_be_visible()
    for each in (field(tab, "Learning rate"), field(tab, "Optimiser"), tab.picture("loss")):
        expect(each).to_be_hidden()
    tab = visit("lab?hide=train,step")
    open_menu(tab, "Training")
    expect(field(tab, "Loss").and_(tab.page.locator("select"))).to_be_visible()
    expect(field(tab, "Batch size")).to_be_hidden()


def test_following_compare_gives_two_runs_from_one_start_each_with_its_test_curve(visit):
    tab = visit("lab", viewport=LAPTOP)
    step(tab, 3)
    tab.button("Compare").click()
    tab.button("Pin this run").click()
    first = trained(LESSONS["lab"](), 3)
    (drawn,) = settled(tab).drawn("loss", "pinned_second")["ys"]
    assert drawn[-1] == pytest.approx(first.scores["test_loss"])

    enter(tab, "Learning rate", 0.3)
    tab.button("Run again").click()
    tab.button("Pause").click()
    second = saved(tab)
    assert weights(second) == weights(trained(LESSONS["lab"](learning_rate=0.3), second.epoch))
    lines = "(td) => (r => (r.selectNode(td.firstChild), r.getClientRects().length))(new Range())"
    cells = tab.shown("differences").locator("tr:has(th[scope=row]) td")
    assert set(cells.evaluate_all(f"(all) => all.map({lines})")) == {1}


@pytest.mark.parametrize("slug", [slug for slug in LESSONS if slug not in SEEN_IN_SNAPSHOTS])
def test_a_lesson_replays_from_disk(slug, new_tab, tmp_path):
    lesson = trained(as_it_opens(slug), 1)
    (path := tmp_path / "page.html").write_bytes(snapshot(lesson))
    tab = new_tab(offline=True).go(path.as_uri())
    expect(tab.shown("loss")).to_have_text(score_text("loss", lesson.scores["loss"]))
    tab.page.keyboard.press("ArrowLeft")
    expect(tab.shown("epoch")).to_have_text("0")


def test_a_trained_run_survives_a_reload_and_replays_from_disk(visit, new_tab, tmp_path):
    tab = visit("lab")
    start = tab.shown("loss").inner_text()
    tab.train_past(20)
    epoch, loss = str(tab.epoch), tab.shown("loss").inner_text()
    assert loss != start

    tab.page.reload()
    expect(tab.ready().shown("epoch")).to_have_text(epoch)
    expect(tab.shown("loss")).to_have_text(loss)

    with tab.page.expect_download() as download:
        tab.button("Export").click()
    download.value.save_as(tmp_path / "page.html")
    saved = new_tab(offline=True).go((tmp_path / "page.html").as_uri())
    expect(saved.shown("loss")).to_have_text(loss)
    assert saved.drawn("plane", "heat") == tab.drawn("plane", "heat")
