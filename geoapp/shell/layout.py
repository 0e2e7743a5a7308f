"""A page as an arrangement of cards. A lesson's own is the `LAYOUT` of its folder's page.py."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, NamedTuple

from geoapp.errors import InputError, quote, suggest
from geoapp.live.frames import Readout
from geoapp.live.pictures import readouts_of
from geoapp.model.folders import folders, has_module, lessons, module_of
from geoapp.model.lesson import Lesson
from geoapp.model.storage.links import split_names
from geoapp.plots.network import NETWORK
from geoapp.plots.picture import Picture
from geoapp.plots.pictures.loss_curve import loss_curve
from geoapp.plots.study import Study
from geoapp.shell import page_controls
from geoapp.shell.card import Action, Card, as_action, card_of
from geoapp.shell.cards import (
    ARITHMETIC,
    BAR,
    CODE,
    COMPARE,
    EDITOR,
    GRADIENTS,
    HIDDEN_SPACE,
    MATRICES,
    REMARKS,
    SEEDS,
    SETTINGS,
    SURFACE,
    TEXT,
)
from geoapp.shell.cards.softmax import SOFTMAX
from geoapp.shell.coursework import drafting, questions, tour
from geoapp.shell.work import opening, opening_files, sharing


class Tabs:
    """Cards that share one place, where one of them is open at a time.

    Any further cards of `spare` have no tab until they are opened from the Cards menu.
    """

    def __init__(self, *cards: Card, spare: "Tabs | None" = None) -> None:
        names = {card.name for card in cards}
        self.spare = tuple(c for c in spare.cards if c.name not in names) if spare else ()
        self.cards: tuple[Card, ...] = (*cards, *self.spare)

    def without(self, *cards: Card) -> "Tabs":
        return Tabs(*(card for card in self.cards if card not in cards))


class Button(NamedTuple):
    label: str
    action: Action
    explanation: str


USUAL_TABS = Tabs(MATRICES, ARITHMETIC, HIDDEN_SPACE, SURFACE, GRADIENTS, SEEDS, COMPARE, CODE)
EVERYWHERE = (
    *page_controls.READOUTS,
    *tour.READOUTS,
    *questions.READOUTS,
    *drafting.READOUTS,
    *SETTINGS.readouts,
)
Place = Card | Picture | Tabs
COURSE_PARTS = {
    "Geometry": "A row is a line, and a side of it. A column is an arrow to add.",
    "Learning": "Errors move the rows, and blame comes back along the columns.",
    "Images": "A row is a template. A column is a picture to add.",
    "Language": "A row is a key. A column is a letter’s embedding.",
}


@dataclass(frozen=True, eq=False)
class Layout:
    title: str
    subtitle: str = ""
    summary: str = ""  # For the gallery.
    upper: tuple[Place, ...] = (NETWORK,)
    lower: tuple[Place, ...] = (EDITOR, Tabs(*USUAL_TABS.cards, SOFTMAX), loss_curve())
    settings: tuple[str, ...] = ()  # Those that the lesson is about. The rest are folded away.
    scores: Mapping[str, str] = field(default_factory=lambda: {"loss": "Loss"})  # For the bar.
    # Menus of settings, or with a card inside. Without any, one menu holds all the rest.
    menus: Mapping[str, tuple[str, ...] | Card] | None = None
    buttons: tuple[Button, ...] = ()  # More for the bar.
    # Settings for a page whose address names none. Links and exercises start from the defaults.
    opens_with: Mapping[str, object] = field(default_factory=dict)
    part: str = ""  # Its heading in the Lessons menu and the gallery, such as "Geometry".

    @cached_property
    def rows(self) -> list[list[Card | Tabs]]:
        rows = (self.upper, self.lower)
        return [[card_of(p) if isinstance(p, Picture) else p for p in row] for row in rows]

    @cached_property
    def cards(self) -> dict[str, Card]:
        places = (place for row in self.rows for place in row)
        placed = (card for p in places for card in (p.cards if isinstance(p, Tabs) else [p]))
        return {card.name: card for card in (BAR, SETTINGS, REMARKS, *placed, TEXT)}

    @cached_property
    def tabs(self) -> tuple[Card, ...]:
        return next((p.cards for row in self.rows for p in row if isinstance(p, Tabs)), ())

    @cached_property
    def spare_tabs(self) -> tuple[Card, ...]:
        return next((p.spare for row in self.rows for p in row if isinstance(p, Tabs)), ())

    @cached_property
    def pictures(self) -> dict[str, Picture]:
        return {name: card.picture for name, card in self.cards.items() if card.picture}

    @cached_property
    def usual(self) -> tuple[str, ...]:
        """The names of the cards that an embed or a step shows if it names none."""
        return "plane" if "plane" in self.cards else next(iter(self.pictures), "text"), "bar"

    @cached_property
    def readouts(self) -> dict[Readout, Collection[str]]:
        """Every readout of the page with the cards that need it, as a `Feed` takes them."""
        needed: dict[Readout, list[str]] = {}
        for name, card in self._parts():
            for each in (*card.readouts, *(readouts_of(card.picture) if card.picture else ())):
                needed.setdefault(each, []).append(name)
        return {**needed, **dict.fromkeys(EVERYWHERE, ())}

    @cached_property
    def studies(self) -> dict[Study[Any], list[str]]:
        """Every study of the page, with the names of the cards that need it."""
        needed: dict[Study[Any], list[str]] = {}
        for name, card in self._parts():
            for each in (*card.studies, *(card.picture.studies if card.picture else ())):
                needed.setdefault(each, []).append(name)
        return needed

    @cached_property
    def actions(self) -> dict[str, tuple[Action, str]]:
        """Every action of the page by name, with the name of its card, or "" if it has none."""
        taps = (mark.tap for picture in self.pictures.values() for mark in picture.marks.values())
        loose = [*map(as_action, filter(None, taps)), *(button.action for button in self.buttons)]
        loose += [
            *page_controls.ACTIONS,
            *opening.ACTIONS,
            *opening_files.ACTIONS,
            *sharing.ACTIONS,
        ]
        loose += [*tour.ACTIONS, *questions.ACTIONS, *drafting.ACTIONS]
        owned = {each.name: (each, name) for name, card in self._parts() for each in card.actions}
        return {each.name: (each, "") for each in loose} | owned

    def needs_met(self, lesson: Lesson) -> dict[str, bool]:
        """Return, for each card that has a need, whether the lesson meets it just now."""
        return {name: card.needs(lesson) for name, card in self.cards.items() if card.needs}

    def offered(self, lesson: Lesson) -> list[str]:
        """Return the names of the cards whose needs the lesson meets."""
        met = self.needs_met(lesson)
        return [name for name in self.cards if met.get(name, True)]

    def folded(self, kind: type[Lesson]) -> Mapping[str, tuple[str, ...] | Card]:
        rest = tuple(n for n in kind.declared() if n not in (*self.settings, "speed"))
        return {"More": rest} if self.menus is None else self.menus

    def choose(self, names: Iterable[object]) -> tuple[str, ...]:
        """Return these names of cards, once each. An unknown name raises InputError."""
        chosen: list[str] = []
        for name in map(str, names):
            if name not in self.cards:
                raise InputError(f"There is no card {quote(name)}. {suggest(name, self.cards)}")
            chosen.append(name)
        if not chosen:
            raise InputError(f"Name at least one card: {', '.join(self.cards)}.")
        return tuple(dict.fromkeys(chosen))

    def choose_for_snapshot(self, names: str) -> tuple[str, ...]:
        chosen = self.choose(split_names(names))
        if live := [name for name in chosen if self.cards[name].needs_python]:
            raise InputError(f"The card {live[0]} needs Python, and a snapshot has none.")
        return chosen

    def _parts(self) -> list[tuple[str, Card]]:
        """Return each card with its name. A card inside a menu goes by the Settings card's name."""
        inside = [menu for menu in (self.menus or {}).values() if isinstance(menu, Card)]
        return [*self.cards.items(), *((SETTINGS.name, card) for card in inside)]


@cache
def layout_of(slug: str) -> Layout:
    """Return the layout of a lesson's page. A folder with no page.py gets the usual cards."""
    if not has_module(slug, "page"):
        return Layout(slug.replace("-", " ").replace("_", " ").capitalize())
    layout = getattr(module_of(slug, "page"), "LAYOUT", None)
    if not isinstance(layout, Layout):
        raise InputError(f"{folders()[slug] / 'page.py'}: It must define LAYOUT = Layout(...).")
    return layout


def layouts_by_part() -> dict[str, dict[str, Layout]]:
    """Return the lessons' layouts under their parts of the course. Those with none come last."""
    layouts = {slug: layout_of(slug) for slug in lessons()}
    named = (layout.part for layout in layouts.values() if layout.part)
    parts: dict[str, dict[str, Layout]] = {part: {} for part in (*COURSE_PARTS, *named)}
    for slug, layout in layouts.items():
        parts.setdefault(layout.part or "More lessons", {})[slug] = layout
    return {part: members for part, members in parts.items() if members}
