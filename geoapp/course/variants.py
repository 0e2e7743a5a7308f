"""Each student's own variant of an exercise, drawn from the identifier that they type."""

import hashlib
import unicodedata
from dataclasses import replace
from functools import lru_cache

import numpy as np

from geoapp.course.exercise import Exercise
from geoapp.course.files.writing import drawn_network
from geoapp.course.hand_ins import LIMITS
from geoapp.errors import InputError
from geoapp.model.folders import lesson_named
from geoapp.model.lesson import Lesson

MAX_IDENTIFIER = LIMITS["identifier"]
# These two and `draw` are part of the format: hand-ins are marked on what they give.
FIRST_SEED = 10_000  # Above any that Reset picks.
SEEDS = 999_990_000


def plain(identifier: str) -> str:
    """Return an identifier without case, spaces or differences of Unicode form."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKD", identifier).casefold())
    return "".join(c for c in folded if not c.isspace() and unicodedata.category(c) != "Cf")


def draw(setting: str, identifier: str) -> int:
    """Return a student's seed for a setting, hashed from its name and the identifier.

    The exercise's name has no part in it, so that its file can be renamed.
    """
    text = f"{setting}:{plain(identifier)}".encode(errors="replace")
    return FIRST_SEED + int.from_bytes(hashlib.sha256(text).digest()[:8], "big") % SEEDS


def check_identifier(identifier: str) -> None:
    if not plain(identifier):
        raise InputError("This exercise differs for each student, and no identifier was given.")
    if len(identifier.strip()) > MAX_IDENTIFIER:
        raise InputError(f"An identifier may have {MAX_IDENTIFIER} characters at most.")


def variant(exercise: Exercise, identifier: str) -> Exercise:
    """Return the exercise with this student's seeds drawn, put into its start, and locked."""
    if not exercise.vary:
        return exercise
    check_identifier(identifier)
    return _variant(exercise, identifier.strip())


@lru_cache(maxsize=16)  # A tour's variant remembers the training of its steps.
def _variant(exercise: Exercise, identifier: str) -> Exercise:
    common, is_drawn = _common_start(exercise)
    lesson = common.twin(**{name: draw(name, identifier) for name in exercise.vary})
    if not is_drawn:
        lesson.change(layers=common.layers)
    locked = exercise.locked | exercise.vary
    own = replace(exercise, start=lesson.run, locked=locked, identifier=identifier)
    return replace(own, varied_from=exercise.varied_from or exercise)


@lru_cache(maxsize=16)
def _common_start(exercise: Exercise) -> tuple[Lesson, bool]:
    """Return the file's starting lesson, and whether its weights are those that the seed draws."""
    lesson = lesson_named(exercise.lesson).holding(exercise.start)
    # Not exactly equal, since a site's exercises were drawn on another machine.
    return lesson, np.allclose(lesson.network.theta, drawn_network(lesson).theta, rtol=1e-9, atol=0)


def is_same_for_all(exercise: Exercise) -> bool:
    """Return whether an exercise has variants that all get the same weights and points."""
    if not exercise.vary:
        return False
    one, other = (variant(exercise, identifier).start for identifier in "12")
    return (
        np.array_equal(one.progress.network.theta, other.progress.network.theta)
        and np.array_equal(one.data.X, other.data.X)
        and np.array_equal(one.data.T, other.data.T)
    )
