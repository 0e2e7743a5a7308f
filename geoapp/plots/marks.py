"""What pictures are made of.

A mark is one HoloViews element, such as a set of dots. A drawing is a pure function from a lesson
to the columns of a few marks. A picture is drawings, one over another.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.lessons import Lesson
from geoapp.live.frames import REST, Frame, Source

if TYPE_CHECKING:
    import holoviews as hv

Columns = dict[str, Any]
Drawn = dict[str, Columns]  # By the marks' names. A mark that is left out is empty.
Extent = tuple[float, float, float, float]  # Left, right, bottom, top.

VARIES = object()  # As a style: it is read, row by row, from the column of that name.
FAR = 1e30  # Coordinates travel as float32.


class Mark:
    """The keyword arguments not listed here are Bokeh styles.

    A mark that can be tapped, dragged or brought into focus has a column `part`.
    """

    geometry: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        *,
        focus: bool = False,  # Only the rows that the selection lights up are there.
        drawn: bool = True,  # If not, it is only a target for the pointer.
        tap: str = "",  # The action that a tap sends.
        drag: str = "",  # The handle that a drag moves.
        tip: str = "",  # Shown on hover, with each {column} filled in.
        reach: float = 7,  # Pixels by which the pointer may miss.
        **style: Any,
    ) -> None:
        self.behaviour = {
            "focus": focus, "drawn": drawn, "tap": tap, "drag": drag, "tip": tip, "reach": reach,
        }  # fmt: skip
        self.style = style
        self.varying = tuple(name for name, value in style.items() if value is VARIES)
        self.columns = self.geometry + self.varying


class Dots(Mark):
    geometry = ("x", "y")


class Labels(Mark):
    geometry = ("x", "y", "text")


class Segments(Mark):
    geometry = ("x0", "y0", "x1", "y1")


class Boxes(Mark):
    geometry = ("left", "bottom", "right", "top")


class Paths(Mark):
    geometry = ("xs", "ys")  # Shape (n_paths, n_points). NaN breaks a path.


class Areas(Mark):
    geometry = ("xs", "ys")


class Images(Mark):
    geometry = ("image", "x", "y", "dw", "dh")  # Shape (n_images, rows, columns), of `levels`.


def dots(points: Array, **more: Any) -> Columns:
    return {"x": points[:, 0], "y": points[:, 1], **more}


def segments(start: Array, end: Array, **more: Any) -> Columns:
    start, end = np.broadcast_arrays(start, end)
    return {"x0": start[:, 0], "y0": start[:, 1], "x1": end[:, 0], "y1": end[:, 1], **more}


def paths(points: Array, **more: Any) -> Columns:
    """For paths and areas, from an array of shape (n_paths, n_points, 2)."""
    return {"xs": points[..., 0], "ys": points[..., 1], **more}


@dataclass(frozen=True, eq=False)
class Drawing:
    draw: Callable[[Any], Drawn]
    parameters: tuple[str, ...]  # Those of the lesson that it depends on.
    marks: Mapping[str, Mark]
    rest: float = 0  # As for a `Source`: seconds between updates, while the lesson trains.


def resting(each: Drawing) -> Drawing:
    """For what changes too little from frame to frame to be worth repainting in each."""
    return replace(each, rest=REST)


def drawing(*parameters: str, **marks: Mark) -> Callable[[Callable[[Any], Drawn]], Drawing]:
    return lambda draw: Drawing(draw, parameters, marks)


class Key(NamedTuple):
    """One entry of a legend."""

    shape: str  # A class of legend.css.
    colour: str  # A name from the palette.
    label: str
    before: str = ""  # A scale has a label at each end.


@dataclass(frozen=True, eq=False)
class Picture:
    name: str
    title: str  # Titles, keys and hints are Markdown with maths.
    drawings: tuple[Drawing, ...]
    extent: Callable[[Any], Extent]
    axes: Callable[[Any], tuple[str, ...]] | None = None  # Their names, if there are any.
    square: bool = True
    legend: tuple[Key, ...] = ()
    hint: str = ""
    drag: str = ""  # The handle that a drag on the background moves.
    # The browser repaints a whole canvas at a time. These marks get a second one, on top, so that
    # what seldom changes is not repainted with what always does.
    upper: tuple[str, ...] = ()
    captioned: bool = False  # Whether frames bring a caption and a hint for it.
    # What the axes read at the edges of the extent, if they are in other units than the marks.
    units: Callable[[Any], Extent] | None = None
    wanted: Callable[[Any], bool] = lambda lesson: True

    @cached_property
    def marks(self) -> dict[str, Mark]:
        return {name: mark for each in self.drawings for name, mark in each.marks.items()}

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple({name: None for each in self.drawings for name in each.parameters})

    def view(self, lesson: Lesson) -> "hv.DynamicMap":
        """This picture alone, as a HoloViews object that follows the lesson."""
        from geoapp.plots.elements import dynamic_map  # noqa: PLC0415

        return dynamic_map(self, lesson)

    def sources(self) -> Iterator[Source]:
        """The same drawings, as the data of a page's frames."""
        yield Source(self._outline, self.parameters, rest=min(each.rest for each in self.drawings))
        for each in self.drawings:
            yield Source(partial(self._columns, each), each.parameters, self.wanted, each.rest)

    def _outline(self, lesson: Lesson) -> Frame:
        if not self.wanted(lesson):
            return {f"show/{self.name}": False}
        extent = [
            float(side)
            for side in (*self.extent(lesson), *(self.units(lesson) if self.units else ()))
        ]
        names = {f"axes/{self.name}": self.axes(lesson)} if self.axes else {}
        return {f"show/{self.name}": True, f"{self.name}/extent": extent, **names}

    def _columns(self, each: Drawing, lesson: Lesson) -> Frame:
        drawn = each.draw(lesson)
        return {
            f"{self.name}/{name}/{column}": _compact(values)
            for name, mark in each.marks.items()
            for column, values in drawn.get(name, {mark.geometry[0]: []}).items()
        }


def _compact(values: Any) -> Any:
    if not isinstance(values, np.ndarray) or values.dtype in (np.uint8, np.float32):
        return values
    return np.minimum(np.maximum(values, -FAR), FAR).astype(np.float32)
