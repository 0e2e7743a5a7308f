"""Backprop: the 2-2-2 network of Matt Mazur's “A Step by Step Backpropagation Example” (2015)."""

import numpy as np

from geoapp.data.points import Data
from geoapp.model.editing.notation import Notation, numbered
from geoapp.model.lesson import Lesson
from geoapp.model.settings import Number, Speed, Switch
from geoapp.nn.activations import SIGMOID
from geoapp.nn.descent import Recipe
from geoapp.nn.losses import SQUARED
from geoapp.nn.network import Architecture, Layer
from geoapp.nn.optimizers import OPTIMIZERS

from .guide import BackpropGuide


class BackpropLesson(Lesson):
    """A lesson with one example and fixed starting weights, whose digits can be checked by hand."""

    order = 8
    guide = BackpropGuide
    default_epochs = 200
    digits = decimals = 9  # A step moves the first layer's weights by about 0.0002.
    input_range = (0, 1)

    learning_rate = Number(
        0.5, bounds=(0.01, 10), label="Learning rate", doc="The size of each step downhill."
    )
    train_biases = Switch(
        False, label="Train the biases", doc="Mazur leaves them alone.", role="steering"
    )
    speed = Speed(10.0)

    def make_data(self) -> Data:
        return Data(np.array([[0.05, 0.10]]), np.array([[0.01, 0.99]]))

    def make_architecture(self) -> Architecture:
        return Architecture((2, 2, 2), hidden=SIGMOID, output=SIGMOID)

    def make_notation(self) -> Notation:
        return Notation(
            tuple(numbered(letter, 2) for letter in "iho"), numbered("W", 2), numbered("b", 2)
        )

    def make_layers(self, architecture: Architecture) -> list[Layer]:
        return [
            Layer(np.array([[0.15, 0.20], [0.25, 0.30]]), np.full(2, 0.35)),
            Layer(np.array([[0.40, 0.45], [0.50, 0.55]]), np.full(2, 0.60)),
        ]

    def make_recipe(self) -> Recipe:
        fixed = None if self.train_biases else ~self.network.architecture.is_weight
        return Recipe(SQUARED, OPTIMIZERS["sgd"], self.learning_rate, 1, None, fixed=fixed)
