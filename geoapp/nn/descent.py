"""Gradient descent, one batch after another. It can stop anywhere and go on exactly.

With a leading axis on θ, and a seed for each of its rows, it trains a stack of networks.
"""

import math
from dataclasses import dataclass, replace
from time import perf_counter

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.nn.layers.kind import TrainingStep
from geoapp.nn.losses import Loss
from geoapp.nn.network import Network
from geoapp.nn.optimizers import Optimizer
from geoapp.nn.penalties import Penalty
from geoapp.nn.randomness import Seed, shuffled
from geoapp.nn.schedules import SCHEDULES, Schedule
from geoapp.nn.step import Rule, prepared_step

MAX_WEIGHT = 1e6  # Past this, training has diverged. Below it, every figure stays finite.
NEGLIGIBLE = 1e-25  # A smaller average of the gradient counts as zero.


def largest_in(array: str) -> float:
    """Return the limit for the array of weights that has this name. A variance is a square."""
    return MAX_WEIGHT**2 if array == "variance" else MAX_WEIGHT


def _limits(network: Network) -> Array:
    shapes = (each for layer in network.architecture.weighted for each in layer.shapes.items())
    return np.concatenate([np.full(math.prod(shape), largest_in(name)) for name, shape in shapes])


@dataclass(frozen=True)
class Recipe:
    """The choices that decide how a network is trained: its loss, optimiser, rate and so on."""

    loss: Loss
    optimizer: Optimizer
    learning_rate: float
    batch_size: int
    shuffle_seed: Seed | None  # None visits the points in their own order.
    penalty: Penalty | None = None
    penalty_rate: float = 0.0
    fixed: Array | None = None  # Marks the entries of θ that training leaves alone.
    dropout_seed: Seed = 0
    schedule: Schedule = SCHEDULES["constant"]
    period: int = 100  # The schedule's, in epochs.

    def rate_in(self, epoch: int) -> float:
        return self.learning_rate * self.schedule.share(epoch / self.period)


@dataclass(frozen=True, eq=False)
class Progress:
    """A network in training, with its optimiser's memory and its place in the epochs."""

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
        """Return the progress of a network whose optimiser remembers nothing yet."""
        moments = np.zeros((optimizer.n_moments, *network.theta.shape), network.theta.dtype)
        return cls(network, frozen(moments), 0, epoch, position)

    @property
    def nbytes(self) -> int:
        return self.network.theta.nbytes + self.moments.nbytes

    def of(self, k: int) -> "Progress":
        """Return one network of a stack, as a copy that does not hold on to the others."""
        network = Network(self.network.architecture, frozen(self.network.theta[k].copy()))
        pruned = None if self.pruned is None else self.pruned[k].copy()
        return replace(
            self, network=network, moments=frozen(self.moments[:, k].copy()), pruned=pruned
        )

    def is_sound(self) -> Array:
        """Return False for each network that has diverged. It is written so that NaN fails too."""
        sound = np.abs(self.network.theta).max(axis=-1) <= MAX_WEIGHT
        if not sound.all():
            sound = (np.abs(self.network.theta) <= _limits(self.network)).all(axis=-1)
        return sound & np.isfinite(self.moments).all(axis=(0, -1)) if len(self.moments) else sound


def descend(
    start: Progress,
    recipe: Recipe,
    X: Array,
    T: Array,
    deadline: float = math.inf,
    batches: int | None = None,
) -> Progress:
    """Train to the end of the epoch, or for so many batches, or until `perf_counter()` is late."""
    end = None if batches is None else start.position + batches * recipe.batch_size
    order, progress = epoch_order(recipe, start.epoch, len(X))[..., :end], start
    while True:  # A shorter batch at the end of the epoch takes a second round.
        progress = take_steps(progress, recipe, X, T, order[..., progress.position :], deadline)
        if progress.epoch > start.epoch or progress.position == end or perf_counter() > deadline:
            return progress


def take_steps(
    start: Progress,
    recipe: Recipe,
    X: Array,
    T: Array,
    rows: Array,
    deadline: float = math.inf,
    path: list[Array] | None = None,
) -> Progress:
    """Take a step for each whole batch of these rows, or one on all if they are fewer than a batch.

    θ after each step is added to `path`, for a picture of the way.
    """
    network, size = start.network, min(recipe.batch_size, rows.shape[-1])
    fixed = b"" if recipe.fixed is None else recipe.fixed.tobytes()
    rule = Rule(recipe.loss, recipe.optimizer, recipe.penalty, recipe.penalty_rate, fixed)
    step, now = prepared_step(network, rule, X, T, (*rows.shape[:-1], size))
    now.theta[...], now.moments[...] = network.theta, start.moments
    now.rate[...], now.seed[...] = recipe.rate_in(start.epoch), recipe.dropout_seed
    # A pruned weight that has been edited since is alive again.
    now.pruned[...] = False if start.pruned is None else start.pruned & (network.theta == 0)

    steps, whole = start.steps, rows[..., : rows.shape[-1] // size * size]
    batches = whole.reshape(*rows.shape[:-1], -1, size).swapaxes(0, -2)
    with np.errstate(all="ignore"):  # An overflow is caught later, by `is_sound`.
        for batch in batches:
            X.take(batch, 0, now.X, "clip")
            T.take(batch, 0, now.T, "clip")
            now.number[()] = steps = steps + 1
            step()
            if path is not None:
                path.append(now.theta.copy())
            if perf_counter() > deadline:
                break

    epochs, position = divmod(start.position + (steps - start.steps) * size, len(X))
    if epochs and len(now.moments):  # A dead unit's average fades to where arithmetic is slow.
        now.moments[0] *= np.abs(now.moments[0]) > NEGLIGIBLE
    network = Network(network.architecture, frozen(now.theta.copy()))
    pruned = now.pruned.copy() if recipe.penalty and recipe.penalty.prunes else None
    moments = frozen(now.moments.copy())
    return Progress(network, moments, steps, start.epoch + epochs, position, pruned)


def take_batch(start: Progress, recipe: Recipe, X: Array, T: Array, rows: Array) -> Progress:
    """Take one step on these rows, which counts as the epoch's next batch."""
    epochs, position = divmod(min(start.position + recipe.batch_size, len(X)), len(X))
    stepped = take_steps(start, recipe, X, T, rows)
    return replace(stepped, epoch=start.epoch + epochs, position=position)


def next_training(progress: Progress, recipe: Recipe) -> TrainingStep:
    """Return what the layers are told in the next step, which decides what dropout drops there."""
    return TrainingStep(
        *(np.array(n, np.uint64) for n in (recipe.dropout_seed, progress.steps + 1))
    )


def epoch_order(recipe: Recipe, epoch: int, n: int) -> Array:
    """Return the order in which an epoch visits n points. Each seed of a stack gets a row."""
    if recipe.shuffle_seed is None or recipe.batch_size >= n:  # In one batch, order is nothing.
        return np.arange(n)
    return shuffled(recipe.shuffle_seed, epoch, n)
