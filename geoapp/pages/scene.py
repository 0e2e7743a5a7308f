"""A page with no numbers in it yet: the same for every visitor, so it is built once."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from geoapp.course import Exercise
from geoapp.data.expressions import PRESETS
from geoapp.lessons import Lesson
from geoapp.live.ticker import Job
from geoapp.pages import markup
from geoapp.pages.layouts import LAYOUTS, Layout
from geoapp.plots import palette
from geoapp.runs.saved import MAX_FILE_BYTES

STYLES = ("base", "shell", "cards", "legend", "panels", "tabs", "lab", "exercise", "prose")


@dataclass(frozen=True)
class Host:
    """What a page may ask of the place where it runs."""

    live: bool = True  # Python answers the page's actions. If not, a recording does.
    owns_page: bool = True  # The address, the keyboard and the tab's storage are the lesson's.
    # Makes a snapshot of a lesson, a little at a time, and hands it to the function given.
    export: Callable[[Lesson, Callable[[bytes], None]], Job] | None = None
    course: Callable[[], Mapping[str, Exercise]] = dict  # The exercises that links can name.
    root: str = ""  # The way from this page to the gallery, if they are not in one folder.
    ending: str = ""  # What follows a lesson's name in its address.

    @property
    def links(self) -> dict[str, str]:
        """Relative addresses of the other pages, so that any path prefix works."""
        if not (self.live and self.owns_page):
            return {}
        return {"": self.root or "./"} | {slug: self.root + slug + self.ending for slug in LAYOUTS}


@cache
def scene(layout: Layout, host: Host) -> str:
    # The browser edition has no HoloViews: its scenes are built ahead of time.
    from geoapp.plots.elements import empty_figure  # noqa: PLC0415

    slug = layout.lesson.slug
    text = markup.read(f"texts/{slug}.md")
    page = markup.render(
        "page", layout=layout, layouts=LAYOUTS, host=host, text=text, presets=PRESETS
    )
    pictures = {
        picture.name: {
            "figure": empty_figure(picture),
            "drag": picture.drag,
            "marks": {
                name: {"kind": type(mark).__name__, "columns": mark.columns, **mark.behaviour}
                for name, mark in picture.marks.items()
            },
        }
        for picture in layout.pictures
        if f'data-picture="{picture.name}"' in page  # A snapshot leaves out most tabs.
    }
    return json.dumps(
        {
            "lesson": slug,
            "owns_page": host.owns_page,
            "links": host.links,
            "max_file_bytes": MAX_FILE_BYTES,
            "markup": page,
            "css": markup.stylesheet(*STYLES),
            "fonts": markup.fonts(),
            "themes": palette.THEMES,
            "pictures": pictures,
        }
    )
