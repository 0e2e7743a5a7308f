"""Pictures as HoloViews objects, and as the empty Bokeh figures that a page fills with frames."""

from functools import cache, partial
from threading import Lock
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh
import numpy as np
import param
from bokeh.core.properties import field, value
from bokeh.embed import json_item
from bokeh.models import Range1d

from geoapp.model.lesson import Lesson
from geoapp.model.parts import lit_by
from geoapp.plots import palette
from geoapp.plots.marks import (
    Areas,
    Chart,
    Columns,
    Extent,
    Images,
    Labels,
    Mark,
    Paths,
)
from geoapp.plots.view import View

# The same room on both axes, so that a square figure has a square frame.
AXIS_ROOM, MARGIN = 24, 6
ELEMENTS = {"Dots": hv.Points, "Labels": hv.Labels, "Segments": hv.Segments, "Boxes": hv.Rectangles}
BLANKS = {"text": ["", ""], "marker": ["circle", "square"], "text_font_size": ["9px", "10px"]}
FAR = 1e4  # Outside every picture.
# Styles that HoloViews lacks, or takes only by name. They are set on its glyph.
GLYPH_ONLY = {"border_radius", "x_offset", "y_offset", "line_dash"}

_rendering = Lock()  # HoloViews keeps its options in globals, and visitors may arrive together.


def dynamic_map(picture: Chart, lesson: Lesson, view: View) -> hv.DynamicMap:
    names = {*picture.parameters, "selection"}

    @param.depends(*((lesson if name in lesson.param else view).param[name] for name in names))
    def redraw(*values: object, **named: object) -> hv.Overlay:
        return overlay(picture, lesson, view).opts(
            frame_width=380, frame_height=380, backend="bokeh"
        )

    return hv.DynamicMap(redraw)


def overlay(picture: Chart, lesson: Lesson, view: View) -> hv.Overlay:
    """The picture of a lesson as it is now."""
    drawings = picture.drawings if picture.applies(lesson, view) else ()
    drawn = {name: c for each in drawings for name, c in each.draw(lesson, view).items()}
    lit = set(map(str, lit_by(lesson.selection, lesson.sizes)))
    for name, columns in drawn.items():
        if picture.marks[name].focus:
            rows = [k for k, part in enumerate(columns["part"]) if part in lit]
            drawn[name] = {key: [values[k] for k in rows] for key, values in columns.items()}
    return _overlay(
        picture, drawn, picture.extent(lesson, view), picture.units and picture.units(lesson)
    )


@cache
def empty_figure(picture: Chart) -> dict[str, Any]:
    """Built once in a process, for all visitors. Each data source is named after its mark."""
    with _rendering:
        figure = hv.render(_overlay(picture, {}, (0, 1, 0, 1)), backend="bokeh")
        figure.update(sizing_mode="stretch_both", width=None, height=None)
        item = json_item(figure)
    return {**item, "doc": {**item["doc"], "defs": []}}


def _overlay(
    picture: Chart, drawn: dict[str, Columns], extent: Extent, units: Extent | None = None
) -> hv.Overlay:
    elements = [
        element.opts(
            hooks=[partial(_finish, name, mark, name in picture.upper)], apply_ranges=False,
            show_legend=False, backend="bokeh",
        )
        for name, mark in picture.marks.items()
        if mark.drawn
        for element in _elements(mark, drawn.get(name, {}))
    ]  # fmt: skip
    shown = {} if picture.axes else {"xaxis": None, "yaxis": None}
    return hv.Overlay(elements).opts(
        xlim=extent[:2], ylim=extent[2:], toolbar=None, default_tools=[], show_legend=False,
        title="", hooks=[partial(_dress, picture, units or extent)], backend="bokeh", **shown,
    )  # fmt: skip


