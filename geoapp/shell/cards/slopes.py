"""The Surface and Gradients cards: the loss's shape, and its steepness in each layer."""

from collections.abc import Sequence

import numpy as np

from geoapp.analysis.slopes import MOST_POINTS, gradient_sizes
from geoapp.arrays import Array
from geoapp.live.frames import Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text
from geoapp.plots.pictures import gradients, surface
from geoapp.plots.view import View
from geoapp.shell.card import Card

NOTICEABLE = 10  # Times, between one layer's gradient and another's.
TINY, HUGE = 1e-5, 100  # A gradient that is of use lies between these.


def _sample_note(lesson: Lesson) -> str:
    return f" From a sample of {MOST_POINTS} points." * (len(lesson.data.X) > MOST_POINTS)


@readout("findings", *surface.heights.parameters, rest=0.2)
def surface_range(lesson: Lesson, view: View) -> Frame:
    if not (found := surface.shown(lesson, view)):
        return {"surface_range": ""}
    low, high = found.heights.min(), found.heights.max()
    least, most = score_text("loss", low), score_text("loss", high)
    if low == high:
        words = f"It is flat, at {most}: these two change nothing here."
    elif found.is_flat:
        words = f"It is flat, at {most}: its whole range is only {_rough(high - low)}."
    else:
        words = f"Blue is low and gold is high, from {least} to {most}."
    return {"surface_range": words + _sample_note(lesson)}


@readout("network", "scores", rest=0.5)
def gradient_verdict(lesson: Lesson, view: View) -> Frame:
    sizes, names = gradient_sizes(lesson, lesson.network), lesson.notation.matrices
    if not sizes.any() and lesson.scores and lesson.criterion().is_met(lesson.scores):
        verdict = "The gradient is zero: there is nothing left to correct."
    elif not sizes.all():
        verdict = f"No gradient reaches {names[sizes.argmin()]}, so it cannot learn."
    elif len(sizes) == 1:
        verdict = f"It is about {_rough(sizes[0])}. With one layer, it has no way to go back."
    else:
        verdict = _comparison(sizes, names)
    return {"gradient_verdict": verdict + _sample_note(lesson)}


def _comparison(sizes: Array, names: Sequence[str]) -> str:
    """Return words that compare the layers' gradients with each other and with a useful size."""
    first, last, low, high = sizes[0], sizes[-1], sizes.min(), sizes.max()
    extreme = "vanishingly small" if high < TINY else "huge" if low > HUGE else ""
    if high <= NOTICEABLE * low:
        middle = _rough(np.sqrt(low) * np.sqrt(high))
        return f"All are about {middle}" + (f", which is {extreme}." if extreme else ".")
    if last > NOTICEABLE * first:
        words = f"It fades on its way back: {names[0]} gets {_times(last / first)} less."
    elif first > NOTICEABLE * last:
        words = f"It grows on its way back: {names[0]} gets {_times(first / last)} more."
    else:
        weakest, strongest = names[int(sizes.argmin())], names[int(sizes.argmax())]
        words = f"{weakest} gets {_times(high / low)} less than {strongest}."
    overall = f"All are {extreme}, from {_rough(low)} to {_rough(high)}. " if extreme else ""
    return overall + words


def _rough(size: float) -> str:
    """Return a size to one significant digit, such as 0.03 or 7e-9."""
    if 1e-3 <= size < 1e5:
        return f"{float(f'{size:.0e}'):,g}"
    return np.format_float_scientific(size, precision=0, trim="-", exp_digits=1)


def _times(ratio: float) -> str:
    return f"{float(f'{ratio:.2g}'):,.0f} times" if ratio < 1e9 else "over a billion times"


SURFACE = Card(
    "surface", "Surface", "cards/surface", surface.SURFACE, (surface_range,), needs_python=True
)
GRADIENTS = Card(
    "gradients", "Gradients", "cards/gradients", gradients.GRADIENTS, (gradient_verdict,)
)
