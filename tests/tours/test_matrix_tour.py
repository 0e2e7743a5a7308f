"""The first tour, walked as a student walks it. What each step says is checked in its pictures."""

import numpy as np
from pytest import approx

from tests.support.gestures import field, rows, saved, settled
from tests.support.tour_readings import curves, dots, move
from tests.support.tours import expect_goals, next_step, on_step, predict


def letter(tab, picture="plane"):
    return curves(tab, picture, "letter")[0]


def values(tab):
    return [row["text"] for row in rows(tab, "plane", "values")]


def test_a_student_meets_every_goal_and_sees_what_each_step_claims(visit):
    size = {"width": 1280, "height": 720}
    tab = on_step(visit("matrix?exercise=matrix-tour", viewport=size), 1)
    upright = letter(tab, "before")
    assert letter(tab) == approx(upright)
    field(tab, "Morph slider").press("End")
    assert letter(tab) == approx(upright @ [[1.5, 0.5], [1, 1.5]])

    expect_goals(next_step(tab), met=False)
    move(tab, "plane", "tips", (-1, 0), part="0:1")
    move(tab, "plane", "tips", (0, 1), part="0:0")
    expect_goals(tab)
    assert letter(tab) == approx(curves(tab, "plane", "target")[0])

    expect_goals(next_step(tab), met=False)
    move(tab, "before", "lines", (0.5, -0.5), part="1:0", along=0.42)
    expect_goals(tab)
    assert letter(tab) == approx(upright * [2, 1], abs=0.1)

    assert values(next_step(tab)) == ["det = 2.00"]
    unswapped = letter(tab)
    predict(tab, "It becomes its mirror image")
    assert (values(tab), letter(tab)) == (["det = −2.00"], approx(unswapped[:, ::-1]))

    expect_goals(next_step(tab), met=False)
    move(tab, "plane", "tips", (-0.75, -0.25), part="0:1")
    expect_goals(tab)
    assert values(tab)[1] == "σ₂ = 0.00"
    for x in ((-0.5, -1), (0.5, 1)):
        move(tab, "before", "probe", x)
        assert dots(tab, "plane", "output") == approx(0, abs=0.1)

    assert len(rows(next_step(tab), "plane", "kept")) == 2
    predict(tab, "Just one")
    (floor,) = rows(tab, "plane", "kept")
    assert (floor["y0"], floor["y1"]) == approx((0, 0))

    by_two = letter(next_step(tab))
    assert rows(tab, "plane", "product_names")
    predict(tab, "Yes, exactly")
    assert letter(tab) == approx(by_two)
    assert not rows(tab, "plane", "product_names")

    unshifted = letter(next_step(tab))
    field(tab, "Bias").click()
    shifted = letter(tab)
    assert shifted - unshifted == approx(np.broadcast_to([-0.5, -1], shifted.shape), abs=1e-5)
    field(tab, "Activation").select_option(label="tanh")
    assert letter(tab) == approx(np.tanh(shifted), abs=1e-5)

    predict(next_step(tab), "It will be squashed flat on the way")
    (course,) = curves(settled(tab), "determinant", "determinant")
    assert course[[0, -1], 1] == approx([2, -1], abs=0.02)
    assert letter(tab) == approx(upright * [-1, 1], abs=0.02)
    assert saved(next_step(tab)).facts()["determinant"] == approx(-1, abs=0.02)
