"""What a user's mistake raises, and how its message is worded."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from itertools import islice

MOST_COMPARED, MOST_LISTED = 5000, 60  # Of the names that a message could suggest.


class InputError(ValueError):
    """Something that a user gave cannot be used. The message names the cause."""


class NoRoomError(InputError):
    """Nothing is wrong with what the user gave, but the server cannot take it just now."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Prefix any InputError raised inside with its place, such as a file or a key."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None


def quote(value: object, limit: int = 40) -> str:
    """Return a user's value as it appears in a message: quoted, printable and short."""
    text = "".join(c if c.isprintable() else " " for c in str(value)[: limit + 1])
    return f"“{text[:limit]}…”" if len(text) > limit else f"“{text}”"


def counted(n: int, noun: str) -> str:
    """Return a number with its noun, as in "1 row" and "2,000 rows"."""
    return f"{n:,} {noun}{'s' * (int(n) != 1)}"


def suggest(wrong: object, known: Iterable[str]) -> str:
    """Return a sentence that suggests the known name nearest a wrong one, or lists them."""
    names = list(islice(known, MOST_COMPARED))
    nearest = get_close_matches(str(wrong)[:100], names, n=1)
    listed = ", ".join(names[:MOST_LISTED]) + (", …" if names[MOST_LISTED:] else ".")
    return f"Did you mean {nearest[0]}?" if nearest else f"Choose from: {listed}"
