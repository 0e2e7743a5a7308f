"""One step of descent: θ ← θ − rate · direction, for the gradient of one batch."""

from collections.abc import Callable, Hashable
from threading import get_ident
from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.nn.layers.kind import TrainingStep
from geoapp.nn.losses import Loss
from geoapp.nn.network import Architecture, Network
from geoapp.nn.optimizers import Optimizer
from geoapp.nn.penalties import Penalty
from geoapp.nn.tape import Tape

TAPES_BYTES = 64_000_000  # For all the tapes that are kept.
MOST_TAPES = 256


class Rule(NamedTuple):
    """The part of a recipe that is the same for every step."""

    loss: Loss
    optimizer: Optimizer
    penalty: Penalty | None
    penalty_rate: float
    fixed: bytes  # Empty, or a byte for each entry of θ: 1 if training leaves it alone.


class Workspace(NamedTuple):
    """The arrays that a step reads. It updates the first three in place."""

    theta: Array
    moments: Array
    pruned: Array
    X: Array
    T: Array
    number: Array  # The number of this step, from 1.
    rate: Array
    seed: Array


def step(architecture: Architecture, rule: Rule, now: Workspace) -> None:
    """Move θ one step downhill on the batch X, T."""
    theta = now.theta
    training = TrainingStep(now.seed, now.number)
    gradient = Network(architecture, theta).backward(now.X, now.T, rule.loss, training)
    change = now.rate * rule.optimizer.direction(
        gradient.by_theta, now.moments, now.number.astype(theta.dtype)
    )
    if rule.penalty:
        shrinking = now.rate * rule.penalty_rate * architecture.is_weight.astype(theta.dtype)
        change = rule.penalty.add_to(change, theta, shrinking, now.pruned)
    if rule.fixed:
        change[..., np.frombuffer(rule.fixed, bool)] = 0
    theta -= change
    for average, value in gradient.statistics:
        average[...] = value


_tapes: dict[Hashable, tuple[Tape, Workspace]] = {}  # The one that was used last comes last.


def prepared_step(
    network: Network, rule: Rule, X: Array, T: Array, batch: tuple[int, ...]
) -> tuple[Callable[[], object], Workspace]:
    """Return `step` as a tape for batches of this shape, and the arrays that it works on.

    All visitors whose networks have one form share the tape, each filling its arrays in turn.
    """
    architecture, theta = network.architecture, network.theta
    key = (get_ident(), architecture, rule, theta.shape, batch, X.dtype, T.dtype, T.shape[1:])
    if not (found := _tapes.pop(key, None)):
        now = Workspace(
            theta=np.zeros_like(theta),
            moments=np.zeros((rule.optimizer.n_moments, *theta.shape), theta.dtype),
            pruned=np.zeros(theta.shape, bool),
            X=np.zeros(batch + X.shape[1:], X.dtype),
            T=np.zeros(batch + T.shape[1:], T.dtype),
            number=np.ones((), np.uint64),
            rate=np.zeros((), theta.dtype),
            seed=np.zeros(theta.shape[:-1], np.uint64),
        )
        found = Tape(lambda *arrays: step(architecture, rule, Workspace(*arrays)), now), now
        _forget_old_tapes()
    _tapes[key] = found
    return found[0].play, found[1]


def _forget_old_tapes() -> None:
    total = 0
    for k, (key, (tape, _)) in enumerate(reversed(list(_tapes.items()))):
        total += tape.nbytes
        if k >= MOST_TAPES or total > TAPES_BYTES:
            _tapes.pop(key, None)
