import json

import numpy as np
import pytest

from geoapp import InputError, LabLesson, MixedLesson, read_table
from geoapp.model.editing.painting import clear_canvas, paint_at
from geoapp.model.storage.kept_work import read_work
from geoapp.plots.view import View
from tests.support.lessons import LESSONS, state, trained, weights
from tests.support.sample_exercises import cells
from tests.support.visitors import kept


def reopened(lesson):
    other = type(lesson)()
    read_work(kept(lesson)).put_into(other)
    return other


@pytest.mark.parametrize("kind", LESSONS.values())
def test_kept_work_rewinds_and_goes_on_as_the_page_that_it_came_from(kind):
    lesson = trained(kind(), 7)
    lesson.learning_rate = 0.011
    trained(lesson, 7).rewind(9)
    other = reopened(lesson)
    for move in (
        lambda each: each.rewind(14),
        lambda each: each.rewind(3),
        lambda each: each.train(4),
    ):
        assert state(other) == state(lesson)
        move(lesson)
        move(other)
    assert state(other) == state(lesson) == state(trained(kind(), 7))


def test_a_history_may_change_its_optimiser_and_switch_units_off():
    lesson = trained(LabLesson(), 2)
    lesson.change(optimizer="adam", off="1.2")
    other = reopened(trained(lesson, 2))
    other.rewind(1)
    assert weights(trained(other, 3)) == weights(trained(LabLesson(), 4))


def test_a_table_is_kept_once_however_many_runs_use_it_and_comes_back_from_aside():
    lesson = LabLesson(table=read_table(cells()))
    view = View(pinned=lesson.holding(lesson.run))
    before = lesson.settings
    lesson.dataset = "xor"
    assert sum(name.startswith("table/") for name in kept(lesson, view)) == 1
    other, work = LabLesson(), read_work(kept(lesson, view))
    work.put_into(other)
    other.dataset = "table"
    assert other.settings == before
    assert other.table is work.pinned.own["table"]


def test_a_blank_canvas_is_kept_blank():
    lesson = MixedLesson()
    clear_canvas(lesson)
    assert len(reopened(lesson).data.X) == 0
    paint_at(lesson, 0, np.array([1.0, 2.0]))
    assert reopened(lesson).data.X.tolist() == [[1, 2]]


@pytest.mark.parametrize(
    "junk", [None, 3, "x", [], [[]], {}, {"own": 1}, {"settings": {"seed": 2}}]
)
def test_any_damaged_part_is_refused_with_a_message(junk):
    lesson = trained(LabLesson(table=read_table(cells())), 2)
    parts = kept(lesson, View(pinned=lesson.holding(lesson.run)))
    for name in parts:
        with pytest.raises(InputError):
            read_work(json.loads(json.dumps(parts | {name: junk})))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[:-12],
        lambda text: text + text,
        lambda text: "/" * len(text),  # Not numbers.
        lambda text: "é",
        lambda text: "",
        len,
    ],
)
def test_an_earlier_epoch_with_damaged_numbers_is_refused(spoil):
    parts = kept(trained(LabLesson(optimizer="adam"), 2))
    parts["past/1"]["numbers"] = spoil(parts["past/1"]["numbers"])
    with pytest.raises(InputError):
        read_work(parts)


@pytest.mark.parametrize("kind", [MixedLesson, LabLesson])
def test_each_kept_epoch_has_the_points_that_it_was_trained_on(kind):
    lesson, seen = kind(), {}
    for brush in (None, 0, 1, "erase"):
        if brush is not None:
            paint_at(lesson, brush, lesson.train_points[len(seen)] + 0.01)
        for _ in range(2):
            seen[lesson.epoch] = lesson.train_points.tolist(), lesson.scores
            lesson.train(1)
    runs = read_work(kept(lesson)).history.runs
    for epoch, shown in seen.items():
        then = kind.holding(runs[epoch])
        assert (then.train_points.tolist(), then.scores) == shown


def test_earlier_epochs_that_were_kept_without_their_points_take_the_latest():
    lesson = trained(MixedLesson(), 2)
    paint_at(lesson, 0, np.array([2.9, 2.9]))
    parts = kept(trained(lesson, 2))
    for epoch in range(4):
        del parts[f"past/{epoch}"]["own"]
    assert {len(run.data.X) for run in read_work(parts).history.runs} == {201}
