"""The numbers that a question can ask for by name. They come from the Arithmetic card's code."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeVar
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

Value = TypeVar("Value")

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
Quantity = Callable[[Lesson, Place, Network], float]


@lru_cache(maxsize=16)
def quantities(notation: Notation) -> Mapping[str, Quantity]:
    """Return the single numbers by name: h1, sum h1, x1-h1, bias h1, loss, delta h1 and so on."""

    def of_units(pattern: str, quantity: Callable[..., float]) -> Phrase:
        return Phrase(pattern, lambda p: p.is_unit and p.layer > 0, lambda p: partial(quantity, p))

    def of_weights(pattern: str, quantity: Callable[..., float]) -> list[Phrase]:
        weight = Phrase(pattern, lambda p: not p.is_unit, lambda p: partial(quantity, p))
        return [weight, Phrase(pattern.format("bias {}"), notation.has_bias, weight.meaning)]

    def one_step_on(now: Phrase) -> Phrase:
        return Phrase(
            now.pattern + AFTER, now.suits, lambda p: partial(_after_step, now.meaning(p))
        )

    forward = [of_units("{}", _activation), of_units("sum {}", _sum), *of_weights("{}", _weight)]
    losses = {"loss": _loss, "mean loss": _mean_loss}
    return PartNames(
        notation,
        *forward,
        of_units("delta {}", _delta),
        *of_weights("gradient {}", _gradient),
        *of_weights("batch gradient {}", _batch_gradient),
        *map(one_step_on, forward),
        others=losses | {name + AFTER: partial(_after_step, each) for name, each in losses.items()},
    )


def work_out(name: str, lesson: Lesson, place: Place) -> float:
    return float(quantities(lesson.notation)[name](lesson, place, lesson.network))


class LayerQuantity(NamedTuple):
    """A vector with an entry for each unit of a layer, or a matrix with a row for each."""

    layer: int  # The first one after the inputs is 1.
    is_matrix: bool  # If so, it has a column for each unit of the layer before.
    numbers: Callable[[Lesson, Place, Network], Array]


@lru_cache(maxsize=16)
def layer_quantities(notation: Notation) -> dict[str, LayerQuantity]:
    """Return the vectors and matrices by name: layer 1, sum layer 1, W1, gradient W1, etc."""
    forward: dict[str, LayerQuantity] = {}
    backward: dict[str, LayerQuantity] = {}
    for k in range(1, len(notation.units)):
        forward[f"layer {k}"] = LayerQuantity(k, False, partial(_activations, k))
        forward[f"sum layer {k}"] = LayerQuantity(k, False, partial(_sums, k))
        backward[f"delta layer {k}"] = LayerQuantity(k, False, partial(_deltas, k))
    for symbols, is_matrix in ((notation.matrices, True), (notation.biases, False)):
        for k, symbol in enumerate(symbols, start=1):
            if not notation.is_dense(k):
                continue  # A grid's rows and columns are units.
            name = normalize("NFKC", symbol)
            forward[name] = _of_layer(k, is_matrix, lambda lesson, place, network: network.layers)
            backward[f"gradient {name}"] = _of_layer(k, is_matrix, _gradients)
            backward[f"batch gradient {name}"] = _of_layer(k, is_matrix, _batch_gradients)
    after = {
        name + AFTER: each._replace(numbers=partial(_after_step, each.numbers))
        for name, each in forward.items()
    }
    return forward | backward | after


def work_out_all(name: str, lesson: Lesson, place: Place) -> Array:
    """Return any quantity as a matrix. A vector is one column, and a number is one entry."""
    if name in quantities(lesson.notation):
        return np.array([[work_out(name, lesson, place)]])
    numbers = layer_quantities(lesson.notation)[name].numbers(lesson, place, lesson.network)
    return numbers.reshape(len(numbers), -1)


def _of_layer(
    k: int, is_matrix: bool, layers: Callable[[Lesson, Place, Network], tuple[Layer, ...]]
) -> LayerQuantity:
    def numbers(lesson: Lesson, place: Place, network: Network) -> Array:
        W, b = layers(lesson, place, network)[k - 1]
        return W if is_matrix else b

    return LayerQuantity(k, is_matrix, numbers)


def _activations(k: int, lesson: Lesson, place: Place, network: Network) -> Array:
    return network.forward(lesson.encode(place.point(lesson)[None])).A[k].ravel()


def _sums(k: int, lesson: Lesson, place: Place, network: Network) -> Array:
    return network.forward(lesson.encode(place.point(lesson)[None])).Z[k - 1].ravel()


def _deltas(k: int, lesson: Lesson, place: Place, network: Network) -> Array:
    return arithmetic.backward_pass(lesson, _example(lesson, place)).deltas[k - 1]


def _gradients(lesson: Lesson, place: Place, network: Network) -> tuple[Layer, ...]:
    return arithmetic.backward_pass(lesson, _example(lesson, place)).gradient


def _batch_gradients(lesson: Lesson, place: Place, network: Network) -> tuple[Layer, ...]:
    return _update(lesson, place).gradient


def _activation(part: Part, lesson: Lesson, place: Place, network: Network) -> float:
    return float(_activations(part.layer, lesson, place, network)[part.unit])


def _sum(part: Part, lesson: Lesson, place: Place, network: Network) -> float:
    return float(_sums(part.layer, lesson, place, network)[part.unit])


def _weight(part: Part, lesson: Lesson, place: Place, network: Network) -> float:
    return _entry(network.layers, part)


def _loss(lesson: Lesson, place: Place, network: Network) -> float:
    rows, data = [_example(lesson, place)], lesson.data
    return float(network.loss(data.X[rows], data.T[rows], lesson.make_recipe().loss))


def _mean_loss(lesson: Lesson, place: Place, network: Network) -> float:
    lesson.check_has_points()
    return float(network.loss(lesson.data.X, lesson.data.T, lesson.shown_loss()))


def _delta(part: Part, lesson: Lesson, place: Place, network: Network) -> float:
    return float(_deltas(part.layer, lesson, place, network)[part.unit])


def _gradient(part: Part, lesson: Lesson, place: Place, network: Network) -> float:
    return _entry(_gradients(lesson, place, network), part)


def _batch_gradient(part: Part, lesson: Lesson, place: Place, network: Network) -> float:
    return _entry(_batch_gradients(lesson, place, network), part)


def _after_step(
    quantity: Callable[[Lesson, Place, Network], Value],
    lesson: Lesson,
    place: Place,
    network: Network,
) -> Value:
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


def _entry(layers: tuple[Layer, ...], part: Part) -> float:
    return float(getattr(layers[part.layer - 1], part.array)[part.entry])
