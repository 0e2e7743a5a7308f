"""A course's exercises by name. Building one loads its lesson's data, so it waits until needed."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from geoapp.course.exercise import Exercise
from geoapp.course.files.reading import build_exercise
from geoapp.course.files.writing import exercise_fields
from geoapp.model.storage import saved

ASSIGNED = "assigned"  # Beside the keys of a file, in a packed course.


class Listing(NamedTuple):
    """What a list of exercises shows of one, and the function that gives the exercise itself."""

    name: str
    lesson: str
    title: str
    n_steps: int
    is_assigned: bool
    exercise: Callable[[], Exercise]

    @classmethod
    def of(cls, built: Exercise) -> Self:
        facts = built.name, built.lesson, built.title, len(built.steps), built.is_assigned
        return cls(*facts, lambda: built)

    @classmethod
    def unbuilt(cls, name: str, fields: Mapping[str, Any], build: Callable[[], Exercise]) -> Self:
        """Return the listing of an exercise whose fields are known to be sound."""
        steps, is_assigned = fields.get("steps", ()), fields.get(ASSIGNED, False)
        return cls(name, fields["lesson"], fields["title"], len(steps), is_assigned, cache(build))

    @property
    def is_lessons_tour(self) -> bool:
        return bool(self.n_steps) and self.name == f"{self.lesson}-tour"


class Course(Mapping[str, Exercise]):
    """A mapping from names to exercises, each of which is built when it is first looked up."""

    def __init__(self, listed: Mapping[str, Listing]) -> None:
        self.listed = listed

    def __getitem__(self, name: str) -> Exercise:
        return self.listed[name].exercise()

    def __contains__(self, name: object) -> bool:
        return name in self.listed

    def __iter__(self) -> Iterator[str]:
        return iter(self.listed)

    def __len__(self) -> int:
        return len(self.listed)


def listings(course: Mapping[str, Exercise]) -> tuple[Listing, ...]:
    """Return a listing of each exercise, without building any."""
    if isinstance(course, Course):
        return tuple(course.listed.values())
    return tuple(map(Listing.of, course.values()))


def pack_course(course: Mapping[str, Exercise]) -> str:
    """Return a course and its tables as JSON, for the browser edition, which has no files.

    Anyone can read it, so it lacks the answers to marked questions.
    """
    return saved.dump(
        {
            name: exercise_fields(e, is_public=True) | {ASSIGNED: e.is_assigned}
            for name, e in course.items()
        }
    )


class PackedCourse(Course):
    """The course that `pack_course` wrote."""

    def __init__(self, text: str) -> None:
        packed = json.loads(text).items()
        super().__init__({n: Listing.unbuilt(n, f, partial(_unpack, n, f)) for n, f in packed})


def _unpack(name: str, packed: Mapping[str, Any]) -> Exercise:
    fields = {key: value for key, value in packed.items() if key != ASSIGNED}
    return replace(build_exercise(name, fields, Path()), is_assigned=packed.get(ASSIGNED, False))
