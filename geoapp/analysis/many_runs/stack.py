"""Networks that differ only in their seed, trained side by side as the rows of one array."""

from collections.abc import Generator
from dataclasses import replace
from time import perf_counter

import numpy as np

from geoapp.arrays import Array, frozen
from geoapp.data.points import Data
from geoapp.nn.descent import Progress, Recipe, descend
from geoapp.nn.network import Network

SLICE = 0.002  # Seconds of steps between two chances to yield.
AT_ONCE = 100_000  # Numbers that one uninterrupted piece of work may compute: a millisecond or two.


def groups(runs: Array, numbers_each: int) -> list[Array]:
    """Split the runs into groups that are small enough to handle at once, of at least one run."""
    size = max(1, AT_ONCE // numbers_each)
    return [runs[start : start + size] for start in range(0, len(runs), size)]


class Stack:
    """Runs that train side by side. Row k of each array is run k after its last sound epoch."""

    def __init__(self, starts: list[Network], seeds: list[int], recipe: Recipe, data: Data) -> None:
        self.architecture = starts[0].architecture
        self.theta = np.stack([network.theta for network in starts])
        self.moments = np.zeros((recipe.optimizer.n_moments, *self.theta.shape), self.theta.dtype)
        self.pruned: Array | None = None
        self.steps, self.epochs = np.zeros((2, len(seeds)), int)
        self._seeds, self._recipe, self._data = np.array(seeds), recipe, data

    def network(self, runs: int | Array) -> Network:
        """Return a copy of one run's network, or of several runs' networks as a stack."""
        return Network(self.architecture, frozen(self.theta.take(runs, axis=0)))

    def progress(self, runs: int | Array) -> Progress:
        """Return the progress of one run, or of several that have come equally far."""
        first = runs if isinstance(runs, int) else runs[0]
        steps, epoch = int(self.steps[first]), int(self.epochs[first])
        pruned = None if self.pruned is None or not epoch else self.pruned.take(runs, axis=0)
        moments = frozen(self.moments.take(runs, axis=1))
        return Progress(self.network(runs), moments, steps, epoch, 0, pruned)

    def train_epoch(self, runs: Array) -> Generator[None, None, None]:
        """Take these runs through one more epoch. One that diverges stays where it was."""
        n_points, sizes = len(self._data.X), self.architecture.sizes
        one_step = min(self._recipe.batch_size, n_points) * sum(sizes) + self.theta.shape[1]
        for group in groups(runs, max(one_step, n_points)):  # The second is for a shuffle.
            yield from self._train_group(group)

    def _train_group(self, runs: Array) -> Generator[None, None, None]:
        progress, seeds = self.progress(runs), tuple(self._seeds[runs].tolist())
        shuffles = self._recipe.shuffle_seed is not None
        recipe = replace(self._recipe, shuffle_seed=seeds if shuffles else None, dropout_seed=seeds)
        epoch = progress.epoch
        while progress.epoch == epoch:
            yield
            progress = descend(progress, recipe, self._data.X, self._data.T, perf_counter() + SLICE)

        kept = progress.is_sound()
        runs = runs[kept]
        self.theta[runs] = progress.network.theta[kept]
        self.moments[:, runs] = progress.moments[:, kept]
        self.steps[runs], self.epochs[runs] = progress.steps, progress.epoch
        if progress.pruned is not None:
            self.pruned = np.zeros(self.theta.shape, bool) if self.pruned is None else self.pruned
            self.pruned[runs] = progress.pruned[kept]
        yield
