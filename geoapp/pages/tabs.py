"""The views behind a page's tabs. One that is closed computes nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from geoapp.analysis.arithmetic import NO_TARGET, current_stage, stages
from geoapp.analysis.hidden_space import stop_names
from geoapp.analysis.naming import unit_names
from geoapp.analysis.separability import Inseparable, verdict
from geoapp.analysis.survey import shown_survey
from geoapp.analysis.watch import Watch
from geoapp.lessons import Lesson, LogicLesson
from geoapp.live.frames import Frame, Source, source
from geoapp.pages.exercises import hidden_controls
from geoapp.pages.formulas import Formulas
from geoapp.pages.markup import render, render_once
from geoapp.plots import hidden_space, portraits
from geoapp.plots.marks import Picture
from geoapp.runs.reports import score_text

RUN = ("network", "data", "curve")


@dataclass(frozen=True, eq=False)
class Tab:
    """Its markup is the macro of the same name in tabs.html."""

    name: str
    label: str
    readout: Callable[..., Frame] | None = None
    parameters: tuple[str, ...] = ()
    picture: Picture | None = None

    def sources(self, kind: type[Lesson]) -> Iterator[Source]:
        if self.readout:
            parameters = (*self.parameters, *kind.declared(), "tab")
            yield Source(self.readout, parameters, lambda lesson: lesson.tab == self.name, rest=0.2)


def strip(lesson: Lesson, tabs: tuple[Tab, ...]) -> Frame:
    offered = [tab for tab in tabs if tab.name not in hidden_controls(lesson)]
    shown = {f"tab/{tab.name}": tab.name == lesson.tab for tab in tabs}
    return {"tab": lesson.tab, "strip": render("strip", tabs=offered, chosen=lesson.tab), **shown}


def diagnosis(watch: Watch) -> Source:
    @source(*RUN, "status", "running", "exercise", rest=0.5)
    def read(lesson: Lesson) -> Frame:
        found = watch.look(lesson)
        return {"diagnosis": found.sentence, "fix": found.button} if found else {"diagnosis": ""}

    return read


def arithmetic(lesson: Lesson) -> Frame:
    formulas, stage, every = Formulas(lesson), current_stage(lesson), stages(lesson)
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
        "stage_buttons": render("stage_buttons", place=place, last=len(every) - 1),
        "example": "" if formulas.example is None else formulas.example + 1,
        "no_target": NO_TARGET if formulas.example is None else "",
        "n_examples": f"of {len(lesson.points):,}" * (len(lesson.points) > 1),
        "formulas": render("formulas", sentence=sentence, lines=lines, chain=formulas.chain_rule()),
    } | _update_table(lesson, formulas)


def _update_table(lesson: Lesson, formulas: Formulas) -> Frame:
    """Each weight and bias of the stage's layer, before and after. The biases come last."""
    kind, k = current_stage(lesson)
    if kind != "update" or formulas.example is None or formulas.step.after is None:
        return {"update_table": ""}
    layout = {"notation": lesson.notation, "sizes": lesson.sizes, "digits": lesson.digits}
    return {
        "update_table": render_once("update_table", k=k, **layout),
        "before_update": np.column_stack(lesson.layers[k - 1]),
        "after_update": np.column_stack(formulas.step.after.layers[k - 1]),
        "paused": not lesson.running,
    }


def morphing(lesson: Lesson) -> Frame:
    names, last = stop_names(lesson), len(lesson.layers)
    k = round(lesson.morph * last)
    n = lesson.project(lesson.probe[None]).shape[1] if k == 0 else lesson.sizes[k]
    how = {
        1: "One number, drawn left to right.",
        2: "Two numbers, drawn as they are.",
        3: "Three numbers. Drag the picture to turn it.",
    }.get(
        n,
        f"{n} numbers, seen along the two directions that best predict the output and height.",
    )
    if n > 3 and lesson.sizes[-1] > 2:
        how = f"{n} numbers, seen along the two directions that best tell the classes apart."
    if k == 0 and n != len(lesson.probe):
        how = "As in the picture of the data."
    return {
        "morph": lesson.morph,
        "stops": render("stops", names=names, chosen=k),
        "projection": f"At the {names[k]}. {how}".replace("the layer", "layer"),
    }


