"""A unit of the first layer as a shape: v φ(w (x − c)) has its kink, or its middle, at x = c."""

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.nn.descent import MAX_WEIGHT
from geoapp.nn.layers.dense import random_layer
from geoapp.nn.network import Layer, Network
from geoapp.nn.randomness import uniform

from .targets import GRID

STEEPNESS = {"relu": 2, "leaky_relu": 2, "linear": 2, "sigmoid": 12}  # |w| at the start.
USUAL_STEEPNESS = 6
ARM = 0.25  # How far from its kink a new unit's tip is.
SHORTEST_ARM = 0.02
STEPS = ("sigmoid", "tanh")


def steepness(activation: str) -> float:
    return STEEPNESS.get(activation, USUAL_STEEPNESS)


def scattered(seed: int, width: int, activation: str) -> Layer:
    """Return a layer of units that face either way, with kinks across [−1, 1] in rising order."""
    kinks = np.sort(uniform(seed, "kinks", width, low=-1))
    w = np.where(uniform(seed, "facing", width) < 0.5, -1.0, 1.0) * steepness(activation)
    return Layer(w[:, None], -w * kinks)


def starting_layers(seed: int, shapes: tuple[tuple[int, ...], ...], activation: str) -> list[Layer]:
    """Return the starting weights.

    Later hidden layers keep the size of what goes in, and the output starts small.
    """
    (width, _), *middle, last = shapes
    return [
        scattered(seed, width, activation),
        *(random_layer(seed, k, s, W=(6 / s[1]) ** 0.5, b=0.5) for k, s in enumerate(middle, 1)),
        random_layer(seed, len(shapes) - 1, last, W=0.5 * last[1] ** -0.5, b=0),
    ]


def _slopes(network: Network) -> Array:
    """Return each first-layer unit's w. A flat unit gets a tiny one, so that it can be dragged."""
    w = network.layers[0].W[:, 0]
    return np.where(np.abs(w) < 1e-9, 1e-9, w)


def kinks(network: Network) -> Array:
    return -network.layers[0].b / _slopes(network)


def shares(network: Network, x: Array) -> Array:
    """Return what each last hidden unit adds to the output: shape (n_units, len(x))."""
    return (network.forward(x[:, None]).A[-2] * network.layers[-1].W).T


def arms(network: Network, activation: str) -> tuple[Array, Array]:
    """Return each unit's kink, and its tip on its ramp or shoulder, for one hidden layer."""
    z, v = ARM * steepness(activation), network.layers[-1].W[0]
    low, high = network.architecture.hidden.apply(np.array([0, z]))
    c = kinks(network)
    return np.column_stack([c, v * low]), np.column_stack([c + z / _slopes(network), v * high])


def with_kink(network: Network, unit: int, x: float) -> tuple[Layer, ...]:
    """Return the layers with one unit slid sideways, so that its kink is at x."""
    layers = network.copy().layers
    layers[0].b[unit] = np.clip(-layers[0].W[unit, 0] * np.clip(x, -1, 1), -MAX_WEIGHT, MAX_WEIGHT)
    return layers


def with_tip(network: Network, activation: str, unit: int, tip: Array) -> tuple[Layer, ...]:
    """Return the layers with one unit's tip moved and its kink kept.

    If the tip passes the kink, the unit turns to face the other way.
    """
    first, last = layers = network.copy().layers
    c, z = kinks(network)[unit].clip(-1, 1), ARM * steepness(activation)
    w = z / np.copysign(max(abs(tip[0] - c), SHORTEST_ARM), tip[0] - c)
    first.W[unit], first.b[unit] = w, -w * c
    last.W[0, unit] = tip[1] / network.architecture.hidden.apply(np.array(z))
    return layers


def _strongest(network: Network) -> tuple[Array, Array]:
    """Return where each unit of the last hidden layer is furthest from 0, and its value there."""
    H = network.forward(GRID[:, None]).A[-2]
    rows = np.abs(H).argmax(axis=0)
    return GRID[rows], H[rows, np.arange(len(rows))]


def peaks(network: Network) -> Array:
    """Return each last hidden unit's tip, at the x where it adds most: a deep unit has no ramp."""
    x, h = _strongest(network)
    return np.column_stack([x, h * network.layers[-1].W[0]])


def with_peak(network: Network, unit: int, height: float) -> tuple[Layer, ...]:
    layers, h = network.copy().layers, _strongest(network)[1][unit]
    if abs(h) < 1e-4:
        raise InputError("This unit gives 0 for every x, so it has no height. Raise its bias.")
    layers[-1].W[0, unit] = height / h
    return layers


def bumps(heights: Array, activation: str) -> list[Layer]:
    """Return layers that make bumps of these heights, side by side across [−1, 1].

    Each bump is a step up and a step down.
    """
    edges = np.linspace(-1, 1, len(heights) + 1)
    w = 2.5 * steepness(activation) * len(heights)
    edges[[0, -1]] *= 1 + 0.05 / len(heights) ** 0.5  # The end points lie on top of their bumps.
    rise = 2 if activation == "tanh" else 1
    v = np.outer(heights / rise, [1, -1]).reshape(1, -1)
    return [Layer(np.full(v.T.shape, w), -w * edges.repeat(2)[1:-1]), Layer(v, np.zeros(1))]
