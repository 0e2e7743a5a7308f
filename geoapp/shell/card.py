"""A card is the unit of a page: a picture or a panel, with all that it reads and does."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from geoapp.live.frames import Readout
from geoapp.model.lesson import Lesson
from geoapp.plots.gestures import OnTap
from geoapp.plots.picture import Picture, Requirement
from geoapp.plots.study import Study
from geoapp.slices import Slices

if TYPE_CHECKING:
    from geoapp.shell.page import Page

Message = Mapping[str, Any]  # Every value in it came from a browser.
Perform = Callable[["Page", Message], Slices[None] | None]


@dataclass(frozen=True, eq=False)
class Action:
    """What a control does. `<button data-do="step">` sends a message to the action named step."""

    name: str
    perform: Perform
    controls: tuple[str, ...] = ()  # An exercise or a link that hides one of these refuses it.
    trains: bool = False
    # An action that may take long is a generator, and this is what the user reads meanwhile.
    doing: str = ""
    holds: bool = False  # Until it ends, the visitor's later actions wait.


def action(
    *controls: str, name: str = "", trains: bool = False, doing: str = "", holds: bool = False
) -> Callable[[Perform], Action]:
    return lambda perform: Action(name or perform.__name__, perform, controls, trains, doing, holds)


def as_action(tap: OnTap) -> Action:
    """Return an action that does what a tap on a mark does, so that a button can send it too."""
    return Action(
        tap.__name__, lambda page, said: tap(page.lesson, page.view, said.get("value", ""))
    )


@dataclass(frozen=True, eq=False)
class Card:
    name: str
    title: str = ""  # Markdown with maths. Without one, the template brings its own heading.
    template: str = ""  # One of the shell's, or "./NAME" for one in the lesson's `templates`.
    picture: Picture | None = None  # After the template's markup, or alone.
    readouts: tuple[Readout, ...] = ()
    actions: tuple[Action, ...] = ()
    studies: tuple[Study[Any], ...] = ()  # Those of its read-outs. A picture lists its own.
    is_strip: bool = False  # A line of controls across the page, with no frame around it.
    needs_python: bool = False  # If so, a snapshot leaves it out.
    needs: Requirement | None = None  # Where the lesson lacks this, the card is not offered.
    brings: tuple[str, ...] = ()  # Cards that are chosen along with it.
    settings: tuple[str, ...] = ()  # Those that it has controls for. A step leaves them on.
    # The actions whose answers a snapshot records, as (name, value).
    recorded: Callable[[Lesson], list[tuple[str, int]]] = lambda lesson: []

    @property
    def kind(self) -> str:
        return "strip" if self.is_strip else "panel" if self.template else "picture"


def card_of(picture: Picture, **more: Any) -> Card:
    return Card(picture.name, picture.title, picture=picture, needs=picture.needs, **more)
