"""The Many runs card, which shows whether a run was unlucky and what a setting changes."""

from dataclasses import replace

from geoapp.analysis.many_runs.suggestions import suggested
from geoapp.analysis.many_runs.survey import conduct
from geoapp.analysis.seeds import MAX_SEEDS
from geoapp.analysis.sweep import Sweep
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.lesson import MAX_EPOCHS, Lesson
from geoapp.model.settings import read_whole
from geoapp.plots.pictures import many_runs
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action, as_action
from geoapp.shell.hidden_controls import hidden_controls
from geoapp.shell.markup import render
from geoapp.shell.page import Page
from geoapp.slices import Slices

MOST_RUNS = 200  # More would be too small to see.
SEEDS_A_VALUE = 3


@readout("survey", "network", "data", "shown", SETTINGS, rest=0.2)
def tally(lesson: Lesson, view: View) -> Frame:
    if (survey := view.survey_of(lesson)) is None:
        return {"survey": "", "surveying": False, "survey_idle": True, "seed_list": ""}
    sweep, verdicts = survey.sweep, survey.verdicts()
    progress = f"Epoch {survey.epoch:,} of {sweep.epochs:,}. " * ("unfinished" in verdicts)
    solved = f"{verdicts.count('solved')} of {len(sweep)} solved ({sweep.criterion})"
    rest = [f"{verdicts.count(v)} {v}" for v in ("diverged", "unfinished") if v in verdicts]
    return {
        "survey": f"{progress}{', '.join([solved, *rest])}.",
        "surveying": survey.working,
        "survey_idle": not survey.working,
        "seed_list": render(
            "readouts/seed_list",
            names=survey.names(),
            verdicts=verdicts,
            chosen=survey.opened(lesson),
        ),
    }


@readout(SETTINGS, "exercise")
def variable(lesson: Lesson, view: View) -> Frame:
    """Report which settings may be varied. A table's columns may not, until there is a table."""
    fixed = {*hidden_controls(lesson, view), *lesson.idle_settings()}
    fixed |= lesson.rules.locked if lesson.rules else set()
    fixed |= {name for name in lesson.private if not lesson.settings[name]}
    return {f"variable/{name}": name not in fixed for name in lesson.declared()}


@action()
def vary(page: Page, message: Message) -> None:
    """Fill in the form for the setting that was chosen. From there on it is the user's."""
    lesson, name = page.lesson, str(message.get("value") or "")
    n = SEEDS_A_VALUE if name else MAX_SEEDS if lesson.measure_stack else 20
    page.channel.post(
        sweep_values=suggested(lesson, name) if name else "",
        sweep_seeds=1 if lesson.rules and "seed" in lesson.rules.locked else n,
    )


@action(trains=True, doing="Setting up the runs", holds=True)
def seeds(page: Page, message: Message) -> Slices[None]:
    """Start training many runs.

    The message's inputs are the setting and its values, which may both be left out, and the epochs.
    """
    fields = message.get("inputs")
    name, values, epochs = ["", "", "", *(fields if isinstance(fields, list) else ())][-3:]
    page.refuse_if_hidden(name := str(name))
    n = read_whole(message.get("value"), "The number of seeds", 1, MAX_SEEDS)
    epochs = read_whole(epochs, "The epochs", 0, MAX_EPOCHS)
    values = str(values) if name else ""
    sweep = Sweep(page.lesson, name, values, n, epochs, most_runs=MOST_RUNS, in_slices=True)
    yield from sweep.making
    job = conduct(page.lesson, sweep, lambda survey: setattr(page.view, "survey", survey))
    page.ticker.start("seeds", job)


@action()
def stop_seeds(page: Page, message: Message) -> None:
    page.ticker.cancel("seeds")
    if page.view.survey:
        page.view.survey = replace(page.view.survey, working=False)


SEEDS = Card(
    "seeds",
    "Many runs",
    "cards/seeds",
    many_runs.SEEDS,
    readouts=(tally, variable),
    actions=(vary, seeds, stop_seeds, as_action(many_runs.open_seed)),
    needs_python=True,
)
