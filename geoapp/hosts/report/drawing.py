"""A student's network as SVG, drawn with no browser and no plotting library."""

import base64
from io import BytesIO

import numpy as np
from PIL import Image

from geoapp.arrays import Array
from geoapp.data.grid import Grid
from geoapp.data.sampling import sample
from geoapp.model.lesson import Lesson
from geoapp.plots import palette, shapes
from geoapp.plots.pictures.portraits import PIXEL_COLOURS, data_dots, painted
from geoapp.shell.markup import render

PIXELS = Grid(0, 1, 64)
SIDE = 240
MOST_POINTS = 200
COLOURS = {"values": palette.HEAT, "classes": palette.CLASS_REGIONS, **PIXEL_COLOURS}


def portrait(lesson: Lesson) -> str:
    plane, network = lesson.plane, lesson.network
    shown = plane.portrait(network, network.theta[None], PIXELS.n)
    image, dots, boundary = "", [], ""
    if (Y := shown.outputs) is not None:
        mark, levels = painted(lesson, Y, shown.pixels)
        image = _png(levels.reshape(PIXELS.n, -1)[::-1], COLOURS[mark])
    if Y is not None and plane.exists:
        if "accuracy" in lesson.scores:
            boundary = _path(shapes.boundary(PIXELS, Y if Y.shape[1] > 2 else plane.leaning(Y))[0])
        rows = sample(len(lesson.data.X), MOST_POINTS)
        seen = (plane.project(lesson.train_points[rows]) - plane.grid.low) / plane.grid.span
        looks = data_dots(lesson, seen, rows, 4)
        dots = list(zip(_placed(seen), looks["fill_color"], looks["marker"], strict=True))
    low, high = np.reshape(shown.extent, (2, 2)).T
    strokes = shown.guides, shown.points, shown.lines
    guides, points, lines = ((each - low) / (high - low) for each in strokes)
    dots += [(place, palette.ONE, "circle") for place in _placed(points)]
    return render(
        "report/portrait", side=SIDE, image=image, boundary=boundary, guides=_path(guides),
        lines=_path(lines), dots=_by_look(dots, 7 if len(dots) < 20 else 2.8),
    )  # fmt: skip


def _placed(unit: Array) -> list[list[float]]:
    """Return points of the unit square in SVG's coordinates, whose y points down."""
    return (SIDE * (unit.clip(-100, 100) * [1, -1] + [0, 1])).round(1).tolist()


def _path(line: Array) -> str:
    """Return a line as the data of an SVG path. A row of NaN lifts the pen."""
    pens = ["M", *np.where(np.isnan(line).any(axis=1), "M", "L")]
    steps = zip(pens, _placed(line), pens[1:], strict=False)
    return "".join(f"{pen}{x:g} {y:g}" for pen, (x, y), after in steps if after == "L")


def _by_look(dots: list[tuple[list[float], str, str]], r: float) -> dict[str, str]:
    """Return an SVG path for the dots of each colour. The second class has triangles."""
    disc = f"m{-r} 0a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0z"
    triangle = f"m0 {-1.3 * r:g}l{1.2 * r:g} {2.1 * r:g}h{-2.4 * r:g}z"
    paths: dict[str, str] = {}
    for (x, y), colour, marker in dots:
        shape = triangle if marker == "triangle" else disc
        paths[colour] = f"{paths.get(colour, '')}M{x:g} {y:g}{shape}"
    return paths


def _png(levels: Array, colours: tuple[str, ...]) -> str:
    """Return a data URL of a PNG image, whose pixels are `levels` of these colours."""
    image, file = Image.fromarray(levels), BytesIO()
    image.putpalette(bytes.fromhex("".join(colours).replace("#", "")), "RGBA")
    image.save(file, "PNG")
    return f"data:image/png;base64,{base64.b64encode(file.getvalue()).decode()}"
