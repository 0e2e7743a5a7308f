"""A pad to draw on, beside the image that the drawing becomes and each class's probability.

The drawing becomes the probe: an image of the lesson's `image_form`. The lesson's `encode` makes
the network's inputs of that.
"""

import numpy as np

from geoapp.arrays import Array
from geoapp.errors import InputError
from geoapp.model.large.images import PicturedLesson
from geoapp.plots import palette
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import VARIES, Boxes, Drawn, Labels, Paths, drawing
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images.pixels import Tiles, coloured, inked
from geoapp.plots.view import Handwriting, View
from geoapp.plots.wording import listed, number

# The picture has the pad itself from (0, 0) to (1, 1), the image to its right, and bars below.
RIGHT = 1.34
EXTENT = -0.02, RIGHT + 0.02, -0.36, 1.02
IMAGE = Tiles(np.array([[1.04, 1]]), 0.3, 0.3)
BASE, TALLEST = -0.235, 0.2  # Of the bars.
MOST_BARS = 12
MOST_POINTS = 5000


def strokes_on_pad(lesson: PicturedLesson, view: View) -> tuple[Array, ...]:
    """Return the strokes that were drawn, for as long as the probe is their image."""
    written = view.handwriting
    return written.strokes if written and np.array_equal(written.probe, lesson.probe) else ()


def put_on_pad(
    lesson: PicturedLesson, view: View, strokes: tuple[Array, ...], gesture: object
) -> None:
    """Show these strokes, and make their image the probe."""
    probe = lesson.image_form.written(strokes)
    view.handwriting = Handwriting(strokes, gesture, probe)
    lesson.change(probe=probe)


def write(lesson: PicturedLesson, view: View, drag: Drag) -> None:
    """Extend the stroke under way, or begin another."""
    strokes, end = strokes_on_pad(lesson, view), drag.point.clip(0.02, 0.98)
    if sum(map(len, strokes)) >= MOST_POINTS:
        raise InputError("The pad is full. Press Clear, and draw again.")
    if strokes and view.handwriting and view.handwriting.gesture == drag.gesture:
        strokes = (*strokes[:-1], np.vstack([strokes[-1], end]))
    elif np.abs(drag.point - 0.5).max() <= 0.5:
        strokes = (*strokes, np.array([drag.ends[0].clip(0.02, 0.98), end]))
    else:
        return
    put_on_pad(lesson, view, strokes, drag.gesture)


@drawing(
    "probe", "handwriting", "live",
    sheet=Boxes(fill_color=palette.ACCENT, fill_alpha=0.06, line_color=palette.ACCENT,
                border_radius=8),
    invitation=Labels(text_color=palette.ACCENT, text_font_size="15px"),
    ink=Paths(line_color=palette.INK, line_width=7, line_join="round", line_cap="round"),
    image=inked(),
    photograph=coloured(),
)  # fmt: skip
def pad_and_image(lesson: PicturedLesson, view: View) -> Drawn:
    shades, strokes = lesson.image_form.shades(lesson.probe), strokes_on_pad(lesson, view)
    drawn: Drawn = {
        "sheet": {"left": [0], "bottom": [0], "right": [1], "top": [1]},
        **IMAGE.photographs(shades, "image", "photograph"),
    }
    if not strokes:
        words = "Draw here" if view.live else "A recording has no pen"
        return drawn | {"invitation": {"x": [0.5], "y": [0.5], "text": [words]}}
    # A tap is a stroke with no length, which a canvas would not paint.
    x, y = np.vstack([part for s in strokes for part in (s[0] + 1e-3, s, [np.nan] * 2)]).T
    return drawn | {"ink": {"xs": x[None], "ys": y[None]}}


def _is_blank(lesson: PicturedLesson) -> bool:
    return not lesson.image_form.shades(lesson.probe).any()


def _chances(lesson: PicturedLesson) -> tuple[Array, list[str]]:
    """Return the probabilities of the probe's likeliest classes, in their order, and the names."""
    chances = lesson.trace().A[-1][0].clip(0, 1)
    chances = chances if len(chances) > 1 else np.append(1 - chances, chances)
    shown = np.sort(np.argsort(-chances)[:MOST_BARS])
    return chances[shown], [lesson.class_names()[k] for k in shown]


@drawing(
    "network", "probe", "exercise",
    tracks=Boxes(fill_color=palette.RULE, fill_alpha=0.5, line_color=None, tip="{tip}"),
    bars=Boxes(fill_color=VARIES, line_color=None),
    names=Labels(text_color=palette.MUTED, text_font_size="12px"),
    verdict=Labels(text_color=VARIES, text_font_size=VARIES, text_font_style="bold"),
)  # fmt: skip
def probabilities(lesson: PicturedLesson, view: View) -> Drawn:
    chances, names = _chances(lesson)
    n, best = len(names), int(chances.argmax())
    x, half = (np.arange(n) + 0.5) * RIGHT / n, 0.4 * RIGHT / n
    sides = {"left": x - half, "right": x + half, "bottom": np.full(n, BASE)}
    tips = [f"{name}: {number(chance)}" for name, chance in zip(names, chances, strict=True)]
    drawn: Drawn = {
        "tracks": {**sides, "top": np.full(n, BASE + TALLEST), "tip": tips},
        "names": {"x": x, "y": np.full(n, BASE - 0.06), "text": [s[: 24 // n] for s in names]},
    }
    if np.isnan(chances).any() or _is_blank(lesson):
        return drawn
    colours = [palette.ACCENT if k == best else palette.NEUTRAL for k in range(n)]
    verdict = {
        "x": [IMAGE.centres[0, 0]] * 2, "y": [0.42, 0.2],
        "text": [names[best][:8], f"{chances[best]:.0%}"],
        "text_color": [palette.ACCENT, palette.MUTED],
        "text_font_size": ["36px" if len(names[best]) < 3 else "12px", "12px"],
    }  # fmt: skip
    bars = {**sides, "top": BASE + TALLEST * chances, "fill_color": colours}
    return drawn | {"bars": bars, "verdict": verdict}


def describe(lesson: PicturedLesson, view: View) -> str:
    if _is_blank(lesson):
        return "The pad is blank."
    chances, names = _chances(lesson)
    likeliest = (f"{names[k]} at {number(chances[k])}" for k in np.argsort(-chances)[:3])
    source = "Your drawing" if strokes_on_pad(lesson, view) else "The image beside the pad"
    if np.isnan(chances).any():
        return f"{source} goes through the network, whose answer is withheld."
    return f"{source} is read as {listed(likeliest)}."


PAD = Picture(
    "pad", "Pad", (pad_and_image, probabilities),
    extent=lambda lesson, view: EXTENT, drag=write, describe=describe,
)  # fmt: skip
