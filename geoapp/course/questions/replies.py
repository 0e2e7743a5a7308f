"""What a student replies to questions: the text as typed, or the text of the chosen choice.

Replies go by their question's key, such as "2" or "step 3.1". A browser keeps them with the work,
as the part named "replies", and a hand-in has that same object as its field "replies".
"""

import re

MOST_REPLIES = 2000
MAX_CHOICE = 1000
MAX_REPLY = 5000  # Enough for the largest grid.
MAX_NUMBER = 40  # The characters that fit in the box for a number.
NO_NUMBER = "is not a number."

_DECIMAL = r"[+\-\u2212\u2013]?\s*(\d+[.,]?\d*|[.,]\d+)([eE][+\-\u2212\u2013]?\d+)?"
_NUMBER_OF_VERSION_2 = re.compile(rf"{_DECIMAL}(\s*[/\u2044]\s*{_DECIMAL})?")


def as_version_2_read(reply: str) -> str | None:
    """Rewrite a reply as the number that its page noted, or return None if that noted none.

    Those pages took only decimals and fractions, and every comma for a decimal point.
    """
    is_number = len(reply.strip()) <= MAX_NUMBER and _NUMBER_OF_VERSION_2.fullmatch(reply.strip())
    return reply.replace(",", ".") if is_number else None


def number_text(number: float) -> str:
    return f"{number:z.9g}".replace("-", "−")


def read_replies(given: object) -> dict[str, str]:
    """Read the replies from a file or a browser, leaving out whatever is malformed."""
    pairs = list(given.items())[:MOST_REPLIES] if isinstance(given, dict) else []
    texts = {str(k)[:20]: str(reply) for k, reply in pairs if type(reply) in (str, int, float)}
    return {key: text[:MAX_REPLY] for key, text in texts.items() if text.strip()}
