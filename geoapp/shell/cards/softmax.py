"""The Softmax card, for any classifier whose output is a softmax."""

from geoapp.live.frames import Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.plots.pictures.softmax import SOFTMAX_TABLE, has_softmax
from geoapp.plots.view import View
from geoapp.shell.card import Card


@readout("probe", "data", "notation")
def softmax_note(lesson: Lesson, view: View) -> Frame:
    moved = "bias" if lesson.architecture.weighted[-1].biased else "row"
    drag = f"Drag a ring to move its {moved}, or ◇ for all. " * view.live
    if lesson.probe_class() is None:
        return {"softmax_note": f"{drag}−ln p is the loss if its class is right."}
    return {"softmax_note": f"{drag}The shaded −ln p is the loss."}


SOFTMAX = Card(
    "softmax", "Softmax", "cards/softmax", SOFTMAX_TABLE, (softmax_note,), needs=has_softmax
)
