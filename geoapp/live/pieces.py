"""Long messages travel in pieces, so that a slow line is never silent for long."""

from collections.abc import Iterator, Mapping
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
# Long actions take turns, since each needs several times its length in memory until it is done.
AT_ONCE = 20_000_000  # Characters of those that have their turn.
TURN = 3.0  # Seconds after which one that is still arriving keeps nobody waiting.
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
    """A string cannot be referred to weakly, and this can."""

    text: str


@dataclass
class _Turn:
    length: int
    since: float  # When it began or, until then, when it was last asked for.
    has_begun: bool = False


class Pieces:
    """Puts together the one long action that a page may have under way."""

    _turns: ClassVar[WeakKeyDictionary["Pieces", _Turn]] = WeakKeyDictionary()  # In their order.
    # A class that sends one file over slow lines sends the same pieces, which are held once.
    _known: ClassVar[WeakValueDictionary[str, _Piece]] = WeakValueDictionary()

    def __init__(self) -> None:
        self.action = ""  # Its name, once it is whole. It keeps its turn until it is dropped.
        self._pieces: list[_Piece] = []
        self._length = 0

    def ask(self, length: object) -> float:
        """0 if an action of this length may begin, or else the seconds after which to ask again."""
        if (turn := self._turns.get(self)) and turn.has_begun:
            self.drop()
        now, length = monotonic(), self._checked(length)
        turn = self._turns[self] = _Turn(length, now)
        place = list(self._turns).index(self)
        ahead = sum(
            other.length
            for k, (whose, other) in enumerate(self._turns.items())
            if (other.has_begun or k < place) and (whose.action or now < other.since + TURN)
        )
        turn.has_begun = (not ahead or ahead + length <= AT_ONCE) and self._has_room(length)
        return 0 if turn.has_begun else min(0.05 * (1 + place), TURN / 2)

    def add(self, piece: Mapping[str, Any]) -> str | None:
        """The whole text, if this was its last piece. A short action need not have asked."""
        text, at, length = piece.get("text"), piece.get("at"), self._checked(piece.get("of"))
        if at == 0:
            self.drop()
            if not self._has_room(length):
                raise NoRoomError("The server has no memory to spare just now. Try again later.")
            self._turns[self] = _Turn(length, monotonic(), has_begun=True)
        turn = self._turns.get(self)
        if not (isinstance(text, str) and at == self._length and turn and turn.length == length):
            self.drop()
            raise InputError("Part of it was lost on its way. Try again.")
        self._length = self._checked(self._length + len(text))
        units = (text[start : start + UNIT] for start in range(0, len(text), UNIT))
        self._pieces += (self._known.setdefault(unit, _Piece(unit)) for unit in units)
        if self._length < length:
            return None
        pieces, self._pieces, self._length = self._pieces, [], 0
        return "".join(each.text for each in pieces)

    def drop(self) -> None:
        self.action, self._pieces, self._length = "", [], 0
        self._turns.pop(self, None)

    def _has_room(self, length: int) -> bool:
        begun = sum(turn.length for turn in self._turns.values() if turn.has_begun)
        return begun + length <= MOST_ARRIVING

    def _checked(self, length: object) -> int:
        if isinstance(length, int) and 0 <= length <= MAX_MESSAGE:
            return length
        self.drop()
        raise InputError(f"It is too large: the limit is {MAX_MESSAGE // 10**6} MB.")
