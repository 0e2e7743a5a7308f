"""Two looks at the ground that training walks on: its shape, and its steepness in each layer."""

from geoapp.analysis.slopes import MOST_POINTS, gradient_sizes
from geoapp.live.frames import Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text
from geoapp.plots import gradients, surface
from geoapp.plots.view import View
from geoapp.shell.card import Card

NOTICEABLE = 10  # Times, between the first layer's gradient and the last one's.


def _sample_note(lesson: Lesson) -> str:
    return f" From a sample of {MOST_POINTS} points." * (len(lesson.data.X) > MOST_POINTS)


@readout("findings", *surface.heights.parameters, rest=0.2)
def surface_range(lesson: Lesson, view: View) -> Frame:
    if not (found := surface.shown(lesson, view)):
        return {"surface_range": ""}
    high = score_text("loss", found.heights.max())
    if found.heights.min() == found.heights.max():
        return {"surface_range": f"It is flat, at {high}: these two change nothing here."}
    return {"surface_range": f"Blue is low and gold is high, up to {high}.{_sample_note(lesson)}"}


@readout("network", "scores", rest=0.5)
def gradient_verdict(lesson: Lesson, view: View) -> Frame:
    sizes, names = gradient_sizes(lesson, lesson.network), lesson.notation.matrices
    first, last = sizes[[0, -1]].tolist()
    if not sizes.all():
        verdict = f"No gradient reaches {names[sizes.argmin()]}, so it cannot learn."
    elif len(sizes) == 1:
        verdict = "With one layer, the gradient has no way to go back."
    elif last > NOTICEABLE * first:
        verdict = f"It fades on its way back: {names[0]} gets {_times(last / first)} less."
    elif first > NOTICEABLE * last:
        verdict = f"It grows on its way back: {names[0]} gets {_times(first / last)} more."
    else:
        verdict = f"{names[0]} and {names[-1]} get about as much."
    return {"gradient_verdict": verdict + _sample_note(lesson)}


def _times(ratio: float) -> str:
    return f"{float(f'{ratio:.2g}'):,.0f} times" if ratio < 1e9 else "over a billion times"


SURFACE = Card(
    "surface", "Surface", "cards/surface", surface.SURFACE, (surface_range,), needs_python=True
)
GRADIENTS = Card(
    "gradients", "Gradients", "cards/gradients", gradients.GRADIENTS, (gradient_verdict,)
)
