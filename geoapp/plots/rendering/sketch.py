"""A HoloViews element that holds all the marks of a picture, and the plot that draws it.

An overlay of stock elements would be rebuilt at each change, and could take neither `tools` nor a
`Tap` stream. This plot makes its glyphs once, and then only refills their columns, as a page does.
"""

import re
from typing import Any

import holoviews as hv
import numpy as np
import param
from bokeh.models import ColumnDataSource, LogScale, Quad, Scatter, Segment
from bokeh.models.glyphs import MultiLine
from holoviews.core import Element2D
from holoviews.plotting.bokeh.element import ElementPlot

from geoapp.plots.marks import Areas, Boxes, Columns, Mark, Paths, Pixels, Segments
from geoapp.plots.rendering.elements import dress, glyph_of, scale_models
from geoapp.plots.rendering.pointer import Pointer, listen

# Pixels around the frame, with axes and without. The first is for the title and the toolbar.
BORDERS = {True: (32, 56), False: (32, 4)}
TALLEST, WIDEST = 330, 660  # Pixels, of the frame.
CURVE_ASPECT = 1.5
OF_ONE_PIXEL = re.compile("{(row|column|value)}")  # Here a tip is for a whole image.


class Sketch(Element2D):  # type: ignore[misc]
    """A picture at one moment. Its `data` holds the columns of each mark, by the mark's name."""

    group = param.String(default="Sketch", constant=True)
    subject: Any = param.Parameter(doc="The picture, the lesson and the view.")

    def usual_size(self) -> dict[str, int]:
        picture, (left, bottom, right, top) = self.subject[0], self.extents
        is_curve = picture.axes and not picture.square
        aspect = CURVE_ASPECT if is_curve else (right - left) / (top - bottom)
        height, borders = min(TALLEST, WIDEST / aspect), sum(BORDERS[bool(picture.axes)])
        return {"width": round(height * aspect + borders), "height": round(height + borders)}

    def dimension_values(self, dimension: Any, expanded: bool = True, flat: bool = True) -> Any:
        return np.array(self.extents[self.get_dimension_index(dimension) :: 2], float)


