"""Fills each visitor's document, under `geoapp serve` or `panel serve`."""

import os
from functools import cache
from pathlib import Path

import panel as pn
from bokeh.document import Document
from jinja2 import Template
from threadpoolctl import threadpool_limits

from geoapp.course import Exercise, load_course
from geoapp.export.snapshot import export
from geoapp.live.session import attend
from geoapp.pages import markup
from geoapp.pages.gallery import TITLE, gallery
from geoapp.pages.layouts import LAYOUTS
from geoapp.pages.scene import Host
from geoapp.seats import SEATS, Room, SeatedPage

EXERCISES = "GEOAPP_EXERCISES"  # Names a folder of them, also under `panel serve`.


@cache
def course() -> dict[str, Exercise]:
    folder = os.environ.get(EXERCISES)
    return load_course(Path(folder) if folder else None)


SERVER = Host(export=export, course=course)
ROOM = Room(SEATS)

# The matrices are small, and BLAS's idle threads would spin on every core.
threadpool_limits(1)


def serve_lesson(slug: str) -> None:
    layout, document = LAYOUTS[slug], _document()
    # First, so that the visitor gets an explanation even if the rest fails.
    document.template = markup.templates.get_template("served.html")
    document.template_variables["slug"] = slug
    # The page reloads instead: by the time the network is back, the session is usually gone.
    document.config.reconnect_session = False
    document.config.notify_connection_status = False
    page = SeatedPage(layout.lesson(), SERVER, ROOM)
    page.stage.server_doc(document, title=f"{layout.title} · {TITLE}", location=False)
    # The page brings its own styles. Panel's would come from the internet if the visitor's
    # network were so slow that the session had to be made again.
    document.roots[0].update(stylesheets=[])
    attend(document, page.close)


def serve_gallery() -> None:
    document = _document()
    document.template = Template("{{ page }}")
    document.template_variables["page"] = gallery(SERVER)


def _document() -> Document:
    """The document of the visitor who has just arrived."""
    assert pn.state.curdoc is not None
    return pn.state.curdoc
