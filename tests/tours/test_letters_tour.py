"""The tour of Letters, walked as a student walks it, with each claim checked in its pictures."""

import math

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import enter, place, rows, settled
from tests.support.tour_readings import live, move, pixels, train_to_goals
from tests.support.tours import expect_goals, next_step, on_step, predict


def written(tab):
    return settled(tab).shown("written").locator("bdi").all_inner_texts()


def vowels_are_neighbours(tab):
    at = {row["name"]: (row["x"], row["y"]) for row in rows(tab, "plane", "letters")}
    return all(
        min(set(at) - {v}, key=lambda c: math.dist(at[c], at[v])) in "aeiouy" for v in "aeiou"
    )


def table_gap(tab):
    return np.abs(pixels(tab, "plane", "chances") - pixels(tab, "counts", "counted")).mean()


def test_a_student_meets_every_goal_and_sees_what_each_step_claims(visit):
    tab = on_step(
        visit("letters?exercise=letters-tour", viewport={"width": 1280, "height": 720}), 1
    )
    predict(tab, "27 of them")
    assert place(tab, "plane", "column")[0] == approx(17.5 / 27)

    expect_goals(next_step(tab), met=False)
    before = pixels(tab, "plane", "chances")
    move(tab, "chances", "tops", (21.5 / 27, 0.95), part="21")
    expect_goals(tab)
    assert set(np.nonzero(pixels(tab, "plane", "chances") - before)[-1]) == {17}

    assert table_gap(next_step(tab)) > 0.08
    predict(tab, "The same table")
    assert table_gap(tab) < 0.025

    expect(live(next_step(tab), "floor")).to_contain_text("2.335")
    predict(tab, "To the same floor")
    assert 2.335 < float(live(tab, "loss").inner_text()) < 2.37

    assert len(set(written(next_step(tab)))) > 9
    predict(tab, "The same few stubs")
    assert len(set(written(tab))) <= 5
    tab.page.get_by_role("slider", name="Temperature").fill("2")
    assert len(set(written(tab))) > 9

    assert not vowels_are_neighbours(next_step(tab))
    predict(tab, "Together")
    assert vowels_are_neighbours(tab)

    expect_goals(next_step(tab), met=False)
    move(tab, "plane", "letters", place(tab, "plane", "letters", "1"), part="20")
    expect_goals(tab)

    predict(next_step(tab), "Between the two")
    assert float(live(tab, "test_loss").inner_text()) < 2.15

    predict(next_step(tab), "Mostly copies")
    assert tab.shown("written").locator("small:visible").count() > 6
    assert float(live(tab, "test_loss").inner_text()) > math.log(27)

    expect_goals(next_step(tab), met=False)
    enter(tab, "Training share", 0.9)
    train_to_goals(tab)
