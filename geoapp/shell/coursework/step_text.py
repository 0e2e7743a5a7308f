"""A step's text: words that point into the pictures, and numbers that follow the network.

`[this unit](unit:h1)`, `[its weight](edge:x1-h1)` and `[the points](mark:plane/samples)` point.
`{{accuracy}}`, `{{h1}}`, `{{x1-h1}}` and `{{bias h1}}` are live numbers.
"""

import math
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from urllib.parse import unquote

from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from geoapp.course.files.keys import read_name
from geoapp.model.editing.notation import Notation, PartNames, Phrase
from geoapp.model.editing.parts import Part, lit_by
from geoapp.model.lesson import Lesson
from geoapp.model.reports import score_text, share_text
from geoapp.plots import palette
from geoapp.plots.marks import Mark
from geoapp.plots.picture import Picture
from geoapp.shell.typeset import new_markdown

LIVE = re.compile(r"\{\{\s*([^{}:]{1,60}?)\s*\}\}")
KINDS = ("unit", "edge", "mark")
COLOURS = (*palette.NAMED, "ink", "accent")


def _read_live_number(state: StateInline, silent: bool) -> bool:
    if not (found := LIVE.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("html_inline", "", 0)
        token.content = Markup('<b class="live" data-text="live:{}"></b>').format(found[1])
        token.meta = {"live": found[1]}
    state.pos = found.end()
    return True


_markdown = new_markdown()
_markdown.inline.ruler.push("live", _read_live_number)


def _words(blocks: Iterable[Token]) -> Iterator[Token]:
    return (token for block in blocks for token in block.children or ())


def _target(token: Token) -> tuple[str, str] | None:
    kind, _, name = str(token.attrGet("href")).partition(":")
    return (kind, unquote(name)) if kind in KINDS else None


@lru_cache(maxsize=1024)
def live_names(text: str) -> tuple[str, ...]:
    return tuple(t.meta["live"] for t in _words(_markdown.parse(text)) if "live" in t.meta)


def typeset(text: str, lesson: Lesson, marks: Mapping[str, str]) -> Markup:
    """Return a step's text as HTML. A word that points at a removed unit is left plain."""
    blocks, tag = _markdown.parse(text), "a"
    for token in _words(blocks):
        if token.type == "link_open":
            target = _target(token)
            token.tag = tag = "span" if target else "a"
            if target:
                token.attrs = {**_pointing(*target, token.attrGet("title"), lesson, marks)}
        elif token.type == "link_close":
            token.tag = tag
    return Markup(_markdown.renderer.render(blocks, _markdown.options, {}))


def _pointing(
    kind: str, name: str, colour: object, lesson: Lesson, marks: Mapping[str, str]
) -> dict[str, str]:
    if kind == "mark":
        tone, lights = marks[name], {"data-mark": name}
    elif part := lesson.notation.parts.get(name):
        tone = palette.unit_colour(part, lesson.sizes)
        lights = {"data-parts": " ".join(map(str, lit_by(part, lesson.sizes)))}
        if not part.is_unit:  # An edge has the colour of its sign, which may change.
            lights["data-state"] = f"signs:{name}"
    else:
        return {}
    style = f"--tone: {f'var(--{colour})' if colour else tone}"
    return {"class": "pointer", "tabindex": "0", "style": style, **lights}


def mark_colours(pictures: Iterable[Picture]) -> dict[str, str]:
    every = ((p.name, name, mark) for p in pictures for name, mark in p.marks.items())
    return {f"{picture}/{name}": _colour_of(mark) for picture, name, mark in every if mark.drawn}


def _colour_of(mark: Mark) -> str:
    roles = {colour: role for role, colour in palette.THEMES["light"].items()}
    for key in ("color", "fill_color", "line_color", "text_color"):
        if isinstance(colour := mark.style.get(key), str) and colour != palette.CARD:
            return f"var(--{roles[colour]})" if colour in roles else colour
    return "var(--accent)"


def signs(text: str, lesson: Lesson) -> dict[str, int]:
    """Return the sign, −1 or 1, of each weight that a text points at, by the weight's name."""
    parts = lesson.notation.parts
    names = (name for kind, name in targets(text) if kind == "edge" and name in parts)
    return {name: -1 if _value(lesson, parts[name]) < 0 else 1 for name in names}


@lru_cache(maxsize=1024)
def targets(text: str) -> tuple[tuple[str, str], ...]:
    """Return the kind and the name of each thing that a text points at."""
    return tuple(filter(None, map(_target, _words(_markdown.parse(text)))))


@lru_cache(maxsize=16)
def numbers(kind: type[Lesson], notation: Notation) -> Mapping[str, Callable[[Lesson], str]]:
    """Return the function that writes each live number, by the number's name."""
    measures = [name for name, measure in kind.measures.items() if not measure.options]
    value = Phrase("{}", lambda part: True, lambda part: partial(_part_text, part, False))
    bias = Phrase("bias {}", notation.has_bias, lambda part: partial(_part_text, part, True))
    others = {
        **{name: partial(_setting_text, name) for name in kind.declared()},
        **{name: partial(_measure_text, name) for name in measures},
        "epoch": partial(_measure_text, "epochs"),
    }
    return PartNames(notation, value, bias, others=others)


def _setting_text(name: str, lesson: Lesson) -> str:
    return lesson.setting(name).shown(lesson.settings[name])


def _measure_text(name: str, lesson: Lesson) -> str:
    measure = lesson.measures[name]
    value = measure.compute(lesson)
    if measure.kind == "count":
        return f"{value:,.0f}"
    return share_text(value) if measure.kind == "share" else score_text(name, value, lesson.digits)


def _part_text(part: Part, is_bias: bool, lesson: Lesson) -> str:
    value = lesson.value_of(part) if is_bias else _value(lesson, part)
    return "?" if math.isnan(value) else f"{value:z.{lesson.decimals}f}".replace("-", "−")


def _value(lesson: Lesson, part: Part) -> float:
    """Return a weight's value, or a unit's activation at the probe."""
    if part.is_unit:
        return float(lesson.trace().A[part.layer][0, part.unit])
    return lesson.value_of(part)


def check(
    text: str, kind: type[Lesson], notations: Iterable[Notation], marks: Iterable[str]
) -> None:
    """Raise InputError if the text uses a name that none of these networks and pictures has."""
    notations = list(notations)
    units, edges = Phrase("{}", lambda p: p.is_unit), Phrase("{}", lambda p: not p.is_unit)
    known: dict[str, list[Collection[str]]] = {
        "live": [numbers(kind, each) for each in notations],
        "unit": [PartNames(each, units) for each in notations],
        "edge": [PartNames(each, edges) for each in notations],
        "mark": [list(marks)],
    }

    def check_name(sort: str, name: str) -> None:
        read_name(name, next((names for names in known[sort] if name in names), known[sort][-1]))

    for token in _words(_markdown.parse(text)):
        if "live" in token.meta:
            check_name("live", token.meta["live"])
        elif target := _target(token):
            check_name(*target)
            read_name(token.attrGet("title") or "ink", COLOURS)
