"""Links: settings in the query and, if wanted, the weights after `#run=`."""

import base64
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

from geoapp.errors import InputError
from geoapp.lessons import Lesson
from geoapp.lessons.history import Run
from geoapp.lessons.settings import as_text
from geoapp.runs import saved

MAX_LINK = 8000  # Characters that a link may have and still survive mail and course platforms.
MAX_READ = 100_000
MAX_PROBLEMS = 8
WEIGHTS = "run="
# Course platforms, mail and Bokeh add keys of their own.
FOREIGN_KEYS = ("utm_", "bokeh-", "fbclid", "gclid", "_")


class Link(NamedTuple):
    run: Run
    has_settings: bool
    has_weights: bool
    problems: list[str]  # What could not be used. Everything else applies.


def write_query(settings: Mapping[str, Any]) -> str:
    """Every setting is written, so that a link outlives a change of defaults."""
    return "?" + urlencode({name: as_text(value) for name, value in settings.items()}, safe=",")


def write_link(run: Run) -> str | None:
    """The end of a link that carries the weights, or None if they do not fit."""
    packed = zlib.compress(saved.dump(saved.write_progress(run)).encode(), 9)
    weights = base64.urlsafe_b64encode(packed).decode().rstrip("=")
    link = f"{write_query(run.settings)}#{WEIGHTS}{weights}"
    return link if len(link) <= MAX_LINK else None


def split(link: str) -> SplitResult:
    if len(link) > MAX_READ:
        raise InputError(f"The link is too long: the limit is {MAX_READ:,} characters.")
    try:
        return urlsplit(link.strip())
    except ValueError as error:
        raise InputError(f"The link cannot be read: {error}.") from None


def read_link(link: str, kind: type[Lesson]) -> Link:
    parts = split(link)
    pairs = parse_qsl(parts.query, keep_blank_values=True)
    values = {key: value for key, value in pairs if not key.startswith(FOREIGN_KEYS)}
    lesson, problems = apply_usable(kind, values.items())
    run, has_weights = lesson.run, False
    if parts.fragment.startswith(WEIGHTS):
        try:
            fields = _unpack(parts.fragment.removeprefix(WEIGHTS))
            run, has_weights = saved.read_progress(fields, lesson), True
        except InputError as error:
            problems.append(f"Its weights were left out. {error}")
    return Link(run, bool(values), has_weights, problems)


def apply_usable(kind: type[Lesson], pairs: Iterable[tuple[str, Any]]) -> tuple[Lesson, list[str]]:
    """A lesson with those settings that can be used, and what was wrong with the others."""
    usable, problems = {}, list[str]()
    for name, value in pairs:
        if name in kind.declared() or len(problems) < MAX_PROBLEMS:
            try:
                usable[name] = kind.setting(name).read(value)
            except InputError as error:
                message = str(error)
                problems.append(message if name in message else f"{name}: {message}")
    return kind(**usable), problems


def _unpack(text: str) -> dict[str, Any]:
    unpacker = zlib.decompressobj()
    try:
        fields = saved.load(unpacker.decompress(base64.urlsafe_b64decode(text + "=="), 10**6))
    except (ValueError, zlib.error):
        fields = None
    if not unpacker.eof or not isinstance(fields, dict):
        raise InputError("The link is damaged or was cut short.")
    return fields
