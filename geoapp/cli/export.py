"""The command `geoapp export`, which writes snapshots, sites and autograders."""

from pathlib import Path
from typing import Any

import click

from geoapp.cli.options import FILE, FOLDER, lessons_option, note, run_options
from geoapp.cli.progress import started, trained
from geoapp.errors import InputError, at
from geoapp.model import reports
from geoapp.model.storage import files


@click.group()
def export() -> None:
    """Write lessons as files that need no server, or an assignment's autograder.

    \b
    Examples:
      geoapp export snapshot mixed -o mixed.html
      geoapp export site -o public
      geoapp export gradescope week1 -o autograder.zip
    """


@export.command()
@run_options
@click.option("--cards", metavar="NAME,NAME", help="Write these cards alone.")
@click.option("-o", "--output", type=FILE, required=True, help="The HTML file to write.")
def snapshot(output: Path, cards: str | None, **options: Any) -> None:
    """Train a lesson, and write one HTML file that replays it. A tour is written with its steps.

    \b
    Examples:
      geoapp export snapshot rows --set dataset=spiral --set hidden=32 -o spiral.html
      geoapp export snapshot rows --cards plane,loss -o plane.html
      geoapp export snapshot --from rows-tour -o tour.html
    """
    from geoapp.course.tour import Tour  # noqa: PLC0415
    from geoapp.hosts.snapshot import snapshot  # noqa: PLC0415
    from geoapp.plots.view import View  # noqa: PLC0415
    from geoapp.shell.coursework.step_view import check_steps  # noqa: PLC0415
    from geoapp.shell.layout import layout_of  # noqa: PLC0415

    files.check_writable(output)
    epochs = options.pop("epochs")
    lesson, exercise = started(**options)
    layout = layout_of(lesson.slug)
    if exercise and exercise.steps:
        changes = (cards, epochs, *options["data"], options["weights"], *options["settings"])
        if any(change is not None for change in changes):
            raise InputError("A tour's file says what each step shows. Give only --from and -o.")
        with at(options["origin"]):
            check_steps(exercise, layout)
        view, summary = View(tour=Tour(exercise)), f"a tour of {len(exercise.steps)} steps."
    else:
        with at("--cards"):
            view = View(cards=None if cards is None else layout.choose_for_snapshot(cards))
        summary = reports.summary(trained(lesson, exercise, epochs))
    files.write_file(output, snapshot(lesson, view))
    click.echo(f"Wrote {output}: {summary}", err=True)


@export.command()
@click.option("-o", "--output", type=FOLDER, required=True, help="The folder to write.")
@click.option(
    "--packages", type=FOLDER, help="Look for the downloads here, and not in the user's cache."
)
@click.option("--npm-registry", metavar="URL", help="Where to get Pyodide. The default is npm's.")
@click.option("--exercises", type=FOLDER, metavar="DIR", help="A folder of your own exercises.")
@click.option("--only-exercises", is_flag=True, help="Leave out the shipped exercises and tours.")
@lessons_option
def site(
    output: Path,
    packages: Path | None,
    npm_registry: str | None,
    exercises: Path | None,
    only_exercises: bool,
) -> None:
    """Write every lesson as static files that train in the visitor's browser.

    The first build downloads Pyodide with npm, which comes with Node.js.

    \b
    Example:
      geoapp export site -o public
    """
    from geoapp.hosts.site.build import build_site  # noqa: PLC0415

    if exercises and exercises.resolve().is_relative_to(output.resolve()):
        raise InputError(
            f"{exercises} is inside {output}, so its answers would be published with the site. "
            "Give -o a folder of its own."
        )
    size = build_site(output, packages, npm_registry, note, exercises, only_exercises)
    note(
        f"Wrote {output} ({size / 1e6:.0f} MB). Put it on any static host, or try it by running "
        "this in that folder:\n  python -m http.server --bind localhost"
    )


@export.command()
@click.argument("folder", type=FOLDER)
@click.option("-o", "--output", type=FILE, required=True, help="The zip file to write.")
@lessons_option
def gradescope(folder: Path, output: Path) -> None:
    """Write an autograder for Gradescope that marks a folder of exercises.

    \b
    Example:
      geoapp export gradescope week1 -o autograder.zip
    """
    from geoapp.course.judging import tolerance_notes  # noqa: PLC0415
    from geoapp.course.points import as_mark  # noqa: PLC0415
    from geoapp.grading.assignment import Assignment  # noqa: PLC0415
    from geoapp.hosts.autograder import write_autograder  # noqa: PLC0415

    files.check_writable(output)
    assignment = Assignment(folder)
    for text in tolerance_notes(assignment.exercises()):
        note(text)
    files.write_file(output, write_autograder(assignment))
    written = sum(exercise.question_points for exercise in assignment.exercises())
    note(f"Wrote {output}. Set the autograder's points to {as_mark(assignment.worth - written)}.")
    if written:
        note(f"Turn on manual grading for the written answers, which are worth {as_mark(written)}.")
