"""Moving a student's model from the points in its file onto the exercise's own.

Only its layers, weights and scaling are kept. The file's points show how the student prepared the
inputs, and nothing that is marked is computed on them.
"""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from geoapp.data.features import Scale
from geoapp.data.points import confusion_counts
from geoapp.data.sampling import sample
from geoapp.errors import InputError, quote
from geoapp.interop.blueprint import Blueprint, read_blueprint
from geoapp.interop.imported import Scaler
from geoapp.interop.point_set import PointSet
from geoapp.model.history import Run
from geoapp.model.large.sampled import SampledLesson
from geoapp.model.lesson import Rules
from geoapp.nn.layers.dense import Dense

from ..sets import SETS
from .measures import hidden_in_scaler
from .points import arranged
from .preparation import find_scale

SUSPECT_DROP = 0.05  # In training accuracy or R², between the file's points and the exercise's.
PREPARE_INSIDE = (
    "If you prepared the points in some way, do that inside the model, and give from_model the "
    "downloaded X and y."
)
UNMATCHED = (
    "The points in this file are not those of the download, even if rescaled, so the model gets "
    f"the exercise’s as they were downloaded. {PREPARE_INSIDE}"
)


def adopted(kind: type[SampledLesson], rules: Rules, run: Run) -> tuple[Run, list[str]]:
    """Return the run on the exercise's points, and notes on all that this took."""
    start, given = rules.start, run.own["examples"]
    own = start.own["examples"]
    if given is own and run.settings["dataset"] == start.settings["dataset"]:
        return run, []
    if given and own and given.digest == own.digest:  # It was saved without the test points.
        lesson = kind(**run.settings, **{**run.own, "examples": own})
        with suppress(InputError):  # A student's own file may have the very same points.
            rules.check(whole := replace(run, own=lesson.own, data=lesson.data))
            return whole, []

    theirs, notes = kind.holding(run), list[str]()
    points = arranged(_points(run), run.settings["model_inputs"], run.settings["model_outputs"])
    model, ours = run.settings["model"], _points(start)
    columns = _columns(points, ours)
    ours = arranged(ours, columns, ())
    _check_fit(read_blueprint(model), ours)
    scaler, layers = _with_preparation(theirs, points, ours, notes)
    # Two classes that are −1 and 1 part at 0, whatever the exercise calls them.
    if points.classes and theirs.data.T.min() < 0 and not read_blueprint(model).ending:
        model += ", tanh"
    values = {
        **start.settings,
        "model": model,
        "loss": run.settings["loss"],
        "model_inputs": columns,
    }
    values |= {"examples": own, "scaler": scaler, "layers": layers, "model_outputs": ()}
    lesson = kind(**values)
    if (classes := _classes(theirs, lesson)) != ours.classes:
        lesson = kind(**values | {"model_outputs": classes})
        notes.append(f"Its outputs stand for {quote(', '.join(classes), 200)}, in that order.")

    progress = replace(lesson.run.progress, epoch=run.progress.epoch if rules.training else 0)
    curve = lesson.curve_to(progress, lesson.curve[:0])
    moved = replace(lesson.run, progress=progress, curve=curve, helped_by=run.helped_by)
    return moved, notes + _surprises(theirs, lesson)


def _points(run: Run) -> PointSet:
    return run.own["examples"] or SETS[run.settings["dataset"]].points()


def _columns(points: PointSet, ours: PointSet) -> tuple[str, ...]:
    """Return the exercise's columns that a data frame picked, or () for all in their own order."""
    is_picked = points.columns != ours.columns and set(points.columns) <= set(ours.columns)
    return points.columns if is_picked else ()


def _check_fit(model: Blueprint, ours: PointSet) -> None:
    if (n := model.n_inputs) != ours.X[0].size:
        advice = " To use only some, give from_model a data frame with their names."
        raise InputError(
            f"The model takes {n:,} inputs, but this exercise’s points have {ours.X[0].size:,}. "
            + PREPARE_INSIDE
            + advice * bool(ours.columns and n < len(ours.columns))
        )
    wanted = len(ours.classes) or ours.y.shape[1]
    if (n := model.n_outputs) != wanted and (n, len(ours.classes)) != (1, 2):
        raise InputError(f"The model has {n:,} outputs, but this exercise needs {wanted:,}.")


