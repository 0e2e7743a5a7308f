"""One visitor's page: a lesson, wired to a browser."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from geoapp.analysis.watch import Watch
from geoapp.errors import InputError
from geoapp.lessons import Lesson
from geoapp.live.channel import Channel
from geoapp.live.frames import Feed
from geoapp.live.pieces import Pieces
from geoapp.live.ticker import AddPeriodicCallback, Ticker
from geoapp.pages.actions import Message
from geoapp.pages.keeping import Keeper
from geoapp.pages.layouts import LAYOUTS
from geoapp.pages.scene import Host
from geoapp.pages.transfers import PageActions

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
        watch = Watch()
        sources = LAYOUTS[lesson.slug].sources(live=True, watch=watch)
        self.lesson = lesson
        self.channel = Channel(Feed(lesson, sources), send)
        self.ticker = Ticker(lesson, self._one_frame, add_periodic_callback)
        self.keeper = Keeper(lesson)
        self.channel.riders = self.keeper.notes
        self.actions = PageActions(host, self.channel, self.ticker, watch, self.keeper)
        self._pieces = Pieces()
        self._refused: object = None  # The number of the last action that was refused.
        # Runs after the feed's own watchers, whoever changed the lesson: a tap, a tick or a cell.
        lesson.param.watch(self._changed, list(lesson.param), precedence=1)

    def receive(self, text: str) -> None:
        """Answer one action, given as JSON."""
        with self._one_frame():
            message = _read(text)
            if message.get("do") == "piece":
                message = self._add_piece(message)
            if message.get("do") == "painted":
                self.channel.acknowledge()
            elif message.get("do") == "keep":  # A hidden tab gets no frames, so it asks.
                self.keeper.catch_up()
                self.channel.send_now(**self.keeper.notes())
            elif message:
                self._answer(message)

    def close(self) -> None:
        self.channel.close()
        self.lesson.running = False
        self.ticker.jobs.clear()
        self.ticker.stop()
        self._pieces.drop()

    def perform(self, message: Message) -> None:
        self.actions.perform(message)

    def _add_piece(self, piece: Message) -> Message:
        """The action that this piece completes, or none."""
        number = {"handled": piece["number"]} if type(piece.get("number")) is int else {}
        try:
            if whole := self._pieces.add(piece):
                return {**_read(whole), "number": piece.get("number")}
        except InputError as error:
            self.channel.send_now(**number, notice=str(error), mood="trouble", turned_away=True)
        else:
            self.channel.send_now(**number)
        return {}

    def _answer(self, message: Message) -> None:
        if type(message.get("number")) is int:
            self.channel.post(handled=message["number"])
        self.keeper.dragging = "gesture" in message
        self.ticker.dragged = BRIEF_TICKS * self.keeper.dragging
        if not self.keeper.dragging:
            self.keeper.hurry()
            self.channel.feed.hurry()
        # The click that left a mistyped field was meant for what was typed, which is not in force.
        if self._refused and message.get("after") == self._refused:
            return
        if message.get("do") not in QUIET:
            self.channel.post(notice="")
        try:
            self.perform(message)
        except InputError as error:
            self._refused = message.get("number")
            self.actions.refuse(message, error)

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


def _read(text: str) -> Message:
    try:
        message = json.loads(text)
    except (TypeError, ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}
