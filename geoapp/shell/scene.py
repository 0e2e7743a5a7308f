"""A page with no numbers in it yet: the same for every visitor, so it is built once."""

import json
from functools import cache
from itertools import pairwise
from typing import Any

from geoapp.model.folders import lessons
from geoapp.model.lesson import Lesson
from geoapp.model.storage.saved import MAX_FILE_BYTES
from geoapp.plots import palette
from geoapp.plots.marks import Mark
from geoapp.plots.picture import Picture
from geoapp.shell import markup
from geoapp.shell.cards.own_data import MAX_UPLOAD
from geoapp.shell.host import Host
from geoapp.shell.layout import layout_of, layouts_by_part

STYLES = (
    "page/base",
    "page/shell",
    "page/cards",
    "cards/legend",
    "cards/pictures",
    "cards/panels",
    "page/tabs",
    "cards/classes",
    "cards/writer",
    "page/chosen",
    "cards/runs",
    "coursework/exercise",
    "coursework/identifier",
    "coursework/tour",
    "page/prose",
)


@cache
def scene(kind: type[Lesson], host: Host) -> str:
    slug, layout = kind.slug, layout_of(kind.slug)
    pictures = {
        n: p for n, p in layout.pictures.items() if host.live or not layout.cards[n].needs_python
    }
    return json.dumps(
        {
            "lesson": slug,
            "owns_page": host.owns_page,
            "links": host.links,
            "max_file_bytes": MAX_UPLOAD if "own_file" in layout.actions else MAX_FILE_BYTES,
            "fits_files": "own_file" in layout.actions,
            "markup": page_markup(kind, host),
            "css": markup.stylesheet(*STYLES) + markup.read_own(slug, "style.css"),
            "fonts": markup.fonts(),
            "themes": palette.THEMES,
            "pictures": {name: _picture(picture) for name, picture in pictures.items()},
        }
    )


def page_markup(kind: type[Lesson], host: Host) -> str:
    parts = layouts_by_part() if host.links else {}
    text = markup.read_own(kind.slug, "text.md")
    values = {"kind": kind, "layout": layout_of(kind.slug), "host": host}
    toured = [slug for slug in lessons() if f"{slug}-tour" in host.course()]
    values["has_tour"] = kind.slug in toured
    # The course's last tour ends with a link to the page that follows it, which has no tour.
    after = dict(pairwise(host.links)).get(kind.slug) if toured[-1:] == [kind.slug] else None
    values["beyond"] = {after: layout_of(after)} if after else {}
    return markup.render("page/page", course_parts=parts, text=text, **values)


def _picture(picture: Picture) -> dict[str, Any]:
    # The browser edition renders no figures: its scenes are built ahead of time.
    from geoapp.plots.rendering.figures import empty_figure  # noqa: PLC0415

    marks = {name: _mark(mark) for name, mark in picture.marks.items()}
    behaviour = {"drag": _name(picture.drag), "keeps_shape": picture.keeps_shape}
    return {"figure": empty_figure(picture), "marks": marks, **behaviour}


def _mark(mark: Mark) -> dict[str, Any]:
    keys = ("columns", "focus", "drawn", "tip", "hover", "reach")
    plain = {key: getattr(mark, key) for key in keys}
    return plain | {"kind": type(mark).__name__, "tap": _name(mark.tap), "drag": _name(mark.drag)}


def _name(gesture: object) -> str:
    return getattr(gesture, "__name__", "")