def _elements(mark: Mark, columns: Columns) -> list[hv.Element]:
    if not len(columns.get(mark.geometry[0], ())):
        columns = _blank_rows(mark)
    style = {key: mark.style[key] for key in mark.style if key not in GLYPH_ONLY}
    style |= {name: hv.dim(name) for name in mark.varying}
    if isinstance(mark, Images):
        style = {"clim": (-0.5, len(style["cmap"]) - 0.5), **style, "cmap": list(style["cmap"])}
        return [
            hv.Image(image[::-1], bounds=(x, y, x + dw, y + dh)).opts(**style, backend="bokeh")
            for image, x, y, dw, dh in zip(*(columns[key] for key in mark.geometry), strict=True)
        ]
    if isinstance(mark, Paths | Areas):
        rows = zip(*(columns[key] for key in mark.columns), strict=True)
        data = [dict(zip(("x", "y", *mark.varying), row, strict=True)) for row in rows]
        kind = hv.Polygons if isinstance(mark, Areas) else hv.Contours
        element = kind(data, vdims=list(mark.varying))
    else:
        vdims = ["text", *mark.varying] if isinstance(mark, Labels) else list(mark.varying)
        values = tuple(np.asarray(columns[key]) for key in mark.columns)
        element = ELEMENTS[type(mark).__name__](values, vdims=vdims, datatype=["dictionary"])
    return [element.opts(**style, backend="bokeh")]


def _blank_rows(mark: Mark) -> Columns:
    """Two rows that draw nothing. HoloViews maps a style to a column only if its values differ."""
    if isinstance(mark, Images):
        return {"image": [np.zeros((2, 2))], "x": [FAR], "y": [FAR], "dw": [FAR], "dh": [FAR]}
    place = np.full((2, 3) if isinstance(mark, Paths | Areas) else 2, FAR)
    styles = {key: ["#000000", "#000001"] if "color" in key else [0, 1] for key in mark.varying}
    return {key: BLANKS.get(key, styles.get(key, place)) for key in mark.columns}


def _finish(name: str, mark: Mark, is_upper: bool, plot: Any, element: hv.Element) -> None:
    plot.handles["source"].name = name
    plot.handles["glyph_renderer"].level = "overlay" if is_upper else "glyph"
    plot.handles["glyph"].update(**{key: mark.style[key] for key in GLYPH_ONLY & mark.style.keys()})
    # HoloViews would send the colours of a path through a colour map.
    plot.handles["glyph"].update(**{key: field(key) for key in mark.varying})
    if isinstance(mark, Labels):
        plot.handles["glyph"].text_font = value(palette.FONT)


def _dress(picture: Chart, units: Extent, plot: Any, element: hv.Overlay) -> None:
    figure = plot.state
    figure.update(
        output_backend="canvas",  # Without a GPU, WebGL is slower.
        background_fill_color=None,
        border_fill_color=None,
        outline_line_color=palette.RULE if picture.axes and picture.square else None,
        min_border=0,
        min_border_top=MARGIN if picture.axes else 0,
        min_border_right=(MARGIN if picture.square else 20) if picture.axes else 0,
        min_border_bottom=AXIS_ROOM if picture.axes else 0,
        min_border_left=(AXIS_ROOM if picture.square else 36) if picture.axes else 0,
    )
    figure.tools = []  # Each element brings its own, whatever the overlay asks for.
    figure.grid.visible = False
    if picture.units:
        figure.extra_x_ranges = {"units": Range1d(start=units[0], end=units[1])}
        figure.extra_y_ranges = {"units": Range1d(start=units[2], end=units[3])}
        figure.xaxis.x_range_name = figure.yaxis.y_range_name = "units"
        for axis in figure.axis:  # A price reads better as 400000 than as 4.000e+5.
            axis.formatter.update(power_limit_high=8, power_limit_low=-5)
    if not picture.square and picture.axes:
        figure.ygrid.update(visible=True, grid_line_color=palette.RULE)
    for axis in figure.axis:
        axis.ticker.update(desired_num_ticks=4, num_minor_ticks=0)
        axis.update(
            axis_label=None,
            axis_line_color=None,
            major_tick_line_color=None,
            major_tick_out=0,
            major_label_standoff=4,
            major_label_text_color=palette.MUTED,
            major_label_text_font=palette.FONT,
            major_label_text_font_size="11px",
        )
