"""One visitor's page: a lesson, wired to a browser."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic

from geoapp.analysis.watch import Watch
from geoapp.data.tables import pack_table
from geoapp.errors import InputError
from geoapp.lessons import Lesson
from geoapp.live.channel import Channel
from geoapp.live.frames import Feed, Frame, Source, source
from geoapp.live.ticker import AddPeriodicCallback, Ticker
from geoapp.pages.actions import Message
from geoapp.pages.exercises import address_of
from geoapp.pages.layouts import LAYOUTS
from geoapp.pages.scene import Host
from geoapp.pages.transfers import PageActions
from geoapp.runs.saved import write_run

KEEP_EVERY = 1.0  # Seconds between the copies of its run that a busy tab is sent.
BRIEF_TICKS = 10  # After each move of a drag.
QUIET = ("ping", "select")  # These leave a message on screen.

log = logging.getLogger(__name__)


class Page:
    def __init__(
        self,
        lesson: Lesson,
        host: Host,
        send: Callable[[bytes], None],
        add_periodic_callback: AddPeriodicCallback,
    ) -> None:
        layout = LAYOUTS[lesson.slug]
        watch = Watch()
        sources = list(layout.sources(live=True, watch=watch))
        if host.owns_page:
            parameters = (*lesson.declared(), "network", "status", "exercise")
            sources.append(Source(self._keepsake, parameters, self._should_keep))
            sources += [kept_table] * ("table" in lesson.own_data)
        self.lesson = lesson
        self.channel = Channel(Feed(lesson, sources), send)
        self.ticker = Ticker(lesson, self._one_frame, add_periodic_callback)
        self.actions = PageActions(host, self.channel, self.ticker, watch)
        self._kept_at = 0.0
        self._dragging = False
        # Runs after the feed's own watchers, whoever changed the lesson: a tap, a tick or a cell.
        lesson.param.watch(self._changed, list(lesson.param), precedence=1)

    def receive(self, text: str) -> None:
        """Answer one action, given as JSON."""
        try:
            message = json.loads(text)
        except (TypeError, ValueError, RecursionError):
            return
        if not isinstance(message, dict):
            return
        with self._one_frame():
            if message.get("do") == "painted":
                self.channel.acknowledge()
                return
            if type(message.get("number")) is int:
                self.channel.post(handled=message["number"])
            self._dragging = "gesture" in message
            self.ticker.dragged = BRIEF_TICKS * self._dragging
            if not self._dragging:
                self._kept_at = 0.0
                self.channel.feed.hurry()
            self._answer(message)

    def close(self) -> None:
        self.channel.close()
        self.lesson.running = False
        self.ticker.jobs.clear()
        self.ticker.stop()

    def perform(self, message: Message) -> None:
        self.actions.perform(message)

    def _answer(self, message: Message) -> None:
        if message.get("do") not in QUIET:
            self.channel.post(notice="", problem="")
        try:
            self.perform(message)
        except InputError as error:
            if message.get("name") == "expression":
                self.channel.post(problem=str(error))  # Shown under its field.
            else:
                self.actions.tell(str(error))

    @contextmanager
    def _one_frame(self) -> Iterator[None]:
        try:
            with self.channel.held():
                yield
        except Exception:  # Bokeh would send the traceback to the browser.
            log.exception("A page failed.")
            self.actions.tell(
                "That did not work, through a fault in geoapp. "
                "The server's log has it, or with no server, the browser's console."
            )
            self.lesson.running = False
            self.channel.flush()

    def _changed(self, *events: object) -> None:
        if self.lesson.estimated and not self.lesson.running:
            self.ticker.start("scores", self.lesson.refine_scores())
        self.ticker.refresh()
        self.channel.feed.thrift = 1 + min(Ticker.crowd() // 8, 3)
        self.channel.flush()

    def _should_keep(self, lesson: Lesson) -> bool:
        return not (lesson.running or self._dragging) or monotonic() - self._kept_at > KEEP_EVERY

    def _keepsake(self, lesson: Lesson) -> Frame:
        self._kept_at = monotonic()
        run = replace(lesson.run, own={**lesson.own, "table": None})
        return {"address": address_of(lesson), "keep": write_run(run)}


@source("table")
def kept_table(lesson: Lesson) -> Frame:
    """A table is large and seldom changes, so it travels apart from the rest of the run."""
    table = lesson.own["table"]
    return {"keep_table": pack_table(table) if table else ""}
