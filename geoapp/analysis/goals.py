"""When a run counts as a success, and the thresholds that exercises share with that rule."""

from geoapp.analysis.guide import ACCURACY, Goal
from geoapp.analysis.guides import ABOVE_FLOOR, DISTANCE, guide_of
from geoapp.lessons import Lesson

__all__ = ["ABOVE_FLOOR", "ACCURACY", "DISTANCE", "goal_of"]


def goal_of(lesson: Lesson) -> Goal:
    return guide_of(lesson).goal()
