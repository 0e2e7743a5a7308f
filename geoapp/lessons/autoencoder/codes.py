"""The plane of codes: images where the encoder puts them, and a point that the decoder draws."""

from typing import NamedTuple

import numpy as np

from geoapp.arrays import Array
from geoapp.plots import gestures, palette, plane, shapes
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import BLINK, Areas, Drawn, Extent, Labels, dots, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.view import View
from geoapp.plots.wording import number

from .lesson import AutoencoderLesson

SHOWN = 140  # Images in the plane.
IMAGE = 1 / 16  # Their size, as a share of the plane's.
BUBBLE = 1 / 5  # The same, for the image of a dragged code.
MAP_SIDE = 7
REACHES = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
READ_BY_POINT = ("network", "probe", "form", "noise")


class Dragged(NamedTuple):
    """A code that the user chose. It holds until another image or network is chosen."""

    probe: Array
    width: int
    code: Array


def is_dragged(lesson: AutoencoderLesson, view: View) -> bool:
    form = view.form
    return bool(form and form.probe is lesson.probe and form.width == lesson.code)


def seen_input(lesson: AutoencoderLesson) -> Array:
    """Return the probe as the network gets it: one row, with any noise."""
    return lesson.as_scored(lesson.encode(lesson.probe[None]))


def chosen_code(lesson: AutoencoderLesson, view: View) -> Array:
    """Return the code that the decoder is drawing, as one row."""
    return view.form.code if is_dragged(lesson, view) else lesson.codes(seen_input(lesson))


def in_plane(codes: Array) -> Array:
    """Return the first two numbers of each code. A code of one number lies on a line."""
    return np.column_stack([codes[:, :2], np.zeros(len(codes))])[:, :2]


def codes_at(points: Array, code: Array) -> Array:
    """Return a copy of one code for each point of the plane, with its first numbers from that."""
    codes = np.repeat(code, len(points), axis=0)
    codes[:, :2] = points[:, : code.shape[1]]
    return codes


def layout(lesson: AutoencoderLesson) -> tuple[Array, Extent]:
    """Return the places of the images on show, and a square around them that seldom moves."""
    places = in_plane(lesson.codes(lesson.as_scored(lesson.data.X[:SHOWN])))
    strays = len(places) // 50  # These few may be out of view, lest they crowd the rest together.
    low, high = np.sort(places, axis=0)[[strays, -1 - strays]]
    reach = shapes.round_up(max(0.6 * float((high - low).max()), 0.25), REACHES)
    x, y = (np.round((low + high) / 2 / (reach / 8)) * reach / 8).tolist()
    return places, (x - reach, x + reach, y - reach, y + reach)


def inside(points: Array, extent: Extent) -> Array:
    """Return the nearest points at which a handle is wholly in view."""
    low, high = np.reshape(extent, (2, 2)).T
    return points.clip(low + 0.04 * (high - low), high - 0.04 * (high - low))


def move_code(lesson: AutoencoderLesson, view: View, drag: Drag) -> None:
    if lesson.has_images:
        point = inside(drag.point[None], layout(lesson)[1])
        view.form = Dragged(lesson.probe, lesson.code, codes_at(point, chosen_code(lesson, view)))


@drawing("network", "data", images=pixels.tinted(tap=gestures.test))
def scatter(lesson: AutoencoderLesson, view: View) -> Drawn:
    if not lesson.has_images:
        return {}
    places, (left, right, _, _) = layout(lesson)
    n, side, labels = len(places), lesson.side, lesson.image_set.labels
    tiles, X = Tiles.around(places, IMAGE * (right - left)), lesson.data.X[:n]
    parts = [str(k) for k in range(n)]
    return {"images": tiles.tinted_images(X.reshape(n, side, side), labels[:n], part=parts)}


RING = plane.ring(drag=move_code, reach=16)
RING.style |= {"size": 26, "fill_alpha": 0.25}  # It goes around the image that it stands for.


@drawing(*READ_BY_POINT, code=RING)
def point(lesson: AutoencoderLesson, view: View) -> Drawn:
    if not lesson.has_images:
        return {}
    return {"code": dots(inside(in_plane(chosen_code(lesson, view)), layout(lesson)[1]))}


@drawing(
    *READ_BY_POINT,
    backing=pixels.outline(fill_color=palette.CARD, fill_alpha=1, line_width=1.5),
    drawn=pixels.inked(),
)
def bubble(lesson: AutoencoderLesson, view: View) -> Drawn:
    """Draw what a dragged code decodes to, next to the ring and clear of the finger on it."""
    if not (lesson.has_images and is_dragged(lesson, view)):
        return {}
    code, (left, right, _, top) = chosen_code(lesson, view), (extent := layout(lesson)[1])
    (x, y), size = inside(in_plane(code), extent)[0], BUBBLE * (right - left)
    if y + 1.3 * size < top:
        centre = np.clip(x, left + 0.52 * size, right - 0.52 * size), y + 0.8 * size
    else:
        centre = x + np.copysign(0.8 * size, (left + right) / 2 - x), top - 0.8 * size
    tile = Tiles.around(np.array([centre]), size)
    image = lesson.decode(code)[1].reshape(1, lesson.side, lesson.side)
    return {"backing": tile.frames(), "drawn": tile.images(image)}


