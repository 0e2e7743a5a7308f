"""What the model makes of its points: over a plane, as a curve, or as a table's results."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from geoapp.arrays import Array
from geoapp.data.features import Scale
from geoapp.data.grid import Grid
from geoapp.data.sampling import sample
from geoapp.model.editing.parts import Part
from geoapp.model.reports import amount_text
from geoapp.model.settings import read_whole
from geoapp.plots import palette, plane, shapes
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import (
    VARIES,
    Columns,
    Dots,
    Drawn,
    Images,
    Labels,
    Paths,
    Segments,
    dots,
    drawing,
    paths,
    segments,
)
from geoapp.plots.pictures import row_lines
from geoapp.plots.view import View
from geoapp.shell.cards.images.mistakes import picked_rows

from ..lesson import ModelLesson
from ..plane import MOST_LANES, REACH

MOST_POINTS = 600  # Of each of the training and the test points.
MOST_LINES = 8  # More would bury the points, so then only the selected unit has its line.
FIELD_PRODUCTS = 300_000_000  # Multiplications that shading the plane may take.
LINES = row_lines.rows(0.4, 0, "data")


def enlarged(lesson: ModelLesson) -> Part | None:
    """Return the selected hidden unit, if the plane shows it in place of the output."""
    part = lesson.selection
    is_hidden = part and part.is_unit and 0 < part.layer < len(lesson.layers)
    return part if is_hidden and lesson.plane.exists else None


def output_name(lesson: ModelLesson) -> str:
    return lesson.notation.units[-1][lesson.plane.output] if lesson.sizes[-1] > 1 else "y"


def field_grid(lesson: ModelLesson) -> Grid:
    n = math.isqrt(FIELD_PRODUCTS // lesson.architecture.n_weights)
    return replace(lesson.plane.grid, n=min(max(n, 24), lesson.plane.grid.n))


@drawing(
    "network", "selection",
    heat=Images(cmap=palette.HEAT),
    regions=Images(cmap=palette.CLASS_REGIONS),
    boundary=Paths(line_color=palette.INK, line_width=2, line_join="round"),
)  # fmt: skip
def field(lesson: ModelLesson, view: View) -> Drawn:
    grid = field_grid(lesson)
    layers, is_many = plane.activations(lesson, grid), len(lesson.class_names()) > 2
    Y, values = layers[-1], lesson.plane.leaning(layers[-1])
    drawn: Drawn = {}
    if lesson.class_names():
        edge = shapes.boundary(grid, Y) if is_many else shapes.level_set(grid, values, 0)
        drawn["boundary"] = paths(edge)
    if part := enlarged(lesson):
        values = layers[part.layer][:, part.unit]
        return drawn | {"heat": plane.heat(grid, values / (abs(values).max() or 1))}
    return drawn | (
        {"regions": plane.regions(grid, Y)} if is_many else {"heat": plane.heat(grid, values)}
    )


def unit_lines(lesson: ModelLesson, view: View) -> Drawn:
    drawn = LINES.draw(lesson, view)
    is_few = lesson.sizes[1] <= MOST_LINES
    return {name: rows for name, rows in drawn.items() if is_few or LINES.marks[name].focus}


def slide_probe(lesson: ModelLesson, view: View, drag: Drag) -> None:
    if lesson.main_picture in ("plane", "curve"):
        plane.move_probe(lesson, view, drag)


def class_colours(lesson: ModelLesson) -> list[int]:
    classes = np.arange(len(lesson.class_names()))
    return list(palette.class_colour(classes, lesson.sizes[-1]).tolist())


@drawing(
    "network", "selection", "probe",
    curves=Paths(line_color=VARIES, line_width=3, line_join="round"),
    on_curve=plane.ring(drag=slide_probe, tip="{tip}", reach=16),
)  # fmt: skip
def curves(lesson: ModelLesson, view: View) -> Drawn:
    """Draw the output against the one input. With classes, draw the chance of each."""
    x = np.append(np.linspace(-1, 1, 241), lesson.plane.project(lesson.probe))[:, None]
    heights = lesson.plane.heights(lesson.network(lesson.encode(lesson.plane.lift(x)))).clip(-9, 9)
    colours = [palette.CLASSES[k % len(palette.CLASSES)] for k in class_colours(lesson)]
    shown = slice(1, 2) if len(colours) == 2 else slice(len(palette.CLASSES))
    ys = heights[:-1].T[shown]
    probe = plane.held(lesson, np.array([[x[-1, 0], heights[-1, shown].max()]]))
    return {
        "curves": {
            "xs": np.tile(x[:-1].T, (len(ys), 1)),
            "ys": ys,
            "line_color": colours[shown] or [palette.ACCENT],
        },
        "on_curve": dots(probe, tip=[f"x = {amount_text(lesson.probe[0])}"]),
    }


def shown_rows(lesson: ModelLesson) -> tuple[Array, Array]:
    """Return the places in the `point_set` of the training and of the test points drawn."""
    points, most = lesson.point_set, min(MOST_POINTS, lesson.sample_size)
    train, test = np.split(np.arange(len(points.X)), [points.n_train])
    return train[sample(len(train), most)], test[sample(len(test), most)]


def _dots(lesson: ModelLesson, rows: Array) -> Columns:
    places, y = lesson.plane.places(lesson.network, rows), lesson.point_set.y[rows]
    size = 6.5 if len(lesson.point_set.X) <= 500 else 5
    if lesson.class_names():
        n = lesson.sizes[-1]
        return plane.by_class(places, np.eye(n)[y] if n > 1 else y[:, None], size)
    colours = [palette.ONE] * len(rows)
    if lesson.plane.exists:
        colours = [palette.VALUES[level] for level in palette.levels(lesson.plane.leaning(y))]
    return plane.by_class(places, np.ones((len(rows), 1)), size) | {"fill_color": colours}


def follow_point(lesson: ModelLesson, view: View, row: str) -> None:
    X = lesson.point_set.X
    lesson.change(probe=X[read_whole(row, "The point", 0, len(X) - 1)].ravel())


def points(lesson: ModelLesson, view: View) -> Drawn:
    train, test = shown_rows(lesson)
    # In a plane, a number's colour is that of the background wherever the model has learned it.
    outline = palette.MUTED if lesson.plane.exists and not lesson.class_names() else palette.CARD
    drawn = {"samples": _dots(lesson, train) | {"line_color": [outline] * len(train)}}
    return drawn | ({"tests": _dots(lesson, test)} if len(test) else {})


POINT_MARKS = {
    "samples": plane.class_dots(line_color=VARIES),
    "tests": plane.class_dots(line_color=palette.INK, line_width=1.1),
}
FIXED_POINTS = drawing("selection", **POINT_MARKS)(points)


@drawing(
    "network", "selection", "probe",
    perfect=Segments(line_color=palette.INK, line_width=1.2, line_dash=[5, 4]),
    trained=POINT_MARKS["samples"],
    tested=POINT_MARKS["tests"],
    followed=Dots(size=17, fill_color=None, line_color=palette.INK, line_width=3),
    each_point=Dots(drawn=False, tap=follow_point, tip="{tip}"),
)  # fmt: skip
def results(lesson: ModelLesson, view: View) -> Drawn:
    """Draw each point by the chance given to its class, or by its actual and predicted value."""
    drawn, rows, n = points(lesson, view), np.hstack(shown_rows(lesson)), lesson.point_set.n_train
    places = np.hstack([[each["x"], each["y"]] for each in drawn.values()]).T
    probe = lesson.probe_row()
    # With classes, a point is surely right past a chance of ½. A number is right on the diagonal.
    end = np.array([[0 if lesson.class_names() else 0.9, 0.9]])
    return {
        **dict(zip(("trained", "tested"), drawn.values(), strict=False)),
        "perfect": segments(-end, end),
        **({} if probe is None else {"followed": _placed(lesson, np.array([probe]))}),
        "each_point": dots(
            places,
            part=list(map(str, rows)),
            tip=[f"X[{k}]" if k < n else f"X_test[{k - n}]" for k in rows.tolist()],
        ),
    }


def _placed(lesson: ModelLesson, rows: Array) -> Columns:
    return dots(lesson.plane.places(lesson.network, rows))


@drawing(
    "network", "picked", "estimated",
    picked=Dots(size=13, fill_color=None, line_color=palette.ACCENT, line_width=2),
)  # fmt: skip
def picked(lesson: ModelLesson, view: View) -> Drawn:
    """Ring the points of the cell that is picked in the confusion matrix."""
    rows = picked_rows(lesson, view)[:MOST_POINTS]
    return {"picked": _placed(lesson, lesson.first_judged + rows)} if len(rows) else {}


def ticks(scale: Scale) -> tuple[Array, list[str]]:
    """Return the places and the texts of a few round numbers along an axis."""
    low, high = scale.undo(np.array([-REACH - 0.02, REACH + 0.12]))
    least = (high - low) / 6
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * each for each in (1, 2, 2.5, 5, 10) if power * each >= least)
    values = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
    digits = max(0, 1 - math.floor(math.log10(step)))
    texts = [f"{value:z,.{digits}f}" if 1e-6 < step < 1e9 else f"{value:z.3g}" for value in values]
    texts = [text.rstrip("0").rstrip(".") if digits and "e" not in text else text for text in texts]
    return scale.apply(values), [text.replace("-", "−") for text in texts]


def _axes(lesson: ModelLesson) -> list[tuple[Scale | None, str]]:
    """Return the scale and the name of the axis across, and of the one up."""
    names, classes, out = lesson.notation.inputs, lesson.class_names(), lesson.plane.output_scale
    if lesson.main_picture == "results":
        if classes:
            return [(out, "chance of the right class"), (None, "")]
        return [(out, f"actual {output_name(lesson)}"), (out, "predicted")]
    scale = lesson.data.input_scale
    inputs: list[tuple[Scale | None, str]] = [
        (Scale(scale.centre[[k]], scale.spread[[k]]), name) for k, name in enumerate(names)
    ]
    chance = f"chance of “{classes[1]}”" if len(classes) == 2 else "chance"
    return [*inputs, (out, chance if classes else output_name(lesson))][:2]


def _text(size: int, align: str, **more: Any) -> Labels:
    return Labels(text_color=palette.MUTED, text_font_size=f"{size}px", text_align=align, **more)


@drawing(
    "selection",
    rules=Segments(line_color=palette.RULE, line_width=1),
    across=_text(11, "center", y_offset=-8),
    up=_text(11, "left", x_offset=3, y_offset=-7),
    across_name=_text(13, "right", text_font_style="bold"),
    up_name=_text(13, "left", text_font_style="bold"),
)
def rulers(lesson: ModelLesson, view: View) -> Drawn:
    """Draw the axes inside the picture, since the same picture may show images, which have none."""
    (across, across_name), (up, up_name) = _axes(lesson)
    assert across is not None
    xs, x_texts = ticks(across)
    names = lesson.class_names()
    ys, y_texts = ticks(up) if up else (np.empty(0), [])
    named = {"x": [-0.98], "y": [0.96], "text": [up_name[:40]]}
    if not up and len(names) <= MOST_LANES:
        tops = lesson.plane.lanes + 0.45 / len(names) + 0.045
        named = {"x": [-0.98] * len(names), "y": tops, "text": [name[:40] for name in names]}
    starts = [*((x, -0.93) for x in xs), *((-1, y) for y in ys)]
    ends = [*((x, 1) for x in xs), *((1, y) for y in ys)]
    return {
        "rules": segments(np.array(starts), np.array(ends)),
        "across": {"x": xs, "y": np.full(len(xs), -1), "text": x_texts},
        "up": {"x": np.full(len(ys), -1), "y": ys, "text": y_texts},
        "across_name": {"x": [0.98], "y": [-0.89], "text": [across_name[:40]]},
        "up_name": named,
    }
