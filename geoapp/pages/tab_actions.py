"""What the controls in a page's tabs do."""

from dataclasses import replace

from geoapp.analysis.arithmetic import nearest_example, take_update
from geoapp.analysis.seeds import Seeds
from geoapp.analysis.separability import apply_weights
from geoapp.analysis.survey import conduct, shown_survey
from geoapp.analysis.watch import Watch
from geoapp.errors import InputError, quote
from geoapp.lessons import Lesson, LogicLesson
from geoapp.lessons.base import MAX_EPOCHS
from geoapp.lessons.settings import read_whole
from geoapp.live.ticker import Ticker
from geoapp.pages.actions import Actions, Message
from geoapp.pages.layouts import LAYOUTS


class TabActions(Actions):
    def __init__(self, lesson: Lesson, ticker: Ticker, watch: Watch) -> None:
        super().__init__(lesson)
        self.ticker, self.watch = ticker, watch

    def do_tab(self, message: Message) -> None:
        name = message.get("value")
        if name not in [tab.name for tab in LAYOUTS[self.lesson.slug].tabs]:
            raise InputError(f"There is no tab {quote(name)}.")
        self.lesson.change(tab=name)

    def do_nearest_example(self, message: Message) -> None:
        self.do_example({"value": nearest_example(self.lesson) + 1})

    def do_take_update(self, message: Message) -> None:
        take_update(self.lesson)

    def do_trail(self, message: Message) -> None:
        self.lesson.trail = not self.lesson.trail

    def do_example(self, message: Message) -> None:
        points = self.lesson.points
        k = read_whole(message.get("value"), "The example", 1, len(points)) - 1
        if isinstance(self.lesson, LogicLesson):
            self.lesson.test(k)
        else:
            self.lesson.probe = points[k]

    def do_morph(self, message: Message) -> None:
        self.lesson.change(morph=message.get("value"))

    def do_apply_weights(self, message: Message) -> None:
        if isinstance(self.lesson, LogicLesson):
            apply_weights(self.lesson)

    def do_fix(self, message: Message) -> None:
        # The button's label is a promise, even if the evidence has moved on since it was drawn.
        if shown := self.watch.shown:
            self.watch.shown = None  # A double click must not lower a rate twice.
            shown.fix(self.lesson)

    def do_seeds(self, message: Message) -> None:
        fields = message.get("inputs")
        n = read_whole(message.get("value"), "The number of seeds", 1, 100)
        epochs = read_whole(
            fields[0] if isinstance(fields, list) and fields else None, "The epochs", 1, MAX_EPOCHS
        )
        self.ticker.start("seeds", conduct(self.lesson, Seeds(self.lesson, n, epochs)))

    def do_stop_seeds(self, message: Message) -> None:
        self.ticker.cancel("seeds")
        if self.lesson.survey:
            self.lesson.survey = replace(self.lesson.survey, working=False)

    def do_open_seed(self, message: Message) -> None:
        if survey := shown_survey(self.lesson):
            k = read_whole(message.get("value"), "The run", 0, survey.seeds.n - 1)
            self.lesson.restore(survey.seeds.run(k), survey.seeds.earlier_runs(k))

    def do_pin(self, message: Message) -> None:
        pinned = self.lesson.holding(self.lesson.run)
        pinned.probe = self.lesson.probe
        self.lesson.pinned = pinned

    def do_unpin(self, message: Message) -> None:
        self.lesson.pinned = None
