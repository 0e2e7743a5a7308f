"""A prediction's verdict agrees with what the picture then shows, whatever the student has done."""

import numpy as np
import pytest

from geoapp import RowLesson
from geoapp.course.catalogue import shipped
from geoapp.course.tour import Tour
from geoapp.hosts.courses import read_for_pages
from geoapp.model.folders import lesson_named
from geoapp.shell.host import Host
from tests.support.lessons import IN_COURSE
from tests.support.sample_tour import SAMPLE, sample_tour
from tests.support.visitors import Visitor


def arrive(exercise, step, kept=None):
    host = Host(course=lambda: {exercise.name: exercise})
    address = f"/{exercise.lesson}?exercise={exercise.name}&step={step}"
    return Visitor(lesson_named(exercise.lesson)(), host, address=address, kept=kept)


def watch(visitor, clock):
    """Lets the training run out. Nothing may be explained until it has."""
    while visitor.lesson.running:
        assert visitor.shown["reveal"] == "playing"
        clock.tick(seconds=0.25)
        visitor.send("painted")


def trained(epochs):
    lesson = RowLesson(hidden=3, dataset="blob", optimizer="adam", learning_rate=0.06)
    lesson.train(epochs)
    return lesson.network.theta


@pytest.mark.parametrize("slug", IN_COURSE)
def test_every_shipped_prediction_ends_as_its_file_says_after_any_drag(slug, clock):
    exercise = read_for_pages(shipped()[f"{slug}-tour"])
    visitor = arrive(exercise, 1)
    lesson = visitor.lesson
    for k, step in enumerate(exercise.steps):
        if step.prediction:
            visitor.do("go", value=k + 1)
            dragged = [(0.3 - W, *rest) for W, *rest in lesson.layers]
            lesson.change(layers=dragged, probe=lesson.probe / 2)
            visitor.do("predict", value=step.prediction.correct)
            watch(visitor, clock)
            assert Tour(exercise).untouched(k).after(step.prediction.setup).is_in(lesson), k + 1
            assert visitor.shown["reveal"] == "shown", k + 1


@pytest.fixture
def fence(clock, tmp_path):
    return sample_tour(tmp_path)


def test_changes_that_a_prediction_puts_aside_are_told_of_and_undo_brings_them_back(fence, clock):
    visitor = arrive(fence, 3)
    visitor.do("edit", name="1:0", value=3)
    visitor.do("predict", value=1)
    assert "Undo" in visitor.shown["notice"]
    watch(visitor, clock)
    assert np.array_equal(visitor.lesson.network.theta, trained(120))
    visitor.do("undo")
    assert (visitor.lesson.layers[0].b[0], visitor.shown["reveal"]) == (3, "changed")


def test_a_question_that_sets_nothing_off_leaves_the_students_work(tmp_path, clock):
    visitor = arrive(sample_tour(tmp_path, SAMPLE.replace("epochs = 120", "")), 3)
    visitor.do("edit", name="1:0", value=3)
    visitor.do("predict", value=1)
    assert (visitor.lesson.layers[0].b[0], visitor.shown["reveal"]) == (3, "shown")


def test_a_reload_during_the_training_opens_at_its_end(fence, clock):
    visitor = arrive(fence, 3)
    visitor.do("predict", value=0)
    clock.tick(16)
    visitor.do("keep")
    assert 20 < visitor.lesson.epoch < 120
    again = arrive(fence, 3, visitor.works[-1])
    assert np.array_equal(again.lesson.network.theta, trained(120))
    assert (again.shown["predicted"], again.shown["reveal"]) == (0, "shown")


def test_a_reload_finishes_a_step_that_trains_the_students_own_network(tmp_path, clock):
    text = SAMPLE.replace('selection = ""', "carry_on = true\nepochs = 90")
    visitor = arrive(exercise := sample_tour(tmp_path, text), 1)
    visitor.do("edit", name="1:0", value=0.7)
    visitor.do("go", value="next")
    clock.tick(16)
    visitor.do("keep")
    assert 0 < visitor.lesson.epoch < 90
    again = arrive(exercise, 2, visitor.works[-1])
    clock.tick(30, seconds=0.25)
    assert again.lesson.epoch == 90
    assert np.array_equal(again.lesson.network.theta, visitor.lesson.network.theta)


def test_a_change_during_the_training_holds_the_verdict_back_until_it_is_shown_again(fence, clock):
    visitor = arrive(fence, 3)
    visitor.do("predict", value=0)
    clock.tick(16)
    visitor.do("edit", name="1:0", value=3)
    watch(visitor, clock)
    assert visitor.shown["reveal"] == "interrupted"
    visitor.do("show_result")
    watch(visitor, clock)
    assert np.array_equal(visitor.lesson.network.theta, trained(120))
    assert (visitor.shown["predicted"], visitor.shown["reveal"]) == (0, "shown")


def test_a_result_that_is_shown_without_a_choice_is_kept_but_is_no_answer(fence, clock):
    visitor = arrive(fence, 3)
    visitor.do("show_result")
    watch(visitor, clock)
    again = arrive(fence, 3, visitor.works[-1])
    assert (again.lesson.epoch, again.view.tour.predictions()) == (120, {})
