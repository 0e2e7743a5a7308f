"""Pictures, widgets and cards in Panel apps of a user's own. One server has them all."""

import re
import sys
import time

import numpy as np
import pytest
from playwright.sync_api import expect

import geoapp
from geoapp.plots.view import View
from tests.support.lessons import LAYOUTS, LESSONS, ONE_OF_EACH_PART
from tests.support.servers import ROOT, free_port, running

EXAMPLE = ROOT / "examples/panel_app.py"
FIGURES = "[...(window.Bokeh?.index.query((view) => view.model.type === 'Figure') ?? [])]"
FIGURE = f"{FIGURES}.find((view) => view.model.title.text === title)"
SOURCE = f"{FIGURE}.model.renderers.find((each) => each.data_source.name === mark).data_source"
# The last line of each traceback in a log, except one that goes on in another traceback.
ENDINGS = re.compile(
    r"^Traceback .*\n(?: .*\n)+(\S.*)$(?!\n\n(?:During handling|The above exception))", re.MULTILINE
)
# Panel logs the three bad entries that a test types, and a write to a tab that has closed.
EXPECTED_ERROR = re.compile(
    r"geoapp\.errors\.InputError: (hidden must|learning_rate must|At character 4).*"
    r"|tornado\.websocket\.WebSocketClosedError"
)


@pytest.fixture(scope="module")
def apps():
    port, scripts = free_port(), [EXAMPLE, *(ROOT / "tests/browser/apps").glob("*.py")]
    serve = [sys.executable, "-m", "panel", "serve", "--address=localhost", f"--port={port}"]
    with running([*serve, *scripts], port) as server:
        yield server
        log = server.log.read_text()
        assert all(map(EXPECTED_ERROR.fullmatch, ENDINGS.findall(log))), log
        # Bokeh warns when it answers a tab that has just closed.
        assert log.count("WARNING") <= log.count("as connection was closed"), log


@pytest.fixture
def open_app(apps, new_tab):
    def go(path, figures=0):
        tab = new_tab(viewport={"width": 1800, "height": 1300})
        tab.go(f"{apps.url}/{path}", lesson=False, timeout=120_000)  # It renders every picture.
        if figures:
            done = f"{FIGURES}.filter((view) => view.has_finished()).length"
            tab.page.wait_for_function(f"{done} === {figures}")
        return tab

    return go


def at(tab, title, x, y):
    return tab.page.evaluate(
        f"""([title, x, y]) => {{
          const {{ frame, el }} = {FIGURE};
          const {{ left, top }} = el.getBoundingClientRect();
          return [left + frame.x_scale.compute(x), top + frame.y_scale.compute(y)];
        }}""",
        [title, float(x), float(y)],
    )


def wait_for_rows(tab, title, mark, count):
    script = f"([title, mark, count]) => {SOURCE}.get_length() === count"
    tab.page.wait_for_function(script, arg=[title, mark, count])


def left_edge(tab, title):
    return tab.page.evaluate(f"(title) => {FIGURE}.model.x_range.start", title)


def drag(tab, title, start, end, moves=4):
    tab.page.mouse.move(*at(tab, title, *start))
    tab.page.mouse.down()
    tab.page.mouse.move(*at(tab, title, *end), steps=moves)
    tab.page.mouse.up()


def says(tab, text):
    expect(tab.page.get_by_text(text)).to_be_visible()


def middle_of_edge(lesson, part):
    edges = geoapp.pictures(lesson)["network"][()].data["edges"]
    k = list(edges["part"]).index(part)
    return [(edges[f"{c}0"][k] + edges[f"{c}1"][k]) / 2 for c in "xy"]


def on_first_line(lesson):
    (w, _), (b, _) = lesson.layers[0]
    return -b * w / (w @ w)


def text_of_bias_through(lesson, point):
    return f"b {-lesson.layers[0].W[0] @ point:.2f}"


@pytest.mark.parametrize("slug", ONE_OF_EACH_PART)
def test_every_picture_is_painted_alone_and_follows_a_change_of_shape(open_app, slug):
    pictures = LAYOUTS[slug].pictures.keys() & LAYOUTS[slug].offered(LESSONS[slug]())
    tab = open_app(f"pictures?lesson={slug}", len(pictures))
    if "network" in pictures:
        wait_for_rows(tab, "Network", "rings", 0)
    tab.button("Reshape").click()
    says(tab, "epoch 3")
    if "network" in pictures:
        wait_for_rows(tab, "Network", "rings", 1)
    if "seeds" in pictures:
        wait_for_rows(tab, "Each run's result", "tiles", 3)
    tab.page.wait_for_function(f"{FIGURES}.every((view) => view.has_finished())")


@pytest.mark.locked
def test_widgets_show_the_value_in_force_and_a_bad_entry_loses_nothing(open_app):
    tab = open_app("pictures?lesson=logic", len(LAYOUTS["logic"].pictures))
    tab.button("Reshape").click()
    says(tab, "epoch 3")
    for label, entry, shown in [
        ("Speed", "MAX", "max"),
        ("Units per layer", "99", "5,2"),
        ("Expression", "A &", "A ^ B ^ C"),
        ("Learning rate", "1/2", "0.5"),
        ("Learning rate", "50", "0.5"),
    ]:
        box = tab.page.get_by_label(label)
        box.fill(entry)
        box.press("Enter")
        expect(box).to_have_value(shown)
    says(tab, "learning_rate must be a number from 0.01 to 2")
    says(tab, "epoch 3")
    tab.page.get_by_label("Units per layer").fill("3 2")
    tab.page.keyboard.press("Enter")
    wait_for_rows(tab, "Network", "units", 3 + 3 + 2 + 1)


