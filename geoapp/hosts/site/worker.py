"""What runs in the browser's worker, where worker.js calls it. There is no Panel or Bokeh here."""

import json
import json.scanner
import sys
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from geoapp.course.course import PackedCourse
from geoapp.course.exercise import Exercise
from geoapp.data import shipped
from geoapp.data.images.formats import pictures
from geoapp.data.images.formats.greys import DECODED_SIDE, Decoded
from geoapp.errors import InputError
from geoapp.hosts.snapshot import Shell, export
from geoapp.live.ticker import AddPeriodicCallback
from geoapp.model.folders import lesson_named
from geoapp.model.lesson import Lesson
from geoapp.shell.host import Host
from geoapp.shell.layout import layout_of
from geoapp.shell.page import Page
from geoapp.slices import Slices

PACKAGES = Path(__file__).parents[3]
COURSE = "course.json"

if sys.platform == "emscripten":
    # On a deeply nested file, json's C scanner overflows the browser's stack, which ends Python.
    # This one raises RecursionError, so the file is refused as it is on the server.
    json._default_decoder.scan_once = json.scanner.py_make_scanner(json._default_decoder)


def shell_files(kind: type[Lesson]) -> Shell:
    """Return the paths of a lesson's built snapshot shell, from the folder that holds geoapp."""
    return Shell("shells/bokeh.js", f"shells/{kind.slug}.json", "shells/notices.txt")


def built_shell(kind: type[Lesson]) -> Shell:
    return Shell(*((PACKAGES / name).read_text(encoding="utf-8") for name in shell_files(kind)))


@cache
def built_course() -> Mapping[str, Exercise]:
    return PackedCourse((PACKAGES / COURSE).read_text(encoding="utf-8"))


SITE = Host(
    export=partial(export, shell_of=built_shell), course=built_course, root="../", ending="/"
)


def fetch_data_with(fetch: Callable[[str], bool]) -> None:
    """Let Python ask for the data of a lesson that has not been opened, as its saved run does."""

    def fetch_or_refuse(path: Path) -> None:
        if not fetch(path.relative_to(PACKAGES).as_posix()):
            raise InputError(f"That needs the file {path.name}, which did not arrive.")

    shipped.fetchers.append(fetch_or_refuse)


def decode_pictures_with(decode: Callable[[list[bytes], int], Any]) -> None:
    """Let the browser decode users' pictures. `decode` gives an object that gets them later."""

    def decoding(contents: list[bytes]) -> Slices[list[Decoded | None]]:
        job = decode(contents, DECODED_SIDE)
        while not job.done:
            yield None
        return [_decoded(each) if each else None for each in job.pictures]

    pictures.decoders.append(decoding)


def _decoded(picture: Any) -> Decoded:
    rgba = np.frombuffer(picture.rgba.to_bytes(), np.uint8).reshape(-1, picture.width, 4)
    return Decoded(rgba, picture.pixels)


def open_page(
    slug: str, send: Callable[[bytes], None], add_periodic_callback: AddPeriodicCallback
) -> Page:
    return Page(lesson_named(slug)(), layout_of(slug), SITE, send, add_periodic_callback)
