"""Slips of the hand lose nothing, and the page claims nothing that has not happened."""

import json

import pytest
from playwright.sync_api import expect

from geoapp import LogicLesson, RowLesson
from tests.support.gestures import (
    downloaded,
    field,
    place,
    saved,
    selected,
    settled,
    spot,
    step,
    swipe,
    tap,
)
from tests.support.lessons import state, trained, weights
from tests.support.servers import geoapp_server
from tests.support.sites import hosting

HIDING = """title = "Hidden"
lesson = "backprop"
prompt = "Work it out."
hide = ["train", "arithmetic", "text"]
[[goals]]
measure = "loss"
at_most = 0.1
"""


def test_a_held_arrow_key_is_one_step_to_undo(visit):
    tab, start = visit("rows?seed=1"), trained(RowLesson(), 2)
    step(tab, 2)
    tap(tab, "network", "neurons", "1:0")
    for label, key in (("bias slider", "ArrowRight"), ("bias", "ArrowUp")):
        field(tab, label).focus()
        for _ in range(20):
            tab.page.keyboard.down(key)
        tab.page.keyboard.up(key)
        assert saved(tab).layers[0].b[0] > start.layers[0].b[0] + 0.15
        tab.button("Undo").click()
        assert weights(saved(tab)) == weights(start)


def test_on_a_phone_a_number_left_in_its_box_does_not_overwrite_a_drag(visit):
    tab = visit(
        "rows?hidden=1", viewport={"width": 390, "height": 1800}, has_touch=True, is_mobile=True
    )
    tab.page.touchscreen.tap(*spot(tab, "network", "neurons", "1:0"))
    field(tab, "bias").fill("0.5")
    swipe(tab, spot(tab, "plane", "line"), tab.at("plane", 2, 2))
    field(tab, "bias").blur()
    W, b = saved(tab).layers[0]
    assert W[0] @ [2, 2] + b[0] == pytest.approx(0, abs=0.05)
    assert float(field(tab, "bias").input_value()) == pytest.approx(b[0], abs=1e-3)


def test_escape_and_undo_work_in_a_number_box_and_a_refused_number_stops_a_step(visit):
    tab = visit("rows?seed=1")
    tap(tab, "network", "neurons", "1:0")
    bias, start = field(tab, "bias"), weights(RowLesson())
    before = bias.input_value()
    bias.fill("3")
    bias.press("Enter")
    bias.fill("9")
    bias.press("Control+z")  # Takes back the typing, and then the edit.
    expect(bias).to_have_value("3")
    bias.press("Control+z")
    expect(bias).to_have_value(before)
    bias.fill("7")
    bias.press("Escape")
    expect(selected(tab)).to_have_count(0)
    assert weights(saved(tab)) == start

    field(tab, "Learning rate").fill("500")
    step(tab)
    expect(tab.shown("notice")).to_contain_text("learning_rate must be")
    assert tab.epoch == 0
    field(tab, "Learning rate").fill("0.5")
    step(tab)
    assert state(saved(tab)) == state(trained(RowLesson(learning_rate=0.5), 1))


def test_after_a_mistyped_expression_nothing_trains_until_it_is_mended_or_taken_back(visit):
    tab = visit("logic")
    field(tab, "Expression").fill("A &&")
    for button in ("Train", "Train", "Step"):
        tab.button(button).click()
    expect(settled(tab).page.locator(".problem")).to_contain_text("but found the end")
    expect(tab.shown("notice")).to_contain_text("Mend the expression first")
    assert tab.epoch == 0
    field(tab, "Expression").press("Escape")
    expect(field(tab, "Expression")).to_have_value("A ^ B")
    expect(tab.page.locator(".problem")).to_be_hidden()
    step(tab)
    field(tab, "Expression").fill("A  ^  B")
    step(tab)
    assert weights(saved(tab)) == weights(trained(LogicLesson(), 2))


