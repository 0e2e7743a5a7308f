"""A change's checked values, and the run that it would lead to. The lesson may yet refuse it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from geoapp.errors import InputError
from geoapp.model.editing.parts import read_part
from geoapp.model.editing.weights import FAR, read_array, read_layers
from geoapp.model.history import Run
from geoapp.model.parameters import check_plain, is_plain
from geoapp.nn.descent import Progress
from geoapp.nn.network import Architecture, Layer, Network

if TYPE_CHECKING:
    from geoapp.model.lesson import Lesson


def read_definition(lesson: Lesson, name: str, value: object) -> object:
    """Check and return a value that defines a run: a setting, or the user's own data."""
    if name not in lesson.own_data:
        return lesson.setting(name).read(value)
    if value is not None and not isinstance(value, lesson.own_data[name]):
        raise InputError(f"{name} must be a {lesson.own_data[name].__name__} or None.")
    return value


def read_focus(lesson: Lesson, name: str, value: object) -> object:
    """Check and return a value that is no part of a run, such as the probe or selection."""
    match lesson.known_parameter(name):
        case "running":
            return bool(value)
        case "selection":
            return None if value is None else read_part(value, lesson.architecture)
        case "probe":
            return read_array(value, "The probe", lesson.probe.shape, FAR)
    if not is_plain(lesson, name):
        raise InputError(f"{name} follows from the settings and weights, and cannot be set.")
    check_plain(lesson, name, value)
    return value


def need_new_weights(lesson: Lesson, values: Mapping[str, Any]) -> bool:
    """Return whether these settings and data would make the lesson start from new weights."""
    return any(
        lesson.meaning(name, value) != lesson.meaning(name, getattr(lesson, name))
        for name, value in values.items()
        if name not in lesson.with_role("steering", "display")
    )


def starting_network(lesson: Lesson) -> Network:
    architecture = lesson.make_architecture()
    return architecture.network(_starting_layers(lesson, architecture))


def _starting_layers(lesson: Lesson, architecture: Architecture) -> Sequence[Layer]:
    """Return the starting layers: an exercise's own while its settings hold, or else new ones."""
    start = lesson.rules and lesson.rules.start
    if start and start.time == 0 and not need_new_weights(lesson, start.settings):
        given = start.progress.network
        if given.architecture.weighted == architecture.weighted:
            return given.layers
    return lesson.make_layers(architecture)


def first_run(lesson: Lesson) -> Run:
    """Return the run at epoch 0, for the settings, data and network that the lesson has."""
    progress = Progress.fresh(lesson.network, lesson.make_recipe().optimizer)
    curve = lesson.curve_to(progress, np.empty((0, 1 + len(lesson.curves))))
    status = lesson.status_of(lesson.network)
    return Run(lesson.slug, lesson.settings, progress, status, curve, lesson.own, lesson.data)


def steered(run: Run, after: Lesson) -> Run:
    """Return the run with its progress kept, going on under the settings of `after`."""
    network = Network(after.network.architecture, run.progress.network.theta)
    progress = within(replace(run.progress, network=network), len(after.data.X))
    if after.settings.get("optimizer") != run.settings.get("optimizer"):
        progress = replace(progress, moments=after.run.progress.moments, steps=0)
    return replace(
        after.run,
        progress=progress,
        status=after.status_of(network),
        curve=run.curve if after.data is run.data else after.curve_to(progress, run.curve),
        trained_under=run.trained_under,
        edited_after_start=run.edited_after_start,
        helped_by=run.helped_by,
    )


def with_layers(lesson: Lesson, run: Run, layers: object, at_rest: bool = False) -> Run:
    """Return the run with other weights. `at_rest` also drops the optimiser's momentum."""
    network = read_layers(layers, run.progress.network.architecture)
    progress = replace(run.progress, network=network)
    if at_rest:
        progress = replace(progress, moments=np.zeros_like(progress.moments), steps=0)
    curve = lesson.curve_to(progress, run.curve)
    return replace(
        run,
        progress=progress,
        status=lesson.status_of(network),
        curve=curve,
        edited_after_start=run.time > 0,
    )


def as_seen_now(lesson: Lesson, run: Run) -> Run:
    """Return a run from the lesson's history, with the present points and display settings."""
    looks = {
        name: value
        for name, value in lesson.settings.items()
        if name in lesson.with_role("display")
    }
    if run.data is not lesson.data:
        run = replace(run, progress=within(run.progress, len(lesson.data.X)))
    return replace(run, settings={**run.settings, **looks}, own=lesson.own, data=lesson.data)


def within(progress: Progress, n_points: int) -> Progress:
    """Return the progress with its place in the epoch kept in range, as points may be erased."""
    return replace(progress, position=min(progress.position, max(n_points - 1, 0)))
