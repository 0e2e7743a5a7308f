"""What a page shows at a step of a tour, and whether its lesson has all that the step names."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from geoapp.course.exercise import Exercise
from geoapp.course.files.keys import read_name
from geoapp.course.steps import Step
from geoapp.errors import at
from geoapp.model.folders import lesson_named
from geoapp.model.lesson import Lesson
from geoapp.shell.coursework import step_text

if TYPE_CHECKING:
    from geoapp.shell.layout import Layout


def bar_controls(layout: Layout) -> set[str]:
    return {"train", "step", "reset", "speed", *(button.action.name for button in layout.buttons)}


def cards_at(step: Step, layout: Layout) -> tuple[str, ...]:
    """Return the names of a step's cards. A step that names a button gets the bar that holds it."""
    needs_bar = not bar_controls(layout).isdisjoint(step.controls)
    return layout.choose([*(step.cards or layout.usual), *["bar"] * needs_bar])


def lead_at(step: Step, cards: Sequence[str]) -> str:
    """Return the name of the step's card to show where there is room for only one.

    Unless the step names it, it is the one whose marks the words point at most, or the plane.
    """
    targets = (each for text in texts_of(step).values() for each in step_text.targets(text))
    pointed = [name.partition("/")[0] for kind, name in targets if kind == "mark"]
    return step.lead or max(cards, key=lambda card: (pointed.count(card), card == "plane"))


def marks_at(step: Step, layout: Layout) -> dict[str, str]:
    """Return the marks that a step's text can point at, each with its colour."""
    cards = cards_at(step, layout)
    return step_text.mark_colours(p for name, p in layout.pictures.items() if name in cards)


def hidden_at(step: Step, layout: Layout, kind: type[Lesson]) -> set[str]:
    """Return the controls that a step hides. Where it names none of a card's, the card has all."""
    cards, named, on_bar = cards_at(step, layout), set(step.controls), bar_controls(layout)
    on_cards = {name for card in cards for name in layout.cards[card].settings}
    settings = kind.declared().keys() - on_bar - on_cards
    hidden = (on_bar if named & on_bar or "bar" not in cards else {"speed"}) - named
    if "arithmetic" in cards:  # Its button for one update goes with Step.
        hidden -= {"step"}
    return hidden | (settings - named if named & settings or "settings" not in cards else set())


def texts_of(step: Step) -> dict[str, str]:
    texts, prediction = {"text": step.text, "hint": step.hint}, step.prediction
    if prediction:
        texts |= {"prediction: ask": prediction.ask, "prediction: explain": prediction.explain}
    for number, question in enumerate(step.questions, start=1):
        texts[f"questions number {number}: ask"] = question.ask
        if not question.is_marked:
            texts[f"questions number {number}: explain"] = question.explain
    return texts


def check_steps(exercise: Exercise, layout: Layout) -> None:
    kind = lesson_named(exercise.lesson)
    for number, step in enumerate(exercise.steps, start=1):
        with at(f"[[steps]] number {number}"):
            with at("cards"):
                marks = marks_at(step, layout)
            if step.lead:
                with at("lead"):
                    read_name(step.lead, cards_at(step, layout))
            with at("controls"):
                for name in step.controls:
                    read_name(name, [*sorted(bar_controls(layout)), *kind.declared()])
            for key, text in texts_of(step).items():
                with at(key):
                    step_text.check(text, kind, step.names, marks)
