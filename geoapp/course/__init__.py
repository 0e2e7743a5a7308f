"""Exercises that mark themselves. docs/exercises.md describes their files."""

from geoapp.course.catalogue import find_exercise, load_course, pack_course, unpack_course
from geoapp.course.exercise import Exercise
from geoapp.course.files.reading import read_exercise
from geoapp.course.files.writing import write_exercise
from geoapp.course.goals import Goal
from geoapp.course.hand_ins import MAX_ANSWER, MAX_STUDENT, HandIn, read_hand_in, write_hand_in
from geoapp.course.tour import Tour

__all__ = [
    "MAX_ANSWER",
    "MAX_STUDENT",
    "Exercise",
    "Goal",
    "HandIn",
    "Tour",
    "find_exercise",
    "load_course",
    "pack_course",
    "read_exercise",
    "read_hand_in",
    "unpack_course",
    "write_exercise",
    "write_hand_in",
]
