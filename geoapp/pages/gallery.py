"""The front page."""

from functools import cache

from geoapp.live.script import bundle
from geoapp.pages import markup
from geoapp.pages.layouts import LAYOUTS
from geoapp.pages.scene import Host

TITLE = "Neural Geometry"


@cache
def gallery(host: Host) -> str:
    return markup.render(
        "gallery",
        title=TITLE,
        layouts=LAYOUTS,
        links=host.links,
        exercises=host.course().values(),
        fonts=markup.fonts(),
        thumbnails={s: markup.data_url(f"thumbnails/{s}.webp", "image/webp") for s in LAYOUTS},
        script=bundle("gallery.js"),
    )