def describe_codes(lesson: AutoencoderLesson, view: View) -> str:
    code = ", ".join(f"{value:z.2f}" for value in chosen_code(lesson, view)[0, :2])
    return f"{len(layout(lesson)[0])} images stand at their codes. The ring is at ({code})."


@drawing(*READ_BY_POINT, "data", decoded=pixels.inked())
def decoded(lesson: AutoencoderLesson, view: View) -> Drawn:
    left, right, _, top = layout(lesson)[1]
    size = (right - left) / MAP_SIDE
    tiles = Tiles.grid(MAP_SIDE**2, MAP_SIDE, (left, top), size, gap=(0, 0))
    _, Y = lesson.decode(codes_at(tiles.centres, chosen_code(lesson, view)))
    return {"decoded": tiles.images(Y.reshape(-1, lesson.side, lesson.side))}


@drawing(*READ_BY_POINT, code=plane.ring(drag=move_code, reach=16))
def point_on_map(lesson: AutoencoderLesson, view: View) -> Drawn:
    return point.draw(lesson, view)


def has_images(lesson: object) -> bool:
    return isinstance(lesson, AutoencoderLesson) and lesson.has_images


WAIST, CELL = 0.62, 0.3  # The room between the input and the output, and the code's width in it.
PAIR = Tiles.grid(2, gap=(WAIST, 0))
MOST_WRITTEN = 4  # A longer code is only coloured.


@drawing(
    *READ_BY_POINT,
    input=pixels.inked(tip=pixels.PIXEL_TIP),
    output=pixels.inked(tip=pixels.PIXEL_TIP),
    funnels=Areas(fill_color=palette.ACCENT, fill_alpha=0.1, line_color=None),
    code=pixels.signed(tip="Number {row} of the code: about {value}"),
    numbers=Labels(text_color=palette.INK, text_font_size="12px"),
    names=pixels.captions(),
)
def in_and_out(lesson: AutoencoderLesson, view: View) -> Drawn:
    """Draw the input, narrowing to the code, which widens again to the output."""
    shape, has_input = (1, lesson.side, lesson.side), not is_dragged(lesson, view)
    code, left = chosen_code(lesson, view), 1 + (WAIST - CELL) / 2
    n = lesson.code
    written = lesson.shown(code[0]) if n <= MOST_WRITTEN else np.empty(0)
    height = min(0.2 * n, 0.8)
    top, bottom = (height - 1) / 2, (-height - 1) / 2
    cells = Tiles(np.array([[left, top]]), CELL, height)
    funnel = np.array([1, left, left, 1])
    return {
        "funnels": {
            "xs": np.array([funnel, 2 + WAIST - funnel]),
            "ys": np.array([[0, top, bottom, -1]] * 2),
        },
        "code": cells.images(code[..., None], 1.6 * max(pixels.largest(code), 1)),
        "numbers": {
            "x": np.full(len(written), left + CELL / 2),
            "y": top - height * (np.arange(len(written)) + 0.5) / n,
            "text": ["?" if np.isnan(value) else number(value) for value in written],
        },
        "input": PAIR[0].images(has_input * seen_input(lesson).reshape(shape)),
        "output": PAIR[1].images(lesson.decode(code)[1].reshape(shape)),
        "names": Tiles.grid(3, 3, gap=((WAIST - 1) / 2, 0)).captions(
            ["input x" if has_input else "no input", "code c", "output y"]
        ),
    }


def describe_pair(lesson: AutoencoderLesson, view: View) -> str:
    if is_dragged(lesson, view):
        return "There is no input. The output is drawn from the code that you chose."
    error = ((lesson.network(seen_input(lesson)) - lesson.probe) ** 2).mean()
    return f"The output differs from the clean input by a mean squared error of {error:.4f}."


IN_AND_OUT = Picture(
    "pair",
    "In and out",
    (resting(in_and_out, BLINK),),
    lambda lesson, view: PAIR.extent(0.02, below=0.18),
    square=False,
    applies=lambda lesson, view: lesson.has_images,
    describe=describe_pair,
    needs=has_images,
)
MAP = Picture(
    "map",
    "What each code draws",
    (resting(decoded, 0.3), point_on_map),
    lambda lesson, view: layout(lesson)[1],
    square=False,
    drag=move_code,
    upper=("code",),
    applies=lambda lesson, view: lesson.has_images,
    describe=lambda lesson, view: (
        f"What the decoder draws at {MAP_SIDE} by {MAP_SIDE} codes, spread over the plane."
    ),
    needs=has_images,
)
