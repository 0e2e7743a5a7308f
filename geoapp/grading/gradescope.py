"""Marking one submission on Gradescope, whose specification gives the files under `root`.

A student may submit again and again, so nothing that they see at once says whether an answer is
right. Gradescope holds back the total for as long as it holds back a test.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from geoapp.course.hand_ins import read_cover
from geoapp.errors import InputError
from geoapp.grading.assignment import Assignment, Marks
from geoapp.grading.marking import Marker, Result, fields_of
from geoapp.grading.submissions.search import Found, gather
from geoapp.grading.submissions.students import Student, other_names

TITLE_FILE = "title.txt"  # It holds the name of the folder that was exported.

Test = dict[str, Any]


def results(assignment: Assignment, root: Path) -> dict[str, Any]:
    [marks] = assignment.mark_class([_student(root)])
    tests = [
        test
        for name, marker in assignment.markers.items()
        for test in _tests(marker, marks.results.get(name))
    ]
    return {
        "output": "\n".join(assignment.problems(marks)) or "Every exercise was handed in.",
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": [*tests, *_for_instructor(assignment, marks)],
    }


def _student(root: Path) -> Student:
    """Return the submitting student with all the files, whatever names were typed into them."""
    try:
        found = list(gather([root / "submission"], lambda stray: None))
    except InputError as error:
        found = [Found("submission", fault=str(error))]
    metadata = root / "submission_metadata.json"
    users = json.loads(metadata.read_bytes()).get("users") if metadata.exists() else None
    user = users[0] if users else {}
    covers = [read_cover(fields_of(each)[0]) for each in found]
    found = [each for _, each in sorted(zip(covers, found, strict=True), key=lambda p: p[0].made)]
    senders = [str(each.get("name") or "") for each in users or [user]]  # A group has several.
    notes = other_names((cover.student for cover in covers), senders)
    known_by = " ".join(str(user[key]) for key in ("sid", "email") if user.get(key))
    return Student(senders[0], "", id=known_by, notes=notes, files=found)


def _tests(marker: Marker, result: Result | None) -> Iterator[Test]:
    fault = result.fault if result else "It was not handed in."
    for part in marker.parts:
        if not result or fault:
            output = fault
        elif part.question:
            verdict = result.verdicts[part.question.key]
            reply = result.cover.replies.get(part.question.key) or "none"
            output = f"Your answer: {reply}\nThe right answer: {verdict.expected}\n{verdict.note}"
        else:
            output = "\n".join(marker.goals[k].describe(result.values[k]) for k in part.goals)
        yield {
            "name": f"{marker.exercise.title}: {part.label}",
            "score": part.points if result and part in result.earned else 0.0,
            "max_score": part.points,
            "output": output.strip(),
            "visibility": "after_published" if part.question else "visible",
        }


def _for_instructor(assignment: Assignment, marks: Marks) -> list[Test]:
    answers = [
        f"{assignment.markers[name].exercise.question}\n{result.cover.answer}"
        for name, result in marks.results.items()
        if result.cover.answer
    ]
    notes = [*marks.student.notes, *marks.flags]
    return [
        {"name": name, "score": 0, "max_score": 0, "output": text, "visibility": "hidden"}
        for name, lines in (("Notes", notes), ("Written answers", answers))
        if (text := "\n\n".join(lines))
    ]


def main(root: Path, only_checks: bool) -> None:
    title = (root / "source" / TITLE_FILE).read_text(encoding="utf-8")
    assignment = Assignment(root / "source" / "exercises", title=title)
    if not only_checks:
        (root / "results").mkdir(exist_ok=True)
        text = json.dumps(results(assignment, root), indent=1)
        (root / "results" / "results.json").write_text(text, encoding="ascii")


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--check" in sys.argv[2:])
