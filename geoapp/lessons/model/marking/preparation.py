"""Finding how a student scaled the exercise's points, from the copy that came with their model.

Their copy may be shuffled, and may be only a part. So each of their rows is paired with the
nearest of ours, each column's scale is fitted to the pairs, and that is repeated. A scale is
believed only if the pairs then agree to within rounding.
"""

import numpy as np

from geoapp.arrays import Array
from geoapp.data.features import Scale
from geoapp.data.sampling import sample

ROUNDING = 1e-5  # Of a column's range, which allows for float32.
FEWEST_ROWS, USUAL_ROWS = 8, 100  # Any scale fits two rows.
MOST_PAIRS, MOST_PRODUCTS, MOST_ROUNDS = 5_000_000, 5_000_000_000, 20


def find_scale(theirs: Array, ours: Array) -> Scale | None:
    """Return the scale that turns some rows of ours into theirs, or None if none is found."""
    theirs, ours = theirs.astype(float), ours.astype(float)
    most = max(MOST_PAIRS // len(ours), FEWEST_ROWS)
    some = theirs[sample(len(theirs), min(most, USUAL_ROWS))]
    if _agree(some, ours[_nearest(some, ours)], ours):
        return Scale.none(ours.shape[1])
    # With each column's extremes, even a pixel that is seldom inked shows its scale.
    extremes = theirs[np.unique([theirs.argmin(axis=0), theirs.argmax(axis=0)])]
    some = np.vstack([some, extremes[:most]])
    rounds = int(np.clip(MOST_PRODUCTS / (len(some) * ours.size), 2, MOST_ROUNDS))
    for common in Scale.standard, lambda values: Scale.fitting(values, 1):
        unscaled = common(ours).undo(common(theirs).apply(some))
        for _ in range(rounds):
            paired = ours[_nearest(unscaled, ours)]
            scale = _fitted(some, paired)
            if _agree(unscaled := scale.undo(some), paired, ours):
                shared = _fitted(some.reshape(-1, 1), paired.reshape(-1, 1))  # As for x / 255.
                shared = Scale(*(np.repeat(each, ours.shape[1]) for each in shared))
                is_sure = len(np.unique(paired, axis=0)) >= FEWEST_ROWS and (scale.spread > 0).all()
                if is_sure:
                    return shared if _agree(shared.undo(some), paired, ours) else scale
                break
    return None


def _nearest(rows: Array, ours: Array) -> Array:
    """Return the place of the nearest of ours to each row, with every column counting alike."""
    rows, ours = map(Scale.fitting(ours, 1).apply, (rows, ours))
    return ((ours**2).sum(axis=1) - 2 * rows @ ours.T).argmin(axis=1)


def _fitted(theirs: Array, paired: Array) -> Scale:
    """Return each column's line of least squares. A constant column only moves."""
    offsets, varies = theirs - theirs.mean(axis=0), np.ptp(theirs, axis=0) > 0
    squares = np.where(varies, (offsets**2).sum(axis=0), 1)
    spread = np.where(varies, (offsets * paired).sum(axis=0) / squares, 1)
    return Scale(paired.mean(axis=0) - spread * theirs.mean(axis=0), spread)


def _agree(rows: Array, paired: Array, ours: Array) -> bool:
    reach = np.ptp(ours, axis=0)
    allowed = ROUNDING * (np.where(reach > 0, reach, 1) + np.abs(paired) / 10)
    return bool((np.abs(rows - paired) <= allowed).all())
