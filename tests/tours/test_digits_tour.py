"""The digits tour, walked as a student walks it, and then the full page."""

import re

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import enter, place, rows, saved, selected, settled, tap
from tests.support.handwriting import WRITTEN, draw, on_pad
from tests.support.tour_readings import curves, live, move
from tests.support.tours import expect_goals, next_step, on_step, predict


def percent(text):
    return float(re.findall(r"([\d.]+)%", text.inner_text())[-1])


def shares(tab):
    texts = [row["text"] for row in rows(tab, "softmax", "numbers")]
    return np.array([float(text[:-1]) for text in texts if text.endswith("%")][:10])


def test_a_student_meets_the_goal_and_sees_what_each_step_claims(visit):
    tab = on_step(visit("digits?exercise=digits-tour", viewport={"width": 1280, "height": 720}), 1)
    predict(tab, "A ring")
    zero, one = np.reshape(tab.drawn("plane", "rows")["image"], (10, 28, 28))[:2]
    assert zero[12:16, 12:16].mean() < 100 < 150 < one[12:16, 13:15].mean()  # 127 is no weight.

    assert "row of 3" in [row["text"] for row in rows(next_step(tab), "products", "names")]
    digit, strokes = WRITTEN[0]
    draw(tab, on_pad(strokes, "small"))
    assert rows(tab, "pad", "verdict")[0]["text"] == str(digit) != "3"

    predict(next_step(tab), "Nothing")
    before, (x, y) = shares(tab), place(tab, "softmax", "handles", "1:7")
    move(tab, "softmax", "handles", (0.44, y), part="1:7")
    assert x < 0.44
    assert shares(tab)[7] > 50 > before[7]
    assert (np.delete(shares(tab) - before, 7) <= 0).all()
    before, (x, y) = shares(tab), place(tab, "softmax", "mean")
    move(tab, "softmax", "mean", (x - 0.03, y))
    assert place(tab, "softmax", "mean")[0] < x - 0.02
    assert shares(tab) == approx(before, abs=0.1)

    predict(next_step(tab), "Strokes and blots")
    assert percent(live(tab, "test_accuracy")) > 90
    predict(next_step(tab), "About half")
    assert percent(live(tab, "test_accuracy")) == approx(50, abs=12)
    expect_goals(tab, met=False)
    enter(tab, "Shift", 5)
    expect_goals(tab)

    predict(next_step(tab), "About 0.1")
    tab.page.get_by_role("slider", name="Push").fill("0.1")
    assert percent(settled(tab).shown("pushed-accuracy")) < 50

    predict(next_step(tab), "Just as well")
    assert percent(live(tab, "test_accuracy")) > 90

    predict(next_step(tab), "Yes, roughly")
    assert percent(live(tab, "test_accuracy")) > 60
    assert len(rows(tab, "hidden_space", "targets")) == 150

    predict(next_step(tab), "Falls, and then rises")
    losses = curves(tab, "loss", "second")[0][:, 1]
    assert losses[0] > losses[-1] > max(losses.min() + 0.1, 0.6)

    expect_goals(next_step(tab), met=False)
    enter(tab, "Dropout", 0.5)
    tab.button("Train").click()
    expect_goals(tab)


def test_a_student_edits_a_pixel_paints_a_row_and_opens_a_mistake(visit):
    tab = visit("digits?hidden=", viewport={"width": 1280, "height": 720})
    tab.button("Step").click()
    three = rows(tab, "plane", "rows")[3]

    def pixel(row, column):
        return three["x"] + three["dw"] * (column + 0.5) / 28, three["y"] + three["dh"] * (
            27.5 - row
        ) / 28

    tab.page.mouse.click(*tab.at("plane", *pixel(10, 14)))
    expect(selected(tab)).to_have_text("Weight x₂₉₅ → 3")
    enter(tab, "x₂₉₅ → 3", 2)
    before = saved(tab).layers[0].W
    assert before[3, 294] == 2

    tab.page.locator("[data-do=weight_tool][data-value=raise]").click()
    settled(tab).drag("plane", pixel(3, 4), pixel(3, 24))
    painted = saved(settled(tab))
    change = (painted.layers[0].W - before).reshape(10, 28, 28)
    assert change[3, 3, 4:25].min() > 0.5
    assert np.abs(change).sum() == approx(change[3, :7].sum())

    tab.open_tab("mistakes")
    errors = painted.confusion() * (1 - np.eye(10))
    true, said = divmod(int(errors.argmax()), 10)
    tab.page.get_by_title(f"{true}, predicted as {said}").click()
    assert {row["text"] for row in rows(tab, "mistakes", "verdicts")} == {f"{true}→{said}"}
    tap(tab, "mistakes", "targets")
    assert rows(tab, "pad", "verdict")[0]["text"] == str(said)
