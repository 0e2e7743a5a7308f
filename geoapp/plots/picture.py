"""The `Picture` class. It imports HoloViews only when needed: the browser edition has none."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from geoapp.model.lesson import Lesson
from geoapp.plots.marks import Chart
from geoapp.plots.view import View

if TYPE_CHECKING:
    import holoviews as hv

Requirement = Callable[[Lesson], bool]


def perceptron(lesson: Lesson) -> bool:
    """Return whether the network is a plain chain of dense layers, as a diagram of units needs."""
    return lesson.architecture.is_perceptron


@dataclass(frozen=True, eq=False)
class Picture(Chart):
    needs: Requirement | None = None  # Where the lesson lacks this, the picture is not offered.

    def view(self, lesson: Lesson, view: View | None = None) -> "hv.DynamicMap":
        """Return this picture alone, as a HoloViews object that follows the lesson and edits it."""
        from geoapp.plots.rendering.dynamic_map import dynamic_map  # noqa: PLC0415

        return dynamic_map(self, lesson, view or View(shown=frozenset({self.name})))
