"""A confusion matrix as a table, whose cells send the action `pick` when they are tapped."""

import numpy as np

from geoapp.arrays import Array
from geoapp.live.frames import Frame
from geoapp.model.lesson import Lesson
from geoapp.plots import palette
from geoapp.shell.markup import render_once

TINTS = 4  # As in the stylesheet.


def confusion_table(lesson: Lesson, small: bool = False) -> str:
    """Return the table's markup, which has no numbers in it."""
    names = lesson.conversions().classes
    colours = tuple(palette.class_colour(np.arange(len(names)), lesson.sizes[-1]).tolist())
    return render_once("readouts/confusion", names=names, colours=colours, small=small)


def confusion_frame(lesson: Lesson, counts: Array) -> Frame:
    """Return the table, with each cell's count and the depth of its tint."""
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return {
        "confusion": counts.astype(np.float32),
        "confusion_tints": np.ceil(TINTS * shares).astype(np.uint8),
        "confusion_table": confusion_table(lesson),
    }
