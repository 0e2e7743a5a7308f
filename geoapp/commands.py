"""The subcommands of `geoapp`. Each imports only what it needs, so that `train` starts fast."""

import errno
import json
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click
from threadpoolctl import threadpool_limits

from geoapp import addresses
from geoapp.analysis.reports import report, seeds_report, seeds_summary
from geoapp.analysis.seeds import MAX_SEEDS
from geoapp.errors import InputError
from geoapp.lessons import LESSONS
from geoapp.lessons.base import MAX_EPOCHS
from geoapp.runs import files, reports, saved
from geoapp.terminal import trained, trained_seeds

FILE = click.Path(path_type=Path, dir_okay=False)
FOLDER = click.Path(path_type=Path, file_okay=False)
WRITE_FAULTS = (errno.EPIPE, errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def faults_explained() -> Iterator[None]:
    """A full disk, a closed pipe or a forbidden folder is no bug, and needs no traceback."""
    try:
        yield
    except OSError as error:
        if error.filename:
            raise InputError(f"Cannot use {error.filename}: {error.strerror}.") from None
        if error.errno in WRITE_FAULTS:
            raise InputError(f"Cannot write the output: {error.strerror}.") from None
        raise


class Commands(click.Group):
    """Explains faults before click sees them, since it would pass over a closed pipe in silence."""

    @faults_explained()
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args)  # This prints --help and --version.

    @faults_explained()
    def invoke(self, ctx: click.Context) -> Any:
        return super().invoke(ctx)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="geoapp")
def geoapp() -> None:
    """See the geometry of neural networks while they learn.

    \b
    Examples:
      geoapp serve
      geoapp train logic --set "expression=A ^ B"
    """


def serve_option(name: str, **details: Any) -> Callable[[Callable[..., None]], Any]:
    """An option that the environment can also give: --port is GEOAPP_PORT."""
    variable = "GEOAPP_" + name.removeprefix("--").replace("-", "_").upper()
    return click.option(name, envvar=variable, show_envvar=True, show_default=True, **details)


