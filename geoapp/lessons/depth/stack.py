"""The deep network of this lesson, and its starting weights.

Every hidden layer l does the same, whichever switches are on:

    z_l = W_l a_{l−1} + b_l      plus z_{l−1}, with residual connections
    a_l = φ(z_l)                 with z_l normalised first, if there is normalisation
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.model.editing.notation import (
    Notation,
    numbered,
    subscript,
    superscript,
    usual_notation,
)
from geoapp.nn.activations import ACTIVATIONS, SIGMOID
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.dense import Dense, Layer
from geoapp.nn.layers.kind import LayerKind, Passage, TrainingStep, Weights
from geoapp.nn.layers.normalisation import BatchNorm, LayerNorm
from geoapp.nn.layers.residual import Residual
from geoapp.nn.network import Architecture
from geoapp.nn.randomness import normal

RESIDUAL_SHARE = 0.1  # Of the usual size, for a residual layer's W. So I + W starts close to I.
IN_TRAINING = TrainingStep(np.zeros((), np.uint64), np.ones((), np.uint64))
VECTOR_NAMES = {"gain": "scale", "b": "shift"}  # Here, "gain" is the size of the starting weights.


class Normalisation(NamedTuple):
    label: str
    layer: Callable[[int], LayerKind] | None


NORMALISATIONS = {
    "none": Normalisation("None", None),
    "layer": Normalisation("Layer", LayerNorm),
    "batch": Normalisation("Batch", BatchNorm),
}


class NormalisedNotation(Notation):
    """Names for a network in which a matrix and the normalisation after it count as one layer."""

    def array_name(self, layer: int, name: str) -> str:
        if not name:
            return super().array_name(layer, name)
        return VECTOR_NAMES.get(name, name) + subscript(layer // 2)


class Design(NamedTuple):
    """The settings that decide the network and the size of its starting weights."""

    depth: int
    width: int
    gain: float
    activation: str
    normalization: str
    residual: bool

    @property
    def stride(self) -> int:
        """How many of the network's own layers, those with weights, make one layer here."""
        return 1 if self.normalization == "none" else 2

    def place_of(self, layer: int) -> int:
        """Return the network's own number for a layer's matrix. Both are counted from 1."""
        return (layer - 1) * self.stride + 1

    def layer_at(self, place: int) -> int:
        return (place - 1) // self.stride + 1

    def gain_of(self, layer: int) -> float:
        """Return the gain of a layer's starting weights. The output is layer depth + 1."""
        is_residual = self.residual and 1 < layer <= self.depth
        return self.gain * (RESIDUAL_SHARE if is_residual else 1)

    def architecture(self) -> Architecture:
        n, function = self.width, ACTIVATIONS[self.activation]
        normalise = NORMALISATIONS[self.normalization].layer
        bend = (normalise(n), Bend(function)) if normalise else (Bend(function),)
        step = (*bend, Dense(n, n))
        middle = ((Residual(step),) if self.residual else step) * (self.depth - 1)
        return Architecture((2, Dense(2, n), *middle, *bend, Dense(n, 1)), function, SIGMOID)

    def starting_layers(self, architecture: Architecture, seed: int, X: Array) -> list[Weights]:
        """Return weights from N(0, gain²/n), where a row has n of them, and biases of 0."""
        draws = normal(seed, "W", self.depth + 1, self.width, self.width)
        layers = []
        for k, kind in enumerate(architecture.weighted):
            if isinstance(kind, Dense):
                layer = self.layer_at(k + 1)
                W = draws[layer - 1, : kind.n_out, : kind.n_in] / kind.n_in**0.5
                layers.append(Layer(self.gain_of(layer) * W, np.zeros(kind.n_out)))
            else:
                layers.append(kind.start(seed, k))  # type: ignore[arg-type]
        return _settled(architecture, layers, X) if self.normalization == "batch" else layers

    def notation(self, architecture: Architecture) -> Notation:
        usual = usual_notation(architecture)
        if self.stride == 1:
            return usual
        hidden = (superscript(layer) for layer in range(1, self.depth + 1))
        units = (numbered(letter + mark, self.width) for mark in hidden for letter in "zh")
        numbers = [subscript(self.layer_at(k + 1)) for k in range(len(usual.matrices))]
        return replace(
            NormalisedNotation((usual.units[0], *units, usual.units[-1]), (), ()),
            matrices=tuple(("scale" if k % 2 else "W") + n for k, n in enumerate(numbers)),
            biases=tuple(("shift" if k % 2 else "b") + n for k, n in enumerate(numbers)),
            arrays=usual.arrays,
        )


def _settled(architecture: Architecture, layers: list[Layer], X: Array) -> list[Weights]:
    """Return the layers with batch normalisation's running averages set to those of the points X.

    From the usual 0 and 1, the untrained network would be scored as if it had no normalisation.
    """
    network = architecture.network(layers).copy()
    passage = Passage(network.layers, IN_TRAINING)
    passage.through(architecture.chain, X.T)
    for weights, z in zip(network.layers[1::2], passage.inputs[1::2], strict=True):
        weights.mean[:], weights.variance[:] = z.mean(axis=1), z.var(axis=1)
    return list(network.layers)
