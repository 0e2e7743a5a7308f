"""The first tour, walked as a student walks it. What each step says is checked in its pictures."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import enter, place, saved
from tests.support.tour_readings import boundary, curves, is_closed, live, move, train_to_goals
from tests.support.tours import expect_goals, next_step, on_step, predict


def turn_arrow(tab, by):
    move(tab, "plane", "normal_tip", np.add(place(tab, "plane", "line"), by))


def slide_line(tab, to):
    move(tab, "plane", "line", to, along=0.55)


def test_a_student_meets_every_goal_and_sees_what_each_step_claims(visit):
    tab = on_step(visit("rows?exercise=rows-tour", viewport={"width": 1280, "height": 720}), 1)
    expect(live(tab, "f")).to_have_text("0.95")
    move(tab, "plane", "probe", (2.2, 2.2))
    expect(live(tab, "f")).to_have_text("0.05")

    expect_goals(next_step(tab), met=False)
    turn_arrow(tab, (1, 0))
    slide_line(tab, (-0.6, 0))
    expect_goals(tab)

    # A larger bias slides the line against its arrow, which is (1, 0.5), and does not turn it.
    assert boundary(next_step(tab)) @ [1, 0.5] == approx(0, abs=0.02)
    expect(predict(tab, "Slide against its arrow")).to_be_visible()
    assert boundary(tab) @ [1, 0.5] == approx(-1, abs=0.02)

    # A unit is constant beside its line. Five times its numbers make the same line, but steeper.
    expect(live(next_step(tab), "h1")).to_have_text("0.54")
    move(tab, "plane", "probe", (-0.5, 1.5))
    assert float(live(tab, "h1").inner_text()) == approx(0.54, abs=0.02)
    (gentle,) = curves(tab, "ridges", "profiles")
    expect(predict(tab, "The step gets taller")).to_contain_text("the line stays")
    (steep,) = curves(tab, "ridges", "profiles")
    assert boundary(tab) @ [0.8, 0.4] == approx(-0.4, abs=0.02)
    assert np.diff(steep[:, 1]).max() > 4 * np.diff(gentle[:, 1]).max()
    assert steep[:, 1].max() == approx(gentle[:, 1].max(), abs=0.01)

    # A negative vote leaves a stripe between the lines, which are at −0.8 and 1.6.
    assert boundary(next_step(tab))[:, 0] == approx(1.6, abs=0.05)
    predict(tab, "Between the lines")
    assert set(boundary(tab)[:, 0].round(1)) == {-0.8, 1.6}

    expect_goals(next_step(tab), met=False)
    turn_arrow(tab, (0, 1.1))
    slide_line(tab, (0.4, -0.9))
    expect_goals(tab)
    assert is_closed(boundary(tab))

    expect_goals(next_step(tab), met=False)
    train_to_goals(tab)
    assert is_closed(boundary(tab))

    # The fence comes close to the best boundary, which is a circle about the blob's centre.
    best = np.hypot(*(np.concatenate(curves(next_step(tab), "best", "boundary")) - (0.4, 0.3)).T)
    assert np.ptp(best) < 0.02
    assert np.hypot(*(boundary(tab) - (0.4, 0.3)).T) == approx(best.mean(), abs=0.5)

    floor = place(next_step(tab), "loss", "floor")[1]
    predict(tab, "One sinks, and one rises")
    (loss,), (expected,) = curves(tab, "loss", "loss"), curves(tab, "loss", "second")
    assert np.interp(50, *loss.T) == approx(floor, abs=0.004)
    assert np.interp(50, *expected.T) == approx(floor, abs=0.004)
    assert loss[-1, 1] < floor - 0.003
    assert expected[-1, 1] > floor + 0.007

    expect_goals(next_step(tab), met=False)
    enter(tab, "Hidden units", 6)
    train_to_goals(tab)

    lesson = saved(next_step(tab))
    assert (lesson.dataset, lesson.hidden, lesson.seed) == ("ring", (6,), 1)
    assert lesson.scores["accuracy"] > 0.76
