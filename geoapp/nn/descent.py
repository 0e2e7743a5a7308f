"""Gradient descent, one batch after another. It can stop anywhere and go on exactly.

With a leading axis on θ, and a shuffle seed for each of its rows, it trains a stack of networks.
"""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from time import perf_counter

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.nn.losses import Loss
from geoapp.nn.network import Network
from geoapp.nn.optimizers import Optimizer
from geoapp.nn.penalties import Penalty
from geoapp.nn.randomness import Seed, shuffled

WINDOW = 4096  # Rows of a large table that are put in order at a time.
MAX_WEIGHT = 1e6  # Past this, training has diverged. Below it, every figure stays finite.


class DivergedError(ArithmeticError):
    """The weights have left the range in which they mean anything."""


@dataclass(frozen=True)
class Recipe:
    loss: Loss
    optimizer: Optimizer
    learning_rate: float
    batch_size: int
    shuffle_seed: Seed | None  # None visits the points in their own order.
    penalty: Penalty | None = None
    penalty_rate: float = 0.0
    fixed: Array | None = None  # Marks the entries of θ that training leaves alone.

    def shuffles(self, n: int) -> bool:
        """Within a single batch, the order makes no difference."""
        return self.shuffle_seed is not None and self.batch_size < n


@dataclass(frozen=True, eq=False)
class Progress:
    """How far training has come."""

    network: Network
    moments: Array  # The optimiser's running averages; shape (n_moments, *θ.shape).
    steps: int = 0  # Updates that went into those averages.
    epoch: int = 0  # Finished epochs.
    position: int = 0  # Points already visited in the epoch under way.
    pruned: Array | None = None  # Marks the weights that the L1 penalty has set to zero for good.

    @classmethod
    def fresh(
        cls, network: Network, optimizer: Optimizer, epoch: int = 0, position: int = 0
    ) -> "Progress":
        """With an optimiser that remembers nothing yet."""
        moments = frozen(np.zeros((optimizer.n_moments, *network.theta.shape)))
        return cls(network, moments, 0, epoch, position)

    @property
    def nbytes(self) -> int:
        return self.network.theta.nbytes + self.moments.nbytes

    def of(self, k: int) -> "Progress":
        """One network of a stack, as a copy that does not hold on to the others."""
        network = Network(self.network.architecture, frozen(self.network.theta[k].copy()))
        pruned = None if self.pruned is None else self.pruned[k].copy()
        return replace(
            self, network=network, moments=frozen(self.moments[:, k].copy()), pruned=pruned
        )

    def is_sound(self) -> Array:
        """False for each network that has diverged. Written so that NaN fails too."""
        in_range = np.abs(self.network.theta).max(axis=-1) <= MAX_WEIGHT
        return in_range & np.isfinite(self.moments).all(axis=(0, -1))


def descend(
    start: Progress, recipe: Recipe, X: Array, T: Array, deadline: float = math.inf
) -> Progress:
    """Train to the end of the current epoch, or until `perf_counter()` passes the deadline."""
    if len(X) <= WINDOW or recipe.batch_size >= len(X):
        progress = take_steps(start, recipe, *in_order(recipe, start.epoch, X, T), deadline)
    else:
        progress = _by_windows(start, recipe, X, T, deadline)
    return _checked(progress)


def take_batch(start: Progress, recipe: Recipe, X: Array, T: Array, rows: Array) -> Progress:
    """One step on these rows, which counts as the epoch's next batch."""
    stepped = take_steps(replace(start, position=0), recipe, X[rows], T[rows], math.inf)
    n, position = len(X), min(start.position + recipe.batch_size, len(X))
    return _checked(replace(stepped, epoch=start.epoch + position // n, position=position % n))


def _checked(progress: Progress) -> Progress:
    if not progress.is_sound().all():
        raise DivergedError
    return progress


def _by_windows(start: Progress, recipe: Recipe, X: Array, T: Array, deadline: float) -> Progress:
    """The same steps. An epoch that spans many calls must not reorder a whole table in each."""
    n, position, progress = len(X), start.position, start
    order = epoch_order(recipe, start.epoch, n)
    while position < n:
        rows = order[position : position + max(WINDOW // recipe.batch_size, 1) * recipe.batch_size]
        progress = take_steps(replace(progress, position=0), recipe, X[rows], T[rows], deadline)
        position += progress.position or len(rows)
        if perf_counter() > deadline:
            break
    return replace(progress, epoch=start.epoch + position // n, position=position % n)


_long_order = lru_cache(maxsize=8)(shuffled)


def epoch_order(recipe: Recipe, epoch: int, n: int) -> Array:
    """The order in which an epoch visits n points. Each shuffle seed of a stack gets a row."""
    seed = recipe.shuffle_seed
    if seed is None or not recipe.shuffles(n):
        return np.arange(n)
    is_asked_again = n > WINDOW and not isinstance(seed, tuple)  # Once for each window.
    return _long_order(seed, epoch, n) if is_asked_again else shuffled(seed, epoch, n)


def in_order(recipe: Recipe, epoch: int, X: Array, T: Array) -> tuple[Array, Array]:
    """The points as this epoch visits them. Each shuffle seed of a stack gets its own copy."""
    if not recipe.shuffles(len(X)):
        return X, T
    order = epoch_order(recipe, epoch, len(X))
    return X.take(order, axis=0), T.take(order, axis=0)


def take_steps(
    start: Progress,
    recipe: Recipe,
    X: Array,
    T: Array,
    deadline: float,
    visited: list[Array] | None = None,
) -> Progress:
    """One step downhill for each batch of the points, which are already in order.

    θ after each step is added to `visited`, for a picture of the path.
    """
    network, moments, steps = start.network.copy(), start.moments.copy(), start.steps
    theta, gradient = network.theta, np.zeros_like(network.theta)
    gradient_by_layer = network.architecture.split(gradient)
    n, position = X.shape[-2], start.position
    rate, full = np.array(recipe.learning_rate, float), np.array(recipe.batch_size, float)
    penalty, pruned = recipe.penalty, None
    if penalty:
        shrinking = recipe.learning_rate * recipe.penalty_rate * network.architecture.is_weight
        if penalty.prunes:
            # A weight that was edited since is alive again.
            pruned = (
                np.zeros(theta.shape, bool) if start.pruned is None else start.pruned & (theta == 0)
            )

    with np.errstate(all="ignore"):  # An overflow is caught by `is_sound`, once an epoch.
        while position < n:
            end = min(position + recipe.batch_size, n)
            batch = (..., slice(position, end), slice(None))
            network.backward(X[batch], T[batch], recipe.loss, gradient_by_layer)
            gradient /= full if end - position == recipe.batch_size else end - position
            steps += 1
            step = rate * recipe.optimizer.direction(gradient, moments, steps)
            if penalty:
                step = penalty.add_to(step, theta, shrinking, pruned)
            if recipe.fixed is not None:
                step[..., recipe.fixed] = 0
            theta -= step
            position = end
            if visited is not None:
                visited.append(theta.copy())
            if perf_counter() > deadline:
                break

    for array in (theta, moments, *(part for layer in network.layers for part in layer)):
        frozen(array)
    return Progress(network, moments, steps, start.epoch + position // n, position % n, pruned)
