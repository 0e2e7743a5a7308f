"""A picture's drawings and its description, as the data of a page's frames."""

from functools import partial
from typing import Any

import numpy as np

from geoapp.live.frames import Frame, Readout
from geoapp.model.lesson import Lesson
from geoapp.plots.marks import Chart, Drawing
from geoapp.plots.view import View
from geoapp.plots.wording import without_measurements

# Coordinates travel as float32. These are arrays, since numpy would convert numbers at every call.
LOWEST, HIGHEST = np.array(-1e30), np.array(1e30)
SPEAKING = 1.0  # Seconds between descriptions while the lesson trains. Speech is slower still.


def readouts_of(picture: Chart) -> list[Readout]:
    drawings = [
        Readout(partial(_columns, picture, each), picture.read_by(each), each.rest, each.draw)
        for each in picture.drawings
    ]
    rest = min(each.rest for each in drawings)
    readouts = [*drawings, Readout(partial(_outline, picture), picture.parameters, rest)]
    if picture.describe:
        read = (*picture.parameters, "scores", "exercise")
        readouts.append(Readout(partial(_description, picture), read, SPEAKING, picture.describe))
    return readouts


def _description(picture: Chart, lesson: Lesson, view: View) -> Frame:
    if not (picture.describe and picture.applies(lesson, view)):
        return {}
    words, exercise = picture.describe(lesson, view), view.whole_exercise
    if exercise and any(each.is_marked and not each.choices for each in exercise.all_questions):
        words = f"{without_measurements(words)} A marked question may ask for these numbers."
    elif lesson.rules and "values" in lesson.rules.hide:
        words = without_measurements(words)
    return {f"description/{picture.name}": words}


def _outline(picture: Chart, lesson: Lesson, view: View) -> Frame:
    name = picture.name
    if not picture.applies(lesson, view):
        return {f"show/{name}": False}
    sides = (*picture.extent(lesson, view), *(picture.units(lesson) if picture.units else ()))
    axes = {f"axes/{name}": picture.axes(lesson, view)} if picture.axes else {}
    return {f"show/{name}": True, f"{name}/extent": [float(side) for side in sides], **axes}


def _columns(picture: Chart, each: Drawing, lesson: Lesson, view: View) -> Frame:
    if not picture.applies(lesson, view):
        return {}
    drawn = each.draw(lesson, view) if view.lights_alone else each.in_focus(lesson, view)
    return {
        f"{picture.name}/{name}/{column}": _compact(values)
        for name, mark in each.marks.items()
        for column, values in drawn.get(name, {mark.geometry[0]: []}).items()
    }


def _compact(values: Any) -> Any:
    if not isinstance(values, np.ndarray) or values.dtype.char in "Bf":  # Bytes, or float32.
        return values
    if values.dtype.kind in "UO":
        return values.tolist()
    return np.minimum(np.maximum(values, LOWEST), HIGHEST).astype(np.float32)
