"""`geoapp train`."""

import json
from pathlib import Path
from typing import Any

import click

from geoapp.analysis.reports import seeds_report, seeds_summary
from geoapp.analysis.seeds import MAX_SEEDS
from geoapp.cli.options import FILE, run_options
from geoapp.cli.progress import trained, trained_seeds
from geoapp.errors import InputError
from geoapp.model import files, folders, reports, saved


class ListsLessons(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Lessons and their settings"):
            known = folders.lessons().items()
            formatter.write_dl([(slug, ", ".join(kind.declared())) for slug, kind in known])


@click.command(cls=ListsLessons)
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
    click.echo(
        json.dumps(reports.report(lesson), allow_nan=False) if as_json else reports.summary(lesson)
    )
