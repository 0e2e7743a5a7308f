"""The descent tour, walked as a student walks it. Its claims are checked in its pictures."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import field, place, settled
from tests.support.tour_readings import curves, dots, move, train_to_goals
from tests.support.tours import expect_goals, next_step, on_step, predict

BEST = np.array([0.522226, 0.825950])


def here(tab):
    return np.array(place(tab, "plane", "here"))


def path(tab):
    return curves(tab, "plane", "path")[0]


def slope(tab, mark):
    ((x0, y0), (x1, y1)) = curves(tab, "nudge", mark)[0]
    return (y1 - y0) / (x1 - x0)


def test_a_student_meets_every_goal_and_sees_what_each_step_claims(visit):
    size = {"width": 1280, "height": 720}
    tab = on_step(visit("descent?exercise=descent-tour", viewport=size), 1)
    expect_goals(tab, met=False)
    move(tab, "model", "slider", (0, 0.83))
    move(tab, "model", "tilter", (1, 1.35))
    expect_goals(tab)
    assert here(tab) == approx(BEST, abs=0.03)

    assert abs(slope(next_step(tab), "chord") - slope(tab, "tangent")) > 0.5
    predict(tab, "It meets backpropagation's")
    assert slope(tab, "chord") == approx(slope(tab, "tangent"), abs=0.001)

    expect_goals(next_step(tab), met=False)
    train_to_goals(tab)
    assert (np.diff(np.hypot(*np.diff(path(tab)[:20], axis=0).T)) < 0).all()

    predict(next_step(tab), "Zigzag ever wider")
    steps = np.diff(path(tab), axis=0)
    assert ((steps[1:] * steps[:-1]).sum(axis=1) < 0).all()
    assert np.hypot(*steps[-1]) > 2 * np.hypot(*steps[0])
    expect(tab.shown("stability")).to_contain_text("0.959")

    expect_goals(next_step(tab), met=False)
    field(tab, "Inputs").select_option("centred")
    expect_goals(tab, met=False)
    field(tab, "Inputs").select_option("standardised")
    expect_goals(tab)
    assert curves(tab, "plane", "gradient")[0][3] == approx(place(tab, "plane", "bottom"), abs=1e-4)

    predict(next_step(tab), "Momentum")
    plain, momentum, adam = (curve[-1] for curve in curves(tab, "loss", "race"))
    assert plain[0] == 30
    assert momentum[1] < 0.8 * min(plain[1], adam[1])

    predict(next_step(tab), "Jitter around it")
    late = path(tab)[-20:]
    assert np.hypot(*(late - BEST).T).max() < 0.2
    assert np.hypot(*np.diff(late, axis=0).T).mean() > 0.02

    expect_goals(next_step(tab), met=False)
    wrong = []
    while count := len(dots(tab, "model", "mistakes")):
        wrong.append(count)
        tab.button("One update").click()
        assert len(wrong) < 20
    expect_goals(settled(tab))
    assert (np.diff(wrong) > 0).any(), "A correction undoes an earlier one."

    predict(next_step(tab), "In a shallower valley")
    assert np.hypot(*(here(tab) - place(tab, "plane", "bottom"))) > 3
    assert path(tab)[-1] == approx(path(tab)[-2], abs=1e-3)
