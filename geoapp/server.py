"""Serves the pages, under `geoapp serve` or `panel serve`."""

import errno
import threading
import webbrowser
from collections.abc import Callable, Sequence
from typing import Any

import panel as pn
from jinja2 import Template
from threadpoolctl import threadpool_limits

from geoapp.errors import InputError
from geoapp.export.snapshot import SNAPSHOT, export
from geoapp.pages import markup
from geoapp.pages.gallery import TITLE, gallery
from geoapp.pages.layouts import LAYOUTS
from geoapp.pages.page import Page
from geoapp.pages.scene import Host, scene

SERVER = Host(export=export)

# The matrices are small, and BLAS's idle threads would spin on every core.
threadpool_limits(1)


def serve_lesson(slug: str) -> None:
    """Fill the document of the visitor who has just arrived."""
    layout, document = LAYOUTS[slug], pn.state.curdoc
    assert document is not None
    page = Page(layout.lesson(), SERVER)
    page.stage.server_doc(document, title=f"{layout.title} · {TITLE}", location=False)
    document.template = markup.templates.get_template("served.html")
    # The page reloads instead: by the time the network is back, the session is usually gone.
    document.config.reconnect_session = False
    document.config.notify_connection_status = False
    document.on_event("connection_lost", lambda event: page.close())


def serve_gallery() -> None:
    document = pn.state.curdoc
    assert document is not None
    document.template = Template("{{ page }}")
    document.template_variables["page"] = gallery(SERVER)


def _app(slug: str) -> Callable[[], None]:
    return lambda: serve_lesson(slug)


def serve(
    port: int, address: str, workers: int, prefix: str, origins: Sequence[str], browser: bool
) -> None:
    for layout in LAYOUTS.values():  # Before any visitor waits for them.
        scene(layout, SERVER)
        scene(layout, SNAPSHOT)
    apps: Any = {"/": serve_gallery} | {slug: _app(slug) for slug in LAYOUTS}
    try:
        server = pn.io.server.get_server(
            apps, port=port, address=address, num_procs=workers, prefix=prefix,
            websocket_origin=list(origins), location=False, liveness=True,
        )  # fmt: skip
    except OSError as error:
        hint = " Choose another with --port." if error.errno == errno.EADDRINUSE else ""
        raise InputError(
            f"Cannot listen on {address}, port {port}: {error.strerror}.{hint}"
        ) from None
    url = f"http://localhost:{server.port}{server.prefix}/"
    print(f"{TITLE} is at {url}  (Ctrl+C stops it)", flush=True)
    if browser:
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
    server.start()
    server.io_loop.start()
