"""The numbers of one training step, taken from the very code that trains."""

from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.lesson import Lesson
from geoapp.nn.descent import epoch_order, next_training, take_batch
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.network import Layer, Network

NO_TARGET = "This input is no training example, so it has no target: no loss, δ or update."


class Stage(NamedTuple):
    kind: str  # forward, loss, back or update.
    layer: int  # Counted with the inputs as 0.


def stages(lesson: Lesson) -> list[Stage]:
    layers = range(1, len(lesson.sizes))
    return [
        *(Stage("forward", k) for k in layers),
        Stage("loss", layers[-1]),
        *(Stage(kind, k) for kind in ("back", "update") for k in reversed(layers)),
    ]


def stage_at(lesson: Lesson, place: int) -> Stage:
    every = stages(lesson)
    return every[min(place, len(every) - 1)]


def chosen_example(lesson: Lesson) -> int | None:
    """Return the index of the training point that the probe is on, or None if there is none."""
    return example_at(lesson, lesson.probe)


def example_at(lesson: Lesson, point: Array) -> int | None:
    rows = np.flatnonzero((lesson.train_points == point).all(axis=1))
    return int(rows[0]) if len(rows) else None


def nearest_example(lesson: Lesson) -> int:
    lesson.check_has_points()
    return int(np.abs(lesson.data.X - lesson.encode(lesson.probe[None])).sum(axis=1).argmin())


class Passes(NamedTuple):
    """One example's forward and backward pass. Entry k of a list belongs to layer k."""

    Z: list[Array]
    A: list[Array]
    target: Array
    terms: Array  # Of the loss, one an output.
    slopes: list[Array]
    deltas: list[Array]
    gradient: tuple[Layer, ...]
    gates: list[Array]  # What dropout has multiplied each entry of A by.


def backward_pass(lesson: Lesson, k: int) -> Passes:
    network, loss, gates = (
        lesson.network.copy(),
        lesson.make_recipe().loss,
        dropout_gates(lesson, k),
    )
    architecture, X, T = network.architecture, lesson.data.X[k : k + 1], lesson.data.T[k : k + 1]
    # For one example, dropout does the same as scaling each column of weights by its unit's gate.
    _scale_columns(network.layers, gates)
    Z, A = ([row[0] for row in rows] for rows in network.forward(X))
    found = network.backward(X, T, loss)
    gradient, deltas = architecture.split(found.by_theta), [delta[0] for delta in found.deltas]
    _scale_columns(gradient, gates)
    slopes = [
        activation.slope(z, activation.apply(z)) * np.ones_like(z)  # A may have been pooled.
        for activation, z in zip(architecture.activations, Z, strict=True)
    ]
    terms = loss.terms(Z[-1], A[-1], T[0], architecture.output)
    A = [a * gate for a, gate in zip(A, gates, strict=True)]
    return Passes(Z, A, T[0], terms, slopes, deltas, gradient, gates)


def _scale_columns(layers: tuple[Layer, ...], gates: list[Array]) -> None:
    for layer, gate in zip(layers, gates, strict=False):
        if (gate != 1).any():
            layer.W[...] *= gate


def dropout_gates(lesson: Lesson, k: int) -> list[Array]:
    """Return what dropout multiplies each layer's units by, if the next step has example k."""
    gates, layer = [np.ones(n) for n in lesson.sizes], 0
    for each in lesson.architecture.chain:
        layer += bool(each.shapes)
        if isinstance(each, Dropout):
            batch, _ = batch_with(lesson, k)
            training = next_training(lesson.run.progress, lesson.make_recipe())
            kept = each.kept(training, layer, (lesson.sizes[layer], len(batch)))
            gates[layer] = kept[:, batch.tolist().index(k)] / (1 - each.rate)
    return gates


def batch_with(lesson: Lesson, k: int) -> tuple[Array, bool]:
    """Return the rows of this epoch's batch that has example k, and whether it comes next."""
    progress, recipe = lesson.run.progress, lesson.make_recipe()
    order = epoch_order(recipe, progress.epoch, len(lesson.data.X))
    place = int(np.flatnonzero(order == k)[0])
    # Batches are counted from where training stands, since their size may have changed.
    start = place - (place - progress.position) % recipe.batch_size
    return order[max(start, 0) : start + recipe.batch_size], start == progress.position


def shown_example(lesson: Lesson) -> int:
    """Return the training point that the probe is on, or else the one that training takes next."""
    if (k := chosen_example(lesson)) is not None:
        return k
    order = epoch_order(lesson.make_recipe(), lesson.epoch, len(lesson.data.X))
    return int(order[lesson.run.progress.position])


class Update(NamedTuple):
    batch: Array  # Rows of the training data.
    gradient: tuple[Layer, ...]  # Its mean over the batch.
    after: Network | None  # None if the step would diverge.
    is_next: bool  # Whether this is the very batch that training takes next.


def update(lesson: Lesson, k: int) -> Update:
    """Return the step that the batch with example k would take from the present weights."""
    progress, recipe, X, T = lesson.run.progress, lesson.make_recipe(), lesson.data.X, lesson.data.T
    batch, is_next = batch_with(lesson, k)
    network, training = progress.network, next_training(progress, recipe)
    gradient = network.backward(X[batch], T[batch], recipe.loss, training).by_theta
    stepped = take_batch(progress, recipe, X, T, batch)
    after = stepped.network if stepped.is_sound() else None
    return Update(batch, network.architecture.split(gradient), after, is_next)


def take_update(lesson: Lesson) -> None:
    """Train by just the step that `update` shows for the probe."""
    if (k := chosen_example(lesson)) is None:
        raise InputError(NO_TARGET)
    lesson.running = False
    lesson.train(1, batch=update(lesson, k).batch)
