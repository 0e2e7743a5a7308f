"""Links: settings in the query and, if wanted, the weights after `#run=`."""

import base64
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qsl, urlencode, urlsplit

from geoapp.errors import InputError
from geoapp.model.history import Run
from geoapp.model.lesson import Lesson
from geoapp.model.settings import as_text
from geoapp.model.storage import loading, pasted_links, saved
from geoapp.model.storage.own_data import read_own, write_own
from geoapp.model.storage.versions import VERSION, implied_settings, read_version

MAX_LINK = 8000  # Characters that a link may have and still survive mail and course platforms.
MAX_READ = 100_000
MAX_UNPACKED = 1_000_000
MAX_PROBLEMS = 8
WEIGHTS = "run="
FROM_SEED = "from_seed"  # The field that stands in place of weights that are too many for a link.
PLACE = ("exercise", "step", "cards")  # These keys say where a link leads, and are no settings.
# Course platforms, mail and Bokeh add keys of their own.
FOREIGN_KEYS = ("utm_", "bokeh-", "fbclid", "gclid", "_")


class Link(NamedTuple):
    run: Run
    has_settings: bool
    has_weights: bool
    problems: list[str]  # What could not be used. Everything else applies.
    notes: list[str]  # How another tool's link had to be adapted.
    view: object = None  # How its author was looking at the run, for the page to read.


def write_query(settings: Mapping[str, Any], **place: str) -> str:
    """Return a link's query with every setting, so that it outlives a change of defaults."""
    pairs = {key: value for key, value in place.items() if value}
    return "?" + urlencode(pairs | {n: as_text(value) for n, value in settings.items()}, safe=",")


def write_link(run: Run, exercise: str = "", view: object = None, **place: str) -> str | None:
    """Return a link's query and fragment with the run's weights, or None if they do not fit."""
    # All that it was trained under goes with the weights, since anyone can retype the query.
    noted: dict[str, Any] = {"trained_under": run.trained_under} if run.trained_under else {}
    noted |= {} if view is None else {"view": view}  # Its probe may be a row of the user's table.
    query = write_query(run.settings, exercise=exercise, **place)
    for write in (saved.write_progress, saved.write_compact_progress):
        if link := _packed(query, write(run) | noted | write_own(run.own)):
            return link
    return None


def write_start(run: Run, view: object, **place: str) -> str | None:
    """Return a link to the start that the run's settings give, or None if its data do not fit."""
    fields = {FROM_SEED: True, "view": view} | write_own(run.own)
    return _packed(write_query(run.settings, **place), fields)


def _packed(query: str, fields: dict[str, Any]) -> str | None:
    if len(content := saved.dump({"version": VERSION} | fields).encode()) > MAX_UNPACKED:
        return None
    packed = base64.urlsafe_b64encode(zlib.compress(content, 9)).decode().rstrip("=")
    return link if len(link := f"{query}#{WEIGHTS}{packed}") <= MAX_LINK else None


def split(link: str) -> SplitResult:
    if len(link) > MAX_READ:
        raise InputError(f"The link is too long: the limit is {MAX_READ:,} characters.")
    try:
        return urlsplit(pasted_links.clean(link))
    except ValueError as error:
        raise InputError(f"The link cannot be read: {error}.") from None


def split_names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def read_link(link: str, begin: Callable[[], Lesson]) -> Link:
    """Read a link, applying it to the lesson that `begin` makes: a new one, or an exercise's."""
    parts, start = split(link), begin()
    kind = type(start)
    if translated := kind.translate_link(parts):
        pairs, notes = translated
        lesson, problems = apply_usable(begin, pairs, {})
        return Link(lesson.run, True, False, [], notes + problems)

    given = parse_qsl(parts.query, keep_blank_values=True)
    values = {key: v for key, v in given if not key.startswith(FOREIGN_KEYS) and key not in PLACE}
    own, lost = {}, []
    if parts.fragment.startswith(WEIGHTS):
        try:
            fields = _unpack(parts.fragment.removeprefix(WEIGHTS))
            version = read_version(fields.get("version", 1), "link")
            own = read_own(fields, kind)
            values |= implied_settings(version, kind, values, own)
            if fields.get(FROM_SEED):
                lesson, problems = apply_usable(begin, values, {} if start.rules else own)
                return Link(lesson.run, bool(values), True, problems, [], fields.get("view"))
            # Weights belong to the settings that they came with, so locks judge the two together.
            usual = start.settings if start.rules else {}
            lesson, problems = apply_usable(kind, usual | values, own)
            start.restore(loading.read_progress(fields, lesson))
            return Link(start.run, bool(values), True, problems, [], fields.get("view"))
        except InputError as error:
            lost = [f"Its weights were left out. {error}"]
    lesson, problems = apply_usable(begin, values, {} if start.rules else own)
    return Link(lesson.run, bool(values), False, problems + lost, [])


def apply_usable(
    begin: Callable[[], Lesson], values: Mapping[str, Any], own: Mapping[str, Any]
) -> tuple[Lesson, list[str]]:
    """Return a lesson with the settings that can be used, and what was wrong with the others."""
    lesson, problems = begin(), []
    with suppress(InputError):
        lesson.change(**{lesson.setting(name).name: values[name] for name in values}, **own)
        return lesson, []
    unknown = [name for name in values if name not in lesson.declared()][:MAX_PROBLEMS]
    for name in (*own, *(name for name in lesson.declared() if name in values), *unknown):
        try:
            key = name if name in own else lesson.setting(name).name
            lesson.change(**{key: own[name] if name in own else values[name]})
        except InputError as error:
            named = name in str(error) or name in unknown
            problems.append(str(error) if named else f"{name}: {error}")
    return lesson, problems


def _unpack(text: str) -> dict[str, Any]:
    unpacker = zlib.decompressobj()
    try:
        fields = saved.load(
            unpacker.decompress(base64.urlsafe_b64decode(text + "=="), MAX_UNPACKED)
        )
    except (ValueError, zlib.error):
        fields = None
    if not unpacker.eof or not isinstance(fields, dict):
        raise InputError("The link is damaged or was cut short.")
    return fields
