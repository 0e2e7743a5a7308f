"""Reading a saved run, with every field checked. Files, links and reloads all come this way."""

import base64
import math
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.errors import InputError, at, quote
from geoapp.model.editing.weights import read_array, read_layers
from geoapp.model.folders import lesson_named
from geoapp.model.history import CURVE_POINTS, HELP, HISTORY_RUNS, Run, curve_until
from geoapp.model.lesson import MAX_EPOCHS, Lesson
from geoapp.model.settings import read_whole
from geoapp.model.storage.files import read_file
from geoapp.model.storage.own_data import read_own
from geoapp.model.storage.saved import FORMAT, load, stored_type
from geoapp.model.storage.versions import implied_settings, read_version
from geoapp.nn.descent import Progress
from geoapp.nn.network import Architecture, Network

FINITE = np.finfo(float).max


def open_lesson(path: str | PathLike[str]) -> Lesson:
    """Return the lesson in a file that `lesson.save`, or a page's Save, wrote."""
    with at(Path(path)):
        run = read_fields(fields := load(read_file(Path(path))))
        lesson = lesson_named(run.lesson).holding(run, read_earlier(fields, run))
    lesson.undo_stack.clear()
    lesson.train(0)  # It makes the scores exact.
    return lesson


def read_run(content: str | bytes) -> Run:
    return read_fields(load(content))


def read_fields(fields: Any) -> Run:
    return read_progress(fields, read_start(fields))


def read_earlier(fields: Mapping[str, Any], run: Run) -> list[Run]:
    """Return the earlier epochs in a run's file. Only their weights are their own."""
    listed = _field(fields, "earlier", list) if "earlier" in fields else []
    architecture, runs = run.progress.network.architecture, list[Run]()
    resting = frozen(np.zeros_like(run.progress.moments))
    for each in listed[: HISTORY_RUNS + 1]:
        if not isinstance(each, dict):
            raise InputError("Its earlier epochs are damaged.")
        first = runs[-1].progress.epoch + 1 if runs else 0
        epoch = read_whole(each.get("epoch"), "An earlier epoch", first, math.ceil(run.time) - 1)
        layers, _ = _unpack(each.get("weights"), architecture)
        progress = Progress(read_layers(layers, architecture), resting, 0, epoch, 0)
        curve = curve_until(run.curve, epoch)
        runs.append(replace(run, progress=progress, curve=curve, status="paused"))
    return runs


def read_start(fields: Any, **own: object) -> Lesson:
    """Return a new lesson with a saved run's settings and data. `own` is data already unpacked."""
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise InputError(f'This is not a saved run: it has no "format": "{FORMAT}".')
    version = read_version(fields.get("version"), "file")
    kind = lesson_named(fields.get("lesson"))
    settings = {
        kind.setting(n).name: value for n, value in _field(fields, "settings", dict).items()
    }
    own = read_own(fields, kind) | own
    return kind(**settings | implied_settings(version, kind, settings, own), **own)


def read_progress(fields: Mapping[str, Any], start: Lesson) -> Run:
    """Return the run that these fields describe, given a new lesson with the right settings."""
    fresh = start.run.progress
    if "numbers" in fields and "layers" not in fields:
        fields = _expand(fields, fresh.network.architecture)
    optimizer = _field(fields, "optimizer", dict)
    moments = read_array(optimizer.get("moments"), "The moments", fresh.moments.shape, FINITE)
    if (moments[1:] < 0).any():
        raise InputError("The optimiser's second moments cannot be negative.")
    progress = Progress(
        read_layers(_field(fields, "layers", list), fresh.network.architecture),
        moments.astype(fresh.moments.dtype),
        read_whole(optimizer.get("steps"), "steps", 0, 2**53),
        read_whole(fields.get("epoch"), "epoch", 0, MAX_EPOCHS),
        read_whole(fields.get("position"), "position", 0, max(len(start.data.X) - 1, 0)),
        _read_pruned(fields, len(fresh.network.theta)) if "pruned" in fields else None,
    )
    status = _field(fields, "status", str)
    if status not in ("paused", "solved", "diverged"):
        raise InputError(f"status must be paused, solved or diverged, not {quote(status)}.")
    if "curve" in fields:
        curve = _read_curve(_field(fields, "curve", list), start.curve.shape[1])
    else:
        curve = start.curve_to(progress, start.curve[:0])
    found = "diverged" if status == "diverged" else start.status_of(progress.network)
    run = replace(start.run, progress=progress, curve=curve, status=found)
    run = replace(run, helped_by=_read_help(fields))
    if progress.epoch or progress.position:
        run = run.in_training(start.with_role("display"))
    return replace(run, trained_under={**run.trained_under, **_read_trained_under(fields, start)})


def _expand(fields: Mapping[str, Any], architecture: Architecture) -> dict[str, object]:
    """Convert the fields of `write_compact_progress` into those of `write_progress`."""
    layers, moments = _unpack(fields["numbers"], architecture)
    optimizer = {"steps": fields.get("steps"), "moments": moments}
    return {**fields, "layers": layers, "optimizer": optimizer}


def _unpack(text: Any, architecture: Architecture) -> tuple[list[Any], list[Array]]:
    """Return the layers in a text of bytes, and any moments that follow them."""
    try:
        numbers = np.frombuffer(base64.b64decode(text), stored_type(architecture))
        theta, *moments = numbers.reshape(-1, architecture.n_weights)
    except (TypeError, ValueError):
        raise InputError("Its weights are damaged, or belong to other settings.") from None
    return list(Network(architecture, theta).layers), moments


def _read_help(fields: Mapping[str, Any]) -> frozenset[str]:
    named = _field(fields, "helped_by", list) if "helped_by" in fields else []
    return frozenset(kind for kind in HELP if kind in named)


def _read_trained_under(fields: Mapping[str, Any], start: Lesson) -> dict[str, tuple[Any, ...]]:
    noted = _field(fields, "trained_under", dict) if "trained_under" in fields else {}
    return {n: tuple(map(start.setting(n).read, _field(noted, n, list)[:2])) for n in noted}


def _read_pruned(fields: Mapping[str, Any], n: int) -> Array:
    indices = _field(fields, "pruned", list)
    return np.isin(np.arange(n), read_array(indices, "pruned", (len(indices),), n))


def _read_curve(rows: list[Any], width: int) -> Array:
    if not 0 < len(rows) <= 2 * CURVE_POINTS:
        raise InputError(f"The curve must have 1 to {2 * CURVE_POINTS} points, not {len(rows)}.")
    return read_array(rows, "The curve", (len(rows), width), FINITE)


def _field(fields: Mapping[str, Any], name: str, kind: type) -> Any:
    if not isinstance(fields.get(name), kind):
        raise InputError(f'The run is damaged: its "{name}" is missing or of the wrong kind.')
    return fields[name]
