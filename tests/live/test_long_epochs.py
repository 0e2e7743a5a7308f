"""What a page does with a large network, whose epochs are long."""

import json

import pytest

from geoapp import DigitLesson
from geoapp.model.storage.kept_work import read_work
from geoapp.plots.pictures.loss_curve import points
from tests.support.visitors import Visitor


def weights(lesson):
    return lesson.network.theta.tobytes()


def test_it_moves_in_every_frame_and_ends_where_whole_epochs_do(clock):
    settings = {"hidden": (), "examples": 1000, "batch_size": 10}
    visitor, seen = Visitor(DigitLesson(speed=1, **settings)), set()
    lesson = visitor.lesson
    visitor.do("toggle")
    for _ in range(16):
        clock.tick()
        seen.add(weights(lesson))
    assert len(seen) == 16
    assert lesson.run.time == pytest.approx(0.5, abs=0.02)
    times, losses, _ = points(lesson).T
    assert len(set(times)) > 10
    assert losses[-1] < losses[4] < losses[0]

    visitor.do("step")
    whole = DigitLesson(**settings)
    whole.train(1)
    assert (weights(lesson), lesson.curve.tolist()) == (weights(whole), whole.curve.tolist())
    lesson.reset()
    assert points(lesson)[:, 0].max() == 0


def test_one_batch_takes_one_step_and_says_where_it_is(clock):
    visitor = Visitor(DigitLesson(hidden=(), examples=70))
    for _ in range(2):
        visitor.do("batch")
    assert visitor.shown["status"] == "Batch 2 of 3 in epoch 1."
    visitor.do("batch")
    assert (visitor.lesson.epoch, visitor.lesson.run.progress.steps) == (1, 3)


def test_kept_work_is_light_during_training_and_whole_after_a_pause(clock):
    visitor = Visitor(DigitLesson(hidden=64, examples=64, speed=2))
    visitor.do("toggle")
    visitor.notes.clear()
    for _ in range(40):
        clock.tick(seconds=0.5)
        visitor.send("painted")
    assert 0 < len(json.dumps(visitor.notes)) / 20 < 150_000

    visitor.do("toggle")
    *earlier, last = read_work(visitor.works[-1]).history.runs
    assert last.progress.network.theta.tobytes() == weights(visitor.lesson)
    assert last.progress.moments.tobytes() == visitor.lesson.run.progress.moments.tobytes()
    assert earlier[0].time == 0 < earlier[1].time
