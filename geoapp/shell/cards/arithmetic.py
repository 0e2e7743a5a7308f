"""One training step, stage by stage, with its real numbers."""

import numpy as np

from geoapp.analysis import arithmetic
from geoapp.analysis.arithmetic import NO_TARGET, nearest_example, stage_at, stages
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.model.settings import read_whole
from geoapp.plots.picture import perceptron
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action
from geoapp.shell.cards.arithmetic_formulas import Formulas
from geoapp.shell.cards.weights import entries_on_show, shown_blocks
from geoapp.shell.markup import render, render_once
from geoapp.shell.page import Page


@readout(
    "network", "data", "curve", SETTINGS, "probe", "selection", "stage", "running", "tour", rest=0.2
)
def walk(lesson: Lesson, view: View) -> Frame:
    formulas, stage, every = Formulas(lesson), stage_at(lesson, view.stage), stages(lesson)
    sentence, lines = formulas.of_stage(stage)
    titles = {
        "forward": "Forwards to",
        "back": "Back to",
        "update": "Update",
        "loss": "The loss at",
    }
    where = "the output" if stage.layer == len(lesson.layers) else f"hidden layer {stage.layer}"
    place = every.index(stage)
    return {
        "stage": f"{place + 1}/{len(every)}  {titles[stage.kind]} {where}",
        "stage_buttons": render(
            "readouts/stage_buttons", place=place, last=len(every) - 1, on_tour=bool(view.tour)
        ),
        "example": "" if formulas.example is None else formulas.example + 1,
        "no_target": NO_TARGET if formulas.example is None else "",
        "n_examples": f"of {len(lesson.data.X):,}" * (len(lesson.data.X) > 1),
        "formulas": render(
            "readouts/formulas", sentence=sentence, lines=lines, chain=formulas.chain_rule()
        ),
    } | _update_table(lesson, view, formulas)


def _update_table(lesson: Lesson, view: View, formulas: Formulas) -> Frame:
    """Return the table of the stage's weights, then its biases, before and after the update."""
    kind, k = stage_at(lesson, view.stage)
    if kind != "update" or formulas.example is None or formulas.step.after is None:
        return {"update_table": ""}
    (block,) = shown_blocks(lesson, k)
    layout = {"notation": lesson.notation, "sizes": lesson.sizes, "digits": lesson.digits}
    before, after = (np.column_stack(n.layers[k - 1]) for n in (lesson, formulas.step.after))
    return {
        "update_table": render_once("readouts/update_table", k=k, block=block[-2:], **layout),
        "before_update": entries_on_show(lesson, k, before),
        "after_update": entries_on_show(lesson, k, after),
        "paused": not lesson.running,
    }


@action()
def stage(page: Page, message: Message) -> None:
    page.view.stage = read_whole(message.get("value"), "The stage", 0, 100)


@action()
def example(page: Page, message: Message) -> None:
    page.lesson.test(
        read_whole(message.get("value"), "The example", 1, len(page.lesson.data.X)) - 1
    )


@action(name="nearest_example")
def go_to_nearest(page: Page, message: Message) -> None:
    page.lesson.test(nearest_example(page.lesson))


@action("step", trains=True)
def take_update(page: Page, message: Message) -> None:
    arithmetic.take_update(page.lesson)


ARITHMETIC = Card(
    "arithmetic",
    "Arithmetic",
    "cards/arithmetic",
    readouts=(walk,),
    actions=(stage, example, go_to_nearest, take_update),
    needs=perceptron,
    recorded=lambda lesson: [("stage", k) for k in range(len(stages(lesson)))],
)
