"""Checks the parameters that say what the user is looking at. They are no part of a run."""

from typing import TYPE_CHECKING

from geoapp.errors import InputError
from geoapp.lessons.parts import read_part
from geoapp.lessons.settings import read_number, read_whole
from geoapp.lessons.weights import read_array

if TYPE_CHECKING:
    from geoapp.lessons.base import Lesson

FAR = 1e18  # Beyond any table's numbers.


def read_view(lesson: "Lesson", name: str, value: object) -> object:
    match name:
        case "running":
            return bool(value)
        case "selection":
            return None if value is None else read_part(value, lesson.sizes)
        case "probe":
            return read_array(value, "The probe", lesson.probe.shape, FAR)
        case "zoom":
            return read_number(value, "zoom", 1 / 64, 64)
        case "anchor" | "camera":
            return read_array(value, f"The {name}", (2,), FAR)
        case "brush" if value in ("probe", "erase"):
            return value
        case "brush":
            return read_whole(value, "The brush", 0, len(lesson.brushes()) - 1)
    raise InputError(f"{name} follows from the settings and weights, and cannot be set.")
