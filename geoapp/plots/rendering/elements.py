"""The empty Bokeh figure of a picture, which HoloViews builds and a page fills with frames."""

from functools import cache, partial
from threading import Lock
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh
import numpy as np
from bokeh import models
from bokeh.core.properties import field, value
from bokeh.embed import json_item

from geoapp.plots import palette
from geoapp.plots.marks import Areas, Chart, Images, Labels, Mark, Paths

# The same room on both axes, so that a square figure has a square frame.
AXIS_ROOM, MARGIN = 24, 6
ELEMENTS = {"Dots": hv.Points, "Labels": hv.Labels, "Segments": hv.Segments, "Boxes": hv.Rectangles}
BLANKS = {"text": ["", ""], "marker": ["circle", "square"], "text_font_size": ["9px", "10px"]}
TICKS: dict[str, Any] = {"desired_num_ticks": 4, "num_minor_ticks": 0}
PLAIN_NUMBERS: dict[str, Any] = {"power_limit_high": 8, "power_limit_low": -5}  # Not 4.000e-3.
FAR = 1e4  # Outside every picture.
# Styles that HoloViews lacks, or takes only by name. They are set on its glyph.
GLYPH_ONLY = {"border_radius", "x_offset", "y_offset", "line_dash", "origin"}

_rendering = Lock()  # HoloViews keeps its options in globals, and visitors may arrive together.


def render_figure(picture: Chart) -> dict[str, Any]:
    """Return the picture's empty figure as Bokeh's JSON, with a data source named for each mark."""
    with _rendering:
        figure = hv.render(_overlay(picture), backend="bokeh")
        figure.update(sizing_mode="stretch_both", width=None, height=None)
        item = json_item(figure)
    return {**item, "doc": {**item["doc"], "defs": []}}


def glyph_of(picture: Chart, name: str) -> Any:
    """Return a new Bokeh glyph that looks as the named mark does on a page."""
    glyph = _glyphs(picture)[name].clone()
    if isinstance(picture.marks[name], Images):  # A Bokeh model can be in one document only.
        glyph.color_mapper = glyph.color_mapper.clone()
    return glyph


@cache
def _glyphs(picture: Chart) -> dict[str, Any]:
    with _rendering:
        figure = hv.render(_overlay(picture), backend="bokeh")
    return {each.data_source.name: each.glyph for each in figure.renderers}


def _overlay(picture: Chart) -> hv.Overlay:
    drawn = {name: mark for name, mark in picture.marks.items() if mark.drawn}
    elements = [_element(name, mark, name in picture.upper) for name, mark in drawn.items()]
    shown = {} if picture.axes else {"xaxis": None, "yaxis": None}
    return hv.Overlay(elements).opts(
        xlim=(0, 1), ylim=(0, 1), toolbar=None, default_tools=[], show_legend=False,
        title="", hooks=[partial(_fit_to_card, picture)], backend="bokeh", **shown,
    )  # fmt: skip


def _element(name: str, mark: Mark, is_upper: bool) -> hv.Element:
    style = {key: mark.style[key] for key in mark.style if key not in GLYPH_ONLY}
    style |= {key: hv.dim(key) for key in mark.varying}
    if isinstance(mark, Images):
        style = {"clim": (-0.5, len(style["cmap"]) - 0.5), **style, "cmap": list(style["cmap"])}
    return _blank(mark).opts(
        hooks=[partial(_finish, name, mark, is_upper)], apply_ranges=False, show_legend=False,
        backend="bokeh", **style,
    )  # fmt: skip


def _blank(mark: Mark) -> hv.Element:
    """Return a HoloViews element for the mark, with two rows that draw nothing.

    It needs two, since HoloViews maps a style to a column only if its values differ.
    """
    if isinstance(mark, Images):
        return hv.Image(np.zeros((2, 2)), bounds=(FAR, FAR, 2 * FAR, 2 * FAR))
    place = np.full((2, 3) if isinstance(mark, Paths | Areas) else 2, FAR)
    styles = {key: ["#000000", "#000001"] if "color" in key else [0, 1] for key in mark.varying}
    columns: list[Any] = [BLANKS.get(key, styles.get(key, place)) for key in mark.columns]
    if isinstance(mark, Paths | Areas):
        rows = zip(*columns, strict=True)
        data = [dict(zip(("x", "y", *mark.varying), row, strict=True)) for row in rows]
        kind = hv.Polygons if isinstance(mark, Areas) else hv.Contours
        return kind(data, _bounded("x", "y"), _bounded(*mark.varying))
    vdims = _bounded(*(["text"] if isinstance(mark, Labels) else []), *mark.varying)
    kind, values = ELEMENTS[type(mark).__name__], tuple(map(np.asarray, columns))
    kdims = _bounded(*(each.name for each in kind.kdims))
    return kind(values, kdims, vdims, datatype=["dictionary"])


