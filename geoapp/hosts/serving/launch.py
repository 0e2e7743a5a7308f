"""The life of `geoapp serve`: listen, say where, and stop when told to."""

import asyncio
import errno
import gc
import logging
import os
import signal
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from panel.io.server import Server, get_server
from tornado.process import task_id

from geoapp.course.catalogue import reviewing
from geoapp.course.course import listings
from geoapp.errors import InputError
from geoapp.hosts.server import EXERCISES, ONLY_EXERCISES, ROOM, SERVER, serve_gallery, serve_lesson
from geoapp.hosts.serving.addresses import home_url
from geoapp.hosts.snapshot import SNAPSHOT
from geoapp.model.folders import added, blaming, lessons
from geoapp.plots.rendering.figures import empty_figure
from geoapp.shell.gallery import TITLE
from geoapp.shell.layout import layout_of
from geoapp.shell.scene import scene

# Python falls back on these where there is no screen, and they would take over the terminal.
TEXT_BROWSERS = ("www-browser", "links", "elinks", "lynx", "w3m")
BETWEEN_PIECES = 0.05  # Seconds, in which a request can come in.


def launch(
    port: int,
    address: str,
    workers: int,
    prefix: str,
    origins: Sequence[str],
    no_browser: bool,
    exercises: Path | None,
    seats: int | None,
    only_exercises: bool = False,
) -> None:
    if workers > 1 and not hasattr(os, "fork"):
        raise InputError("Several workers cannot run on Windows. Use one, or the container.")
    if exercises:
        os.environ[EXERCISES] = str(exercises)
    os.environ[ONLY_EXERCISES] = str(only_exercises)
    # A mistake in an exercise is reported now, and not to a student.
    listed = listings(SERVER.course())
    own = (each.exercise() for each in listed if each.is_assigned or each.lesson in added())
    tours = reviewing(own, _note)
    next(tours, None)  # Their steps are trained later, while no page is open.
    building = build_scenes()
    for _ in building if workers > 1 else ():  # Once for all the workers, before they part.
        pass
    ROOM.seats = seats or ROOM.seats
    gc.freeze()  # Panel collects garbage after each visit, and need not look at the libraries.
    lifeline = os.pipe()
    for number in (signal.SIGINT, signal.SIGTERM):  # Until `_run` takes over.
        signal.signal(number, signal.default_int_handler)
    try:
        server = _listen(port, address, workers, prefix, origins)  # Returns once in each worker.
    except KeyboardInterrupt:  # In their parent, which Panel 1.9 leaves to stop them itself.
        os.close(lifeline[1])
        with suppress(ChildProcessError):
            while workers > 1:
                os.wait()
        raise
    ROOM.recount()  # A worker that was killed has left its visitors in the count.
    if not task_id():  # The first worker speaks for all.
        assert server.port is not None
        url = home_url(address, server.port, prefix)
        print(f"{TITLE} is at {url}  (Ctrl+C stops it)", flush=True)
        if not no_browser:
            threading.Thread(target=open_browser, args=(url,), daemon=True).start()

    async def prepare() -> None:
        await _when_idle(server, building, BETWEEN_PIECES)
        await _when_idle(server, tours, 0)

    server.io_loop.add_callback(prepare)
    _run(server, lifeline if workers > 1 else None)


def _note(text: str) -> None:
    if not task_id():
        print(text, file=sys.stderr, flush=True)


def build_scenes() -> Iterator[None]:
    """Build every scene and exercise ahead of its visitors, yielding between the pieces.

    On a new machine this takes many seconds. An early visitor has just their own lesson's built.
    """
    for slug, kind in lessons().items():
        with blaming(slug):
            for picture in layout_of(slug).pictures.values():
                yield
                empty_figure(picture)
            scene(kind, SERVER)
            scene(kind, SNAPSHOT)
    for listing in listings(SERVER.course()):
        yield
        listing.exercise()


async def _when_idle(server: Server, work: Iterator[object], pause: float) -> None:
    """Do the work piece by piece, while no page is open or loading."""
    for _ in work:
        await asyncio.sleep(pause)
        while server.get_sessions():
            await asyncio.sleep(1)


def _listen(port: int, address: str, workers: int, prefix: str, origins: Sequence[str]) -> Server:
    pages: dict[str, Any] = {"/": _page(serve_gallery)}
    pages |= {slug: _page(serve_lesson, slug) for slug in lessons()}
    try:
        return get_server(
            pages,
            port=port,
            address=address,
            num_procs=workers,
            prefix=prefix,
            websocket_origin=list(origins),
            # Bokeh would copy these into one request header, too long for a proxy.
            include_headers=[],
            include_cookies=[],
            # Each plain request builds a session. If its page is slow to connect, it gets another.
            unused_session_lifetime_milliseconds=2000,
            check_unused_sessions_milliseconds=1000,
            websocket_ping_interval=30,  # Frees the seat of a laptop that has gone to sleep.
            location=False,
            liveness=True,
        )
    except OSError as error:
        culprit = "port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "address"
        raise InputError(
            f"Cannot listen on {address}, port {port}: {error.strerror}. "
            f"Choose another with --{culprit}."
        ) from None


def _page(serve: Callable[..., None], *arguments: str) -> Callable[[], None]:
    """Return the function that builds a page for each visitor."""

    def build() -> None:
        try:
            serve(*arguments)
        except Exception:  # Panel would send the traceback to the browser.
            logging.getLogger(__name__).exception("A page could not be built.")

    return build


def open_browser(url: str) -> None:
    with suppress(webbrowser.Error):
        browser = webbrowser.get()
        if os.path.basename(browser.name) not in TEXT_BROWSERS:
            browser.open(url)


def _run(server: Server, lifeline: tuple[int, int] | None) -> NoReturn:
    """Serve until Ctrl+C or SIGTERM, which take effect between two callbacks."""
    loop = server.io_loop.asyncio_loop  # type: ignore[attr-defined]
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, frame: loop.call_soon_threadsafe(stopping.set))
    if lifeline:  # Only the parent keeps this pipe open, so its end tells a worker to stop too.
        os.close(lifeline[1])
        loop.add_reader(lifeline[0], stopping.set)
    server.start()
    loop.run_until_complete(stopping.wait())
    # There is nothing to save. Bokeh's own stop drops sessions while their sockets are still
    # read, and answers the pages with errors.
    os._exit(0)
