"""One visitor's page: a lesson and a view of it, joined to a browser."""

from __future__ import annotations

import base64
import binascii
import json
import logging
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from geoapp.course.steps import CONTROLS
from geoapp.data.pickles import refuse_pickle
from geoapp.errors import InputError, quote
from geoapp.live.channel import Channel
from geoapp.live.frames import Feed
from geoapp.live.pieces import Reassembler
from geoapp.live.studies import Studies
from geoapp.live.tasks import Task, Tasks
from geoapp.live.ticker import AddPeriodicCallback, Ticker
from geoapp.model.history import Held
from geoapp.model.lesson import Lesson
from geoapp.model.settings import read_number
from geoapp.model.storage import saved
from geoapp.plots.view import View
from geoapp.shell.card import Message
from geoapp.shell.hidden_controls import hidden_controls
from geoapp.shell.host import Host
from geoapp.shell.work.autosave import WorkSender
from geoapp.slices import Slices

if TYPE_CHECKING:
    from geoapp.shell.layout import Layout

BRIEF_TICKS = 10  # After each move of a drag.
SLOWER_EVERY = 0.03  # Seconds that a tick waits for, for each step of the feed's slowdown.
QUIET = ("ping", "select", "hover")  # These leave a message on screen.
EDITED_BY_TAP = {"network", "matrices"}  # These cards invite a tap on a weight, to edit it.
BLOCK = 1_000_000  # Characters of base64 that are decoded in one slice.
MOST_WAITING = 1_000_000  # Characters of actions that wait for a task.

log = logging.getLogger(__name__)


