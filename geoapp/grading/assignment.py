"""An assignment is a folder of exercises. Each student gets one mark for it."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

from geoapp.course.catalogue import assignment_files, read_course
from geoapp.course.exercise import Exercise
from geoapp.course.hand_ins import Cover, read_cover
from geoapp.course.points import as_mark
from geoapp.course.revisions.records import exercise_for
from geoapp.course.variants import plain
from geoapp.errors import InputError, quote
from geoapp.grading.copying import identifier_note, same_weights
from geoapp.grading.gradebook.matching import shown_name
from geoapp.grading.marking import Draw, Marker, Result, fields_of
from geoapp.grading.submissions.search import Found
from geoapp.grading.submissions.students import Student
from geoapp.grading.written_answers import KEY, Script, Typed

COLUMNS = ("student", "id", "total", "late", "notes")  # Beside those of the exercises.
MOST_NAMED = 5


@dataclass(eq=False)
class Marks:
    """One student's marks for an assignment."""

    student: Student
    results: dict[str, Result] = field(default_factory=dict)  # Those that count, by exercise.
    faults: list[str] = field(default_factory=list)  # Uploads that could not be used, and why.
    flags: list[str] = field(default_factory=list)  # For the instructor: they may name others.
    typed: Typed = field(default_factory=Typed)  # The instructor's points for written answers.

    @property
    def total(self) -> float:
        return sum(each.points for each in self.results.values()) + sum(self.typed.points.values())

    def points(self, name: str) -> float:
        return self.computed_points(name) + self.typed.points.get(name, 0)

    def computed_points(self, name: str) -> float:
        """Return what an exercise earned, apart from its written answer."""
        return self.results[name].points if name in self.results else 0.0

    def answer(self, name: str) -> str:
        return self.results[name].cover.answer if name in self.results else ""


