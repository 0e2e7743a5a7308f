"""The scheduler that keeps the studies of the cards on show up to date, as a ticker's jobs."""

from collections.abc import Collection, Mapping
from time import monotonic
from typing import Any

from geoapp.live.ticker import Job, Ticker
from geoapp.plots.study import Study
from geoapp.plots.view import Finding, View

REST = 0.25  # Seconds between two beginnings, while the lesson trains.


class Studies:
    def __init__(
        self, ticker: Ticker, view: View, cards: Mapping[Study[Any], Collection[str]]
    ) -> None:
        self.ticker, self.lesson, self.view, self.cards = ticker, ticker.lesson, view, cards
        self._began: dict[Study[Any], float] = {}

    def tend(self) -> None:
        """Start the studies that are out of date. During training, one under way finishes first."""
        lesson, view, now = self.lesson, self.view, monotonic()
        for each, cards in self.cards.items():
            name, last = f"study {id(each)}", view.findings.get(each, Finding((), None))
            is_at_work = name in self.ticker.jobs
            if view.shown.isdisjoint(cards):
                if is_at_work:
                    self.ticker.cancel(name)
                    view.findings[each] = last._replace(subject=())
            elif not each.is_current(lesson, view):
                must_wait = is_at_work or now < self._began.get(each, -REST) + REST
                if not (lesson.running and must_wait):
                    view.findings[each] = last._replace(subject=each.subject(lesson, view))
                    self._began[each] = now
                    self.ticker.start(name, self._job(each))

    def _job(self, each: Study[Any]) -> Job:
        view = self.view
        for result in each.work(self.lesson, view):
            if result is not None:
                view.findings = view.findings | {each: view.findings[each]._replace(result=result)}
            yield
