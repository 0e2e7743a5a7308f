"""The main picture, which is whichever suits the model's inputs, and the words around it."""

from dataclasses import replace

import numpy as np

from geoapp.errors import counted
from geoapp.live.frames import Frame, readout
from geoapp.model.reports import amount_text, score_text
from geoapp.plots import plane
from geoapp.plots.gestures import Drag
from geoapp.plots.marks import BLINK, Drawing, also_after, resting
from geoapp.plots.picture import Picture
from geoapp.plots.pictures import row_lines
from geoapp.plots.pictures.images.pixels import SIGNED_KEY
from geoapp.plots.pictures.images.weight_tiles import weight_brush, weight_tiles
from geoapp.plots.view import View
from geoapp.plots.wording import at_probe, listed
from geoapp.shell.markup import render

from ..lesson import MainPicture, ModelLesson
from ..plane import REACH
from . import outputs, rows

MOST_KEYS = 12
paint_rows = weight_brush(rows.sheet_of)


def only_in(pictures: tuple[MainPicture, ...], *drawings: Drawing) -> list[Drawing]:
    """Return the drawings, each drawn only where the main picture is one of these."""

    def guarded(each: Drawing) -> Drawing:
        return replace(
            also_after(each, "data", "notation"),
            draw=lambda lesson, view: (
                each.draw(lesson, view) if lesson.main_picture in pictures else {}
            ),
        )

    return [guarded(each) for each in drawings]


def drag(lesson: ModelLesson, view: View, move: Drag) -> None:
    (paint_rows if lesson.main_picture == "images" else outputs.slide_probe)(lesson, view, move)


def describe(lesson: ModelLesson, view: View) -> str:
    if lesson.main_picture == "images":
        return rows.describe(lesson, view)
    scores = listed(
        f"the {name.replace('_', ' ').replace('r2', 'R²')} is {score_text(name, score)}"
        for name, score in lesson.scores.items()
        if not name.endswith("loss") and np.isfinite(score)
    )
    points = counted(len(lesson.data.X), "training point")
    return f"{points} over {listed(lesson.notation.inputs)}: {scores}. {at_probe(lesson)}"


PLANE = Picture(
    "plane",
    "Your model",
    (
        *only_in(("plane", "curve", "results"), outputs.rulers),
        *only_in(("plane",), outputs.field),
        *only_in(("plane", "curve"), outputs.FIXED_POINTS),
        *only_in(("results",), resting(outputs.results, BLINK)),
        *only_in(("curve",), outputs.curves),
        *only_in(("plane", "curve", "results"), resting(outputs.picked)),
        *only_in(
            ("plane",),
            row_lines.trail,
            replace(outputs.LINES, draw=outputs.unit_lines),
            plane.probe,
        ),
        *only_in(
            ("images",),
            *weight_tiles("rows", rows.sheet_of, "selection"),
            resting(rows.answers),
            rows.frames,
        ),
    ),
    legend=(SIGNED_KEY,),  # Frames replace it.
    drag=drag,
    upper=(*plane.UPPER, "curves", "on_curve", "picked"),
    captioned=True,
    describe=describe,
)


def _words(lesson: ModelLesson) -> tuple[str, str, str]:
    """Return the main picture's title, its caption and its hint."""
    if lesson.main_picture == "images":
        return rows.title(lesson), rows.caption(lesson), "Tap a weight to edit it."
    shown, n = sum(map(len, outputs.shown_rows(lesson))), len(lesson.point_set.X)
    caption = f"A sample: {shown:,} of {n:,} points." * (shown < n)
    if not lesson.class_names() and lesson.sizes[-1] > 1:
        caption += f" Output {lesson.plane.output + 1} of {lesson.sizes[-1]:,}: tap another."
    if lesson.main_picture == "results":
        title = (
            "How sure it is of each right class"
            if lesson.class_names()
            else "Predicted against actual"
        )
        return title, caption, "Tap a point to follow it through the layers."
    part = outputs.enlarged(lesson)
    return (
        f"What {lesson.notation.name(part)} computes" if part else "Output",
        caption,
        "Drag the ring.",
    )


def _legend(lesson: ModelLesson, view: View) -> str:
    if lesson.main_picture == "images":
        return render("./rows", lesson=lesson, turns=rows.turns(lesson) if view.live else [])
    names, is_plane = lesson.class_names(), lesson.plane.exists
    ends = [amount_text(end) for end in lesson.plane.output_scale.undo(np.array([-REACH, REACH]))]
    is_named = len(names) <= MOST_KEYS and lesson.main_picture != "results"
    return render(
        "./legend",
        lesson=lesson,
        named=zip(names, outputs.class_colours(lesson), strict=True) if is_named else (),
        ends=("low", "high") if outputs.enlarged(lesson) else ends * (is_plane and not names),
    )


@readout("data", "notation", "selection")
def words(lesson: ModelLesson, view: View) -> Frame:
    title, caption, hint = _words(lesson)
    return {
        "title/plane": title,
        "legend/plane": _legend(lesson, view),
        "caption/plane": caption,
        "hint/plane": hint * view.live,
    }
