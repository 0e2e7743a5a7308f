"""`geoapp train --from TOUR`, which reports the steps of a tour."""

import json
from pathlib import Path
from typing import Any

import click

from geoapp.cli.lesson_sources import start_lesson
from geoapp.cli.options import note
from geoapp.cli.progress import run_epochs
from geoapp.course import catalogue
from geoapp.course.exercise import Exercise
from geoapp.course.tour import Tour
from geoapp.errors import InputError, at
from geoapp.grading.previews import walkthrough
from geoapp.model import reports
from geoapp.model.storage import files, saved
from geoapp.shell.coursework.step_view import check_steps
from geoapp.shell.layout import layout_of


def check_tour(
    exercise: Exercise,
    step: str | None,
    save: Path | None,
    as_json: bool,
    epochs: int | None,
    origin: str,
    **start: Any,
) -> None:
    """Report every step or one. Options that change or save a run apply to one step's run."""
    tour, review = Tour(exercise), catalogue.reviewing([exercise], note)
    next(review, None)  # The rest trains every step.
    with at(origin):
        check_steps(exercise, layout_of(exercise.lesson))
    has_changes = epochs is not None or any(start[key] for key in start.keys() - {"lesson"})
    if step is None and (has_changes or save):
        raise InputError(
            f"Each step of a tour has its own run. Pick one with --step, from 1 to {tour.end}."
        )
    k = 0 if step is None else tour.number_of(step.strip())
    lesson = start_lesson(origin=walkthrough.open_step(tour, k), note=note, **start)
    if step is None:
        _print_all(exercise, as_json)
        for _ in review:
            pass
        return
    if has_changes:
        run_epochs(lesson, epochs or 0)
        result = walkthrough.StepResult(tour, k, lesson, {})
    else:
        result = walkthrough.result_at(tour, k)
    if save:
        files.write_file(save, saved.write_run(lesson.run).encode())
    click.echo(json.dumps(result.report(), allow_nan=False) if as_json else result.summary())


def _print_all(exercise: Exercise, as_json: bool) -> None:
    """Print every step's result. Text comes step by step, as a long tour trains for minutes."""
    tour = Tour(exercise)
    results = (walkthrough.result_at(tour, k) for k in range(tour.end + exercise.has_task))
    if as_json:
        steps = [result.report() for result in results]
        last = reports.report(walkthrough.open_step(tour, tour.end))
        click.echo(json.dumps(last | {"steps": steps}, allow_nan=False))
    else:
        for result in results:
            click.echo(result.summary())
