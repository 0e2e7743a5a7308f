"""Telling whether a link is a lesson's, another tool's that a lesson reads, or neither."""

from urllib.parse import SplitResult, parse_qsl

from geoapp.errors import InputError
from geoapp.model.folders import folders, lessons
from geoapp.model.lesson import Lesson
from geoapp.model.storage import links

NO_SETTINGS = "That link holds no settings. Copy all of it, with the part after #."


def lesson_of(link: SplitResult) -> str | None:
    """Return the name of the lesson that a link leads to, or None if it does not say."""
    if readers := [slug for slug, kind in lessons().items() if kind.translate_link(link)]:
        return readers[0]
    page = link.path.removesuffix("index.html").rstrip("/").rpartition("/")[2]
    return page if page in folders() else None


def check_sets_up(link: SplitResult, kind: type[Lesson]) -> None:
    """Raise an InputError unless the link sets up this lesson. Any other would only reset it."""
    slug = lesson_of(link)
    if slug not in (None, kind.slug):
        raise InputError(f"That link is for the {slug} lesson, and this is the {kind.slug} lesson.")
    if kind.translate_link(link) or link.fragment.startswith(links.WEIGHTS):
        return
    keys = {key for key, _ in parse_qsl(link.query, keep_blank_values=True)}
    if keys.isdisjoint(kind.declared()):
        raise InputError(NO_SETTINGS)
    if "=" in link.fragment or (slug is None and (link.netloc or link.path)):
        raise InputError("That is neither a Playground link nor a link to this lesson.")
