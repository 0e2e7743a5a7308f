"""The second tour, walked as a student walks it. What each step says is checked in its pictures."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import place, saved, tap
from tests.support.tour_readings import curves, dots, move, train_to_goals
from tests.support.tours import expect_goals, next_step, on_step, predict

QUOTED = np.array([[0.52, -0.03], [-0.02, 0.52], [0.23, -0.26]])  # The columns, in step 8's text.


def output(tab):
    return np.array(place(tab, "plane", "output"))


def move_column(tab, k, to):
    move(tab, "plane", "tips", to, part=f"0:{k}")


def test_a_student_meets_every_goal_and_sees_what_each_step_claims(visit):
    size = {"width": 1280, "height": 720}
    tab = on_step(visit("columns?exercise=columns-tour", viewport=size), 1)
    tap(tab, "space", "points")
    assert np.hypot(*(dots(tab, "plane", "images") - output(tab)).T).min() < 1e-3

    assert output(next_step(tab)) == approx([0, 0])
    expect(predict(tab, "At (0.2, 1)")).to_contain_text("the second column")
    assert output(tab) == approx([-0.8, 1])
    assert output(tab) == approx(2 * dots(tab, "plane", "tips")[1])

    expect_goals(next_step(tab), met=False)
    move_column(tab, 2, (0.47, -0.6))
    expect_goals(tab)
    assert output(tab) == approx(1.5 * dots(tab, "plane", "tips").sum(axis=0), abs=1e-3)

    # Every column points up, and yet y gets below the whole patch.
    (patch,) = curves(next_step(tab), "plane", "span")
    predict(tab, "Anywhere")
    assert (dots(tab, "plane", "tips")[:, 1] > 0).all()
    assert output(tab)[1] < patch[:, 1].min()

    expect_goals(next_step(tab), met=False)
    move_column(tab, 1, (-0.6, -0.11))
    move_column(tab, 2, (0.3, 0.06))
    expect_goals(tab)
    assert dots(tab, "plane", "images") @ [1, -6] == approx(0, abs=1e-3)

    expect_goals(next_step(tab), met=False)
    move_column(tab, 0, (0.7, 0))
    move_column(tab, 1, (0, 0.7))
    expect_goals(tab)
    aimed = dots(tab, "plane", "tips")

    expect_goals(next_step(tab), met=False)
    assert dots(tab, "plane", "tips") == approx(aimed)
    train_to_goals(tab)
    assert dots(tab, "plane", "tips") == approx(QUOTED, abs=0.05)

    assert np.abs(dots(next_step(tab), "plane", "tips") - QUOTED).max() > 1
    predict(tab, "At the very same columns")
    assert dots(tab, "plane", "tips") == approx(QUOTED, abs=0.005)

    predict(next_step(tab), "Grow and grow")
    (loss,) = curves(tab, "loss", "loss")
    assert (np.diff(loss[:, 1]) >= 0).all()
    assert loss[-1, 1] > 5 * loss[0, 1]

    expect_goals(next_step(tab), met=False)
    tab.button("Solve exactly").click()
    expect_goals(tab)

    lesson = saved(next_step(tab))
    np.testing.assert_allclose(
        lesson.layers[0].W.T, np.linalg.lstsq(lesson.data.X, lesson.data.T)[0]
    )
    assert lesson.scores["loss"] > 0.04
    assert lesson.learning_rate == 0.5