@geoapp.command()
@serve_option("--port", type=click.IntRange(0, 65535), default=5006, help="0 takes a free one.")
@serve_option("--address", default="localhost", help="0.0.0.0 lets others in.")
@serve_option("--workers", type=click.IntRange(1, 64), default=1, help="Processes: one a core.")
@serve_option("--prefix", default="", help="Serve under this path, such as /geometry.")
@serve_option(
    "--allow-origin", metavar="HOST", multiple=True, help="Another site that may open sessions."
)
@serve_option(
    "--seats", type=click.IntRange(1), help="The most pages open at once.  [default: 100]"
)
@serve_option("--exercises", type=FOLDER, metavar="DIR", help="A folder of your own exercises.")
@serve_option("--no-browser", is_flag=True, help="Do not open a browser.")
def serve(
    port: int,
    address: str,
    workers: int,
    prefix: str,
    allow_origin: list[str],
    seats: int | None,
    exercises: Path | None,
    no_browser: bool,
) -> None:
    """Serve every page.

    \b
    Example:
      geoapp serve --address 0.0.0.0 --port 8080
    """
    address, prefix = addresses.read_address(address), addresses.read_prefix(prefix)
    origins = addresses.read_origins(allow_origin)

    from geoapp.launch import launch  # noqa: PLC0415

    with suppress(KeyboardInterrupt):
        launch(port, address, workers, prefix, origins, not no_browser, exercises, seats)


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options that say which run to start from, and how long to train it."""
    options = [
        click.argument("lesson", required=False),
        click.option(
            "--set", "settings", metavar="NAME=VALUE", multiple=True, help="Change a setting."
        ),
        click.option(
            "--from", "origin", metavar="FILE_OR_LINK", help="A saved run, link or exercise."
        ),
        click.option("--data", type=FILE, metavar="TABLE", help="Train the lab on a CSV or TSV."),
        click.option("--weights", type=FILE, help='Start from [{"W": [[...]], "b": [...]}, ...].'),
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


def settings_help() -> str:
    lines = [f"  {slug}: {', '.join(kind.declared())}" for slug, kind in LESSONS.items()]
    return "\n\n".join(["Lessons and their settings:", *lines])


@geoapp.command(epilog=settings_help())
@run_options
@click.option(
    "--seeds",
    type=click.IntRange(1, MAX_SEEDS),
    metavar="N",
    help="Train N runs from epoch 0, with seed, seed + 1 and so on.",
)
@click.option("--save", type=FILE, help="Write the run to this file.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def train(seeds: int | None, save: Path | None, as_json: bool, **options: Any) -> None:
    """Train a lesson without a browser.

    \b
    Examples:
      geoapp train logic --set "expression=A && !B" --set hidden= --json
      geoapp train rows --epochs 50 --save run.json
      geoapp train lab --data flowers.csv --set target=species
      geoapp train --from run.json --epochs 50
      geoapp train logic --set hidden=2 --seeds 100 --epochs 5000
    """
    if seeds:
        if options["weights"]:
            raise InputError("--seeds cannot go with --weights: each seed draws its own weights.")
        if save:
            raise InputError("--seeds cannot go with --save. To save one run, use --set seed=N.")
        runs = trained_seeds(seeds, **options)
        click.echo(
            json.dumps(seeds_report(runs), allow_nan=False) if as_json else seeds_summary(runs)
        )
        return
    if save:
        files.check_writable(save)
    lesson = trained(**options)
    if save:
        files.write_file(save, saved.write_run(lesson.run).encode())
    click.echo(json.dumps(report(lesson), allow_nan=False) if as_json else reports.summary(lesson))


@geoapp.command()
@click.argument("exercise")
@click.argument("handins", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("-o", "--output", type=FILE, required=True, help="The CSV file to write.")
def grade(exercise: str, handins: list[Path], output: Path) -> None:
    """Mark hand-ins: files, folders or a course platform's zip.

    EXERCISE is a .toml file, or the name of a shipped exercise.

    \b
    Examples:
      geoapp grade week1.toml submissions.zip -o marks.csv
      geoapp grade and-by-hand hand-ins/ -o marks.csv
    """
    from geoapp.course import grading  # noqa: PLC0415

    grading.grade(exercise, handins, output, lambda text: click.echo(text, err=True))


@geoapp.group()
def export() -> None:
    """Write lessons as files that need no server.

    \b
    Examples:
      geoapp export snapshot mixed -o mixed.html
      geoapp export site -o public
    """


@export.command()
@run_options
@click.option("-o", "--output", type=FILE, required=True, help="The HTML file to write.")
def snapshot(output: Path, **options: Any) -> None:
    """Train a lesson, and write one HTML file that replays it.

    \b
    Example:
      geoapp export snapshot rows --set dataset=spiral --set hidden=32 -o spiral.html
    """
    files.check_writable(output)
    lesson = trained(**options)

    from geoapp.export.snapshot import snapshot  # noqa: PLC0415

    files.write_file(output, snapshot(lesson))
    click.echo(f"Wrote {output}: {reports.summary(lesson)}", err=True)


@export.command()
@click.option("-o", "--output", type=FOLDER, required=True, help="The folder to write.")
@click.option(
    "--packages", type=FOLDER, help="Look for the downloads here, and not in the user's cache."
)
@click.option("--npm-registry", metavar="URL", help="Where to get Pyodide. The default is npm's.")
@click.option("--exercises", type=FOLDER, metavar="DIR", help="A folder of your own exercises.")
def site(
    output: Path, packages: Path | None, npm_registry: str | None, exercises: Path | None
) -> None:
    """Write every lesson as static files that train in the visitor's browser.

    \b
    Example:
      geoapp export site -o public
    """
    from geoapp.export.site.build import build_site  # noqa: PLC0415

    size = build_site(
        output, packages, npm_registry, lambda text: click.echo(text, err=True), exercises
    )
    click.echo(
        f"Wrote {output} ({size / 1e6:.0f} MB). Put it on any static host, or try it with:\n"
        f"  python -m http.server --bind localhost --directory {shlex.quote(str(output))}",
        err=True,
    )


def run() -> None:
    try:
        # The matrices are small, and BLAS's idle threads would spin.
        with faults_explained(), threadpool_limits(1):
            geoapp(prog_name="geoapp")
    except InputError as error:
        with suppress(OSError):  # Standard error may lead to the same full disk.
            click.echo(f"Error: {error}", err=True)
        sys.exit(2)
