"""The command `geoapp variants`, which tries students' variants of an exercise."""

from pathlib import Path
from typing import Any

import click

from geoapp.cli.options import FILE, lessons_option, note
from geoapp.errors import InputError, at, quote
from geoapp.model.lesson import MAX_EPOCHS
from geoapp.model.storage import files

BAR: dict[str, Any] = {"delay": 1, "leave": False, "disable": None}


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
@click.option("-o", "--output", type=FILE, help="Write each identifier's answers to this CSV file.")
@lessons_option
def variants(
    name: str,
    count: int,
    identifiers: Path | None,
    settings: tuple[str, ...],
    epochs: int | None,
    output: Path | None,
) -> None:
    """Train many students' variants, and say how often each goal is reached.

    \b
    Examples:
      geoapp variants week1
      geoapp variants week1 --identifiers class.txt -o key.csv
      geoapp variants week1/xor.toml --count 100 --set hidden=4
    """
    from tqdm import tqdm  # noqa: PLC0415

    from geoapp.course import catalogue  # noqa: PLC0415
    from geoapp.grading.previews import answer_key, trials  # noqa: PLC0415

    if output:
        files.check_writable(output)
        if any(output.resolve() == Path(given).resolve() for given in (name, identifiers or name)):
            raise InputError(f"-o would write over {output}, which is read. Name another file.")
    if Path(name).is_dir():
        exercises = list(catalogue.load_course(Path(name), only_own=True).values())
    else:
        exercises = [catalogue.find_exercise(name)]
    catalogue.review(exercises, note)
    changes = dict(map(_read_setting, settings))
    tried = _read_identifiers(identifiers) if identifiers else [str(k + 1) for k in range(count)]
    keys = []
    for exercise in exercises:
        with at(exercise.name):
            keys.append(answer_key.AnswerKey(exercise, tqdm(tried, **BAR)))
            for text in keys[-1].warnings():
                note(text)
    if output:
        if not any(key.questions for key in keys):
            raise InputError(f"There is no marked question in {name}, and so no answer to write.")
        files.write_file(output, answer_key.write_key(keys, tried))
        note(f"Wrote {output}. It holds the answers, so keep it from the class.")
    for exercise in exercises:
        each = tqdm(tried if exercise.vary else tried[:1], **BAR)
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