def _bounded(*names: str) -> list[hv.Dimension]:
    """Return dimensions with fixed ranges. Finding them takes an eighth of HoloViews' time."""
    return [hv.Dimension(name, range=(0, 1)) for name in names]


def _finish(name: str, mark: Mark, is_upper: bool, plot: Any, element: hv.Element) -> None:
    plot.handles["source"].name = name
    # Bokeh's own selections are not used, and their glyphs would be half of a page's figures.
    unused = {f"{state}_glyph": None for state in ("selection", "nonselection", "muted")}
    plot.handles["glyph_renderer"].update(level="overlay" if is_upper else "glyph", **unused)
    plot.handles["glyph"].update(**{key: mark.style[key] for key in GLYPH_ONLY & mark.style.keys()})
    # HoloViews would send the colours of a path through a colour map.
    plot.handles["glyph"].update(**{key: field(key) for key in mark.varying})
    if isinstance(mark, Labels):
        plot.handles["glyph"].text_font = value(palette.FONT)


def _fit_to_card(picture: Chart, plot: Any, element: hv.Overlay) -> None:
    figure = plot.state
    dress(figure, picture)
    figure.update(
        # With no background, Bokeh begins no new path, and strokes the last mark with the outline.
        background_fill_color=figure.outline_line_color and palette.CARD,
        border_fill_color=None,
        min_border=0,
        min_border_top=MARGIN if picture.axes else 0,
        min_border_right=(MARGIN if picture.square else 20) if picture.axes else 0,
        min_border_bottom=AXIS_ROOM if picture.axes else 0,
        min_border_left=(AXIS_ROOM if picture.square else 36) if picture.axes else 0,
    )
    if picture.over_epochs:  # The page writes "epoch" left of the ticks, and picks a scale.
        figure.update(min_border_left=48, min_border_right=16)
        figure.tags = [scale_models(is_log=False), scale_models(is_log=True)]
    figure.tools = []  # Each element brings its own, whatever the overlay asks for.
    figure.axis.axis_label = None  # The page writes them.
    figure.axis.level = "overlay"  # The upper canvas is seldom painted again.


def dress(figure: Any, picture: Chart) -> None:
    """Style a Bokeh figure's frame and axes, so that a picture looks the same on every host."""
    figure.output_backend = "canvas"  # Without a GPU, WebGL is slower.
    figure.outline_line_color = palette.RULE if picture.axes and picture.square else None
    figure.grid.visible = False
    if picture.units:
        figure.extra_x_ranges = {"units": models.Range1d(start=0, end=1)}
        figure.extra_y_ranges = {"units": models.Range1d(start=0, end=1)}
        figure.xaxis.x_range_name = figure.yaxis.y_range_name = "units"
    if not picture.square and picture.axes:
        figure.ygrid.update(visible=True, grid_line_color=palette.RULE, ticker=None)
    for axis in figure.axis:
        axis.ticker.update(**TICKS)
        if isinstance(axis.formatter, models.BasicTickFormatter):  # A user may have chosen another.
            axis.formatter.update(**PLAIN_NUMBERS)
        axis.update(
            axis_line_color=None,
            major_tick_line_color=None,
            major_tick_out=0,
            major_label_standoff=4,
            major_label_policy=models.NoOverlap(min_distance=10),
            major_label_text_color=palette.MUTED,
            major_label_text_font=palette.FONT,
            major_label_text_font_size="11px",
        )
    if picture.over_epochs:
        figure.xaxis.ticker.desired_num_ticks = 3
        figure.xaxis.formatter = models.NumeralTickFormatter(format="0[.]0a")  # 20k, not 20000.


def scale_models(*, is_log: bool) -> list[Any]:
    """Return a new scale, ticker and tick formatter for a linear or a logarithmic axis."""
    if is_log:
        powers = models.LogTickFormatter(min_exponent=4)
        return [models.LogScale(), models.LogTicker(**TICKS), powers]
    plain = models.BasicTickFormatter(**PLAIN_NUMBERS)
    return [models.LinearScale(), models.BasicTicker(**TICKS), plain]
