"""The card of many runs, with no browser."""

import pytest

from geoapp import LabLesson, RowLesson
from tests.support.lessons import trained, weights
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
