"""What pictures are made of.

A mark is one HoloViews element, such as a set of dots. A drawing is a pure function from a lesson
and a view to the columns of a few marks. A picture is drawings, one over another.
"""

from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, ClassVar, NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError, quote
from geoapp.model.editing.parts import Part, lit_by
from geoapp.model.lesson import Lesson
from geoapp.plots.gestures import Drag, OnDrag, OnTap
from geoapp.plots.study import Study
from geoapp.plots.view import View

Columns = dict[str, Any]
Drawn = dict[str, Columns]  # By the marks' names. A mark that is left out is empty.
Extent = tuple[float, float, float, float]  # Left, right, bottom, top.

VARIES = object()  # As a style: it is read, row by row, from the column of that name.
REST = 0.11  # Seconds. Digits that change faster cannot be read, and are dear to lay out.
BLINK = 0.045  # Seconds. Small things that change this often still seem to move smoothly.


class Mark:
    """The base class of marks, each of which is one kind of shape with its style and behaviour.

    The keyword arguments not listed here are Bokeh styles.

    A mark that can be tapped, dragged or brought into focus has a column `part`.
    """

    geometry: ClassVar[tuple[str, ...]]

    def __init__(
        self,
        *,
        focus: bool = False,  # Only the rows that the selection lights up are there.
        drawn: bool = True,  # If not, it is only a target for the pointer.
        tap: OnTap | None = None,
        drag: OnDrag | None = None,
        tip: str = "",  # Shown on hover, with each {column} filled in.
        hover: bool = False,  # Whether `view.hovered` follows the pointer over it.
        reach: float = 7,  # Pixels by which the pointer may miss.
        **style: Any,
    ) -> None:
        self.focus, self.drawn, self.tap, self.drag = focus, drawn, tap, drag
        self.tip, self.hover, self.reach = tip, hover, reach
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


class Pixels(Images):
    """Images with sharp square pixels and their first row on top: see pictures/images/pixels.py.

    With a column `part`, each image is one thing to the pointer. Without, each pixel is a part,
    named "image:row:column". A tip may also hold the pixel's {row}, {column} and {value}.
    """

    def __init__(self, **more: Any) -> None:
        super().__init__(**{"reach": 0, "origin": "top_left", **more})


def dots(points: Array, **more: Any) -> Columns:
    return {"x": points[:, 0], "y": points[:, 1], **more}


def segments(start: Array, end: Array, **more: Any) -> Columns:
    if np.shape(start) != np.shape(end):  # One may be a single point. Broadcasting is dear.
        start, end = np.broadcast_arrays(start, end)
    return {"x0": start[:, 0], "y0": start[:, 1], "x1": end[:, 0], "y1": end[:, 1], **more}


def paths(points: Array, **more: Any) -> Columns:
    """Return the columns of a `Paths` or `Areas` mark, for points of shape (n_paths, n, 2)."""
    return {"xs": points[..., 0], "ys": points[..., 1], **more}


@dataclass(frozen=True, eq=False)
class Drawing:
    draw: Callable[[Any, View], Drawn]
    parameters: tuple[str, ...]  # Those of the lesson, or of the view, that it depends on.
    marks: Mapping[str, Mark]
    rest: float = 0  # Seconds between updates, while the lesson trains.

    @cached_property
    def has_focus(self) -> bool:
        return any(mark.focus for mark in self.marks.values())

    def in_focus(self, lesson: Lesson, view: View) -> Drawn:
        """Return the drawing's columns. A `focus` mark keeps only the rows that are lit up."""
        drawn = self.draw(lesson, view)
        lit = _lit(lesson.selection, lesson.sizes) if self.has_focus else ()
        return {n: _rows_of(c, lit) if self.marks[n].focus else c for n, c in drawn.items()}


@lru_cache(maxsize=256)
def _lit(selection: Part | None, sizes: tuple[int, ...]) -> frozenset[str]:
    return frozenset(map(str, lit_by(selection, sizes)))


def _rows_of(columns: Columns, parts: Container[str]) -> Columns:
    rows = [k for k, part in enumerate(columns["part"]) if part in parts]
    if not rows:
        return dict.fromkeys(columns, ())
    return {
        key: values.take(rows, 0) if isinstance(values, np.ndarray) else [values[k] for k in rows]
        for key, values in columns.items()
    }