def test_many_seeds_go_on_behind_another_tab_and_one_of_them_can_be_rewound(visit):
    tab = visit("logic")
    tab.button("Many runs").click()
    field(tab, "Seeds").fill("4")
    for button in ("Run them all", "Weights", "Many runs"):
        tab.button(button).click()
    expect(tab.shown("survey")).to_contain_text("4 of 4 solved")
    field(tab, "Open a run").select_option(index=2)
    settled(tab).drag("loss", (400, 0.1), (256, 0.1))
    assert 0 < settled(tab).epoch < 400
    assert weights(saved(tab)) == weights(trained(LogicLesson(seed=2), tab.epoch))


def test_a_blank_canvas_shows_all_that_is_painted_and_scores_only_that(visit):
    tab = visit("lab")
    tab.button("Blank canvas").click()
    expect(tab.shown("status")).to_contain_text("The canvas is blank")
    tab.button("Train").click()
    expect(tab.shown("notice")).to_contain_text("no points to train on")
    for brush, x in (("Paint +1", -3), ("Paint −1", 3)):
        tab.button(brush).click()
        for shift in (-1, 0, 1):
            tab.drag("plane", (x + shift, -4), (x + shift, 4))
    tab.train_past(30)
    expect(tab.shown("test_accuracy")).to_have_text("100%")
    drawn = tab.drawn("plane", "samples")["x"] + tab.drawn("plane", "tests")["x"]
    assert len(drawn) == len(saved(tab).paint.added)
    assert place(tab, "plane", "tests")


def test_controls_that_a_link_hides_are_off_the_keys_too_and_can_be_brought_back(visit):
    tab = visit("lab#playButton_hide=true&activation_hide=true")
    tab.page.keyboard.press("Space")
    expect(tab.shown("notice")).to_contain_text("leaves that control out")
    tab.button("Show all controls").click()
    expect(field(tab, "Activation")).to_be_visible()
    expect(tab.button("Show all controls")).to_be_hidden()
    tab.train_past(0)


def test_what_an_exercise_hides_is_hidden_from_keys_editor_and_export(new_tab, tmp_path):
    (tmp_path / "hiding.toml").write_text(HIDING)
    with geoapp_server("--exercises", tmp_path, "--only-exercises") as course:
        tab = new_tab().go(f"{course.url}/backprop?exercise=hiding")
        tab.page.keyboard.press("Space")
        expect(tab.shown("notice")).to_contain_text("leaves that control out")
        tap(tab, "network", "edges", "1:0:0", along=0.3)
        assert tab.epoch == 0
        expect(tab.shown("formulas")).to_be_hidden()
        expect(tab.button("Show its chain rule")).to_be_hidden()
        downloaded(tab, tab.button("Export")).save_as(tmp_path / "page.html")
        tab.go((tmp_path / "page.html").as_uri())
    expect(tab.shown("formulas")).to_be_hidden()
    expect(tab.page.get_by_role("article")).to_be_hidden()


@pytest.mark.parametrize("allowed", [False, True])
def test_a_frame_that_forbids_downloads_says_so_and_offers_the_text(
    new_tab, server, tmp_path, allowed
):
    flags = "allow-scripts allow-same-origin" + " allow-downloads" * allowed
    address = f"{server.url}/logic?exercise=and-by-hand"
    frame = f'<iframe src="{address}" sandbox="{flags}" width=1300 height=800>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    tab = new_tab(permissions=["clipboard-read"])
    with hosting(tmp_path) as notes:
        tab.go(notes.url, lesson=False)
        inside = tab.page.frame_locator("iframe")
        inside.get_by_label("Your name").fill("Student 1")
        inside.get_by_role("button", name="Hand in").click()
        inside.get_by_role("button", name="Hand in anyway").click()
        if allowed:
            expect(inside.get_by_test_id("notice")).to_contain_text("is downloaded")
        else:
            expect(inside.get_by_test_id("undelivered")).to_contain_text("was not saved")
            inside.get_by_role("button", name="Copy the text").click()
            copied = json.loads(tab.page.evaluate("navigator.clipboard.readText()"))
            assert copied["student"] == "Student 1"
    tab.faults[:] = [
        each for each in tab.faults if server.url not in each and "sandbox" not in each
    ]
