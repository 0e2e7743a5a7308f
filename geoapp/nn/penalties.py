"""Penalties on large weights. Biases are not penalised."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from geoapp.arrays import Array


@dataclass(frozen=True, eq=False)
class Penalty:
    label: str
    terms: Callable[[Array], Array]
    slope: Callable[[Array], Array]
    prunes: bool  # A weight that the penalty pushes across zero stops there, and stays.

    def add_to(self, step: Array, theta: Array, rates: Array, pruned: Array) -> Array:
        """Return the optimiser's step plus a plain step on the penalty, and update `pruned`."""
        shrink = rates * self.slope(theta)
        if not self.prunes:
            return step + shrink
        moved = theta - step
        pruned |= moved * (moved - shrink) < 0
        return np.where(pruned, theta, step + shrink)


PENALTIES = {
    "l1": Penalty("L1", np.abs, np.sign, prunes=True),
    "l2": Penalty("L2", lambda w: 0.5 * w * w, lambda w: w, prunes=False),
}
