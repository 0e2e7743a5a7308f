"""The activations that an imported model may have: the lessons' own, and a few more."""

import math
from functools import lru_cache

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, quote
from geoapp.model.settings import read_number
from geoapp.nn.activations import ACTIVATIONS, Activation, leaky_relu, sigmoid


def normal_share(z: Array) -> Array:
    """Return Φ(z), the share of a normal distribution that lies below z. numpy has no erf."""
    return (1 + np.vectorize(math.erf, [z.dtype])(z / 2**0.5)) / 2


BENDS = {name: ACTIVATIONS[name] for name in ("relu", "tanh", "sigmoid", "sine")} | {
    "tanh_gelu": ACTIVATIONS["gelu"],
    "gelu": Activation(
        "GELU",
        lambda z: z * normal_share(z),
        lambda z, a: normal_share(z) + z * np.exp(-z * z / 2) / (2 * math.pi) ** 0.5,
        signed=True,
        torch="nn.GELU()",
        numpy=("from math import erf", "a = a * (1 + np.vectorize(erf)(a / 2**0.5)) / 2"),
    ),
    "silu": Activation(
        "SiLU",
        lambda z: z * sigmoid(z),
        lambda z, a: a + sigmoid(z) * (1 - a),
        signed=True,
        torch="nn.SiLU()",
    ),
    "elu": Activation(
        "ELU",
        lambda z: np.maximum(z, 0.0) + np.expm1(np.minimum(z, 0.0)),
        lambda z, a: np.minimum(a, 0.0) + 1,
        signed=True,
        torch="nn.ELU()",
    ),
}


def is_bend(word: str) -> bool:
    return word in (*BENDS, "leaky_relu")


@lru_cache(maxsize=64)  # So that two models with one slope have equal layers.
def bend_named(entry: str) -> Activation:
    """Return the activation for a blueprint's entry, such as "relu" or "leaky_relu 0.01"."""
    word, _, slope = entry.partition(" ")
    if word == "leaky_relu":
        return leaky_relu(read_number(slope, "The slope", 0, 1))
    if entry not in BENDS:
        raise InputError(f"There is no activation {quote(entry)}.")
    return BENDS[entry]
