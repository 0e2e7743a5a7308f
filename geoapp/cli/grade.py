"""The command `geoapp grade`, which marks hand-ins."""

from pathlib import Path

import click

from geoapp.cli.options import FILE, FOLDER, lessons_option, note
from geoapp.errors import InputError


@click.command()
@click.argument("exercise", metavar="EXERCISE_OR_FOLDER")
@click.argument("handins", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("-o", "--output", type=FILE, required=True, help="The CSV file to write.")
@click.option("--roster", type=FILE, help="A gradebook's export, to write back filled in.")
@click.option("--column", default="", metavar="NAME", help="The roster's column to fill.")
@click.option("--written", type=FILE, help="The marks, with your points for written answers.")
@click.option("--report", type=FOLDER, metavar="DIR", help="Write feedback and an overview here.")
@lessons_option
def grade(
    exercise: str,
    handins: list[Path],
    output: Path,
    roster: Path | None,
    column: str,
    written: Path | None,
    report: Path | None,
) -> None:
    """Mark hand-ins: files, folders or a course platform's zip.

    A folder of exercises is an assignment, and gives a row for each student. One .toml file, or
    the name of a shipped exercise, gives a row for each hand-in.

    \b
    Examples:
      geoapp grade week1 submissions.zip -o marks.csv --report feedback
      geoapp grade week1 submissions.zip --roster gradebook.csv -o import.csv
      geoapp grade week1 submissions.zip --written marks.csv --roster gradebook.csv -o import.csv
      geoapp grade week1/xor.toml submissions.zip -o marks.csv
      geoapp grade and-by-hand hand-ins/ -o marks.csv
    """
    from geoapp.grading import grade  # noqa: PLC0415
    from geoapp.grading.assignment import Assignment  # noqa: PLC0415

    if column and not roster:
        raise InputError("--column names a column of the gradebook. Give --roster too.")
    if not grade.is_assignment(exercise):
        if roster or report:
            raise InputError(
                f"--roster and --report are for a folder of exercises, and {exercise} is not one."
            )
        grade.grade(exercise, handins, output, note, written)
    elif report:
        from geoapp.hosts.report import portrait, prepare, write_report  # noqa: PLC0415

        assignment = Assignment(Path(exercise), draw=portrait)
        prepare(report)
        marks = grade.grade_class(assignment, handins, output, note, roster, column, written)
        note(f"Wrote {write_report(report, assignment, marks)}, and a page for each student.")
    else:
        grade.grade_class(
            Assignment(Path(exercise)), handins, output, note, roster, column, written
        )
