"""The pad for any model of images, and the images that an autoencoder gives back."""

from dataclasses import replace

import numpy as np

from geoapp.live.frames import Frame, readout
from geoapp.model.reports import amount_text
from geoapp.plots import palette
from geoapp.plots.marks import Boxes, Drawn, Labels, also_after, drawing, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pad, pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.view import View
from geoapp.plots.wording import number, point
from geoapp.shell.cards.images.mistakes import try_image

from ..lesson import ModelLesson

BELOW = Tiles(pad.IMAGE.corners - [0, 0.6], pad.IMAGE.width, pad.IMAGE.height)
PAIRS = 6
GIVEN, MADE = (Tiles.grid(PAIRS, PAIRS, (0, y)) for y in (0, -1.1))


@drawing(
    "network", "probe", "exercise", "data",
    **pad.probabilities.marks,
    made=pixels.inked(),
    made_photograph=pixels.coloured(),
    said=Labels(text_color=palette.ACCENT, text_font_size="15px"),
)  # fmt: skip
def answer(lesson: ModelLesson, view: View) -> Drawn:
    """Draw what the model makes of the pad's image: chances, another image, or numbers."""
    if lesson.class_names():
        return pad.probabilities.draw(lesson, view)
    Y, (x, y) = lesson.trace().A[-1], BELOW.centres[0]
    if not lesson.gives_images:
        return {"said": {"x": [pad.RIGHT / 2], "y": [-0.16], "text": [f"y = {point(Y[0])}"]}}
    made = BELOW.photographs(lesson.image_form.shades(np.nan_to_num(Y)), "made", "made_photograph")
    return made | {"said": {"x": [x], "y": [y + 0.3], "text": ["↓"]}}


def describe(lesson: ModelLesson, view: View) -> str:
    if lesson.class_names():
        return pad.describe(lesson, view)
    return f"The image beside the pad gives the output {point(lesson.trace().A[-1][0])}."


@readout("data")
def preparation(lesson: ModelLesson, view: View) -> Frame:
    if not (form := lesson.data.form):
        return {}
    shades = "scaled as your images are"
    if isinstance(form.paper, float) and isinstance(form.ink, float):
        paper, ink = (amount_text(float(f"{value:.3g}")) for value in (form.paper, form.ink))
        shades = f"paper {paper}, ink {ink}"
    return {"caption/pad": f"{form.height} × {form.width}, {shades}."}


PAD = replace(
    pad.PAD,
    drawings=(also_after(pad.pad_and_image, "data"), resting(answer)),
    captioned=True,
    applies=lambda lesson, view: bool(lesson.data.form),
    describe=describe,
)


def _pairs(lesson: ModelLesson) -> np.ndarray:
    images = np.array([lesson.test_image(k) for k in range(min(PAIRS, len(lesson.judged().X)))])
    return np.array([images, lesson.network(lesson.encode(images))])


@drawing(
    "network", "data",
    images=pixels.inked(),
    photographs=pixels.coloured(),
    targets=Boxes(drawn=False, tap=try_image, tip="Put it beside the pad", reach=0),
    sides=Labels(text_color=palette.MUTED, text_font_size="12px", text_align="right"),
)  # fmt: skip
def in_and_out(lesson: ModelLesson, view: View) -> Drawn:
    n = (pairs := _pairs(lesson)).shape[1]
    tiles = Tiles(np.vstack([GIVEN.corners[:n], MADE.corners[:n]]))
    return {
        **tiles.photographs(
            lesson.image_form.shades(pairs.reshape(2 * n, -1)), "images", "photographs"
        ),
        "targets": tiles.frames(part=[str(k) for k in range(n)] * 2),
        "sides": {"x": [-0.1, -0.1], "y": [-0.5, -1.6], "text": ["in", "out"]},
    }


def describe_pairs(lesson: ModelLesson, view: View) -> str:
    given, made = _pairs(lesson)
    error = number(abs(made - given).mean())
    return f"In {len(given)} images, an output is off its input by {error} on average."


IN_AND_OUT = Picture(
    "in_and_out",
    "In and out",
    (resting(in_and_out),),
    lambda lesson, view: (-0.6, 1.1 * PAIRS, -2.15, 0.05),
    square=False,
    applies=lambda lesson, view: lesson.gives_images,
    describe=describe_pairs,
    needs=lambda lesson: isinstance(lesson, ModelLesson) and lesson.gives_images,
)
