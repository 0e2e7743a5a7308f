"""How a page looks at a lesson, apart from which cards it shows: the camera, the zoom and so on.

Each look is declared here once, with the way it is written down. That is all it needs to travel
with a tour's step, a link and a snapshot.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import param

from geoapp.arrays import Array, frozen
from geoapp.data.own import from_files
from geoapp.errors import InputError, at, quote, suggest
from geoapp.model.editing.parts import Part
from geoapp.model.editing.weights import FAR, read_array
from geoapp.model.history import History
from geoapp.model.lesson import Lesson
from geoapp.model.parameters import State
from geoapp.model.settings import read_number, read_whole
from geoapp.model.storage.packed_history import pack_history, unpack_history

Conversion = Callable[[Any, Lesson], Any]
MOST_ZOOM = 16
MOST_PUSH = 0.3


class Look(State):
    """A view's parameter, with the functions that write it as plain data and read it back."""

    __slots__ = ("read", "write")
    read: Conversion
    write: Conversion


def look(default: object, doc: str, read: Conversion, write: Conversion = lambda v, _: v) -> Any:
    declared = Look(default, doc=doc, precedence=-1)
    declared.read, declared.write = read, write
    return declared


def _read_switch(value: object, lesson: Lesson) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"It must be true or false, without quotes, not {quote(value)}.")
    return value


def _read_parts(names: object, lesson: Lesson) -> tuple[Part, ...]:
    parts, listed = lesson.notation.parts, names if isinstance(names, list) else [names]
    for name in listed:
        if not isinstance(name, str) or name not in parts:
            raise InputError(f"There is no {quote(name)} here. {suggest(name, parts)}")
    return tuple(parts[str(name)] for name in listed)


def read_selection(name: object, lesson: Lesson) -> Part | None:
    """Return the part that has this typed name, or None for an empty name."""
    return None if name == "" else _read_parts([name], lesson)[0]


def _write_parts(parts: tuple[Part, ...], lesson: Lesson) -> list[str]:
    """Return the parts' typed names, leaving out any that the network has since lost."""
    return [lesson.notation.typed(part) for part in parts if part.is_in(lesson.architecture)]


def _read_anchor(value: object, lesson: Lesson) -> tuple[Part, Array] | None:
    if not isinstance(value, list):
        raise InputError('It must be a unit and a point, such as ["h1", 0.5, 1].')
    if not value:
        return None
    return _read_parts(value[:1], lesson)[0], read_array(value[1:], "The point", (2,), FAR)


def _write_anchor(anchor: tuple[Part, Array] | None, lesson: Lesson) -> list[object]:
    names = _write_parts(anchor[:1], lesson) if anchor else []
    return [*names, *anchor[1].tolist()] if anchor and names else []


def _read_picked(value: object, lesson: Lesson) -> tuple[object, int] | None:
    place = read_whole(value, "The place", 0, 10**6)
    return (lesson.data, place - 1) if place else None


def _write_picked(picked: tuple[object, int] | None, lesson: Lesson) -> int:
    return picked[1] + 1 if picked and picked[0] is lesson.data else 0


def _read_pinned(text: object, lesson: Lesson) -> Lesson | None:
    return lesson.holding(unpack_history(text, lesson).runs[-1]) if text != "" else None


def _write_pinned(pinned: Lesson | None, lesson: Lesson) -> str:
    """Pack the pinned run, or return "" if it is on another table, since a tour has only one."""
    if pinned and from_files(pinned.own) == from_files(lesson.own):
        return pack_history(History((pinned.run,)))
    return ""


class Looks(param.Parameterized):
    camera: Array = look(
        frozen(np.array([0.42, 0.42])),
        "Turn and tilt of 3D views, in radians.",
        lambda value, _: read_array(value, "The turn and tilt", (2,), 2 * np.pi),
        lambda camera, _: camera.tolist(),
    )
    zoom: float = look(
        1.0,
        "How far the output plane is magnified.",
        lambda value, _: read_number(value, "It", 1 / MOST_ZOOM, MOST_ZOOM),
    )
    stage: int = look(
        0,
        "How far the arithmetic has walked through one step. It is written from 1.",
        lambda value, _: read_whole(value, "It", 1, 100) - 1,
        lambda stage, _: stage + 1,
    )
    morph: float = look(
        0.5,
        "The hidden space's place between the input (0) and the output (1).",
        lambda value, _: read_number(value, "It", 0, 1),
    )
    trail: bool = look(False, "Whether the selected unit shows where it has been.", _read_switch)
    push: float = look(
        0.1,
        "How far each pixel of an image is pushed along the gradient.",
        lambda value, _: read_number(value, "The push", 0, MOST_PUSH),
    )
    tapped: tuple[Part, ...] = look(
        (), "The last two parts that were tapped, latest first.", _read_parts, _write_parts
    )
    anchor: tuple[Part, Array] | None = look(
        None, "A unit, and where its line was last held.", _read_anchor, _write_anchor
    )
    picked: tuple[object, int] | None = look(
        None, "Some data, and the result of it that is open.", _read_picked, _write_picked
    )
    pinned: Lesson | None = look(
        None, "A lesson that holds the run to compare with.", _read_pinned, _write_pinned
    )


LOOKS: dict[str, Look] = {n: p for n, p in Looks.param.objects().items() if isinstance(p, Look)}
# A pinned run is the visitor's own work. No link gives it away, and only a step that names one
# replaces it.
PLAIN_LOOKS = tuple(name for name in LOOKS if name != "pinned")


def write_looks(
    view: Looks, lesson: Lesson, names: tuple[str, ...] = tuple(LOOKS)
) -> dict[str, Any]:
    return {name: LOOKS[name].write(getattr(view, name), lesson) for name in names}


def write_focus(lesson: Lesson) -> dict[str, Any]:
    """Return the lesson's selection and probe as fields, to be written beside the looks."""
    names = _write_parts((lesson.selection,) if lesson.selection else (), lesson)
    return {"selection": "".join(names), "probe": lesson.probe.tolist()}


def check_looks(fields: Mapping[str, Any], lesson: Lesson) -> dict[str, Any]:
    """Return the looks among these fields as they were written, or raise an InputError."""
    written = {name: fields[name] for name in LOOKS if name in fields}
    for name, value in written.items():
        with at(name):
            LOOKS[name].read(value, lesson)
    return written


def looks_or_defaults(written: Mapping[str, Any], lesson: Lesson) -> dict[str, Any]:
    """Return a view's values, with the default for any look that is left out or does not fit."""
    values = {name: LOOKS[name].default for name in PLAIN_LOOKS}
    for name in written.keys() & LOOKS.keys():
        with suppress(InputError):  # A student's own network may lack the unit.
            values[name] = LOOKS[name].read(written[name], lesson)
    return values
