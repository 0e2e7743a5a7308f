"""Reading and writing a network's weights as plain lists of numbers."""

from collections.abc import Mapping

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.errors import InputError
from geoapp.nn.descent import largest_in
from geoapp.nn.layers.kind import LayerKind
from geoapp.nn.network import Architecture, Network

FAR = 1e18  # Beyond any table's numbers.


def read_array(value: object, what: str, shape: tuple[int, ...], limit: float) -> Array:
    """Read an array of exactly this shape, with every entry a number within ±limit."""
    wanted = f"{' × '.join(map(str, shape))} numbers"
    try:
        array = np.array(value)
    except ValueError:
        raise InputError(f"{what} must be {wanted}, in rows of equal length.") from None
    if array.dtype.kind not in "fiu":
        raise InputError(f"{what} must be {wanted}, and hold nothing else.")
    if array.shape != shape and (array.size or 0 not in shape):
        raise InputError(f"{what} must be {wanted}, not {' × '.join(map(str, array.shape)) or 1}.")
    array = array.astype(float).reshape(shape)
    if not (np.abs(array) <= limit).all():
        raise InputError(f"{what} must hold finite numbers between ±{limit:,.12g}.")
    return frozen(array)


def read_layers(value: object, architecture: Architecture) -> Network:
    """Return the network that a list of layers describes, such as `[{"W": [[...]], "b": [...]}]`.

    A layer may also be a tuple of its arrays, such as (W, b). A missing b is zero.
    """
    kinds = architecture.weighted
    if not isinstance(value, list | tuple):
        raise InputError('The weights must be a list of layers: [{"W": [[...]], "b": [...]}].')
    if len(value) != len(kinds):
        sizes = "-".join(map(str, architecture.sizes))
        raise InputError(
            f"A {sizes} network has {len(kinds)} layers of weights, not {len(value)}. "
            "Do the settings match the weights?"
        )
    numbered = enumerate(zip(value, kinds, strict=True), start=1)
    return architecture.network([_read_layer(given, kind, k) for k, (given, kind) in numbered])


def _read_layer(given: object, kind: LayerKind, k: int) -> list[Array]:
    shapes = kind.shapes
    entry = dict(zip(shapes, given, strict=False)) if isinstance(given, tuple) else given
    if not isinstance(entry, Mapping) or not shapes.keys() - {"b"} <= entry.keys() <= shapes.keys():
        names = " and ".join(f'"{name}"' for name in shapes)
        raise InputError(f"Layer {k} must hold {names}, and nothing else.")
    arrays = {
        name: read_array(
            entry.get(name, np.zeros(shape)), f"{name} of layer {k}", shape, largest_in(name)
        )
        for name, shape in shapes.items()
    }
    if not kind.biased and arrays["b"].any():
        raise InputError(f"This network has no biases, so b of layer {k} must be zero.")
    return list(arrays.values())


def write_layers(network: Network) -> list[dict[str, object]]:
    """Return each layer's arrays by name, as plain lists."""
    return [{name: a.tolist() for name, a in layer._asdict().items()} for layer in network.layers]
