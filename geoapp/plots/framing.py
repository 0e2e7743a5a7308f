"""The scale of a picture of two outputs, chosen so that all that it shows is in view.

Its scale grows in steps, so the axes mostly hold still. During a drag they do not move at all,
or the handle would run away from the pointer.
"""

from collections.abc import Callable

from geoapp.model.lesson import Lesson
from geoapp.plots.view import View

FRAMING = ("network", "zoom", "held_scale")  # What any drawing that asks for the scale reads.


def scale(lesson: Lesson, view: View, fitting: Callable[[], float]) -> float:
    """Return how many times wider than usual the picture is.

    `fitting` gives the scale that shows everything.
    """
    # Only a page says when a drag ends. Elsewhere, the next change does.
    if view.held_scale and view.held_scale[0] == lesson.undo_stack.gesture:
        return view.held_scale[1] / view.zoom
    return fitting() / view.zoom


def hold(view: View, gesture: object, present_scale: float) -> None:
    """Keep the picture at its present scale until this drag ends."""
    if gesture is not None and not (view.held_scale and view.held_scale[0] == gesture):
        view.held_scale = gesture, present_scale * view.zoom
