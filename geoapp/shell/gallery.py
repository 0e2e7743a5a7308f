"""The front page."""

from functools import cache

from geoapp.model.folders import file_of, lessons
from geoapp.shell import markup
from geoapp.shell.host import Host
from geoapp.shell.layout import layout_of
from geoapp.shell.script import import_map

TITLE = "Neural Geometry"


@cache
def gallery(host: Host) -> str:
    return markup.render(
        "gallery",
        title=TITLE,
        layouts={slug: layout_of(slug) for slug in lessons()},
        links=host.links,
        exercises=host.course().values(),
        fonts=markup.fonts(),
        thumbnails={slug: _thumbnail(slug) for slug in lessons()},
        import_map=import_map("gallery.js"),
    )


def _thumbnail(slug: str) -> str:
    for kind in ("webp", "png", "jpeg"):
        if path := file_of(slug, f"thumbnail.{kind}"):
            return markup.data_url(path, f"image/{kind}")
    return markup.data_url(markup.HERE / "templates/thumbnail.svg", "image/svg+xml")
