"""`geoapp variants`."""

from pathlib import Path

import click

from geoapp.cli.options import FILE, lessons_option, note
from geoapp.errors import InputError, at, quote
from geoapp.model import files
from geoapp.model.lesson import MAX_EPOCHS


@click.command()
@click.argument("name", metavar="FOLDER_OR_EXERCISE")
@click.option(
    "--count",
    type=click.IntRange(1, 100_000),
    default=30,
    show_default=True,
    metavar="N",
    help="How many variants to try.",
)
@click.option("--identifiers", type=FILE, help="Try your class's own instead: one on each line.")
@click.option(
    "--set", "settings", metavar="NAME=VALUE", multiple=True, help="Change a setting first."
)
@click.option(
    "--epochs",
    type=click.IntRange(0, MAX_EPOCHS),
    metavar="N",
    help="Train at most N. The default is enough for the lesson.",
)
@lessons_option
def variants(
    name: str, count: int, identifiers: Path | None, settings: tuple[str, ...], epochs: int | None
) -> None:
    """Train many students' variants, and say how often each goal is reached.

    \b
    Examples:
      geoapp variants week1
      geoapp variants week1/xor.toml --count 100 --set hidden=4
    """
    from tqdm import tqdm  # noqa: PLC0415

    from geoapp.course import catalogue, trials  # noqa: PLC0415

    if Path(name).is_dir():
        exercises = list(catalogue.load_course(Path(name), only_own=True).values())
    else:
        exercises = [catalogue.find_exercise(name)]
    catalogue.review(exercises, note)
    changes = dict(map(_read_setting, settings))
    tried = _read_identifiers(identifiers) if identifiers else [str(k + 1) for k in range(count)]
    for exercise in exercises:
        each = tqdm(tried if exercise.vary else tried[:1], delay=1, leave=False, disable=None)
        with at(exercise.name):
            results = {who: trials.trial(exercise, who, changes, epochs) for who in each}
        click.echo(trials.summary(exercise, results))


def _read_setting(text: str) -> tuple[str, str]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (name and equals):
        raise InputError(f"--set takes NAME=VALUE, not {quote(text)}.")
    return name, value


def _read_identifiers(path: Path) -> list[str]:
    from geoapp.data.decoding import decode  # noqa: PLC0415

    with at(path):
        lines = [line.strip() for line in decode(files.read_file(path))[0].splitlines()]
        if not any(lines):
            raise InputError("It has no identifiers. Put one on each line.")
    return list(filter(None, lines))
