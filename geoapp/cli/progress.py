"""Training at a terminal, with a progress bar. Ctrl+C ends it with the result so far."""

import os
import re
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from geoapp.analysis.diagnoses import diagnose
from geoapp.analysis.sweep import Sweep, split_values
from geoapp.cli.lesson_sources import start_lesson
from geoapp.cli.options import note
from geoapp.errors import InputError, quote
from geoapp.model import reports
from geoapp.model.lesson import MAX_EPOCHS, Lesson
from geoapp.model.settings import as_text

if TYPE_CHECKING:
    from geoapp.course.exercise import Exercise

SLICE = 0.1  # Seconds of training between looks at the progress bar and at Ctrl+C.


def trained(lesson: Lesson, exercise: "Exercise | None", epochs: int | None) -> Lesson:
    usual = 0 if exercise and not exercise.training else lesson.usual_epochs()
    run_epochs(lesson, usual if epochs is None else epochs)
    # In an exercise, a diagnosis would give the answer.
    if lesson.status != "diverged" and not exercise and (found := diagnose(lesson)):
        note(found.sentence)
    for goal in exercise.goals if exercise else ():
        note(goal.verdict(goal.value(lesson)))
    return lesson


def run_epochs(lesson: Lesson, total: int) -> None:
    """Train for at most so many epochs, and say if that was interrupted or diverged."""
    first, last = lesson.epoch, min(lesson.epoch + total, MAX_EPOCHS)
    with _watched(total) as (bar, interrupts):
        lesson.running = total > 0
        while lesson.running and lesson.epoch < last and not interrupts:
            lesson.train(last - lesson.epoch, seconds=SLICE)
            bar.set_postfix(loss=lesson.scores["loss"], refresh=False)
            bar.update(lesson.epoch - first - bar.n)
        lesson.running = False
        lesson.train(0)  # With no limit on time, even a large table's scores are made exact.
    if interrupts:
        note(f"Interrupted at epoch {lesson.epoch}.")
    if lesson.status == "diverged":
        note(reports.status_text(lesson))


def trained_sweep(
    varied: str | None, n: int, epochs: int | None, settings: Sequence[str], **start: Any
) -> Sweep:
    """Train a sweep over `varied`, NAME=V1;V2. Each value starts as after one more --set."""
    name, equals, values = (part.strip() for part in (varied or "").partition("="))
    if varied is not None and not (name and equals):
        raise InputError(f'--sweep takes "NAME=V1;V2;V3", not {quote(varied)}.')
    note_once = cache(note)

    def lesson_with(value: object) -> Lesson:
        more = [f"{name}={as_text(value)}"] if name else []
        return started(settings=[*settings, *more], note=note_once, **start)[0]

    try:
        lesson = started(settings=settings, note=note_once, **start)[0]
    except InputError:  # The other settings may make sense only beside the one that is varied.
        lesson = lesson_with(split_values(values)[0])
    sweep = Sweep(lesson, name, values, n, epochs, lesson_with=lesson_with)
    if lesson.epoch:
        note(
            f"With --{'sweep' if name else 'seeds'}, every run starts from new weights at epoch 0."
        )
    with _watched(sweep.epochs) as (bar, interrupts):
        for _ in sweep.work():
            if interrupts:
                break
            bar.set_postfix(solved=sum(sweep.solved()), refresh=False)
            bar.update(sweep.epoch - bar.n)
    if interrupts:
        note(f"Interrupted at epoch {sweep.epoch}.")
    return sweep


def started(
    origin: str | None, note: Callable[[str], None] = note, **start: Any
) -> tuple[Lesson, "Exercise | None"]:
    if not (exercise := exercise_at(origin)):
        return start_lesson(origin=origin, note=note, **start), None
    from geoapp.course import catalogue  # noqa: PLC0415

    catalogue.review([exercise], note)
    return start_lesson(origin=exercise.begin(), note=note, **start), exercise


def exercise_at(origin: str | None) -> "Exercise | None":
    """Return the exercise or the tour that `--from` names, or None for a run or a link."""
    is_a_name = origin and re.fullmatch(r"[\w-]+", origin) and not os.path.exists(origin)
    if not (origin and (is_a_name or origin.lower().endswith(".toml"))):
        return None
    from geoapp.course import catalogue  # noqa: PLC0415

    return catalogue.find_exercise(origin)


@contextmanager
def _watched(epochs: int) -> Iterator[tuple[Any, list[int]]]:
    """Yield a progress bar, and a list that each Ctrl+C adds to."""
    from tqdm import tqdm  # noqa: PLC0415

    interrupts: list[int] = []
    previous = signal.signal(signal.SIGINT, lambda number, frame: interrupts.append(number))
    try:
        with tqdm(total=epochs, unit=" epochs", delay=1, leave=False, disable=None) as bar:
            yield bar, interrupts
    finally:
        signal.signal(signal.SIGINT, previous)
