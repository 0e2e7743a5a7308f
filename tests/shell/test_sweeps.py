"""The card of many runs, with no browser."""

import re

import pytest

from geoapp import LabLesson, LogicLesson, RowLesson
from tests.support.lessons import LESSONS, offering, quick, trained, weights
from tests.support.visitors import Visitor


def at_the_card(lesson):
    visitor = Visitor(lesson)
    visitor.do("tab", value="seeds")
    return visitor


@pytest.mark.parametrize(
    ("inputs", "n", "message"),
    [
        (["noise", "0; 10", 5], 2, "leaves that control out"),
        (["hidden", "1; 2; 3", 5], 100, "300 runs, and the limit is 200"),
        (["hidden", "1; 2", "soon"], 2, "The epochs must be"),
        ([None, [], {}], 2, "The epochs must be"),
    ],
)
def test_a_sweep_that_is_refused_starts_no_work(clock, inputs, n, message):
    visitor = at_the_card(LabLesson(hide="noise"))
    visitor.do("seeds", value=n, inputs=inputs)
    assert message in visitor.shown["notice"]
    assert not visitor.page.ticker.jobs


def test_opening_a_run_lets_the_sweep_go_on_and_cancel_keeps_it(clock):
    clock.cost = 0.002
    visitor = at_the_card(RowLesson())
    visitor.do("seeds", value=2, inputs=["hidden", "2; 3", 10**6])
    while not visitor.view.survey or visitor.view.survey.sweep.epoch < 1:
        clock.tick()
    visitor.do("open_seed", value="3")
    lesson = visitor.lesson
    assert weights(lesson) == weights(trained(RowLesson(hidden=3, seed=2), lesson.epoch))
    clock.tick(20)
    assert "seeds" in visitor.page.ticker.jobs
    visitor.do("stop_seeds")
    visitor.do("ping")
    assert not visitor.page.ticker.jobs
    assert visitor.shown["survey"].endswith("4 unfinished.")


def surveyed(clock, lesson, n, epochs):
    visitor = at_the_card(lesson)
    visitor.do("seeds", value=n, inputs=[epochs])
    while visitor.page.ticker.jobs:
        clock.tick()
    return visitor


def shown_after(visitor, clock, action, **message):
    """The words of "Open a run", and the diagnosis."""
    visitor.do(action, **message)
    clock.tick(seconds=1)
    visitor.send("painted")
    return re.search("selected>(.*?)<", visitor.shown["seed_list"])[1], visitor.shown["diagnosis"]


def test_a_slow_xor_is_told_to_train_on_and_is_open_only_until_it_does(clock):
    visitor = surveyed(clock, LogicLesson(hidden=2, seed=10), 2, 3000)
    assert shown_after(visitor, clock, "ping") == ("Open a run", "")
    chosen, diagnosis = shown_after(visitor, clock, "open_seed", value="0")
    assert (chosen, visitor.shown["fix"]) == ("Seed 10", "Train on")
    assert "still falling" in diagnosis
    assert shown_after(visitor, clock, "open_seed", value="1") == ("Seed 11: solved", "")
    assert shown_after(visitor, clock, "undo") == (chosen, diagnosis)
    shown_after(visitor, clock, "fix")
    assert shown_after(visitor, clock, "toggle") == ("Open a run", "")
    assert visitor.lesson.epoch > 3000


@pytest.mark.parametrize("slug", sorted(set(offering("seeds")) - {"backprop"}))
def test_every_lesson_says_something_of_a_failed_run_that_is_opened(clock, slug):
    kind = LESSONS[slug]
    visitor = surveyed(clock, quick(kind), 1, 0 if kind.long_epochs else 1)  # One may solve it.
    assert "0 of 1 solved" in visitor.shown["survey"]
    assert shown_after(visitor, clock, "open_seed", value="0")[1].startswith("Not solved yet")
