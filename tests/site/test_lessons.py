"""The exported folder, below a sub-path of a plain host, does what the server does."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from geoapp import LabLesson, LogicLesson, MixedLesson, read_table
from geoapp.model.storage.links import read_link, write_link
from tests.support.assignment import bundle
from tests.support.gestures import (
    downloaded,
    enter,
    field,
    open_file,
    open_menu,
    place,
    saved,
    selected,
    settled,
    step,
    tap,
)
from tests.support.handwriting import WRITTEN, draw, on_pad
from tests.support.lessons import LAYOUTS, LESSONS, as_it_opens, state, trained, weights
from tests.support.workbooks import workbook

# A click from Playwright waits for two paints, and a hundred of them would take many seconds.
PRESS = "(button, times) => { while (times--) button.click(); }"
AT_LENGTH = ("logic", "lab")


def assert_same_weights(lesson, twin):
    rounding = 1e-9 if twin.network.theta.dtype == np.float64 else 1e-4
    np.testing.assert_allclose(weights(lesson), weights(twin), rtol=0, atol=rounding)


def step_beside_python(tab, slug, epochs):
    """Return the lesson that has taken the same steps here."""
    picture = settled(tab).page.locator("[data-painted]:visible").first
    twin, start = as_it_opens(slug), picture.screenshot()
    tab.button("Step").evaluate(PRESS, epochs)
    expect(tab.shown("epoch")).to_have_text(str(epochs))
    for _ in range(epochs):
        twin.train(1)
    settled(tab)
    assert picture.screenshot() != start
    assert_same_weights(saved(tab), twin)
    return twin


@pytest.mark.parametrize("slug", [slug for slug in LESSONS if slug not in AT_LENGTH])
def test_a_lesson_steps_to_the_servers_weights(slug, lesson_tab):
    step_beside_python(lesson_tab(slug), slug, 1 if LESSONS[slug].long_epochs else 2)


@pytest.mark.parametrize("slug", AT_LENGTH)
def test_a_lesson_trains_to_the_servers_weights_and_can_be_edited(slug, lesson_tab):
    tab = lesson_tab(slug)
    twin = step_beside_python(tab, slug, 100)

    tap(tab, "network", "edges", "1:0:0", along=0.7)
    name = selected(tab).inner_text().removeprefix("Weight ")
    enter(tab, name, -2.5)
    for button in tab.page.locator("#tab-matrices").all():  # It need not be the first tab.
        button.click()
    expect(tab.page.get_by_title(name, exact=True)).to_contain_text("−2.50")
    tab.page.keyboard.press("Control+z")
    assert_same_weights(saved(tab), twin)

    tab.button("Reset").click()
    expect(tab.shown("epoch")).to_have_text("0")
    field(tab, "Speed").select_option(index=0)  # Slow, so that no lesson is solved before Pause.
    tab.train_past(0)


def test_a_drag_moves_the_probe_and_a_rewind_goes_back_an_epoch(lesson_tab):
    tab = lesson_tab("rows")
    tab.drag("plane", place(tab, "plane", "probe"), (-2, -1))
    assert place(tab, "plane", "probe") == pytest.approx((-2, -1), abs=0.05)
    step(tab, 3)
    tab.page.keyboard.press("ArrowLeft")
    expect(tab.shown("epoch")).to_have_text("2")
    assert_same_weights(saved(tab), trained(as_it_opens("rows"), 2))


def test_an_expression_is_read_and_a_bad_one_is_explained(lesson_tab):
    tab = lesson_tab("logic")
    enter(tab, "Expression", "A && (B || C)")
    expect(tab.picture("cube")).to_be_visible()
    enter(tab, "Expression", "A &&")
    expect(tab.page.locator(".problem")).to_be_visible()
    assert saved(tab).expression == "A && (B || C)"


def test_many_seeds_run_between_frames_and_every_tab_opens(lesson_tab):
    tab = lesson_tab("logic")
    tab.page.locator("#tab-seeds").click()
    field(tab, "Seeds").fill("5")
    field(tab, "Epochs").fill("20")
    tab.button("Run them all").click()
    expect(tab.shown("survey")).to_have_text(re.compile(r"^0 of 5 solved"))
    for each in LAYOUTS["logic"].tabs:
        tab.open_tab(each.name)
        expect(tab.page.locator(f".tab.{each.name}")).to_be_visible()


def test_an_exercise_is_passed_and_ticked_off_in_the_gallery(lesson_tab):
    tab = lesson_tab("logic")
    tab.page.go_back()
    tab.page.get_by_role("link", name="AND by hand").click()
    expect(tab.page.get_by_role("heading", name="AND by hand")).to_be_visible()
    tap(tab, "network", "neurons", "1:0")
    numbers = tab.shown("editor").get_by_role("spinbutton")
    for k, value in enumerate((-12, 8, 8)):
        numbers.nth(k).fill(str(value))
        numbers.nth(k).press("Enter")
    expect(tab.shown("passed")).to_be_visible()
    tab.page.go_back()
    expect(tab.page.locator("[data-progress]")).to_have_text(re.compile(r"^1 of \d+ done"))


def test_links_and_files_pass_between_the_site_and_python(lesson_tab, site):
    tab, lesson = lesson_tab("mixed"), trained(MixedLesson(hidden=4, seed=2**32 - 1), 7)
    open_file(tab, state(lesson))
    expect(tab.shown("epoch")).to_have_text("7")
    open_file(tab, b"[" * 100_000)  # Deeper than the browser's stack.
    expect(tab.shown("notice")).to_contain_text("damaged")
    step(tab)
    assert_same_weights(saved(tab), trained(lesson, 1))

    tab.button("Copy link").click()
    expect(tab.shown("notice")).to_contain_text("Link copied")
    link = tab.page.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"{site}mixed/?")
    assert read_link(link, MixedLesson).run.progress.epoch == 8

    tab.page.goto(f"{site}mixed/{write_link(trained(lesson, 5).run)}")
    expect(tab.shown("epoch")).to_have_text("13")
    assert weights(saved(tab)) == weights(lesson)


def test_a_model_from_pytorch_opens_with_its_epochs_and_reads_the_pad(lesson_tab):
    pytest.importorskip("torch")
    from tests.support.own_models import handwriting, perceptron, recorded  # noqa: PLC0415

    X, y = handwriting(1000)
    tab = lesson_tab("mixed")
    open_file(tab, recorded(perceptron(784, 32, 10), 2 * X - 1, y, 6, 0.003).as_file())
    expect(tab.page.get_by_text("28 × 28, paper −1, ink 1.")).to_be_visible()
    tab.ready().page.keyboard.press("ArrowLeft")
    expect(tab.shown("epoch")).to_have_text("5")
    draw(tab, on_pad(dict(WRITTEN)[3]))
    expect(tab.page.locator("#description-of-pad")).to_contain_text("Your drawing is read as 3 ")


def test_a_snapshot_is_made_in_the_browser_and_replays_from_disk(lesson_tab, new_tab, tmp_path):
    tab = lesson_tab("logic")
    step(tab, 3)
    downloaded(tab, tab.button("Export")).save_as(tmp_path / "page.html")
    replay = new_tab(offline=True).go((tmp_path / "page.html").as_uri())
    assert replay.epoch == 3
    assert replay.drawn("network", "values") == tab.drawn("network", "values")


def test_lessons_take_turns_with_one_python_and_back_and_forward_keep_their_runs(lesson_tab):
    tab = lesson_tab("mixed")
    [worker] = tab.page.workers
    step(tab, 2)
    open_file(tab, state(trained(LogicLesson(), 7)))  # It takes the tab to its own lesson.
    expect(tab.shown("epoch")).to_have_text("7")
    expect(tab.page).to_have_url(re.compile(r"/geometry/logic/\?expression="))
    expect(tab.page).to_have_title("Logic · Neural Geometry")

    tab.page.go_back()
    expect(tab.shown("epoch")).to_have_text("2")
    tab.page.go_forward()
    expect(tab.shown("epoch")).to_have_text("7")
    tab.ready().page.keyboard.press("ArrowRight")
    expect(tab.shown("epoch")).to_have_text("8")
    assert tab.switch("mixed").epoch == 2
    assert tab.page.workers == [worker]

    tab.button("Train").click()
    tab.page.get_by_role("link", name="Neural Geometry").click()
    expect(tab.page.get_by_role("heading", name="A layer is a matrix.")).to_be_visible()
    assert tab.page.evaluate("Bokeh.index.roots.length + Bokeh.documents.length") == 0
    space = "document.dispatchEvent(new KeyboardEvent('keydown', { key: ' ', cancelable: true }))"
    assert tab.page.evaluate(space), "A lesson that has gone still takes the keys."


def test_a_reload_brings_back_a_table(lesson_tab):
    text = "größe;b;kind\n" + "".join(f"{k},5;{k % 7};{'xyz'[k % 3]}\n" for k in range(60))
    content, tab = text.encode("cp1252"), lesson_tab("lab")
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": content}
    open_menu(tab, "Your table")
    tab.page.locator("input[name=table]").set_input_files(file)
    tab.button("Done").click()
    step(tab, 2)

    tab.page.reload()
    assert tab.ready().epoch == 2
    expect(tab.shown("loading")).to_be_hidden()
    assert_same_weights(saved(tab), trained(LabLesson(table=read_table(content)), 2))


def test_a_workbook_fetches_its_library_and_trains_as_on_the_server(lesson_tab):
    content = workbook(data=[["a", "b", "y"], *([k / 8, k % 7, "xyz"[k % 3]] for k in range(60))])
    tab, file = lesson_tab("lab"), {"name": "a.xlsx", "mimeType": "", "buffer": content}
    open_menu(tab, "Your table")
    tab.page.locator("input[name=table]").set_input_files(file)
    tab.button("Done").click()
    step(tab, 2)
    assert_same_weights(saved(tab), trained(LabLesson(table=read_table(content)), 2))


def test_a_tour_steps_and_keeps_its_place(lesson_tab):
    tab = lesson_tab("rows")
    tab.page.get_by_role("link", name="Take the tour").click()
    expect(tab.page.locator(".app[aria-busy=false].touring")).to_be_visible()
    for number in (2, 3):
        tab.page.keyboard.press("PageDown")
        expect(tab.shown("step")).to_contain_text(f"{number} / ")
    tab.page.get_by_role("link", name="Neural Geometry").click()
    expect(tab.page.locator("[data-tour=rows-tour]")).to_contain_text("Step 3 of")


def test_the_tile_opens_what_starting_over_the_list_or_a_file_made_count(lesson_tab):
    tab = lesson_tab("logic")
    answer = tab.page.locator("#answer")

    def follow(selector, text=None):
        """Go to the gallery, and on by one of its links."""
        tab.page.get_by_role("link", name="Neural Geometry").click()
        tab.page.locator(selector, has_text=text).last.click()
        tab.ready()

    follow("[data-exercise=and-by-hand]")
    answer.fill("First.")
    field(tab, "Your name").fill("Zoë")
    tab.button("Hand in").click()
    handed = json.loads(downloaded(tab, tab.button("Hand in anyway")).path().read_text())
    tab.button("Start over").click()
    follow("[data-exercise=and-by-hand]")
    expect(answer).to_have_value("First.")
    answer.fill("Second.")

    open_file(tab, bundle("Zoë", [handed | {"answer": "From the file."}]).encode())
    expect(answer).to_have_value("From the file.")
    follow("[data-exercise=and-by-hand]")
    expect(answer).to_have_value("From the file.")
    follow(".recent a", "AND by hand")
    follow("[data-exercise=and-by-hand]")
    expect(answer).to_have_value("First.")
