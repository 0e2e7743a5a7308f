"""`geoapp export`."""

import shlex
from pathlib import Path
from typing import Any

import click

from geoapp.cli.options import FILE, FOLDER, lessons_option, note, run_options
from geoapp.cli.progress import trained
from geoapp.model import files, reports


@click.group()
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

    from geoapp.hosts.snapshot import snapshot  # noqa: PLC0415

    files.write_file(output, snapshot(lesson))
    click.echo(f"Wrote {output}: {reports.summary(lesson)}", err=True)


@export.command()
@click.option("-o", "--output", type=FOLDER, required=True, help="The folder to write.")
@click.option(
    "--packages", type=FOLDER, help="Look for the downloads here, and not in the user's cache."
)
@click.option("--npm-registry", metavar="URL", help="Where to get Pyodide. The default is npm's.")
@click.option("--exercises", type=FOLDER, metavar="DIR", help="A folder of your own exercises.")
@lessons_option
def site(
    output: Path, packages: Path | None, npm_registry: str | None, exercises: Path | None
) -> None:
    """Write every lesson as static files that train in the visitor's browser.

    \b
    Example:
      geoapp export site -o public
    """
    from geoapp.hosts.site.build import build_site  # noqa: PLC0415

    size = build_site(output, packages, npm_registry, note, exercises)
    click.echo(
        f"Wrote {output} ({size / 1e6:.0f} MB). Put it on any static host, or try it with:\n"
        f"  python -m http.server --bind localhost --directory {shlex.quote(str(output))}",
        err=True,
    )
