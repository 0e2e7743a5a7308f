"""The third tour, walked as a student walks it. What each step says is checked in its pictures."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import place, rows, saved
from tests.support.tour_readings import boundary, dots, is_closed, live, move, train_to_goals
from tests.support.tours import expect_goals, next_step, on_step, predict


def cells(tab):
    """How many addresses the drawn lines give to the points of the plane."""
    x, y = np.mgrid[-3:3:100j, -3:3:100j].reshape(2, -1)
    sides = [
        (x - line["x0"]) * (line["y1"] - line["y0"]) > (y - line["y0"]) * (line["x1"] - line["x0"])
        for line in rows(tab, "plane", "lines")
    ]
    return len(set(zip(*sides, strict=True)))


def a_line_parts_the_classes(tab):
    points = rows(tab, "hidden_space", "samples")
    is_gold = np.array([point["marker"] == "circle" for point in points])
    angles = np.linspace(0, 2 * np.pi, 720)
    heights = dots(tab, "hidden_space", "samples") @ [np.cos(angles), np.sin(angles)]
    return (heights[is_gold].max(axis=0) < heights[~is_gold].min(axis=0)).any()


def test_a_student_meets_every_goal_and_sees_what_each_step_claims(visit):
    tab = on_step(visit("mixed?exercise=mixed-tour", viewport={"width": 1280, "height": 720}), 1)
    expect(live(tab, "h1")).to_have_text("1.00")
    move(tab, "plane", "probe", (-2, -1))
    expect(live(tab, "h1")).to_have_text("0.00")

    assert place(next_step(tab), "sum", "output") != approx((0, 1), abs=0.5)
    expect(predict(tab, "To the origin")).to_contain_text("adds nothing")
    assert place(tab, "sum", "output") == approx((0, 1), abs=0.01)

    expect_goals(next_step(tab), met=False)
    move(tab, "sum", "tips", (1, -1))
    expect_goals(tab)

    assert cells(next_step(tab)) == 4
    predict(tab, "Seven")
    assert cells(tab) == 7

    predict(next_step(tab), "No, it cannot")
    assert not is_closed(boundary(tab))

    expect_goals(next_step(tab), met=False)
    tab.button("Hidden units: more").click()
    train_to_goals(tab)
    assert is_closed(boundary(tab))

    # A column along ±(1, −1) has entries that add up to 0.
    assert np.abs(dots(next_step(tab), "sum", "tips").sum(axis=1)).min() > 1
    predict(tab, "All along one line")
    columns = dots(tab, "sum", "tips")
    assert columns.sum(axis=1) == approx(0, abs=0.05)
    assert np.abs(columns).min() > 0.8

    assert not a_line_parts_the_classes(next_step(tab))
    predict(tab, "Bend it into a bowl")
    assert a_line_parts_the_classes(tab)

    assert place(next_step(tab), "sum", "output") == approx((0.5, 0.5), abs=0.03)
    predict(tab, "Hardly move")
    assert place(tab, "sum", "output") == approx((0.5, 0.5), abs=0.03)
    loop = boundary(tab)
    for point in loop[loop[:, 0].argmin()], loop[loop[:, 0].argmax()]:
        move(tab, "plane", "probe", point)
        assert place(tab, "sum", "output") == approx((0.5, 0.5), abs=0.05)

    expect_goals(next_step(tab), met=False)
    train_to_goals(tab)

    lesson = saved(next_step(tab))
    assert lesson.dataset == "spirals"
    assert lesson.scores["accuracy"] > 0.97
