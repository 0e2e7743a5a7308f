"""Digits: a dense network reads images, so each row of its first matrix is an image too."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.full_batch import optimizer_choice
from geoapp.model.large.images import ImageClassifier
from geoapp.model.plane import Plane
from geoapp.model.portrait import Portrait, of_image
from geoapp.model.settings import Number, Speed, Widths, choice
from geoapp.nn.activations import ACTIVATIONS, SOFTMAX
from geoapp.nn.layers.dense import random_layer
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.network import Architecture, Layer, Network

from .guide import RATES, DigitGuide

MAX_WEIGHTS = 1_000_000
PLAIN_THREE = 123  # Among the shipped test digits.


class DigitPlane(Plane):
    def portrait(self, network: Network, path: Array, n: int) -> Portrait:
        """Return the first unit's template."""
        row = network.layers[0].W[0]
        image = row.reshape(round(len(row) ** 0.5), -1)
        return of_image(image / (np.abs(row).max() or 1), n, "weights")


class DigitLesson(ImageClassifier):
    """A lesson that learns to read handwritten digits, or the user's own images."""

    order = 11
    default_epochs = 15
    sample_size = 500  # All the shipped validation and test digits, so those scores are exact.
    linear_loss = True
    guide = DigitGuide
    plane_kind = DigitPlane
    sweeps: ClassVar[Mapping[str, str]] = {**ImageClassifier.sweeps, "hidden": "4; 16; 64"}

    hidden = Widths(
        (64,), depths=(0, 4), widths=(1, 1024), label="Units", doc="The units in each hidden layer."
    )
    activation = choice(
        "relu", ACTIVATIONS, "Activation", "What each hidden unit applies to its sum."
    )
    dropout = Number(
        0.0,
        bounds=(0, 0.9),
        step=0.05,
        label="Dropout",
        doc="The chance that training silences a hidden unit, for each image of each step.",
        role="steering",
    )
    # Plain descent adds up images, so its templates are far smoother than Adam's.
    optimizer = optimizer_choice("sgd")
    learning_rate = Number(RATES["sgd"])
    speed = Speed(3.0)

    def follow(self, given: dict[str, Any]) -> dict[str, Any]:
        """Give another optimiser its own usual rate, unless a rate has been chosen."""
        if "optimizer" in given and self.learning_rate == RATES[self.optimizer]:
            given = {"learning_rate": RATES[given["optimizer"]]} | given
        return super().follow(given)

    def make_architecture(self) -> Architecture:
        dropout = [Dropout(self.dropout)] if self.dropout else []
        hidden = (each for width in self.hidden for each in (width, *dropout))
        layers = (self.side**2, *hidden, len(self.class_names()))
        architecture = Architecture(layers, ACTIVATIONS[self.activation], SOFTMAX, dtype=np.float32)
        if architecture.n_weights > MAX_WEIGHTS:
            raise InputError(
                f"That network would have {architecture.n_weights:,} weights and biases, and the "
                f"limit is {MAX_WEIGHTS:,}. Use fewer units or layers."
            )
        return architecture

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        """Start the templates nearly blank, so that all that shows in them has been learned.

        A blank row gives all images one sum, so a first step down could switch a ReLU off for
        good. A positive bias prevents that.
        """
        layers = []
        for k, shape in enumerate(architecture.shapes):
            W, b = random_layer(self.seed, k, shape, W=(1 if k else 0.2) / shape[1] ** 0.5, b=0)
            layers.append(Layer(W, b + 0.3 * (k < len(self.hidden))))
        return layers

    def make_probe(self) -> Array:
        return super().make_probe() if self.images else self.test_image(PLAIN_THREE)

    def idle_settings(self) -> set[str]:
        return {"arithmetic"} | (set() if self.hidden else {"activation", "dropout"})
