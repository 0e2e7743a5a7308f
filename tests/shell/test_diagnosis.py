import pytest

from geoapp import LabLesson
from geoapp.analysis.diagnoses import Diagnosis
from geoapp.analysis.watch import HOLD
from tests.support.visitors import Visitor

TOO_FAST = Diagnosis("rate", "Too fast.", "Slow", lambda lesson: lesson.change(learning_rate=0.01))
DEAD = Diagnosis("dead", "Dead.", "Leak", lambda lesson: lesson.change(activation="leaky_relu"))


@pytest.fixture
def evidence(clock, monkeypatch):
    """A list of one item, which is what `diagnose` finds."""
    found = [TOO_FAST]
    monkeypatch.setattr("geoapp.analysis.watch.diagnose", lambda lesson: found[0])
    monkeypatch.setattr("geoapp.live.frames.monotonic", clock.read)
    return found


def shown_after(visitor, clock, seconds):
    clock.tick(seconds=seconds)
    visitor.send("painted")
    return visitor.shown["diagnosis"]


@pytest.mark.parametrize("later", [None, DEAD])
def test_a_diagnosis_outlasts_its_evidence_for_a_while_as_training_goes_on(clock, evidence, later):
    visitor = Visitor(LabLesson(speed=1))
    visitor.do("toggle")
    assert shown_after(visitor, clock, 1) == "Too fast."
    evidence[0] = later
    assert shown_after(visitor, clock, 1) == "Too fast."
    assert shown_after(visitor, clock, HOLD) == (later.sentence if later else "")


def test_a_held_diagnosis_survives_a_pause_and_its_button_does_what_it_says(clock, evidence):
    visitor = Visitor(LabLesson(speed=1))
    visitor.do("toggle")
    shown_after(visitor, clock, 1)
    evidence[0] = None
    visitor.do("toggle")
    assert visitor.shown["diagnosis"] == "Too fast."
    visitor.do("fix")
    assert (visitor.lesson.learning_rate, visitor.shown["diagnosis"]) == (0.01, "")


def test_a_change_of_settings_ends_the_hold(clock, evidence):
    visitor = Visitor(LabLesson(speed=1))
    visitor.do("toggle")
    shown_after(visitor, clock, 1)
    evidence[0] = None
    visitor.do("set", name="learning_rate", value=0.1)
    assert shown_after(visitor, clock, 1) == ""
