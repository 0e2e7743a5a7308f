"""What a student replies to questions: the text as typed, or the text of the chosen choice.

Replies go by their question's key, such as "2" or "step 3.1". A browser keeps them with the work,
as the part named "replies", and a hand-in has that same object as its field "replies".
"""

import math
import re

MOST_REPLIES = 2000
MAX_REPLY = 1000  # And so the most that a choice can have.
MAX_NUMBER = 40

_DECIMAL = r"[+-]?\s*(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?"
_NUMBER = re.compile(rf"({_DECIMAL})(?:\s*/\s*({_DECIMAL}))?")
_SIGNS = str.maketrans("\u2212\u2013\u2044", "--/")  # As a word processor types them.


def number_in(reply: str) -> float | None:
    """A decimal, with a point or a comma, or one decimal over another."""
    text = reply.strip().translate(_SIGNS)
    if len(text) > MAX_NUMBER or not (found := _NUMBER.fullmatch(text)):
        return None
    top, bottom = (float("".join(each.split()).replace(",", ".")) for each in found.groups("1"))
    return top / bottom if bottom and math.isfinite(top / bottom) else None


def number_text(number: float) -> str:
    return f"{number:z.9g}".replace("-", "−")


def read_replies(given: object) -> dict[str, str]:
    """From a file or a browser. It never fails: what is no reply is left out."""
    pairs = list(given.items())[:MOST_REPLIES] if isinstance(given, dict) else []
    texts = {str(k)[:20]: str(reply) for k, reply in pairs if type(reply) in (str, int, float)}
    return {key: text[:MAX_REPLY] for key, text in texts.items() if text.strip()}
