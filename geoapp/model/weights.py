"""Weights on their way into a lesson: drawn at random, or given as lists of numbers."""

from collections.abc import Mapping

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.errors import InputError
from geoapp.nn.descent import MAX_WEIGHT
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.randomness import uniform

FAR = 1e18  # Beyond any table's numbers.


def random_layer(seed: int, k: int, shape: tuple[int, int], W: float, b: float) -> Layer:
    """Layer k, with weights from U(−W, W) and biases from U(−b, b)."""
    return Layer(
        uniform(seed, f"W{k}", *shape, low=-W, high=W),
        uniform(seed, f"b{k}", shape[0], low=-b, high=b) + 0.0,  # Turns −0 into 0.
    )


def read_array(value: object, what: str, shape: tuple[int, ...], limit: float) -> Array:
    """An array of exactly this shape, with every entry a number within ±limit."""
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
    """A network from `[{"W": [[...]], "b": [...]}, ...]` or pairs (W, b). A missing b is zero."""
    shapes = architecture.shapes
    if not isinstance(value, list | tuple):
        raise InputError('The weights must be a list of layers: [{"W": [[...]], "b": [...]}].')
    if len(value) != len(shapes):
        sizes = "-".join(map(str, architecture.sizes))
        raise InputError(
            f"A {sizes} network has {len(shapes)} layers of weights, not {len(value)}. "
            "Do the settings match the weights?"
        )
    layers = []
    for k, (given, shape) in enumerate(zip(value, shapes, strict=True), start=1):
        entry = dict(zip("Wb", given, strict=False)) if isinstance(given, tuple) else given
        if not isinstance(entry, Mapping) or set(entry) - {"b"} != {"W"}:
            raise InputError(f'Layer {k} must hold "W" and "b", and nothing else.')
        W = read_array(entry["W"], f"W of layer {k}", shape, MAX_WEIGHT)
        b = read_array(entry.get("b", np.zeros(len(W))), f"b of layer {k}", shape[:1], MAX_WEIGHT)
        if b.any() and not architecture.biased:
            raise InputError(f"This network has no biases, so b of layer {k} must be zero.")
        layers.append(Layer(W, b))
    return architecture.network(layers)


def write_layers(network: Network) -> list[dict[str, object]]:
    return [{"W": W.tolist(), "b": b.tolist()} for W, b in network.layers]
