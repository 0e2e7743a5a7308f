"""Long messages travel in pieces, so that a slow line is never silent for long."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from geoapp.errors import InputError
from geoapp.live.frames import pack

PIECE = 128_000  # Bytes: two seconds at half a megabit.
MAX_MESSAGE = 48_000_000  # Characters: kept work with three of the largest tables, and a history.


def in_pieces(message: bytes) -> Iterator[bytes]:
    if len(message) <= PIECE:
        yield message
        return
    whole = np.frombuffer(message, np.uint8)
    for start in range(0, len(whole), PIECE):
        yield pack({"piece": whole[start : start + PIECE], "at": start, "of": len(whole)})


class Pieces:
    """Puts together the one long action that a page may have under way."""

    def __init__(self) -> None:
        self._texts: list[str] = []
        self._length = 0

    def add(self, piece: Mapping[str, Any]) -> str | None:
        """The whole text, if this was its last piece."""
        text, at, length = (piece.get(key) for key in ("text", "at", "of"))
        if at == 0:
            self.drop()
        if not (isinstance(text, str) and isinstance(length, int) and at == self._length):
            self.drop()
            raise InputError("Part of it was lost on its way. Try again.")
        if max(length, self._length + len(text)) > MAX_MESSAGE:
            self.drop()
            raise InputError(f"It is too large: the limit is {MAX_MESSAGE // 10**6} MB.")
        self._texts.append(text)
        self._length += len(text)
        if self._length < length:
            return None
        whole = "".join(self._texts)
        self.drop()
        return whole

    def drop(self) -> None:
        self._texts, self._length = [], 0
