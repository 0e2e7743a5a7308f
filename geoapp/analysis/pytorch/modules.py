"""A network's layers as the source text of PyTorch's modules."""

from collections.abc import Callable, Iterable
from textwrap import indent
from typing import NamedTuple

from geoapp.arrays import Array
from geoapp.interop.layers import OneToken, Times
from geoapp.nn.activations import Activation
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.convolution import Convolution
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.layers.embedding import Embedding, OneHot
from geoapp.nn.layers.kind import LayerKind
from geoapp.nn.layers.maps import Maps
from geoapp.nn.layers.normalisation import BatchNorm
from geoapp.nn.layers.pooling import Pooling
from geoapp.nn.layers.tokens import OneHotParts, Positions
from geoapp.nn.network import Network

# How PyTorch holds one point: as images, as a row for each of so many tokens, or as a single row.
Form = Maps | int | None
ROW = None

# Gives another module for a layer that comes after so many with weights, or "" for its usual one.
StandIn = Callable[[LayerKind, int], str]


class StateEntry(NamedTuple):
    """An entry of a state_dict, and the array of a network's that it holds."""

    key: str
    layer: int
    name: str

    def array(self, network: Network) -> Array:
        """Return the array in the shape that PyTorch gives it."""
        values: Array = getattr(network.layers[self.layer], self.name)
        match network.architecture.weighted[self.layer]:
            case Convolution(kernel=kernel) if values.ndim == 2:
                return values.reshape(len(values), -1, *kernel)
            case Embedding() | Positions():
                return values.T
        return values


class ModuleWriter:
    """The writer of an `nn.Sequential`. It reshapes the points only where a module needs that."""

    def __init__(
        self, width: int, form: Form = ROW, stand_in: StandIn = lambda layer, k: "", passed: int = 0
    ) -> None:
        self.width, self.form, self.stand_in = width, form, stand_in
        self.passed = passed  # The layers so far that have weights.
        self.modules: list[str] = []
        self.entries: list[StateEntry] = []
        self.n_to_sums = 0  # The modules that lead to the last sums.

    def source(self) -> str:
        return listed("nn.Sequential(", self.modules, ")")

    def state(self, network: Network) -> dict[str, Array]:
        return {entry.key: entry.array(network) for entry in self.entries}

    def add_layers(self, layers: Iterable[LayerKind]) -> None:
        for layer in layers:
            if layer.inside:
                self._add_block(layer.inside)
            else:
                self._add_layer(layer)

    def add_output(self, output: Activation) -> None:
        """End the model with this activation, and with a row for each point."""
        self.reshape(output.length if output.length > 1 else ROW)
        self.n_to_sums = len(self.modules)
        self._add_layer(Bend(output))
        self.reshape(ROW)

    def reshape(self, form: Form) -> None:
        if form == self.form:
            return
        if isinstance(self.form, Maps):
            self.modules.append("nn.Flatten()")
        elif self.form:
            self.modules.append("Apply(lambda a: a.mT.flatten(1))")
        if isinstance(form, Maps):
            self.modules.append(f"nn.Unflatten(1, {tuple(form)})")
        elif form:
            self.modules.append(f"Apply(lambda a: a.unflatten(1, (-1, {form})).mT)")
        self.form = form

    def _add_block(self, layers: Iterable[LayerKind]) -> None:
        inner = ModuleWriter(self.width, self.form, self.stand_in, self.passed)
        inner.add_layers(layers)
        inner.reshape(self.form)
        self._append(listed("Residual(", inner.modules, ")"), inner.entries)
        self.passed = inner.passed

    def _add_layer(self, layer: LayerKind) -> None:
        (_, module, keys), other = layer.source(), self.stand_in(layer, self.passed)
        takes, gives = (ROW, ROW) if other and isinstance(self.form, int) else self._forms(layer)
        self.reshape(takes)
        if isinstance(layer, Embedding):
            self.modules.append("Apply(torch.Tensor.long)")
        named = zip(keys, layer.shapes, strict=False)  # A layer of one's own may name none.
        self._append(
            other or module, [StateEntry(key, self.passed, name) for key, name in named if key]
        )
        self.width, self.form = layer.n_outputs(self.width), gives
        self.passed += bool(layer.shapes)

    def _append(self, module: str, entries: list[StateEntry]) -> None:
        self.entries += (each._replace(key=f"{len(self.modules)}.{each.key}") for each in entries)
        self.modules += [module] if module else []

    def _forms(self, layer: LayerKind) -> tuple[Form, Form]:
        """Return the form that a layer's module takes, and the one that it gives."""
        match layer:
            case Convolution() | Pooling():
                return layer.image, layer.output
            case BatchNorm():
                return layer.image, layer.image
            case Embedding() | OneHot() | OneHotParts():
                return ROW, self.width
            case OneToken():
                return layer.length, ROW
            case Bend(on=()) | Dropout() | Times():
                return self.form, self.form
        length = getattr(layer, "length", ROW)
        return length, length


def listed(opening: str, items: Iterable[str], closing: str) -> str:
    return opening + "\n" + "".join(indent(f"{item},\n", "    ") for item in items) + closing
