import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.gestures import enter, field, rows, saved, settled, tap
from tests.support.tours import expect_goals, next_step, on_step, predict


def boundary(tab):
    """The points of the curve that parts the classes."""
    drawn = settled(tab).drawn("plane", "boundary")
    points = np.array([np.hstack(drawn[axis]) for axis in ("xs", "ys")], float).T
    return points[(np.abs(points) < 7).all(axis=1)]


def is_straight(points):
    along, across = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return across < 0.02 * along


def train_to_the_goals(tab):
    expect_goals(tab, met=False)
    tab.button("Train").click()
    expect_goals(tab)
    tab.button("Pause").click()


def test_a_student_walks_the_lab_tour(visit):
    tab = on_step(visit("lab?exercise=lab-tour"), 1)
    train_to_the_goals(tab)

    expect_goals(next_step(tab), met=False)
    tap(tab, "network", "neurons", "1:0")
    for _ in ("off", "on again"):
        tab.button("Off").click()
        expect_goals(tab, met=False)
    tap(tab, "network", "neurons", "1:3")
    tab.button("Off").click()
    expect_goals(tab)

    expect(predict(next_step(tab), "A smoother circle")).to_contain_text("Not quite.")
    assert is_straight(boundary(tab))

    expect(predict(next_step(tab), "A circle")).to_contain_text("One unit gets 100% right")
    radii = np.hypot(*boundary(tab).T)
    assert radii == pytest.approx(radii.mean(), rel=0.06)

    features = next_step(tab).page.get_by_role("group", name="Features")
    for name in ("x₁x₂", "x₁", "x₂"):
        features.get_by_role("button", name=name, exact=True).click()
        settled(tab)
    train_to_the_goals(tab)

    words = next_step(tab).page.locator(".tour .words")
    expect(words).to_contain_text("96.0% of its 50")
    expect(words).to_contain_text("90.4% of those")
    field(tab, "Test points").click()
    assert [len(rows(tab, "plane", mark)) for mark in ("samples", "tests")] == [50, 450]

    expect(predict(next_step(tab), "about 80%")).to_contain_text("Training: 100%. Test: 80.")
    training, test = (np.hstack(tab.drawn("loss", mark)["ys"]) for mark in ("loss", "second"))
    assert training[-1] < 0.01
    assert test[-1] > 1.9 * np.nanmin(test)

    enter(next_step(tab), "Penalty rate", 0.1)
    train_to_the_goals(tab)

    assert not is_straight(boundary(next_step(tab)))
    expect(predict(tab, "Fewer than 10")).to_contain_text("Only 4 are left")
    assert is_straight(boundary(tab))

    next_step(next_step(tab))
    lesson = saved(tab)
    assert lesson.sizes == (2, 8, 8, 5)
    assert lesson.scores["test_accuracy"] > 0.95
