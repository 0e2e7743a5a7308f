"""Measurements of a run that is going badly. `diagnoses` puts them into words."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from geoapp.arrays import Array
from geoapp.data.sampling import sample
from geoapp.model.lesson import Lesson
from geoapp.nn.activations import ACTIVATIONS, LINEAR, Activation
from geoapp.nn.descent import take_steps
from geoapp.nn.network import Network, Trace

MIN_EPOCHS = 30  # Under the present settings, before anything is said about a trend.
MIN_POINTS = 16  # Of the curve, likewise.
HEADWAY = 0.05  # A loss that falls by less than this share has stalled.

# A change has to be large beside the loss now, and beside the first loss. The second test keeps
# quiet about a loss that is all but zero.
BOUNCE, BOUNCE_OF_FIRST = 0.15, 0.1
RISE, RISE_OF_FIRST = 0.15, 0.05

HOPS = 4  # Steps that are tried out, to see whether they cross a valley to and fro.
SAMPLE = 300  # Points on which the units are examined.
FLAT = 0.05  # Of an activation's slope at 0.
NEARLY_ALL = 0.9  # Of the points.
TINY = 1e-3  # Weights that differ by less are the same.
ALIKE = 0.95  # Units whose outputs are so closely correlated do one job.


class Units(NamedTuple):
    """A count of units: `n` out of `of`, in a layer that is counted from 1."""

    layer: int
    n: int
    of: int


def steady_curve(lesson: Lesson) -> Array:
    """Return the part of the curve since a setting last changed."""
    now, runs, curve = lesson.settings, lesson.timeline.runs, lesson.curve
    names = now.keys() - lesson.with_role("display")
    for before, after in reversed(list(pairwise(runs))):
        if before.settings is not after.settings and any(
            before.settings[n] != now[n] for n in names
        ):
            return curve[curve[:, 0] >= after.progress.epoch]
    return curve


def later_half(curve: Array) -> Array | None:
    """Return the later half of a curve, or None if it is too short to show a trend."""
    if len(curve) < MIN_POINTS or curve[-1, 0] - curve[0, 0] < MIN_EPOCHS:
        return None
    return curve[len(curve) // 2 :]


def has_stalled(losses: Array) -> bool:
    """Return whether the losses hardly fall, or by no more than their own jitter explains."""
    earlier, later = np.array_split(losses, 2)
    standard_error = np.diff(losses).std() / math.sqrt(len(later))  # Of the two means' difference.
    return bool(earlier.mean() - later.mean() <= max(HEADWAY * earlier.mean(), 3 * standard_error))


def fall(losses: Array) -> float:
    """Return the share by which the later half of the losses lies below the earlier."""
    earlier, later = (float(half.mean()) for half in np.array_split(losses, 2))
    return 1 - later / earlier if earlier else 0.0


def is_blank(lesson: Lesson) -> bool:
    """Return whether the network does hardly better than giving the mean for every point."""
    rows = sample(len(lesson.data.X), SAMPLE)
    Y, T = lesson.network(lesson.data.X[rows]), lesson.data.T[rows]
    return bool(((Y - T) ** 2).mean() > 0.9 * T.var(axis=0).mean())


def bounces(losses: Array, first_loss: float) -> bool:
    """Return whether the loss goes up and down by much, beside both its present and first size."""
    changes = np.diff(losses)
    upper_quartile = np.sort(np.abs(changes))[3 * len(changes) // 4]
    is_large = upper_quartile > max(BOUNCE * np.median(losses), BOUNCE_OF_FIRST * first_loss)
    return bool(is_large and 0.25 <= (changes > 0).mean() <= 0.75)


def gain_between_steps(lesson: Lesson) -> float:
    """Return the share by which the loss amid the next steps lies below that where they land.

    Full-batch descent can hop between the walls of a valley at a steady loss, so that the curve
    shows no bounce. The mean of its places is then on the valley's floor.
    """
    recipe, progress, X, T = lesson.make_recipe(), lesson.run.progress, lesson.data.X, lesson.data.T
    if recipe.penalty or len(X) > min(recipe.batch_size, 2 * SAMPLE):
        return 0.0
    places: list[Array] = []
    for _ in range(HOPS):
        progress = take_steps(progress, recipe, X, T, np.arange(len(X)), path=places)
    with np.errstate(all="ignore"):
        stack = Network(lesson.architecture, np.array([np.mean(places, axis=0), *places]))
        amid, *landed = stack.loss(X, T, recipe.loss).tolist()
    return 1 - amid * HOPS / sum(landed) if 0 < sum(landed) < math.inf else 0.0


def turning_point(curve: Array, first_loss: float) -> Array | None:
    """Return the curve's row where the unseen loss was lowest, if the losses have since parted."""
    smooth = np.median(sliding_window_view(curve, 5, axis=0), axis=-1)  # Luck makes single dips.
    _, seen_then, unseen_then = best = smooth[smooth[:, 2].argmin()]
    late = np.sort(curve[-max(5, len(curve) // 10) :], axis=0)
    seen, unseen = late[-2, 1], late[1, 2]  # Both at their least suspicious, but for one point.
    limit = unseen_then + max(RISE * unseen_then, RISE_OF_FIRST * first_loss)
    has_risen = min(unseen, curve[-1, 2]) > max(limit, 1.5 * seen)
    return best if has_risen and seen < (1 - 2 * HEADWAY) * seen_then else None


def sampled_trace(lesson: Lesson) -> Trace:
    X = lesson.data.X
    return lesson.network.forward(X[sample(len(X), SAMPLE)])


def dead_units(network: Network, trace: Trace) -> Units | None:
    """Count the units that give 0 with no slope on every point, in the worst such layer."""
    return _worst_layer(network, _marked(network, trace, is_dead))


def saturated_units(network: Network, trace: Trace) -> Units | None:
    return _worst_layer(network, _marked(network, trace, is_saturated))


def _marked(
    network: Network, trace: Trace, marks: Callable[[Activation, Array, Array], Array]
) -> list[Array]:
    """Return each hidden layer's marked units. One that is pooled or reshaped has no marks."""
    layers = zip(network.architecture.bends, trace.Z[:-1], trace.A[1:], strict=False)
    return [
        marks(bend.function, Z, bend.function.apply(Z))
        if Z.shape == A.shape
        else np.zeros(A.shape[1], bool)
        for bend, Z, A in layers
    ]


def is_dead(activation: Activation, Z: Array, A: Array) -> Array:
    """Mark the units that give 0 with no slope on every point."""
    return ((A == 0) & (activation.slope(Z, A) == 0)).all(axis=0)


def output_is_saturated(network: Network, trace: Trace) -> bool:
    return bool(is_saturated(network.architecture.output, trace.Z[-1], trace.A[-1]).all())


def is_saturated(activation: Activation, Z: Array, A: Array) -> Array:
    """Mark the units that are on the flat ends of an S-shaped activation on nearly every point."""
    z = np.array([[-10.0, 0.0], [0.0, 0.0], [10.0, 0.0]])  # A softmax needs a second unit.
    z = z.repeat(activation.length, axis=1)
    left, middle, right = np.broadcast_to(activation.slope(z, activation.apply(z)), z.shape)[:, 0]
    if max(abs(float(left)), abs(float(right))) >= FLAT * middle:
        return np.zeros(Z.shape[1], bool)
    return np.mean(activation.slope(Z, A) < FLAT * middle, axis=0) >= NEARLY_ALL


def emptied_layer(network: Network) -> int | None:
    """Return the first layer, counted from 1, whose weights are all next to zero, or None."""
    empty = (k for k, (W, *_) in enumerate(network.layers, start=1) if np.abs(W).max() < TINY)
    return next(empty, None)


def identical_units(network: Network) -> Units | None:
    """Count the units with the same weights in and out, which equal updates keep the same."""
    marked = []
    for k, (W, b) in enumerate(network.layers[:-1] if network.architecture.is_perceptron else ()):
        wiring = np.column_stack([W, b, network.layers[k + 1].W.T])
        same = np.array([(np.abs(wiring - one) < TINY).all(axis=1) for one in wiring])
        same &= _is_on(network, k)
        marked.append(same[same.sum(axis=1).argmax()] & (same.sum(axis=1).max() > 1))
    return _worst_layer(network, marked)


def different_units(trace: Trace) -> int:
    """Count the first hidden layer's units that are neither constant nor a copy of another."""
    H = trace.A[1][:, trace.A[1].std(axis=0) > TINY]
    H = (H - H.mean(axis=0)) / H.std(axis=0)
    copies = np.tril(np.abs(H.T @ H) / len(H) > ALIKE, -1).any(axis=1)
    return int((~copies).sum())


def widths(network: Network) -> list[int]:
    """Return the number of units that are on, in each hidden layer."""
    return [int(_is_on(network, k).sum()) for k in range(len(network.layers) - 1)]


def only_rises(network: Network) -> bool:
    """Return whether the hidden activation never falls, so a unit parts the plane just once."""
    rising = ("tanh", "sigmoid", "relu", "leaky_relu", "linear")
    return any(network.architecture.hidden is ACTIVATIONS[name] for name in rising)


def why_linear(network: Network) -> str | None:
    """Return a phrase on why the output's sums are linear for any weights, or None."""
    if not network.architecture.is_perceptron:
        return None
    if len(network.layers) == 1:
        return "with no hidden layer"
    if 0 in widths(network):
        return "with a whole layer off"
    return "with a linear activation" if network.architecture.hidden is LINEAR else None


def why_straight(network: Network) -> str | None:
    """Return a phrase on why every boundary between classes must be straight, or None."""
    is_thin = network.architecture.is_perceptron and set(widths(network)) == {1}
    is_chain = is_thin and only_rises(network)
    return why_linear(network) or ("with one unit a layer" if is_chain else None)


def _is_on(network: Network, k: int) -> Array:
    architecture = network.architecture
    return np.array([(k, j) not in architecture.off for j in range(architecture.sizes[k + 1])])


def _worst_layer(network: Network, marked: list[Array]) -> Units | None:
    """Count the marked units of the layer with the largest share, if that is at least half."""
    layers = [
        Units(k + 1, int(marks[on].sum()), int(on.sum()))
        for k, marks in enumerate(marked)
        if (on := _is_on(network, k)).any()
    ]
    worst = max(layers, key=lambda units: units.n / units.of, default=None)
    return worst if worst and 2 * worst.n >= worst.of else None
