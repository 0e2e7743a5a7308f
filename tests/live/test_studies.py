"""Long work is done between frames, and only for a card that is on show."""

from contextlib import nullcontext

import pytest

from geoapp import MixedLesson
from geoapp.live.studies import Studies
from geoapp.live.ticker import Ticker
from geoapp.plots.study import study
from geoapp.plots.view import View


@pytest.fixture
def counted():
    slices = []

    @study("seed", "epoch")
    def count(lesson, view):
        subject = lesson.seed, lesson.epoch
        for k in range(1, 10):
            slices.append(k)
            yield (*subject, k) if k % 3 == 0 else None

    return count, slices


@pytest.fixture
def tended(clock, counted):
    lesson, view = MixedLesson(), View(shown=frozenset({"card"}))
    view.works_in_slices, clock.cost = True, 1.0  # Each tick has time for one slice.
    studies = Studies(Ticker(lesson, nullcontext, clock.add), view, {counted[0]: ["card"]})

    def tick(times):
        for _ in range(times):
            studies.tend()
            clock.tick()
        return counted[0].found(lesson, view)

    return lesson, view, tick


def test_with_no_page_the_work_is_done_at_once_and_once(counted):
    (count, slices), lesson, view = counted, MixedLesson(), View()
    assert count.found(lesson, view) == count.found(lesson, view) == (1, 0, 9)
    assert len(slices) == 9
    lesson.seed = 4
    assert count.found(lesson, view) == (4, 0, 9)


def test_a_page_shows_the_result_so_far_and_begins_again_after_a_change(tended, clock):
    lesson, _, tick = tended
    assert tick(2) is None
    assert tick(2) == (1, 0, 3)
    lesson.seed = 2
    assert tick(2) == (1, 0, 3)
    assert tick(9) == (2, 0, 9)
    assert not clock.callbacks


def test_a_card_that_is_put_away_costs_nothing_and_is_finished_when_it_returns(tended, counted):
    _, view, tick = tended
    tick(4)
    view.shown = frozenset()
    assert tick(20) == (1, 0, 3)
    assert len(counted[1]) == 4
    view.shown = frozenset({"card"})
    assert tick(10) == (1, 0, 9)


def test_training_does_not_keep_a_study_from_finishing(tended):
    lesson, _, tick = tended
    lesson.running = True
    seed, epoch, k = tick(9)
    assert (seed, k) == (1, 9)
    assert epoch < lesson.epoch
    lesson.running = False
    assert tick(12) == (1, lesson.epoch, 9)
