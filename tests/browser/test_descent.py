"""The descent lesson's pictures, under real drags."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import enter, field, kept_epoch, place, settled, step
from tests.support.servers import wait_until
from tests.support.tour_readings import curves, move


def path(tab):
    return curves(tab, "plane", "path")[0]


def test_the_start_is_dragged_in_any_picture_and_its_path_is_kept(visit):
    tab = visit("descent")
    move(tab, "plane", "here", (1.5, 2))
    assert place(tab, "model", "tilter")[1] > place(tab, "model", "slider")[1]
    move(tab, "model", "slider", (0, 0.5))
    assert place(tab, "plane", "here") == approx((1.5, 0.5), abs=0.03)

    promised = curves(tab, "plane", "to_come")[0][:4]
    step(tab, 3)
    assert path(tab) == approx(promised)

    move(tab, "relief", "here", (0.8, 0))
    assert (tab.epoch, len(path(tab))) == (0, 1)
    assert place(tab, "relief", "here") == approx((0.8, 0), abs=0.1)
    tab.page.keyboard.press("Control+z")
    assert path(tab) == approx(promised)

    before = place(tab, "relief", "here")
    tab.drag("relief", (-1, 1.2), (0, 1.2))
    assert place(tab, "relief", "here") != approx(before, abs=0.01)

    wait_until(lambda: kept_epoch(tab) == 3, "the run to be kept")
    tab.page.reload()
    expect(tab.ready().shown("epoch")).to_have_text("3")
    assert path(tab) == approx(promised)


def test_the_rate_the_race_and_the_nudge_answer_at_once(visit):
    tab = visit("descent")
    move(tab, "curvature", "slowest", (0.4, 0.9))
    assert float(field(tab, "Learning rate").input_value()) == approx(0.4, abs=0.02)

    field(tab, "Race").click()
    enter(tab, "β", 0)
    plain, momentum, adam = curves(tab, "plane", "lanes")
    assert momentum == approx(plain)
    assert np.abs(adam[1] - adam[0]) == approx([0.4, 0.4], abs=0.02)

    tab.button("Nudge").click()
    settled(tab).ready()
    expect(tab.shown("by_backprop")).to_have_text("−1.67376")
    enter(tab, "ε", 0.01)
    expect(tab.shown("by_nudge")).to_have_text("−1.66750")  # Off by ε/2 times the mean of x².


def test_the_race_goes_on_to_its_end_when_the_runs_own_optimiser_diverges(visit):
    tab = visit("descent?race=true&learning_rate=1.4&speed=100")
    tab.button("Train").click()
    expect(tab.page.locator("[data-card=plane]")).to_contain_text(
        "Step 400: Plain diverged, Momentum 0.0083"
    )


def test_the_perceptron_stops_by_itself_with_its_mistakes_beside_their_bound(visit):
    tab = visit("descent?problem=perceptron")
    tab.button("Train").click()
    expect(tab.shown("status")).to_contain_text("Solved: every point right")
    corrections = np.diff(path(settled(tab)), axis=0).any(axis=1).sum()
    expect(tab.shown("curvatures")).to_have_text(f"{corrections} mistakes so far. (R/γ)² = 32.")
