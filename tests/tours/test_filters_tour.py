"""The tour of Filters, walked as a student walks it. What each step says is checked on the page."""

import numpy as np
from pytest import approx

from tests.support.gestures import enter
from tests.support.tour_readings import curves, live, pixels, spot_of_pixel, train_to_goals
from tests.support.tours import expect_goals, next_step, on_step, predict


def percent(tab):
    return float(live(tab, "test_accuracy").inner_text().strip("≈ %"))


def dense_and_filters(tab, holds):
    """Wait until the two accuracies on unshifted digits are as the step says."""
    tab.page.wait_for_function(
        f"""(box) => {{
          const ys = box.figure.rows("curves").columns.ys ?? [];
          const [dense, filters] = [ys[4], ys[13]];
          return {holds};
        }}""",
        arg=tab.picture("rival").element_handle(),
    )
    return curves(tab, "rival", "curves")


def test_a_student_meets_every_goal_and_sees_what_each_step_claims(visit):
    tab = on_step(
        visit("filters?exercise=filters-tour", viewport={"width": 1280, "height": 720}), 1
    )
    before = pixels(tab, "band", "entries")[0]
    predict(tab, "One diagonal")
    assert ((pixels(tab, "band", "entries")[0] != before) == np.eye(26, 28)).all()

    expect_goals(next_step(tab), met=False)
    for k, weight in enumerate((-1, 0, 1)):
        tab.page.mouse.click(*spot_of_pixel(tab, "band", "entries", 0, 12, 12 + k))
        enter(tab, f"W₁[1, {4 + k}]", weight)
        tab.ready()
    expect_goals(tab)

    predict(next_step(tab), "On each stroke's left side")
    image, sums = pixels(tab, "plane", "image")[0], pixels(tab, "plane", "sums")[0]
    assert (image[1:-1, 2:] - image[1:-1, :-2])[sums > 0.6].min() > 0.3

    expect_goals(next_step(tab), met=False)
    enter(tab, "Row 1, column 2", -2)
    enter(tab, "Row 3, column 2", 2)
    expect_goals(tab)

    predict(next_step(tab), "Just as many")
    assert pixels(tab, "plane", "sums").shape == (1, 13, 13)
    assert pixels(tab, "plane", "kernel").shape == (1, 3, 3)

    def likeness_of_neighbours():
        kernels = pixels(tab, "filters", "kernels")
        return np.corrcoef(kernels[..., 1:].ravel(), kernels[..., :-1].ravel())[0, 1]

    next_step(tab)
    assert abs(likeness_of_neighbours()) < 0.2
    predict(tab, "Detectors of edges and strokes")
    assert likeness_of_neighbours() > 0.4

    still = percent(tab)
    predict(next_step(tab), "About a tenth")
    assert percent(tab) / still == approx(0.9, abs=0.05)

    dense, filters = dense_and_filters(next_step(tab), "filters > dense")
    assert (filters[:, 1] > dense[:, 1]).all()
    predict(tab, "The dense network")
    dense_and_filters(tab, "filters < dense && filters > 80")

    expect_goals(next_step(tab), met=False)
    train_to_goals(tab)
