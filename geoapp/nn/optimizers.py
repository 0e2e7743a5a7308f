"""Optimisers: rules that turn a gradient into the direction of the next step."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from geoapp.arrays import Array


@dataclass(frozen=True, eq=False)
class Optimizer:
    """A rule for the step θ ← θ − rate · direction(gradient, moments, step), from step 1.

    `moments` holds the running averages, one row each, which `direction` updates in place.
    """

    label: str
    n_moments: int
    direction: Callable[[Array, Array, Array], Array]
    torch: str = ""  # The same rule in PyTorch, with {} for the parameters and the rate.


def momentum(gradient: Array, moments: Array, step: Array, beta: float = 0.9) -> Array:
    """Return a heavy ball's direction: the last one, faded a little, plus the gradient."""
    velocity = moments[0]
    velocity *= beta
    velocity += gradient
    return velocity


def adam(gradient: Array, moments: Array, step: Array) -> Array:
    """Return the gradient's running mean over its running size (Kingma and Ba, 2015)."""
    mean, square = moments
    mean += 0.1 * (gradient - mean)
    square += 0.001 * (gradient * gradient - square)
    # Both averages start at zero, so early ones are too small by these factors.
    return mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)


OPTIMIZERS = {
    "sgd": Optimizer("Plain descent", 0, lambda gradient, moments, step: gradient, "SGD({})"),
    "momentum": Optimizer("Momentum", 1, momentum, "SGD({}, momentum=0.9)"),
    "adam": Optimizer("Adam", 2, adam, "Adam({})"),
}


@lru_cache(maxsize=256)  # So that two recipes with one β are equal.
def with_momentum(beta: float) -> Optimizer:
    """Return the momentum optimiser that keeps the share `beta` of its last direction."""
    torch = f"SGD({{}}, momentum={beta})"
    return replace(OPTIMIZERS["momentum"], direction=partial(momentum, beta=beta), torch=torch)
