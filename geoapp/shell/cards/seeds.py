"""Many seeds at once: was this run unlucky?"""

from dataclasses import replace

from geoapp.analysis.seeds import MAX_SEEDS, Seeds
from geoapp.analysis.survey import conduct
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.lesson import MAX_EPOCHS, Lesson
from geoapp.model.settings import read_whole
from geoapp.plots import portraits
from geoapp.plots.view import View
from geoapp.shell.card import Card, Message, action, as_action
from geoapp.shell.markup import render
from geoapp.shell.page import Page


@readout("survey", "data", "shown", SETTINGS, rest=0.2)
def many_seeds(lesson: Lesson, view: View) -> Frame:
    if (survey := view.survey_of(lesson)) is None:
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


@action(trains=True)
def seeds(page: Page, message: Message) -> None:
    fields = message.get("inputs")
    n = read_whole(message.get("value"), "The number of seeds", 1, MAX_SEEDS)
    epochs = fields[0] if isinstance(fields, list) and fields else None
    runs = Seeds(page.lesson, n, read_whole(epochs, "The epochs", 1, MAX_EPOCHS))
    job = conduct(page.lesson, runs, lambda survey: setattr(page.view, "survey", survey))
    page.ticker.start("seeds", job)


@action()
def stop_seeds(page: Page, message: Message) -> None:
    page.ticker.cancel("seeds")
    if page.view.survey:
        page.view.survey = replace(page.view.survey, working=False)


SEEDS = Card(
    "seeds",
    "Many seeds",
    "cards/seeds",
    portraits.SEEDS,
    readouts=(many_seeds,),
    actions=(seeds, stop_seeds, as_action(portraits.open_seed)),
    needs_python=True,
)
