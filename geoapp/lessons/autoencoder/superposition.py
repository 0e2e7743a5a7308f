"""Five features in a plane: their columns as arrows, and what each leaks into the others."""

import numpy as np

from geoapp.model.editing.notation import numbered
from geoapp.model.editing.parts import array_part
from geoapp.model.settings import read_whole
from geoapp.plots import gestures, palette, shapes
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import (
    VARIES,
    Areas,
    Dots,
    Drawn,
    Labels,
    Paths,
    dots,
    drawing,
    paths,
)
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.images import pixels
from geoapp.plots.pictures.images.pixels import Tiles
from geoapp.plots.view import View

from .codes import has_images, inside
from .features import FEATURES, surviving
from .lesson import AutoencoderLesson
from .plane import REACH

SQUARE = (-REACH, REACH) * 2
SHOWN = 400  # Points whose codes are drawn.
COLOURS, NAMES = list(palette.UNITS[:FEATURES]), numbered("x", FEATURES)
TIPS = [str(array_part(1, "W", (0, j))) for j in range(FEATURES)]
CIRCLE = np.exp(1j * np.linspace(0, 2 * np.pi, 73)).view(float).reshape(1, -1, 2)


def move_column(lesson: AutoencoderLesson, view: View, drag: Drag) -> None:
    if not lesson.has_images and drag.part in TIPS:
        network = lesson.network.copy()
        network.layers[0].W[:, TIPS.index(drag.part)] = inside(drag.point, SQUARE)
        lesson.change(drag.gesture, layers=network.layers)


@drawing(
    "network",
    "data",
    circle=Paths(line_color=palette.RULE, line_width=1.5),
    codes=Dots(size=4, fill_color=palette.NEUTRAL, fill_alpha=0.45, line_color=None),
    arrows=Areas(fill_color=VARIES, line_color=None),
    features=Labels(text_color=VARIES, text_font_size="15px", text_font_style="bold"),
    tips=Dots(
        marker="diamond", size=17, fill_color=palette.CARD, line_color=VARIES, line_width=2.5,
        drag=move_column, tap=gestures.select, tip="The column of {name}", reach=16,
    ),
)  # fmt: skip
def columns(lesson: AutoencoderLesson, view: View) -> Drawn:
    if lesson.has_images:
        return {}
    W = lesson.layers[0].W
    tips, lengths = inside(W.T, SQUARE), np.hypot(*W)[:, None]
    beyond = inside(tips + 0.17 * W.T / lengths.clip(1e-9), SQUARE)
    names = [name if length > 0.2 else "" for name, length in zip(NAMES, lengths.flat, strict=True)]
    return {
        "circle": paths(CIRCLE),
        "codes": dots(lesson.codes(lesson.data.X[:SHOWN])),
        "arrows": paths(shapes.arrows(0 * tips, tips, 0.014), fill_color=COLOURS),
        "features": dots(beyond, text=names, text_color=COLOURS),
        "tips": dots(tips, line_color=COLOURS, part=TIPS, name=NAMES),
    }


def describe_columns(lesson: AutoencoderLesson, view: View) -> str:
    long = surviving(lesson.layers[0].W)
    angles = ", ".join(f"{a:.0f}°" for a in np.sort(np.degrees(np.arctan2(*long.T[::-1])) % 360))
    return f"{len(long)} of the five columns are long" + f", at {angles}" * bool(angles) + "."


def switch_feature(lesson: AutoencoderLesson, view: View, feature: str) -> None:
    j = read_whole(feature, "The feature", 0, FEATURES - 1)
    lesson.edit(f"0:{j}", 0 if lesson.probe[j] else 1)


# Where each array begins, in cells from the left.
MATRIX, INPUT, BIAS, OUTPUT = 0, 5.7, 7.4, 10.7
MIDDLE = -FEATURES / 2


def _cells(left: float, across: int = 1) -> Tiles:
    return Tiles.grid(across * FEATURES, across, (left, 0), 1 / 1.06, gap=(0.06, 0.06))


@drawing(
    "network",
    "probe",
    matrix=pixels.signed(),
    input=pixels.signed(tap=switch_feature, tip="Switch {name} on or off"),
    bias=pixels.signed(tap=gestures.select),
    output=pixels.signed(),
    numbers=Labels(text_color=palette.INK, text_font_size="11px"),
    signs=Labels(text_color=palette.MUTED, text_font_size="13px"),
    features=Labels(text_color=VARIES, text_font_size="13px", text_font_style="bold"),
)
def overlaps(lesson: AutoencoderLesson, view: View) -> Drawn:
    (W, b), y = lesson.layers[0], lesson.trace().A[-1][0]
    shown = {
        "matrix": (_cells(MATRIX, FEATURES), (W.T @ W).ravel()),
        "input": (_cells(INPUT), lesson.probe),
        "bias": (_cells(BIAS), b),
        "output": (_cells(OUTPUT), y),
    }
    # On a scale of 3, the colours stay pale enough for numbers to be read on them.
    drawn = {name: tiles.images(v.reshape(-1, 1, 1), 3) for name, (tiles, v) in shown.items()}
    drawn["input"] |= {"part": [str(j) for j in range(FEATURES)], "name": NAMES}
    drawn["bias"] |= {"part": [str(array_part(1, "b", (j,))) for j in range(FEATURES)]}
    centres = np.vstack([tiles.centres for tiles, _ in shown.values()])
    numbers = [f"{v:z.1f}".replace("nan", "?") for _, values in shown.values() for v in values]
    signs = {"×": 5.3, "+": 7, "ReLU →": 9.5}
    heads = {"WᵀW": MATRIX + 2.5, "x": INPUT + 0.5, "b": BIAS + 0.5, "y": OUTPUT + 0.5}
    places = [*((x, MIDDLE) for x in signs.values()), *((x, 0.45) for x in heads.values())]
    return drawn | {
        "numbers": dots(centres, text=[each.replace("-", "−") for each in numbers]),
        "signs": dots(np.array(places), text=[*signs, *heads]),
        "features": dots(_cells(MATRIX - 1).centres, text=NAMES, text_color=COLOURS),
    }


def describe_overlaps(lesson: AutoencoderLesson, view: View) -> str:
    x, y = (", ".join(f"{v:z.2f}" for v in a) for a in (lesson.probe, lesson.trace().A[-1][0]))
    return f"The features ({x}) come back as ({y})."


OVERLAPS = Picture(
    "overlaps",
    r"What comes back: $y = \mathrm{ReLU}(W^\top W x + b)$",
    (overlaps,),
    lambda lesson, view: (MATRIX - 1, OUTPUT + 1.2, -FEATURES - 0.1, 0.9),
    square=False,
    hint="Tap the inputs x to switch features on and off",
    applies=lambda lesson, view: not lesson.has_images,
    describe=describe_overlaps,
    needs=lambda lesson: not has_images(lesson),
)
