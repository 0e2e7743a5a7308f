"""The options and helpers that several commands share."""

import os
from collections.abc import Callable
from pathlib import Path

import click

from geoapp.model import folders
from geoapp.model.lesson import MAX_EPOCHS

FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)


def note(text: str) -> None:
    click.echo(text, err=True)


def _add_lessons(context: click.Context, option: click.Parameter, folder: Path | None) -> None:
    if folder:
        from geoapp.hosts.lesson_checks import check_added_lessons  # noqa: PLC0415

        os.environ[folders.VARIABLE] = str(folder)
        check_added_lessons(draws=context.command.name not in ("train", "variants", "grade"))


lessons_option = click.option(
    "--lessons", type=FOLDER, metavar="DIR", envvar=folders.VARIABLE, show_envvar=True,
    callback=_add_lessons, is_eager=True, expose_value=False,
    help="A folder of your own lessons. Their Python is run.",
)  # fmt: skip


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say which run to start from, and how long to train it."""
    options = [
        click.argument("lesson", required=False),
        lessons_option,
        click.option(
            "--set", "settings", metavar="NAME=VALUE", multiple=True, help="Change a setting."
        ),
        click.option(
            "--from", "origin", metavar="FILE_OR_LINK", help="A saved run, link, exercise or tour."
        ),
        click.option(
            "--data",
            type=FILE,
            multiple=True,
            help="Your own data: a table, a list of words, or images in one or more files.",
        ),
        click.option("--sheet", default="", metavar="NAME", help="Its sheet, if it is a workbook."),
        click.option(
            "--weights",
            type=FILE,
            help='Start from the network in a JSON file: [{"W": [[...]], "b": [...]}, ...], a '
            "state_dict, or coefs_ and intercepts_. It gets a table's inputs as they are.",
        ),
        click.option(
            "--epochs",
            type=click.IntRange(0, MAX_EPOCHS),
            metavar="N",
            help="Train at most N more. The default is enough for the lesson.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command