def also_after(each: Drawing, *parameters: str) -> Drawing:
    return replace(each, parameters=(*each.parameters, *parameters))


def resting(each: Drawing, seconds: float = REST) -> Drawing:
    """Return the drawing with a pause between its updates while the lesson trains.

    This suits what changes too little from frame to frame to be worth repainting in each.
    """
    return replace(each, rest=seconds)


def drawing(*parameters: str, **marks: Mark) -> Callable[[Callable[[Any, View], Drawn]], Drawing]:
    return lambda draw: Drawing(draw, parameters, marks)


class Key(NamedTuple):
    """One entry of a legend."""

    shape: str  # A class of legend.css.
    colour: str  # A name from the palette.
    label: str
    before: str = ""  # A scale has a label at each end.


def whole_plane(lesson: Lesson, view: View) -> Extent:
    return (lesson.plane.grid.low, lesson.plane.grid.high) * 2


@dataclass(frozen=True, eq=False)
class Chart:
    """Everything that a picture declares. The subclass `Picture` can also show it in HoloViews."""

    name: str
    title: str  # Titles, keys and hints are Markdown with maths.
    drawings: tuple[Drawing, ...]
    extent: Callable[[Any, View], Extent] = whole_plane
    axes: Callable[[Any, View], tuple[str, ...]] | None = None  # Their names, if there are any.
    square: bool = True
    legend: tuple[Key, ...] = ()
    hint: str = ""
    drag: OnDrag | None = None  # For a drag that begins on no mark.
    # The browser repaints a whole canvas at a time. These marks get a second one, on top, so that
    # what seldom changes is not repainted with what always does.
    upper: tuple[str, ...] = ()
    captioned: bool = False  # Whether frames bring a caption and a hint for it.
    # What the axes read at the edges of the extent, if they are in other units than the marks.
    units: Callable[[Any], Extent] | None = None
    applies: Callable[[Any, View], bool] = lambda lesson, view: True  # If not, it is not drawn.
    studies: tuple[Study[Any], ...] = ()  # Long work whose findings it draws.
    # Says what it now shows, for screen readers. Without this, they have only its title.
    describe: Callable[[Any, View], str] | None = None
    # Whether epochs run across. The other axis is then logarithmic while its bottom is above zero.
    over_epochs: bool = False

    @cached_property
    def marks(self) -> dict[str, Mark]:
        return {name: mark for each in self.drawings for name, mark in each.marks.items()}

    @cached_property
    def keeps_shape(self) -> bool:
        """Whether a page widens the extent to the shape of its card, to keep pixels square."""
        return not self.axes and any(isinstance(mark, Pixels) for mark in self.marks.values())

    @cached_property
    def parameters(self) -> tuple[str, ...]:
        return tuple({name: None for each in self.drawings for name in self.read_by(each)})

    def read_by(self, each: Drawing) -> tuple[str, ...]:
        """Return the names of the parameters after whose change a drawing must be drawn again.

        They include those of its studies, since with no live page a study waits to be asked.
        """
        studies = self.studies if "findings" in each.parameters else ()
        names = (*each.parameters, *(name for one in studies for name in one.parameters))
        return (*names, "selection", "exercise") if each.has_focus else names

    def drawn(self, lesson: Lesson, view: View) -> Drawn:
        """Return the present columns of each mark that has any rows."""
        drawings = self.drawings if self.applies(lesson, view) else ()
        drawn = {name: c for each in drawings for name, c in each.in_focus(lesson, view).items()}
        return {
            name: drawn[name]
            for name, mark in self.marks.items()
            if len(drawn.get(name, {}).get(mark.geometry[0], ()))
        }

    def move(
        self, lesson: Lesson, view: View, held: tuple[str, str], path: Array, gesture: object
    ) -> None:
        """Drag a row from `path[0]` to `path[1]`. `held` is its mark ("" for none) and part."""
        (mark, part), (start, end) = held, path
        on_drag = self.marks[mark].drag if mark in self.marks else self.drag
        if on_drag is None or not self.applies(lesson, view):
            raise InputError(f"Nothing called {quote(mark)} can be dragged here.")
        if view.dragged and gesture is not None and view.dragged[0] == gesture:
            start = view.dragged[1]
        view.dragged = gesture, end
        sides = np.diff(np.reshape(self.extent(lesson, view), (2, 2))).ravel()
        on_drag(lesson, view, Drag(part, end, (end - start) / sides, gesture, start))