class Page:
    def __init__(
        self,
        lesson: Lesson,
        layout: Layout,
        host: Host,
        send: Callable[[bytes], None],
        add_periodic_callback: AddPeriodicCallback,
        cards: Iterable[str] | None = None,
    ) -> None:
        self.lesson, self.layout, self.host = lesson, layout, host
        self.view = View(cards=None if cards is None else layout.choose(cards), live=host.live)
        self.arrange()
        self.channel = Channel(Feed(lesson, self.view, layout.readouts), send)
        self.ticker = Ticker(lesson, self._one_frame, add_periodic_callback)
        self.tasks = Tasks(self.ticker, self.channel, self._task_ended)
        self.view.works_in_slices = host.live
        self.studies = Studies(self.ticker, self.view, layout.studies if host.live else {})
        self.work_sender = WorkSender(lesson, self.view)
        self.channel.riders = self.work_sender.notes
        self.pending: dict[str, Any] = {}  # What a card's action leaves for its next one.
        self._pieces = Reassembler()
        self._waiting: list[tuple[Message, int]] = []  # Behind a task, each with its length.
        self._unanswered: object = None  # The number of the action that they wait for.
        self._refused: object = None  # The number of the last action that was refused.
        self._replacing: object = None  # The last gesture that replaced hand-set weights.
        # These run after the feed's own watchers, whoever made the change: a tap, a tick or a cell.
        self._watchers = [
            owner.param.watch(self._changed, list(owner.param), precedence=1)
            for owner in (lesson, self.view)
        ]

    def close(self) -> None:
        """Close the page, leaving no trace of it on the lesson. Other pages may go on training."""
        if self._watchers:
            for owner, watcher in zip((self.lesson, self.view), self._watchers, strict=True):
                owner.param.unwatch(watcher)
            self._watchers = []
            for part in (self.tasks, self.channel, self.work_sender, self.ticker):
                part.close()
            self._pieces.drop()
            self._waiting.clear()

    def arrange(self, **values: Any) -> None:
        """Change the view's `cards`, `tab` or `exercise`, and with them which cards are on show."""
        view, layout = self.view, self.layout
        cards, tab, exercise = (
            values.get(n, getattr(view, n)) for n in ("cards", "tab", "exercise")
        )
        hidable = {*CONTROLS, *self.lesson.hidable}  # A setting may have the name of a card.
        usable = [
            name
            for name in layout.offered(self.lesson)
            if not (exercise and name in exercise.hide and name in hidable)
            and (self.host.live or not layout.cards[name].needs_python)
        ]
        tabs = [card.name for card in layout.tabs if card.name in usable]
        tab = tab if tab in tabs else next(iter(tabs), "")
        wanted = [name for name in usable if name not in tabs or name == tab]
        if cards is not None:
            wanted = [*cards, *(other for name in cards for other in layout.cards[name].brings)]
            # In a Panel app of one's own, the author may have put the editor somewhere else.
            is_whole = self.host.owns_page or values.get("tour", view.tour)
            if is_whole and self.host.live and EDITED_BY_TAP & set(cards):
                wanted.append("editor")  # editor.js keeps it out of sight until that tap.
        shown, met = frozenset(wanted) & frozenset(usable), layout.needs_met(self.lesson)
        view.param.update(values | {"tab": tab, "shown": shown, "offered": met})

    # From the browser --------------------------------------------------------------------------

    def receive(self, text: str) -> None:
        """Answer one action, given as JSON."""
        message = _read(text)
        if message.get("do") == "painted":
            if self.channel.acknowledge():  # If not, what is stale can go with the next tick.
                with self._one_frame():
                    self._go_on()
            return
        with self._one_frame():
            if message.get("do") == "keep":  # A hidden tab gets no frames, so it asks.
                self.work_sender.catch_up()
                self.channel.send_now(**self.work_sender.notes())
            elif message.get("do") == "cancel":
                self._cancel(str(message.get("value")))
                self._waiting.append(({"do": "ping", "number": message.get("number")}, len(text)))
            elif self._waiting and sum(n for _, n in self._waiting) + len(text) > MOST_WAITING:
                self.tell("That was too much at once. Wait a moment, and try again.")
            elif message:
                self._waiting.append((message, len(text)))
            self._go_on()

    def perform(self, message: Message) -> None:
        if (name := str(message.get("do"))) not in self.layout.actions:
            raise InputError(f"There is no action {quote(name)}.")
        action, card = self.layout.actions[name]
        if action.trains and not self.lesson.running:
            self.lesson.check_training()
            if self.view.mistyped:
                label = self.lesson.setting(self.view.mistyped[0]).label.lower()
                raise InputError(f"Mend the {label} first, or press Esc in it for the old one.")
        self.refuse_if_hidden(card, *action.controls)
        with self._offering_undo(message.get("gesture")):
            if isinstance(slices := action.perform(self, message), Generator):
                self.tasks.start(Task(name, action.doing or "Working", slices, action.holds))
        if (mistyped := self.view.mistyped) and self.lesson.settings[mistyped[0]] != mistyped[1]:
            self.view.mistyped = None

    def refuse_if_hidden(self, *controls: str) -> None:
        if not all(self.view.offered.get(name, True) for name in controls):
            raise InputError("That card cannot show this network.")
        if not hidden_controls(self.lesson, self.view).isdisjoint(controls):
            hider = "This exercise" if self.view.exercise else "The link that opened this page"
            hider = "This step" if self.view.is_on_step else hider
            raise InputError(f"{hider} leaves that control out.")

    def uploaded(self, message: Message, limit: int = saved.MAX_FILE_BYTES) -> Slices[bytes]:
        text, blocks = str(message.get("content")), []
        for start in range(0, len(text), BLOCK):
            yield None
            try:
                blocks.append(base64.b64decode(text[start : start + BLOCK]))
            except (binascii.Error, ValueError):
                raise InputError("The file was damaged on its way.") from None
        refuse_pickle(str(message.get("name")), content := b"".join(blocks))
        saved.check_size(read_number(message.get("size"), "The file's size", 0, 1e18), limit)
        return content

    def make_room(self, more: int, things: Iterable[Held] = ()) -> None:
        """On a server, raise NoRoomError unless these things and `more` further bytes fit."""

    def take_stock(self) -> None:
        """On a server, count the memory that the page holds after an action or a task."""

    # To the browser ----------------------------------------------------------------------------

    def tell(self, notice: str, mood: str = "trouble") -> None:
        """Show a message. Its mood is "trouble", "news", or the name of a button that it offers."""
        self.channel.post(notice=notice, mood=mood, link="")

    def download(self, name: str, content: bytes, advice: str = "") -> None:
        """Send a file for the browser to save.

        The browser shows the advice, since only it can know whether the file was delivered.
        """
        content_bytes = np.frombuffer(content, dtype=np.uint8)
        self.channel.post(download_name=name, download_advice=advice, download=content_bytes)

    # Behind those ------------------------------------------------------------------------------

    def _go_on(self) -> None:
        """Answer the actions that wait, in order, as far as the tasks allow."""
        while not self.tasks.hold:
            self._acknowledge()
            if not self._waiting:
                break
            message, _ = self._waiting.pop(0)
            if message.get("do") == "piece":
                message = self._add_piece(message)
            if message:
                self._answer(message)
                self.take_stock()
                self.studies.tend()  # The first action opens the page, and may change nothing.
        if self._pieces.action and self._pieces.action not in self.tasks.under_way:
            self._pieces.drop()

    def _acknowledge(self) -> None:
        if type(self._unanswered) is int:
            self.channel.post(handled=self._unanswered)
        self._unanswered = None

    def _cancel(self, name: str) -> None:
        """Cancel an action, whether it is under way, still arriving, or waiting its turn."""
        names = [name]
        if name not in self.tasks.under_way:
            self._pieces.drop()
            names.append("piece")
        self.tasks.cancel(name)
        self._waiting = [each for each in self._waiting if each[0].get("do") not in names]

    def _task_ended(self, mistake: InputError | None) -> None:
        if mistake:
            self.tell(str(mistake))
        self.work_sender.hurry()
        self.take_stock()
        self._go_on()

    def _add_piece(self, piece: Message) -> Message:
        """Take a piece of a long action, and return the action if that completes it."""
        number = {"handled": piece["number"]} if type(piece.get("number")) is int else {}
        try:
            whole = self._pieces.add(piece)
        except InputError as error:
            self.channel.send_now(**number, notice=str(error), mood="trouble", turned_away=True)
            return {}
        if not whole:
            self.channel.send_now(**number, turn_in=self._pieces.turn_in)
            return {}
        message = {**_read(whole), "number": piece.get("number")}
        self._pieces.action = str(message.get("do"))
        return message

    def _answer(self, message: Message) -> None:
        self._unanswered = message.get("number")
        self.work_sender.dragging = "gesture" in message
        self.ticker.dragged = BRIEF_TICKS * self.work_sender.dragging
        # The click that left a mistyped field was meant for what was typed, which is not in force.
        if self._refused and message.get("after") == self._refused:
            return
        if message.get("do") not in QUIET:
            self.channel.post(notice="")
        if not self.work_sender.dragging and message.get("do") != "select":
            self.work_sender.hurry()
        try:
            with nullcontext() if self.work_sender.dragging else self.channel.feed.hurrying():
                self.perform(message)
        except InputError as error:
            self._refused = message.get("number")
            self.tell(str(error))

    @contextmanager
    def _offering_undo(self, gesture: object) -> Iterator[None]:
        """If the block replaces hand-set weights, say so for as long as its gesture goes on."""
        before = self.lesson.edits_replaced
        yield
        goes_on = gesture is not None and gesture == self._replacing
        if goes_on or self.lesson.edits_replaced > before:
            self._replacing = gesture
            self.tell("That change started again, and replaced the weights that you set.", "undo")

    @contextmanager
    def _one_frame(self) -> Iterator[None]:
        try:
            with self.channel.held():
                yield
        except Exception:  # Bokeh would send the traceback to the browser.
            log.exception("A page failed.")
            self.tell(
                "That did not work, through a fault in geoapp or in this lesson. "
                "The server's log has it, or with no server, the browser's console."
            )
            self.lesson.running = False
            self._acknowledge()
            self.channel.flush()

    def _changed(self, *events: object) -> None:
        if self.layout.needs_met(self.lesson) != self.view.offered:
            self.arrange()
        if self.lesson.estimated and not self.lesson.running:
            self.ticker.start("scores", self.lesson.refine_scores())
        self.studies.tend()
        self.ticker.refresh()
        slowdown = 1 + min(int(self.ticker.waiting / SLOWER_EVERY), 5)
        self.channel.feed.slowdown, self.work_sender.slowdown = slowdown, (slowdown + 1) // 2
        if not self.channel.offer():  # A tick comes once the cell has ended, and sends a frame.
            self.ticker.start("last frame", (None for _ in ()))


def _read(text: str) -> Message:
    try:
        message = json.loads(text)
    except (TypeError, ValueError, RecursionError):
        return {}
    return message if isinstance(message, dict) else {}