def _with_preparation(
    theirs: SampledLesson, points: PointSet, ours: PointSet, notes: list[str]
) -> tuple[Scaler | None, list[object]]:
    """Return the scaler and layers that also do what the student did outside the model."""
    inner, n, layers = theirs.own["scaler"], ours.X[0].size, list[object](theirs.layers)
    rows = [each.X.reshape(-1, n) for each in (points, ours)]
    if not (points.classes or ours.classes):  # The targets may have been scaled too.
        rows = [np.hstack([X, each.y]) for X, each in zip(rows, (points, ours), strict=True)]
    if not (found := find_scale(rows[0], rows[1][: ours.n_train])):
        notes.append(UNMATCHED)
        return inner, layers

    scaler, (centre, spread) = inner, found
    if _changes(Scale(centre[:n], spread[:n])):
        scaler = Scaler(Scale(centre[:n], spread[:n]))
        scaler = Scaler.after(scaler, *(inner.scale if inner else Scale.none(n)))
        notes.append("Its inputs were rescaled outside the model. The exercise’s get the same.")
    if _changes(target := Scale(centre[n:], spread[n:])):
        last = theirs.architecture.chain[-1]
        ending = read_blueprint(theirs.settings["model"]).ending
        if ending or not (isinstance(last, Dense) and last.biased):
            raise InputError(
                "The model was trained on rescaled targets. To be turned back into the exercise’s "
                "units, it must end in a dense layer with a bias."
            )
        W, b = theirs.layers[-1]
        layers[-1] = (target.spread[:, None] * W, target.undo(b))
        notes.append("Its targets were rescaled. Its last layer now gives the exercise’s units.")
    return scaler, layers


def _changes(scale: Scale) -> bool:
    return not (np.allclose(scale.centre, 0, atol=1e-6) and np.allclose(scale.spread, 1))


def _classes(theirs: SampledLesson, lesson: SampledLesson) -> tuple[str, ...]:
    """Return the class that each output stands for.

    The student may have numbered the classes in an order of their own. The model's answers on the
    training points then show it. That gives nothing away, since anyone may reorder a last layer.
    """
    names, ours = theirs.class_names(), lesson.class_names()
    if names and sorted(names) == sorted(ours):
        return names
    if not (names and ours) or lesson.scores["accuracy"] >= theirs.scores["accuracy"] - 0.01:
        return ours
    rows = sample(len(lesson.data.X), lesson.sample_size)
    answers, right = lesson.network(lesson.data.X[rows]), lesson.data.T[rows]
    counts = confusion_counts(lesson.classes_of(answers), lesson.classes_of(right), len(ours))
    left, order = counts.copy(), np.arange(len(ours))
    for _ in ours:
        output, meant = np.unravel_index(left.argmax(), left.shape)
        order[output], left[output], left[:, meant] = meant, -1, -1
    is_better = counts[:, order].trace() > counts.trace()
    return tuple(ours[k] for k in order) if is_better else ours


def _surprises(theirs: SampledLesson, lesson: SampledLesson) -> list[str]:
    """Say where the marks will differ from what the student has measured."""
    said, name = [], "accuracy" if lesson.class_names() else "r2"
    if lesson.scores[name] < theirs.scores.get(name, math.nan) - SUSPECT_DROP:
        for each in theirs, lesson:
            each.train(0)  # The scores may be those of a small sample, and this makes them exact.
    before, after = theirs.scores.get(name, math.nan), lesson.scores[name]
    if after < before - SUSPECT_DROP:
        said.append(
            f"Its {'R²' if name == 'r2' else name} is {before:.0%} on the training points in its "
            f"file, but {after:.0%} on the exercise’s. Are its inputs and targets the download’s?"
        )
    if extra := hidden_in_scaler(lesson):
        said.append(
            f"It scales each input in its own way, which counts as {extra:,} weights. One scale "
            "for all the inputs is free, and so is standardising them."
        )
    if math.isnan(lesson.measures["loss"].compute(lesson)):
        said.append("Its outputs are not the classes’ chances, so it can meet no goal on a loss.")
    return said
