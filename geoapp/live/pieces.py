"""Long messages travel in pieces, so that a slow line is never silent for long."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from time import monotonic
from typing import Any, ClassVar
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np

from geoapp.errors import InputError, NoRoomError
from geoapp.live.frames import pack

PIECE = 128_000  # Bytes: two seconds at half a megabit.
UNIT = 64_000  # Characters. A browser's pieces are whole numbers of these, but for its last.
MAX_MESSAGE = 48_000_000  # Characters: kept work with three of the largest tables, and a history.
# Long actions take turns to arrive, and again to be opened, which takes several times their length.
SHORT = 4 * UNIT  # These need no turn.
AT_ONCE = 16_000_000  # Characters of those that have their turn.
TURN = 3.0  # Seconds after which one that is still arriving, or has stopped asking, is passed over.
MOST_ARRIVING = 240_000_000  # Characters of all that have begun, slow or not.


def in_pieces(message: bytes) -> Iterator[bytes]:
    if len(message) <= PIECE:
        yield message
        return
    whole = np.frombuffer(message, np.uint8)
    for start in range(0, len(whole), PIECE):
        yield pack({"piece": whole[start : start + PIECE], "at": start, "of": len(whole)})


@dataclass(eq=False)
class _Piece:
    """The text of one piece, wrapped because a plain string cannot be referred to weakly."""

    text: str


class Reassembler:
    """A collector of the pieces of the one long action that a page may have under way.

    If `turn_in` is not 0, the browser waits so many seconds and then asks, with an empty piece.
    """

    _line: ClassVar[WeakKeyDictionary["Reassembler", None]] = WeakKeyDictionary()  # In order.
    # A class that sends one file over slow lines sends the same pieces, which are held once.
    _known: ClassVar[WeakValueDictionary[str, _Piece]] = WeakValueDictionary()

    def __init__(self) -> None:
        self.action = ""  # Its name, once it is open. It keeps its turn until it is dropped.
        self.turn_in = 0.0
        self._pieces: list[_Piece] = []
        self._length, self._received, self._heard = 0, 0, 0.0

    def add(self, piece: Mapping[str, Any]) -> str | None:
        """Take a piece, and return the whole text once that has arrived and has its turn."""
        text, at, length = (piece.get(key) for key in ("text", "at", "of"))
        if at == 0 and (self._received or length != self._length):
            self.drop()
        if not (isinstance(text, str) and isinstance(length, int) and at == self._received):
            self.drop()
            raise InputError("Part of it was lost on its way. Try again.")
        self._length = max(self._length, length, self._received + len(text))
        if self._length > MAX_MESSAGE:
            self.drop()
            raise InputError(f"It is too large: the limit is {MAX_MESSAGE // 10**6} MB.")
        self._line.setdefault(self)
        if not at:
            self._begin(has_asked=not text)
        units = (text[start : start + UNIT] for start in range(0, len(text), UNIT))
        self._pieces += (self._known.setdefault(unit, _Piece(unit)) for unit in units)
        self._received += len(text)
        if self._received < self._length or self._wait_behind(lambda other: other._is_whole):
            return None
        pieces, self._pieces = self._pieces, []
        return "".join(each.text for each in pieces)

    def drop(self) -> None:
        self.action, self.turn_in, self._pieces = "", 0, []
        self._length = self._received = 0
        self._line.pop(self, None)

    @property
    def _is_whole(self) -> bool:
        return self._received == self._length

    def _begin(self, has_asked: bool) -> None:
        begun = {self, *(other for other in self._line if other._received or not other.turn_in)}
        has_room = sum(each._length for each in begun) <= MOST_ARRIVING
        if has_asked:
            self.turn_in = self._wait_behind(lambda other: True) or (0 if has_room else TURN / 2)
        elif not has_room:
            self.drop()
            raise NoRoomError("The server has no memory to spare just now. Try again later.")

    def _wait_behind(self, counts: Callable[["Reassembler"], bool]) -> float:
        line, self._heard = list(self._line), monotonic()
        earlier = [each for each in line[: line.index(self)] if self._heard < each._heard + TURN]
        ahead = {*filter(counts, earlier), *(each for each in line if each.action)} - {self}
        lengths = sum(each._length for each in ahead)
        may_go = not ahead or self._length <= SHORT or lengths + self._length <= AT_ONCE
        self.turn_in = 0 if may_go else min(0.04 * len(ahead), TURN / 2)
        return self.turn_in
