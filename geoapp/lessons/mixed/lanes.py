"""Where the arrows of the sum are drawn, so that those along one line do not hide one another."""

import numpy as np

from geoapp.arrays import Array

ACROSS = np.full(2, 0.5**0.5)  # At a right angle to the line along which trained columns lie.
# As shares of the picture's reach: the width of a lane, that of all lanes together, and the length
# of an arrow that needs a whole one.
LANE, ALL_LANES, LONG = 0.115, 0.7, 0.12


def _needs(arrows: Array) -> Array:
    """Return the share of a lane that each arrow needs."""
    return np.minimum(np.hypot(arrows[..., 0], arrows[..., 1]) / LONG, 1)


def lane_width(joints: Array, reach: float) -> float:
    """Return the width of a lane for one chain, as a share of the reach."""
    return float(min(LANE, ALL_LANES / max(_needs(np.diff(joints, axis=0) / reach).sum(), 1)))


def in_lanes(columns: Array, joints: Array, reach: float) -> tuple[Array, Array]:
    """Return the tails and heads of the chains' arrows, each of shape (..., 1 + n_units, 2).

    As the columns line up, the arrows move apart into a staircase that leads down to the output.
    Nothing jumps, since all of this is continuous.
    """
    vectors = np.diff(joints, axis=-2, prepend=0)
    arrows = vectors[..., 1:, :] / reach
    askew = ((columns @ ACROSS) ** 2).sum() / max((columns**2).sum(), 1e-12)
    opening = float(np.clip((0.3 - askew) / 0.15, 0, 1)) * (len(columns) > 1)
    climbs = np.maximum(arrows @ ACROSS, 0)  # An arrow that climbs the stairs needs a taller step.
    steps = LANE * _needs(arrows) + climbs
    steps[..., :-1] += climbs[..., 1:]
    squeeze = ALL_LANES / np.maximum(steps.sum(axis=-1, keepdims=True), ALL_LANES)
    aside = opening * squeeze * np.cumsum(steps[..., ::-1], axis=-1)[..., ::-1]
    heads = joints.copy()
    heads[..., 1:, :] += reach * aside[..., None] * ACROSS
    return heads - vectors, heads