def why(lesson: LogicLesson) -> Frame:
    found, rows = verdict(lesson.table), lesson.points.astype(int).tolist()
    named = [(part, lesson.notation.name(part), name) for part, name in unit_names(lesson)]
    return {
        "why": render(
            "why", found=found, impossible=isinstance(found, Inseparable), lesson=lesson, rows=rows
        ),
        "learned": render("learned", named=named, sizes=lesson.sizes),
    }


@source("data", "tab")
def proof(lesson: LogicLesson) -> Frame:
    """Marks, in the truth table, the four rows that no single unit can tell apart."""
    marked = np.zeros(len(lesson.points), np.uint8)
    if lesson.tab == "why" and isinstance(found := verdict(lesson.table), Inseparable):
        marked[[*found.true_rows, *found.false_rows]] = 1
    return {"proof": marked}


def many_seeds(lesson: Lesson) -> Frame:
    if (survey := shown_survey(lesson)) is None:
        return {"survey": "", "surveying": False, "survey_idle": True, "seed_list": ""}
    seeds, n_solved = survey.seeds, int(survey.solved.sum())
    unfinished = int((~survey.finished & ~survey.solved).sum())
    progress = f"Epoch {survey.epoch:,} of {seeds.epochs:,}. " * bool(unfinished)
    rest = f", {unfinished} unfinished" * bool(unfinished)
    return {
        "survey": f"{progress}{n_solved} of {seeds.n} solved ({seeds.criterion}){rest}.",
        "surveying": survey.working,
        "survey_idle": not survey.working,
        "seed_list": render(
            "seed_list", seeds=seeds.seeds, solved=survey.solved, chosen=lesson.seed
        ),
    }


def comparison(lesson: Lesson) -> Frame:
    if (pinned := lesson.pinned) is None:
        return {"differences": "", "is_pinned": False}
    changed = [
        (
            lesson.setting(name).label,
            lesson.setting(name).shown(pinned.settings[name]),
            lesson.setting(name).shown(value),
        )
        for name, value in lesson.settings.items()
        if name not in lesson.display and value != pinned.settings[name]
    ]
    changed += [
        (name.title(), "one", "another")
        for name, own in lesson.own.items()
        if own is not pinned.own[name]
    ]
    results = [("Epoch", pinned.epoch, lesson.epoch)] + [
        (
            name.replace("_", " ").capitalize(),
            *(score_text(name, run.scores[name]) for run in (pinned, lesson)),
        )
        for name in ("loss", "test_loss", "accuracy")
        if name in lesson.scores and name in pinned.scores
    ]
    return {
        "differences": render("differences", changed=changed, results=results),
        "is_pinned": True,
    }


WEIGHTS = Tab("weights", "Weights")
WHY = Tab("why", "Why?", why, RUN)
ARITHMETIC = Tab(
    "arithmetic", "Arithmetic", arithmetic, (*RUN, "probe", "selection", "stage", "running")
)
HIDDEN_SPACE = Tab(
    "hidden_space", "Hidden space", morphing, ("morph", "data"), hidden_space.HIDDEN_SPACE
)
SEEDS = Tab("seeds", "Many seeds", many_seeds, ("survey", "data"), portraits.SEEDS)
COMPARE = Tab("compare", "Compare", comparison, (*RUN, "scores", "pinned"), portraits.COMPARISON)
CODE = Tab("code", "Code")

USUAL = (WEIGHTS, ARITHMETIC, HIDDEN_SPACE, SEEDS, COMPARE, CODE)
