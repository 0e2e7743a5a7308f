"""The pages that a server gives each visitor, under `geoapp serve` or `panel serve`."""

import os
from functools import cache
from pathlib import Path

import click
import panel as pn
from bokeh.document import Document
from jinja2 import Template
from threadpoolctl import threadpool_limits

from geoapp.hosts.courses import ServedCourse
from geoapp.hosts.serving.seats import SEATS, Room, SeatedPage
from geoapp.hosts.serving.session import attend
from geoapp.hosts.snapshot import export
from geoapp.model.folders import lesson_named
from geoapp.shell import markup
from geoapp.shell.gallery import TITLE, gallery
from geoapp.shell.host import Host
from geoapp.shell.layout import layout_of

EXERCISES = "GEOAPP_EXERCISES"  # Names a folder of them, also under `panel serve`.
ONLY_EXERCISES = "GEOAPP_ONLY_EXERCISES"


@cache
def course() -> ServedCourse:
    folder = os.environ.get(EXERCISES)
    only_own = click.BOOL(os.environ.get(ONLY_EXERCISES) or False)
    return ServedCourse(Path(folder) if folder else None, only_own)


SERVER = Host(
    export=export,
    course=lambda: course().exercises(),
    mistake_in=lambda name: course().mistake_in(name),
)
ROOM = Room(SEATS)

# The matrices are small, and BLAS's idle threads would spin on every core.
threadpool_limits(1)


def serve_lesson(slug: str) -> None:
    kind, layout, document = lesson_named(slug), layout_of(slug), _document()
    # First, so that the visitor gets an explanation even if the rest fails.
    document.template = markup.templates.get_template("documents/served.html")
    document.template_variables["slug"] = slug
    # The page reloads instead: by the time the network is back, the session is usually gone.
    document.config.reconnect_session = False
    document.config.notify_connection_status = False
    page = SeatedPage(kind(), SERVER, ROOM)
    page.component.server_doc(document, title=f"{layout.title} · {TITLE}", location=False)
    # The page brings its own styles. Panel's would come from the internet if the visitor's
    # network were so slow that the session had to be made again.
    document.roots[0].update(stylesheets=[])
    page.component.own_document = document
    attend(document, page.close)


def serve_gallery() -> None:
    document = _document()
    document.template = Template("{{ page }}")
    document.template_variables["page"] = gallery(SERVER)


def _document() -> Document:
    """Return the Bokeh document of the visitor who has just arrived."""
    assert pn.state.curdoc is not None
    return pn.state.curdoc
