"""What every kind of layer provides, and the pass that takes a batch through a list of them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from geoapp.arrays import Array

Weights = Any  # A named tuple of one layer's arrays, such as (W, b).
Shapes = dict[str, tuple[int, ...]]

# From the loss's derivative by a layer's output, to its derivatives by the layer's input and by
# each of its weights. An array that descent does not train has None.
Backward = Callable[[Array], tuple[Array, tuple[Array | None, ...]]]


class ExportedCode(NamedTuple):
    """How exported scripts write a layer. Their `a` has a row for each point."""

    numpy: tuple[str, ...]  # Lines that update `a`. They name a weight in braces, as {W}.
    torch: str  # An expression for a module, or nothing. `Apply(function)` makes one of a function.
    torch_names: tuple[str | None, ...] = ()  # That module's name for each of the weights.


class LayerKind:
    """A layer's form, without its numbers. Each kind is a frozen dataclass."""

    inside: tuple["LayerKind", ...] = ()  # The layers of a block, which has no weights itself.
    biased = True  # If not, its array b stays at zero.

    @property
    def shapes(self) -> Shapes:
        """The name and shape of each array of weights. Each is a matrix or a vector."""
        return {}

    def start(self, seed: int, k: int) -> tuple[Array, ...]:
        """Return the usual starting weights for this seed, as the k-th layer that has any."""
        return ()

    def n_outputs(self, n_inputs: int) -> int:
        return n_inputs

    def forward(self, weights: Weights, a: Array, passage: "Passage") -> tuple[Array, Backward]:
        """Return the output for the input `a`, and the rule that takes a derivative back."""
        raise NotImplementedError

    def source(self) -> ExportedCode:
        raise NotImplementedError


def unfolded(layers: Sequence[LayerKind]) -> Iterator[LayerKind]:
    """Yield these layers in the order that they are passed, each block before what it holds."""
    for layer in layers:
        yield layer
        yield from unfolded(layer.inside)


class TrainingStep(NamedTuple):
    """The seed and the step's number, which decide all that is random in a training step."""

    seed: Array
    step: Array


class Passage:
    """One batch's way through a network, forward and perhaps back.

    The lists have an entry for each layer that has weights. Other layers are not counted.
    """

    def __init__(
        self, weights: Sequence[Weights], training: TrainingStep | None = None, back: bool = True
    ) -> None:
        self.weights, self.training = weights, training
        self.back = back  # If it will not go back, it lets go of what the backward rules need.
        self.inputs: list[Array] = []
        self.outputs: list[Array] = []
        self.deltas: list[Any] = [None] * len(weights)  # The derivatives by those outputs.
        self.gradients: list[Any] = [None] * len(weights)
        self.statistics: list[tuple[Array, Array]] = []  # Running averages, and their next values.

    def through(self, layers: Sequence[LayerKind], a: Array) -> tuple[Array, Callable[..., Array]]:
        """Return the output of these layers in turn, and the function that goes back through."""
        way_back: list[tuple[int | None, Backward]] = []
        for layer in layers:
            k = len(self.inputs) if layer.shapes else None
            if k is not None:
                self.inputs.append(a)
                a, backward = layer.forward(self.weights[k], a, self)
                self.outputs.append(a)
            else:
                a, backward = layer.forward((), a, self)
            if self.back:
                way_back.append((k, backward))

        def go_back(derivative: Array) -> Array:
            for k, backward in reversed(way_back):
                by_input, by_weights = backward(derivative)
                if k is not None:
                    self.deltas[k], self.gradients[k] = derivative, by_weights
                derivative = by_input
            return derivative

        return a, go_back
