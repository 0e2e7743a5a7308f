"""Reading the keys of an exercise, so that every mistake is reported with its place."""

import re
from collections.abc import Callable, Collection, Mapping
from typing import Any

from geoapp.errors import InputError, at, quote, suggest
from geoapp.model.settings import read_number

KEYS = (
    "title", "lesson", "prompt", "hints", "question", "locked", "hide", "training", "table",
    "settings", "goals", "weights", "paint", "steps", "version", "sheet", "points", "vary",
    "questions", "question_points",
)  # fmt: skip
MAX_TEXT = 20_000
MOST_POINTS = 1000

# Between double quotes, TOML reads the \f of \frac as a form feed, and the \t of \tanh as a tab.
SWALLOWED = re.compile(r"[\b\f\r\x1b]|\t(?:anh|au|ext|heta|ilde|imes|op?\b)|\n(?:abla|eq)\b")
BACKSLASHES = "Put text with backslashes between single quotes: '$\\frac12$', or '''…''' for lines."


def check_keys(fields: object, known: Collection[str]) -> Mapping[str, Any]:
    if not isinstance(fields, Mapping):
        raise InputError(f"It must be lines of key = value under a heading, not {quote(fields)}.")
    for key in fields:
        if key not in known:
            misplaced = f"Move {key} above the first [heading] of the file."
            advice = misplaced if key in KEYS else suggest(key, known)
            raise InputError(f"There is no key {quote(key)}. {advice}")
    return fields


def read_key(
    fields: Mapping[str, Any], key: str, reader: Callable[..., Any], default: object, *more: object
) -> Any:
    with at(key):
        return reader(fields.get(key, default), *more)


def read_points(fields: Mapping[str, Any]) -> float | None:
    return read_number(fields["points"], "points", 0, MOST_POINTS) if "points" in fields else None


def read_question_points(fields: Mapping[str, Any]) -> float:
    """Read what an exercise's written answer is worth, which is nothing unless the file says."""
    points = read_number(fields.get("question_points", 0), "question_points", 0, MOST_POINTS)
    if points and not read_key(fields, "question", read_text, ""):
        raise InputError('question_points: It needs a line question = "…" to ask for the answer.')
    if (whole := read_points(fields)) is not None and points > whole:
        raise InputError(
            f"question_points: They are part of the exercise's points, which are only {whole:g}."
        )
    return points


def read_switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"It must be true or false, without quotes, not {quote(value)}.")
    return value


def read_text(value: object) -> str:
    if not isinstance(value, str) or len(value) > MAX_TEXT:
        raise InputError(
            f"It must be text in quotes, of at most {MAX_TEXT:,} characters, not {quote(value)}."
        )
    if found := SWALLOWED.search(value):
        place = quote(value[found.start() + 1 :], 12)
        raise InputError(f"The backslash before {place} was read as an escape. {BACKSLASHES}")
    return value.strip()


def read_texts(value: object) -> tuple[str, ...]:
    """Read a list of texts. One text alone counts as a list of one."""
    return tuple(filter(None, map(read_text, value if isinstance(value, list) else [value])))


def read_choices(fields: Mapping[str, Any]) -> tuple[str, ...]:
    choices: tuple[str, ...] = read_key(fields, "choices", read_texts, [])
    if not 2 <= len(choices) <= 6:
        raise InputError('choices: Give 2 to 6, as in choices = ["It grows", "It shrinks"].')
    return choices


def read_correct(fields: Mapping[str, Any], choices: tuple[str, ...]) -> str:
    correct = fields.get("correct", "")
    if not isinstance(correct, str) or correct.strip() not in choices:
        raise InputError(f"correct: It must be one of the choices, not {quote(correct)}.")
    return correct.strip()


def read_name(value: object, known: Collection[str]) -> str:
    if not isinstance(value, str) or value not in known:
        raise InputError(f"There is no {quote(value)} here. {suggest(value, known)}")
    return value


def read_names(value: object, known: Collection[str]) -> frozenset[str]:
    return frozenset(read_name(name, known) for name in read_texts(value))
