"""Weights that were set by hand stay, or the page says that they went and offers Undo."""

import pytest

from geoapp.lessons.curves.lesson import CurveLesson
from tests.support.lessons import LESSONS
from tests.support.visitors import Visitor

pytestmark = pytest.mark.usefixtures("clock")


def editing(slug, epochs=0):
    lesson = LESSONS[slug]()
    lesson.train(epochs)
    visitor = Visitor(lesson)
    visitor.do("edit", name="1:0:0", value=0.125)
    assert is_kept(visitor)
    return visitor


def is_kept(visitor):
    return visitor.lesson.layers[0].W[0, 0] == 0.125


def offers_undo(visitor):
    return bool(visitor.shown.get("notice")) and visitor.shown["mood"] == "undo"


@pytest.mark.parametrize(
    ("slug", "name", "value"),
    [
        ("matrix", "target", "shear"),
        ("curves", "dataset", "bump"),
        ("curves", "noise", 0.3),
        ("curves", "points", 7),
        ("mixed", "dataset", "spirals"),
        ("lab", "noise", 10),
    ],
)
def test_they_stay_when_only_the_data_change(slug, name, value):
    visitor = editing(slug)
    visitor.do("set", name=name, value=value)
    assert visitor.lesson.settings[name] == value
    assert is_kept(visitor)
    assert not offers_undo(visitor)


@pytest.mark.parametrize("slug", ["curves", "rows", "mixed", "logic", "lab"])
def test_undo_is_offered_for_as_long_as_units_are_added(slug):
    visitor = editing(slug)
    for _ in range(2):
        visitor.do("width", name=0, value="more", gesture=5)
        assert offers_undo(visitor)
    visitor.do("undo")
    assert is_kept(visitor)
    assert not offers_undo(visitor)


@pytest.mark.parametrize(("before", "after"), [(0, 3), (3, 0), (3, 3)])
def test_a_trained_run_with_edits_starts_again_and_offers_undo(before, after):
    visitor = editing("curves", before)
    visitor.lesson.train(after)
    visitor.do("set", name="learning_rate", value=0.01)
    visitor.do("set", name="noise", value=0.3)
    assert (visitor.lesson.epoch, offers_undo(visitor)) == (0, True)


def test_nothing_is_said_without_edits_or_when_new_weights_are_asked_for():
    visitor = editing("curves")
    visitor.do("reset")
    assert not offers_undo(visitor)
    visitor.lesson.train(3)
    visitor.do("set", name="noise", value=0.3)
    assert not offers_undo(visitor)


def test_in_python_a_setting_still_starts_again():
    lesson = editing("curves").lesson
    lesson.noise = 0.3
    assert (lesson.network.theta == CurveLesson().network.theta).all()
