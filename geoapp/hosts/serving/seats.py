"""How much a server takes on: so many visitors, and so much of their data."""

import ctypes
from collections.abc import Iterable
from multiprocessing.sharedctypes import RawArray
from time import thread_time

from tornado.process import task_id

from geoapp.data.own import from_files
from geoapp.errors import InputError, NoRoomError
from geoapp.hosts.panel_page import PanelPage
from geoapp.live.allowance import Allowance
from geoapp.live.frames import pack
from geoapp.live.ticker import Ticker
from geoapp.model.history import Held, Run, held_by
from geoapp.model.lesson import Lesson
from geoapp.shell.card import Message
from geoapp.shell.host import Host

SEATS = 100
MAX_WORKERS = 64
TABLE_BYTES = 400_000_000  # For all visitors' own data and models, with their undo steps.
LARGE_WEIGHTS = 1_000_000  # Bytes. Smaller networks are part of what a seat takes anyway.
BURST = 6.0  # Seconds of work that one visitor's actions may take in a row.


class Room:
    """A server's count of the seats and the bytes in use.

    It is made before the workers fork, so that each sees the others' counts.
    """

    def __init__(self, seats: int) -> None:
        self.seats = seats
        self._pages: set[SeatedPage] = set()
        self._held: set[Held] = set()  # What several pages share is in it once.
        self._counts = RawArray(ctypes.c_int64, 2 * MAX_WORKERS)  # Each worker writes its own two.

    def admit(self, page: "SeatedPage") -> bool:
        self.recount()
        if page not in self._pages and sum(self._counts[0::2]) < self.seats:
            self._pages.add(page)
            self.recount()
        return page in self._pages

    def leave(self, page: "SeatedPage") -> None:
        self._pages.discard(page)
        self.recount()

    def recount(self) -> None:
        mine, pages = 2 * (task_id() or 0), list(self._pages)
        self._held = set[Held]().union(*(page.held for page in pages))
        self._counts[mine : mine + 2] = [len(pages), sum(each.nbytes for each in self._held)]

    @property
    def table_bytes(self) -> int:
        return int(sum(self._counts[1::2]))

    def check_room_for(self, more: int, things: Iterable[Held]) -> None:
        more += sum(each.nbytes for each in set(things) - self._held)
        if more > 0 and self.table_bytes + more > TABLE_BYTES:
            raise NoRoomError(
                "The server has no memory to spare for your data just now. Try again later."
            )


class SeatedPage(PanelPage):
    """A page that needs one of the server's seats.

    It takes its seat when the browser says hello, which a crawler's plain request never does.
    """

    def __init__(self, lesson: Lesson, host: Host, room: Room) -> None:
        super().__init__(lesson, host)
        self.held: set[Held] = set()
        self._room, self._seated = room, False
        self._allowance = Allowance(BURST)
        lesson.guard = self._check_memory

    def receive(self, text: str) -> None:
        self._seated = self._seated or self._room.admit(self)
        if not self._seated:
            self.component.send(pack({"full": self._room.seats}))
            return
        began = thread_time()
        super().receive(text)
        self._allowance.spend(thread_time() - began)

    def perform(self, message: Message) -> None:
        if message.get("do") != "ping" and not self._allowance.remains(3 / Ticker.crowd()):
            raise InputError("That was more than the server can do for one visitor. Wait a moment.")
        super().perform(message)

    def make_room(self, more: int, things: Iterable[Held] = ()) -> None:
        self._room.check_room_for(more, things)

    def take_stock(self) -> None:
        lesson, stack, view = self.lesson, self.lesson.undo_stack, self.view
        if not (self.held or from_files(lesson.own) or lesson.aside or view.form):
            return
        runs = [lesson.run, *(history.runs[-1] for history in (*stack.past, *stack.future))]
        runs += [*lesson.aside.values(), *([view.pinned.run] if view.pinned else [])]
        runs += [group.lesson.run for group in view.survey.sweep.groups] if view.survey else []
        held = _held_by([run for run in (*runs, *lesson.timeline.runs) if from_files(run.own)])
        held |= getattr(view.form, "held", set())  # A lesson's form may hold a file, or a table.
        if held != self.held:
            self.held = held
            self._room.recount()

    def close(self) -> None:
        super().close()
        self.held = set()
        self._room.leave(self)

    def _check_memory(self, run: Run) -> None:
        if from_files(run.own) and run.data is not self.lesson.data:
            self.make_room(0, _held_by([run]))


def _held_by(runs: list[Run]) -> set[Held]:
    """Return what these runs keep in memory: their data, and any large weights."""
    return held_by(runs) | {run.progress for run in runs if run.progress.nbytes > LARGE_WEIGHTS}
