"""The command `geoapp train`, which trains a lesson without a browser."""

import json
from pathlib import Path
from typing import Any

import click

from geoapp.analysis.many_runs.reports import sweep_report, sweep_summary
from geoapp.analysis.seeds import MAX_SEEDS
from geoapp.cli.options import FILE, run_options
from geoapp.cli.progress import exercise_at, started, trained, trained_sweep
from geoapp.errors import InputError
from geoapp.model import folders, reports
from geoapp.model.storage import files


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
@click.option(
    "--sweep",
    metavar='"NAME=V1;V2"',
    multiple=True,
    help="Train a run, or N with --seeds, for each of these values of one setting.",
)
@click.option("--step", metavar="N", help="Of a tour: start as this step opens, or at the end.")
@click.option("--save", type=FILE, help="Write the run to this file.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def train(
    seeds: int | None,
    sweep: tuple[str, ...],
    step: str | None,
    save: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Train a lesson without a browser.

    \b
    Examples:
      geoapp train logic --set "expression=A && !B" --set hidden= --json
      geoapp train rows --epochs 50 --save run.json
      geoapp train lab --data flowers.csv --set target=species
      geoapp train digits --data mnist_train.csv
      geoapp train --from run.json --epochs 50
      geoapp train --from rows-tour --step 3
      geoapp train logic --set hidden=2 --seeds 100 --epochs 5000
      geoapp train lab --sweep "hidden=1;2;4,4" --seeds 5
    """
    tour = exercise if (exercise := exercise_at(options["origin"])) and exercise.steps else None
    if step is not None and (seeds or sweep):
        raise InputError("--step cannot go with --seeds or --sweep, whose runs start at epoch 0.")
    if step is not None and not tour:
        raise InputError("--step needs a tour, as in --from rows-tour.")
    if seeds or sweep:
        many = "--sweep" if sweep else "--seeds"
        if len(sweep) > 1:
            raise InputError("A sweep varies one setting, so give --sweep once.")
        if options["weights"]:
            raise InputError(f"{many} cannot go with --weights: each seed draws its own weights.")
        if save:
            raise InputError(f"{many} cannot go with --save. To save one run, pick it with --set.")
        runs = trained_sweep(sweep[0] if sweep else None, seeds or 1, **options)
        click.echo(
            json.dumps(sweep_report(runs), allow_nan=False) if as_json else sweep_summary(runs)
        )
        return
    if save:
        files.check_writable(save)
    if tour:
        from geoapp.cli.tours import check_tour  # noqa: PLC0415

        check_tour(tour, step, save, as_json, **options)
        return
    epochs = options.pop("epochs")
    lesson = trained(*started(**options), epochs)
    if save:
        files.write_file(save, lesson.as_file(lambda note: click.echo(note, err=True)))
    click.echo(
        json.dumps(reports.report(lesson), allow_nan=False) if as_json else reports.summary(lesson)
    )
