"""Writing marks into a platform's gradebook export, unless the import would then be wrong."""

import html
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from geoapp.data.spreadsheets import inert_cell
from geoapp.errors import InputError, quote
from geoapp.grading.gradebook.columns import GradeColumn, Person, read_gradebook
from geoapp.grading.gradebook.csv_cells import CsvCells, number_in_cell
from geoapp.grading.gradebook.matching import Matches, match, shown_name
from geoapp.grading.gradebook.names import spellings
from geoapp.grading.submissions.platforms import BRIGHTSPACE, MOODLE
from geoapp.grading.submissions.students import Student

# What Canvas has in a cell that takes no mark.
CLOSED = {"ex": "excused", "n/a": "the gradebook takes no mark for them (N/A)"}
MOST_NAMED = 5


class Filled(NamedTuple):
    content: bytes
    unmatched: list[str]  # Those whose marks are not in the file, each with the reason.
    notes: list[str]  # What to look at before importing.


class Roster:
    """A gradebook's export, and the column in it that is to take an assignment's marks."""

    def __init__(self, content: bytes, column: str = "", title: str = "") -> None:
        """Read the export, and find the marks' column by `column` or the assignment's `title`."""
        self._cells = CsvCells(content)
        self._book = read_gradebook(self._cells.rows)
        self._target = self._find_column(column, title)
        self.heading = self._cells.rows[0][self._target.place]
        if self._target.fault:
            raise InputError(f"The column {quote(self.heading, 100)} {self._target.fault}")

    def _find_column(self, asked: str, title: str) -> GradeColumn:
        header, book = self._cells.rows[0], self._book
        if book.platform and not book.columns:
            raise InputError(
                f"It has no column for marks. Add one in {book.platform}, and export again."
            )
        offered = book.columns or [GradeColumn(c, heading) for c, heading in enumerate(header)]
        if book.platform == MOODLE and not asked:  # A worksheet belongs to one assignment.
            return offered[0]
        fitting = [each for each in offered if asked and header[each.place] == asked.strip()]
        fitting = fitting or [each for each in offered if _same(each.title, asked or title)]
        fitting = [each for each in fitting if not each.fault] or fitting
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            problem = f"{len(fitting)} columns are called {quote(asked or title)}"
        else:
            problem = f"No column for marks is called {quote(asked or title)}"
        choices = ", ".join(quote(header[each.place], 100) for each in fitting or offered)
        raise InputError(f"{problem}. Name one with --column: {choices}.")

    def identify(self, students: Sequence[Student]) -> Matches:
        """Find the students' rows, and copy each row's name and status to its student."""
        matches = match(self._book, students)
        if not matches.pairs:
            raise InputError(
                f"Nobody who handed in is in it. {self._why_nobody(matches, students)}"
            )
        for person, student in matches.pairs:
            student.is_late |= person.is_late
            if person.is_draft:
                student.notes.append("The upload is a draft, which was never submitted.")
            if not (student.id or spellings(student.name) & spellings(person.name)):
                student.notes.append(f"The name typed is {quote(student.name)}.")
            if student.platform != MOODLE:  # Its paths have the right names already.
                student.name = person.name or student.name
        return matches

    def _why_nobody(self, matches: Matches, students: Sequence[Student]) -> str:
        has_names = any(person.name for person in self._book.people)
        if self._book.platform == BRIGHTSPACE and not has_names:
            return "It has no names to match by. Export it again with First Name and Last Name."
        if any(student.platform == self._book.platform == MOODLE for student in students):
            advice = "Give the worksheet of the assignment that these were handed in for."
        else:
            advice = "Give the export of the course that these were handed in for, with names."
        return f"{advice}\n{_listed(matches.unmatched)}"

    def fill(
        self,
        matches: Matches,
        totals: Mapping[str, float],
        feedback: Mapping[str, str],
        out_of: float = 0,
    ) -> Filled:
        """Write the file to import. `totals` and `feedback` go by each student's key."""
        rows, target = self._cells.rows, self._target
        written = [target.most, *(rows[person.row][target.place] for person in self._book.people)]
        point = "," if any(re.fullmatch(r"\d+,\d\d?", cell) for cell in written) else "."
        changes, skipped, replaced, kept = {}, [], 0, 0
        for person, student in matches.pairs:
            # With three decimals, a reader could take the point for a separator of thousands.
            total, row = round(totals[student.key], 2), person.row
            if reason := self._why_closed(person, total):
                skipped.append(f"{shown_name(student)}: {reason}")
                continue
            changes[row, target.place] = f"{total:.10g}".replace(".", point)
            replaced += number_in_cell(rows[row][target.place]) not in (None, total)
            if target.feedback is not None and (text := feedback.get(student.key)):
                new = inert_cell(html.escape(text, quote=False))  # The platforms show it as HTML.
                if rows[row][target.feedback] in ("", new):
                    changes[row, target.feedback] = new
                else:
                    kept += 1
        if not changes:
            raise InputError(f"It takes none of the marks.\n{_listed(skipped)}")
        most = number_in_cell(target.most)
        notes = {
            f"The column is out of {target.most} and the assignment out of {out_of:g}. The marks "
            "are not scaled, so make the two agree.": out_of and most and most != round(out_of, 2),
            f"Marks that replace a different one: {replaced}.": replaced,
            f"Comments that were there already, and stay in place of the feedback: {kept}.": kept,
        }
        content = self._cells.replaced(changes, without=self._book.other_data - {target.place})
        said = [note for note, applies in notes.items() if applies]
        return Filled(content, [*matches.unmatched, *skipped], said)

    def _why_closed(self, person: Person, total: float) -> str:
        """Return why the platform would not take this mark, or "" if it would."""
        most = number_in_cell(self._target.most)
        if person.is_locked:
            return "the grade is locked. Unlock it in the gradebook, and export again"
        if self._book.platform == MOODLE and most is not None and total > most:
            return f"Moodle skips {total:g}, as it is above {most:g}. Raise the maximum grade"
        return CLOSED.get(self._cells.rows[person.row][self._target.place].lower(), "")


def _same(one: str, other: str) -> bool:
    """Say whether titles agree, as "Week 1" and "week-01" do, but not "Week 1.1" and "Week 11"."""
    parts = [re.findall(r"0*(\d+)|([^\W\d_])", text.casefold()) for text in (one, other)]
    return bool(other) and parts[0] == parts[1]


def _listed(lines: Sequence[str]) -> str:
    return "\n".join(f"  {quote(line, 300)[1:-1]}" for line in lines[:MOST_NAMED])
