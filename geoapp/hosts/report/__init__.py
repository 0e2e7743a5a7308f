"""`geoapp grade --report`: a page of feedback for each student, and the instructor's overview."""

import hashlib
import re
import statistics
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from geoapp.course.points import as_mark
from geoapp.errors import InputError
from geoapp.grading.assignment import Assignment, Marks
from geoapp.grading.gradebook.matching import shown_name
from geoapp.grading.submissions.students import Student
from geoapp.hosts.report.drawing import portrait
from geoapp.hosts.report.tallies import tally
from geoapp.model.storage.files import write_file
from geoapp.shell import markup

__all__ = ["portrait", "prepare", "write_report"]

PAGES = "students"
OVERVIEW = "index.html"
SIGN = '<meta name="generator" content="geoapp report">'


def prepare(folder: Path) -> None:
    """Check the report's folder now, so that a mistake shows before the marking and not after."""
    overview = folder / OVERVIEW
    if overview.exists() and SIGN.encode() not in overview.read_bytes():
        raise InputError(f"The report would overwrite {overview}. Give it a folder of its own.")
    (folder / PAGES).mkdir(parents=True, exist_ok=True)


def write_report(folder: Path, assignment: Assignment, marks: Sequence[Marks]) -> Path:
    """Write the students' pages and the overview into a folder, and return the overview's path."""
    pages = {each: f"{PAGES}/{_file_name(each.student)}" for each in marks}
    for each, page in pages.items():
        _write(folder / page, "student", assignment, marks=each)
    _remove_stale(folder, {folder / page for page in pages.values()})
    tallies = [tally(marker, marks) for marker in assignment.markers.values()]
    mean = statistics.fmean([each.total for each in marks] or [0])
    _write(folder / OVERVIEW, "overview", assignment, pages=pages, tallies=tallies, mean=mean)
    return folder / OVERVIEW


def _remove_stale(folder: Path, current: set[Path]) -> None:
    """Delete the pages that an earlier report left. The instructor's own files stay."""
    for path in set((folder / PAGES).glob("*.html")) - current:
        if SIGN.encode() in path.read_bytes():
            path.unlink()


def _write(path: Path, template: str, assignment: Assignment, **values: Any) -> None:
    page = markup.render(
        f"report/{template}", assignment=assignment, sign=SIGN, fonts=markup.fonts(),
        as_mark=lambda points: as_mark(round(points, 2)), shown_name=shown_name,
        plain=_plain, **values,
    )  # fmt: skip
    write_file(path, page.encode(errors="replace"))  # JSON can hold half of a surrogate pair.


def _plain(text: str) -> str:
    """Return a step's text without its pointers and live numbers, which need a live page."""
    return re.sub(r"\{\{.*?\}\}", "…", re.sub(r"\[(.*?)\]\((?:unit|edge|mark):.*?\)", r"\1", text))


def _file_name(student: Student) -> str:
    """Return the file name of a student's page: the name's letters and digits, and a hash.

    The hash keeps apart names that would otherwise look alike.
    """
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", shown_name(student).lower()))
    digest = hashlib.sha256(student.key.encode(errors="backslashreplace")).hexdigest()
    return f"{'-'.join(words)[:50] or 'student'}-{digest[:10]}.html"