class SketchPlot(ElementPlot):  # type: ignore[misc]
    style_opts: Any = []  # noqa: RUF012

    def initialize_plot(self, *args: Any, **more: Any) -> Any:
        figure = super().initialize_plot(*args, **more)
        picture = self.current_frame.subject[0]
        dress(figure, picture)
        self._size = {"width": ElementPlot.width, "height": ElementPlot.height}
        self._resize(self.current_frame)
        self._show_units(self.current_frame)
        self._choose_scale(self.current_frame)
        figure.toolbar.logo = None
        listen(figure, Pointer(*self.current_frame.subject))
        return figure

    def _plot_properties(self, key: Any, element: Sketch) -> dict[str, Any]:
        """Return the figure's properties, with fixed borders.

        HoloViews sets these again at each change, and a new border would lay out the whole page.
        """
        near, far = BORDERS[bool(element.subject[0].axes)]
        sides = {"top": near, "right": near, "bottom": far, "left": far}
        borders = {f"min_border_{side}": pixels for side, pixels in sides.items()}
        return {**super()._plot_properties(key, element), **borders}

    def _hover_opts(self, element: Sketch) -> tuple[list[tuple[str, str]], dict[str, Any]]:
        has_tips = any(mark.tip for mark in element.subject[0].marks.values())
        return [("", "@tip")] if has_tips else [("x", "$x"), ("y", "$y")], {}

    def _init_glyphs(self, plot: Any, element: Sketch, ranges: Any, source: Any) -> None:
        picture, hover = element.subject[0], self.handles.get("hover")
        self._sources: dict[str, ColumnDataSource] = {}
        self._extents, renderers = element.extents, {}
        for name in sorted(picture.marks, key=lambda name: name in picture.upper):
            if (mark := picture.marks[name]).drawn or (mark.tip and hover):
                self._sources[name] = ColumnDataSource(self._data(name, element), name=name)
                glyph = glyph_of(picture, name) if mark.drawn else _unseen(mark)
                renderers[name] = plot.add_glyph(self._sources[name], glyph)
        if hover:
            tipped = [each for name, each in renderers.items() if picture.marks[name].tip]
            hover.update(renderers=tipped or list(renderers.values()), line_policy="interp")

    def _update_glyphs(self, element: Sketch, ranges: Any, style: Any) -> None:
        for name, source in self._sources.items():
            data = self._data(name, element)
            if not all(_same(values, source.data[key]) for key, values in data.items()):
                source.data = data
        if element.extents != self._extents:  # Otherwise the user's zoom stays.
            left, bottom, right, top = self._extents = element.extents
            self.state.x_range.update(start=left, end=right, reset_start=left, reset_end=right)
            self.state.y_range.update(start=bottom, end=top, reset_start=bottom, reset_end=top)
        self._resize(element)
        self._show_units(element)
        self._choose_scale(element)

    def _resize(self, element: Sketch) -> None:
        """Give the figure its usual width and height, except for any that the user has chosen.

        They are not set as options, since those would rule out `responsive`.
        """
        chosen = self.lookup_options(element, "plot").options
        for side, pixels in element.usual_size().items():
            if side not in chosen and getattr(self.state, side) == self._size[side]:
                setattr(self.state, side, pixels)
                self._size[side] = pixels

    def _show_units(self, element: Sketch) -> None:
        picture, lesson, _ = element.subject
        if picture.units:
            left, right, bottom, top = picture.units(lesson)
            self.state.extra_x_ranges["units"].update(start=left, end=right)
            self.state.extra_y_ranges["units"].update(start=bottom, end=top)

    def _choose_scale(self, element: Sketch) -> None:
        figure, is_log = self.state, element.extents[1] > 0
        if element.subject[0].over_epochs and is_log != isinstance(figure.y_scale, LogScale):
            axis = figure.yaxis
            figure.y_scale, axis.ticker, axis.formatter = scale_models(is_log=is_log)
            figure.ygrid.ticker = None  # The grid then follows the axis.

    def _data(self, name: str, element: Sketch) -> Columns:
        """Return a mark's columns in the form that Bokeh takes."""
        mark, columns = element.subject[0].marks[name], element.data.get(name, {})
        data = {key: _column(mark, key, columns.get(key, ())) for key in mark.columns}
        if mark.tip and "hover" in self.handles:
            rows = zip(*columns.values(), strict=True)
            data["tip"] = [_tip(mark, dict(zip(columns, row, strict=True))) for row in rows]
        return data


def _column(mark: Mark, key: str, values: Any) -> Any:
    if isinstance(mark, Areas) and key in mark.geometry:
        return [[[np.array(ring)]] for ring in values]  # Polygons, each a list of rings.
    if key == "image" or (isinstance(mark, Paths) and key in mark.geometry):
        return [np.array(row) for row in values]
    column = np.array(values)
    # Bokeh takes no array of floats for colours, not even an empty one.
    return column.astype(float) if column.size and column.dtype.kind in "fiu" else column.tolist()


def _same(a: Any, b: Any) -> bool:
    a, b = np.asarray(a), np.asarray(b)
    return a.shape == b.shape and a.tobytes() == b.tobytes()


def _tip(mark: Mark, row: Columns) -> str:
    texts = {k: f"{v:.3f}" if isinstance(v, float | np.floating) else v for k, v in row.items()}
    lines = (line for line in mark.tip.split("\n") if not OF_ONE_PIXEL.search(line))
    return "; ".join(lines if isinstance(mark, Pixels) else mark.tip.split("\n")).format(**texts)


def _unseen(mark: Mark) -> Any:
    """Return an invisible glyph in the mark's shape, as a target for the hover tool."""
    clear: dict[str, Any] = {key: key for key in mark.geometry} | {"line_alpha": 0}
    if isinstance(mark, Segments | Paths):
        kind = Segment if isinstance(mark, Segments) else MultiLine
        return kind(**clear, line_width=mark.reach)
    if isinstance(mark, Boxes):
        return Quad(**clear, fill_alpha=0)
    return Scatter(**clear, fill_alpha=0, size=2 * mark.reach)


hv.Store.register({Sketch: SketchPlot}, "bokeh")