@pytest.mark.locked
def test_a_picture_with_hover_gives_tips_and_taps_to_two_sessions(open_app):
    tab, other = (open_app("gestures?key=hover", 5) for _ in range(2))
    edge = at(tab, "Hover", *middle_of_edge(geoapp.MixedLesson(hidden=2), "1:0:0"))
    tab.page.mouse.move(*edge)
    says(tab, "x₁ → h₁; weight")
    tab.page.mouse.click(*edge)
    says(other, "selected 1:0:0")
    wait_for_rows(other, "Hover", "halo", 1)
    other.page.mouse.click(*at(other, "Hover", 0.5, 0.97))
    says(tab, "selected None")


@pytest.mark.locked
def test_a_drag_is_one_step_in_an_overlay_and_a_layout_until_pan_is_turned_on(open_app):
    tab, lesson = open_app("gestures?key=drag", 5), geoapp.MixedLesson(hidden=2)
    start, left = on_first_line(lesson), left_edge(tab, "Plain")
    for steps, (title, end) in enumerate([("Overlay", (1, -1)), ("Layout", (-1, -2))], start=1):
        drag(tab, title, start, end)
        says(tab, f"steps {steps}; {text_of_bias_through(lesson, end)}")
        assert left_edge(tab, title) == left
        start = end
    plane, view = LAYOUTS["mixed"].pictures["plane"], View()
    plane.move(lesson, view, ("lines", "1:0"), np.array([end, end], float), None)
    (tip,) = plane.drawn(lesson, view)["normal_tip"]["x"]
    is_there = f"([title, mark, x]) => Math.abs({SOURCE}.data.x[0] - x) < 0.05"
    tab.page.wait_for_function(is_there, arg=["Plain", "normal_tip", float(tip)])

    tab.page.locator(".bk-tool-icon-pan").first.click()
    drag(tab, "Overlay", start, (0, 0))
    assert left_edge(tab, "Hover") == 0
    tab.page.mouse.click(*at(tab, "Hover", 0.5, 0.97))
    says(tab, "selected None")
    tab.page.mouse.click(*at(tab, "Overlay", *start))
    says(tab, f"selected 1:0; steps 2; {text_of_bias_through(lesson, start)}")


def test_a_refused_drag_says_why_and_the_next_one_works(open_app):
    tab, lesson = open_app("gestures?key=refuse", 5), geoapp.MixedLesson(hidden=2)
    notice = f"{FIGURE}.model.center.find((each) => each.name === 'notice')"
    tab.button("Refuse").click()
    # One move only: a second could wait for the answer to the first, and arrive after Allow.
    drag(tab, "Plain", on_first_line(lesson), (1, -1), moves=1)
    tab.page.wait_for_function(f"(title) => {notice}.text === 'Not <b>now</b>.'", arg="Plain")
    tab.button("Allow").click()
    drag(tab, "Plain", on_first_line(lesson), (2, -1))
    says(tab, f"steps 1; {text_of_bias_through(lesson, (2, -1))}")
    tab.page.wait_for_function(f"(title) => !{notice}.visible", arg="Plain")


@pytest.mark.locked
def test_the_example_edits_a_tapped_weight_and_trains(open_app):
    assert len(EXAMPLE.read_text(encoding="utf-8").splitlines()) < 50
    tab, lesson = open_app("panel_app", 2), geoapp.MixedLesson()
    tab.page.mouse.click(*at(tab, "Network", *middle_of_edge(lesson, "1:0:0")))
    says(tab, "x₁ → h₁")
    tab.page.get_by_role("slider").press("End")
    lesson.edit("1:0:0", 3)
    says(tab, f"Epoch 0, loss {lesson.scores['loss']:.4f}")
    tab.button("Train").click()
    says(tab, re.compile(r"Epoch [1-9]\d"))


@pytest.mark.locked
def test_cards_of_one_lesson_agree_and_leave_no_watcher(open_app):
    tab = open_app("cards")
    one, two, other = (tab.page.locator(f".{name}") for name in ("one", "two", "other"))
    expect(tab.page.locator("[data-picture][data-painted]:visible")).to_have_count(3)
    two.get_by_role("button", name="Step", exact=True).click()
    expect(one.get_by_test_id("epoch")).to_have_text("1")
    began = time.monotonic()
    one.get_by_role("button", name="Train", exact=True).click()
    expect(two.get_by_test_id("epoch")).to_have_text(re.compile(r"\d\d"))
    # A second clock would break the ceiling of 3 epochs a second. A slow machine cannot.
    assert int(two.get_by_test_id("epoch").inner_text()) <= 3 + 3 * (time.monotonic() - began)
    expect(other.get_by_test_id("epoch")).to_have_text("0")
    counter = open_app("cards?count=1")
    says(counter, re.compile(r"watchers [1-9]\d*; running True"))
    tab.page.close()
    says(counter, "watchers 0; running False")


def test_each_card_works_alone_and_fills_its_space(open_app):
    tab = open_app("cards?each=lab")
    count = len(geoapp.cards(geoapp.LabLesson()))
    expect(tab.page.locator(".app.ready")).to_have_count(count, timeout=60_000)
    for name in ("network", "plane", "loss"):
        picture = tab.page.locator(f".only-{name} [data-picture][data-painted]:visible")
        expect(picture).to_have_count(1)
        box = picture.bounding_box()
        assert 200 < box["height"] <= 400
        assert 200 < box["width"] <= 560