class Assignment:
    def __init__(self, folder: Path, draw: Draw | None = None, title: str = "") -> None:
        """Read the folder's exercises. An autograder's copy gives its old name as `title`."""
        self.title = title or Path(os.path.abspath(folder)).name
        self._term = None if title else os.path.dirname(os.path.abspath(folder))
        self.files = assignment_files(folder)
        for name in self.files.keys() & COLUMNS:
            raise InputError(f"{self.files[name]}: Rename it. The marks have a column {name}.")
        course = read_course(self.files, folder)
        self.markers = {name: Marker(exercise, draw) for name, exercise in course.items()}
        self.worth = sum(marker.worth for marker in self.markers.values())
        self.written = [exercise for exercise in self.exercises() if exercise.question_points]
        if self.written and KEY in self.files:
            raise InputError(f"{self.files[KEY]}: Rename it. The marks have a column {KEY}.")

    def script(self, marks: Marks) -> Script:
        """Collect those of a student's written answers that are worth points."""
        answers = {exercise.name: marks.answer(exercise.name) for exercise in self.written}
        return Script(marks.student.key, marks.student.name, marks.student.id, answers)

    def mark_class(self, students: Sequence[Student]) -> list[Marks]:
        marks = [self._mark(student) for student in students]
        self._flag_identifiers(marks)
        for name in self.markers:
            dragged = {each: each.results[name].dragged for each in marks if name in each.results}
            for each, others in same_weights(dragged).items():
                names = some_of([shown_name(other.student) for other in others])
                each.flags.append(f"{name}: It has the same dragged weights as {names}.")
        return marks

    def _flag_identifiers(self, marks: Sequence[Marks]) -> None:
        varying = [exercise.name for exercise in self.exercises() if exercise.vary]
        users: dict[str, dict[Marks, str]] = defaultdict(dict)
        for each in marks:
            for cover in (each.results[name].cover for name in varying if name in each.results):
                users[plain(cover.identifier)][each] = cover.identifier
        for typed in (typed for identifier, typed in users.items() if identifier):
            for each, identifier in typed.items():
                others = islice((other for other in typed if other is not each), MOST_NAMED)
                sharers = ", ".join(quote(shown_name(other.student)) for other in others)
                note = identifier_note(identifier, each.student.name, each.student.id, sharers)
                each.flags += [note] if note else []

    def _mark(self, student: Student) -> Marks:
        """Mark a student's uploads. Each exercise's latest undamaged hand-in counts."""
        marks = Marks(student)
        uploads: dict[str, list[tuple[int, Any]]] = {}
        unused: dict[int, str] = {}
        for k, found in enumerate(student.files):
            fields, unused[k] = fields_of(found)
            if not unused[k]:
                try:
                    uploads.setdefault(self._exercise_of(found, fields), []).append((k, fields))
                except InputError as error:
                    unused[k] = str(error)
        counted = []
        for name in filter(uploads.__contains__, self.markers):
            k, marks.results[name] = self._latest(name, uploads[name], marks)
            counted.append(k)
            if other := other_folder(marks.results[name].cover, self.title):
                marks.faults.append(f"{name}: It was handed in for the assignment {quote(other)}.")
        for k, fault in unused.items():
            if fault and (len(counted) < len(self.markers) or k > min(counted)):
                which = "A later file" if counted and k > min(counted) else "A file"
                marks.faults.append(f"{which}, {_short(student.files[k])}, was not marked: {fault}")
        marks.faults = list(dict.fromkeys(marks.faults))  # A bundle's hand-ins may share a fault.
        return marks

    def _latest(
        self, name: str, uploads: list[tuple[int, Any]], marks: Marks
    ) -> tuple[int, Result]:
        """Mark the latest undamaged upload for an exercise, and return its index and result.

        A plain saved run counts only where there is no hand-in, since it has no answers.
        """
        tried: list[tuple[int, Result]] = []
        for k, fields in sorted(uploads, key=lambda u: (self._rank(read_cover(u[1]), name), -u[0])):
            result = self.markers[name].mark(marks.student.files[k].name, fields)
            if not result.is_damaged:
                marks.faults += [
                    f"{name}: A later hand-in was damaged, so an earlier one counts. {later.fault}"
                    for _, later in tried[:1]
                ]
                return k, result
            tried.append((k, result))
        return tried[0]

    def _rank(self, cover: Cover, name: str) -> tuple[bool, ...]:
        is_renamed = cover.exercise.rpartition("/")[2] != name
        return not cover.exercise, bool(other_folder(cover, self.title)), is_renamed

    def _check_folder(self, cover: Cover) -> None:
        """Refuse work for another assignment, unless its folder has gone and may be this one."""
        other = other_folder(cover, self.title)
        if other and (self._term is None or os.path.isdir(os.path.join(self._term, other))):
            raise InputError(f"It is for the assignment {quote(other)}, not {quote(self.title)}.")

    def _exercise_of(self, found: Found, fields: Any) -> str:
        """Return the name of an upload's exercise. A plain run goes by lesson and file name."""
        self._check_folder(cover := read_cover(fields))
        lesson = fields.get("lesson") if isinstance(fields, dict) else None
        if name := cover.exercise.rpartition("/")[2]:
            if exercise := exercise_for(name, fields, self.exercises()):
                return exercise.name
            raise InputError(f"It is for {quote(name)}, which is not in this assignment.")
        names = [each.name for each in self.exercises() if each.lesson == lesson]
        if len(names) > 1:
            names = [name for name in names if name in PurePosixPath(found.name).stem]
        if len(names) != 1:
            raise InputError("It does not say which exercise it is for. Use the button Hand in.")
        return names[0]

    def exercises(self) -> Iterator[Exercise]:
        return (marker.exercise for marker in self.markers.values())

    def problems(self, marks: Marks) -> list[str]:
        """List what could not be marked as the student's page showed it, for them to read."""
        asked = [name for name, marker in self.markers.items() if marker.parts or marker.worth]
        missing = [name for name in asked if name not in marks.results]
        return [
            *marks.faults,
            *(f"{name}: {each.fault}" for name, each in marks.results.items() if each.fault),
            *(f"{name}: {each.changes}" for name, each in marks.results.items() if each.changes),
            *([f"Not handed in: {', '.join(missing)}."] if missing and marks.results else []),
            *([] if marks.results else ["Nothing could be marked."]),
        ]

    def notes(self, marks: Marks) -> list[str]:
        """List the instructor's notes on a student, which may name other students."""
        return [*marks.student.notes, *self.problems(marks), *marks.flags]

    def feedback(self, marks: Marks) -> str:
        """Return the student's feedback for a gradebook. It gives no answer away."""
        lines = []
        for name, marker in self.markers.items():
            line = (
                f"{marker.exercise.title}: {as_mark(marks.points(name))} of {as_mark(marker.worth)}"
            )
            if most := marker.exercise.question_points:
                given = marks.typed.points.get(name, 0)
                line += f" (written answer: {as_mark(given)} of {as_mark(most)})"
            lines += [f"{line}."] if marker.worth else []
        return " ".join([*lines, *self.problems(marks)])


def other_folder(cover: Cover, title: str) -> str:
    """Return the sub-folder that a hand-in names, as in week2/xor, unless it has this title."""
    folder = cover.exercise.rpartition("/")[0]
    return "" if plain(folder) == plain(title) else folder


def some_of(names: Sequence[str]) -> str:
    more = len(names) - MOST_NAMED
    return ", ".join(names[:MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _short(found: Found) -> str:
    return quote(PurePosixPath(found.name).name, 100)
