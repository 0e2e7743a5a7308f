"""`geoapp grade`."""

from pathlib import Path

import click

from geoapp.cli.options import FILE, lessons_option, note


@click.command()
@click.argument("exercise")
@click.argument("handins", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("-o", "--output", type=FILE, required=True, help="The CSV file to write.")
@lessons_option
def grade(exercise: str, handins: list[Path], output: Path) -> None:
    """Mark hand-ins: files, folders or a course platform's zip.

    EXERCISE is a .toml file, or the name of a shipped exercise.

    \b
    Examples:
      geoapp grade week1.toml submissions.zip -o marks.csv
      geoapp grade and-by-hand hand-ins/ -o marks.csv
    """
    from geoapp.course import grading  # noqa: PLC0415

    grading.grade(exercise, handins, output, note)
