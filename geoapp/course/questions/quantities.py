"""The numbers that a question can ask for by name. They come from the Arithmetic card's code."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from geoapp.analysis import arithmetic
from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.editing.notation import Notation, PartNames, Phrase
from geoapp.model.editing.parts import Part
from geoapp.model.editing.weights import FAR, read_array
from geoapp.model.lesson import Lesson
from geoapp.model.settings import read_whole
from geoapp.nn.descent import epoch_order
from geoapp.nn.network import Layer, Network

AFTER = " after one step"
NO_TARGET = (
    "It needs a target, and this input is no training example. Name one, as in example = 1, "
    'or ask for the "mean loss".'
)


@dataclass(frozen=True)
class Place:
    """The input that a question is about. If it names none, that is the lesson's probe."""

    input: tuple[float, ...] | None = None
    example: int | None = None  # A training point, counted from 0.

    def point(self, lesson: Lesson) -> Array:
        if self.example is not None:
            point: Array = lesson.train_points[self.example]
            return point
        return lesson.probe if self.input is None else np.array(self.input)

    def row(self, lesson: Lesson) -> int | None:
        if self.example is not None:
            return self.example
        return arithmetic.example_at(lesson, self.point(lesson))


def read_place(fields: Mapping[str, Any], lesson: Lesson) -> Place:
    if "input" in fields and "example" in fields:
        raise InputError("Give it input or example, and not both.")
    if "input" in fields:
        return Place(tuple(read_array(fields["input"], "input", lesson.probe.shape, FAR).tolist()))
    if "example" in fields:
        lesson.check_has_points()
        return Place(example=read_whole(fields["example"], "example", 1, len(lesson.data.X)) - 1)
    return Place()


# Each takes the lesson, the place, and the network as it is or as one step leaves it.
Quantity = Callable[[Lesson, Place, Network], Any]


def _activations(lesson: Lesson, place: Place, network: Network) -> Sequence[Array]:
    return network.forward(lesson.encode(place.point(lesson)[None])).A[1:]


def _sums(lesson: Lesson, place: Place, network: Network) -> Sequence[Array]:
    return network.forward(lesson.encode(place.point(lesson)[None])).Z


def _deltas(lesson: Lesson, place: Place, network: Network) -> Sequence[Array]:
    return arithmetic.backward_pass(lesson, _example(lesson, place)).deltas


def _weights(lesson: Lesson, place: Place, network: Network) -> Sequence[Layer]:
    return network.layers


def _gradients(lesson: Lesson, place: Place, network: Network) -> Sequence[Layer]:
    return arithmetic.backward_pass(lesson, _example(lesson, place)).gradient


def _batch_gradients(lesson: Lesson, place: Place, network: Network) -> Sequence[Layer]:
    return _update(lesson, place).gradient


def _loss(lesson: Lesson, place: Place, network: Network) -> float:
    rows, data = [_example(lesson, place)], lesson.data
    return float(network.loss(data.X[rows], data.T[rows], lesson.make_recipe().loss))


def _mean_loss(lesson: Lesson, place: Place, network: Network) -> float:
    lesson.check_has_points()
    return float(network.loss(lesson.data.X, lesson.data.T, lesson.shown_loss()))


def _after_step(quantity: Quantity, lesson: Lesson, place: Place, network: Network) -> Any:
    if (after := _update(lesson, place).after) is None:
        raise InputError("That step diverges. Lower the learning rate.")
    return quantity(lesson, place, after)


def _update(lesson: Lesson, place: Place) -> arithmetic.Update:
    """Return the update for the example's batch, or for the next batch if there is no example."""
    lesson.check_has_points()
    if (row := place.row(lesson)) is None:
        progress = lesson.run.progress
        order = epoch_order(lesson.make_recipe(), progress.epoch, len(lesson.data.X))
        row = int(order[progress.position])
    return arithmetic.update(lesson, row)


def _example(lesson: Lesson, place: Place) -> int:
    if (row := place.row(lesson)) is None:
        raise InputError(NO_TARGET)
    return row


def _now_and_after(now: dict[str, Quantity]) -> dict[str, Quantity]:
    return now | {name + AFTER: partial(_after_step, each) for name, each in now.items()}


LOSSES = _now_and_after({"loss": _loss, "mean loss": _mean_loss})
# These give numbers for every layer. The name of a unit, a weight or a layer goes into the braces.
OF_UNITS = _now_and_after({"{}": _activations, "sum {}": _sums}) | {"delta {}": _deltas}
OF_WEIGHTS = _now_and_after({"{}": _weights}) | {
    "gradient {}": _gradients,
    "batch gradient {}": _batch_gradients,
}


@lru_cache(maxsize=16)
def quantities(notation: Notation) -> Mapping[str, Quantity]:
    """Return the single numbers by name: h1, sum h1, x1-h1, bias h1, loss, delta h1 and so on."""
    phrases = []
    for pattern, each in OF_UNITS.items():
        phrases.append(Phrase(pattern, lambda p: p.is_unit and p.layer > 0, partial(_unit, each)))
    for pattern, each in OF_WEIGHTS.items():
        phrases.append(Phrase(pattern, lambda p: not p.is_unit, partial(_weight, each)))
        phrases.append(Phrase(pattern.format("bias {}"), notation.has_bias, partial(_weight, each)))
    return PartNames(notation, *phrases, others=LOSSES)


def _unit(of_units: Quantity, part: Part) -> Quantity:
    return lambda *given: of_units(*given)[part.layer - 1].ravel()[part.unit]


def _weight(of_weights: Quantity, part: Part) -> Quantity:
    return lambda *given: getattr(of_weights(*given)[part.layer - 1], part.array)[part.entry]


class LayerQuantity(NamedTuple):
    """A vector with an entry for each unit of a layer, or a matrix with a row for each."""

    of_layers: Quantity
    layer: int  # The first one after the inputs is 1.
    array: str = ""  # "W" or "b", if it is about the weights and not the units.


@lru_cache(maxsize=16)
def layer_quantities(notation: Notation) -> dict[str, LayerQuantity]:
    """Return the vectors and matrices by name: layer 1, sum layer 1, W1, gradient W1, etc."""
    of_units = {
        pattern.format(f"layer {k}"): LayerQuantity(each, k)
        for pattern, each in OF_UNITS.items()
        for k in range(1, len(notation.units))
    }
    return of_units | {
        pattern.format(normalize("NFKC", symbol)): LayerQuantity(each, k, array)
        for pattern, each in OF_WEIGHTS.items()
        for array, symbols in (("W", notation.matrices), ("b", notation.biases))
        for k, symbol in enumerate(symbols, start=1)
        if notation.is_dense(k)  # A grid's rows and columns are units.
    }


def work_out(name: str, lesson: Lesson, place: Place) -> Array:
    """Return any quantity as a matrix. A vector is one column, and a number is one entry."""
    if number := quantities(lesson.notation).get(name):
        return np.array([[number(lesson, place, lesson.network)]], dtype=float)
    of_layers, layer, array = layer_quantities(lesson.notation)[name]
    found = of_layers(lesson, place, lesson.network)[layer - 1]
    numbers: Array = getattr(found, array) if array else found.ravel()
    return numbers.reshape(len(numbers), -1)
