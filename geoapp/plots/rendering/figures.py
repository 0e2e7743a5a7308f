"""Empty figures, remembered on disk. HoloViews takes a third of a second to render each one."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from platformdirs import user_cache_path

from geoapp.errors import InputError
from geoapp.model.storage.files import write_file
from geoapp.plots.marks import VARIES, Chart

FOLDER = user_cache_path("geoapp", appauthor=False) / "figures"
RENDERED_BY = ("rendering/elements.py", "marks.py", "palette.py")


@cache
def empty_figure(picture: Chart) -> dict[str, Any]:
    """Return the picture's empty figure, which all visitors share, from the disk if it is there.

    Where nothing can be written, each process renders it anew.
    """
    path, figure = FOLDER / f"{_fingerprint(picture)}.json", dict[str, Any]()
    with suppress(OSError, ValueError):
        figure = json.loads(path.read_bytes())
    if not figure:
        from geoapp.plots.rendering.elements import render_figure  # noqa: PLC0415

        figure = render_figure(picture)
        with suppress(OSError, InputError):
            FOLDER.mkdir(parents=True, exist_ok=True)
            write_file(path, json.dumps(figure).encode())
    return figure


def _fingerprint(picture: Chart) -> str:
    """Return a hash of everything that the picture's empty figure depends on."""
    marks = [
        (name, [kind.__name__ for kind in type(mark).__mro__], mark.style, name in picture.upper)
        for name, mark in picture.marks.items()
        if mark.drawn
    ]
    frame = bool(picture.axes), picture.square, bool(picture.units), picture.over_epochs
    text = json.dumps([_renderer(), marks, frame], default=_as_text)
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _as_text(style: object) -> str:
    if style is VARIES:
        return "VARIES"
    return repr(style.tolist() if isinstance(style, np.ndarray) else style)


@cache
def _renderer() -> list[str]:
    sources = ((Path(__file__).parents[1] / name).read_text("utf-8") for name in RENDERED_BY)
    return [version("bokeh"), version("holoviews"), *sources]
