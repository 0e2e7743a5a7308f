"""How one page looks at a lesson. Two views of one lesson can differ; the mathematics cannot."""

from typing import Any, NamedTuple

from geoapp.analysis.many_runs.survey import Survey
from geoapp.analysis.watch import Watch
from geoapp.arrays import Array
from geoapp.course.exercise import Exercise
from geoapp.course.revisions.records import NOTHING_REMOVED, Removed
from geoapp.course.tour import Tour
from geoapp.model.lesson import Lesson
from geoapp.model.looks import Looks
from geoapp.model.parameters import state


class Finding(NamedTuple):
    subject: tuple[object, ...]  # The values that a study was last begun with.
    result: Any


class Handwriting(NamedTuple):
    strokes: tuple[Array, ...]
    gesture: object  # The drag that drew the last of them.
    probe: Array  # Their image.


class View(Looks):
    """The state of one page that shows a lesson.

    What is declared here stays on its page, while the parameters inherited from `Looks` go into
    links and files.
    """

    cards: tuple[str, ...] | None = state(None, "The cards that were chosen, or None for them all.")
    tab: str = state("", "The card that is open among the tabs.")
    shown: frozenset[str] = state(frozenset(), "The cards that are on show, by those two.")
    offered: dict[str, bool] = state({}, "For each card that has a need, whether it is met.")
    exercise: Exercise | None = state(None, "The exercise that is being done.")
    tour: Tour | None = state(None, "The way through an exercise's steps, if it has any.")
    step: tuple[int, int] = state((0, -1), "The tour's step, and the answer to its prediction.")
    marks: dict[str, str] = state({}, "What the step's text can point at, with the colours.")
    replies: dict[str, str] = state({}, "To the exercise's questions, by their keys.")
    removed: Removed = state(NOTHING_REMOVED, "The work on what the exercise no longer has.")
    typing: str = state("", "The key of the question whose reply is still being typed.")
    draft: tuple[dict[str, Any], ...] = state((), "The steps of a tour that is being written.")

    handwriting: Handwriting | None = state(None, "What was last drawn on the pad.")
    brush: int | str = state("probe", "What a drag does: probe, erase, a class, raise or lower.")
    hovered: tuple[str, str] = state(("", ""), "The `hover` mark and its part under the pointer.")
    held_scale: tuple[object, float] | None = state(None, "A drag, and the scale that it began at.")
    survey: Survey | None = state(None, "What training many runs has shown so far.")
    findings: dict[object, Finding] = state(None, "What each study has found: see study.py.")
    form: Any = state(None, "What a lesson's own form holds, that is not in the lesson.")
    mistyped: tuple[str, object, str] | None = state(
        None, "A setting whose field holds refused text, the value in force, and what is wrong."
    )

    live: bool = state(True, "Whether Python answers the page. If not, a recording does.")

    works_in_slices = False  # Whether a page does the studies' work between its frames.
    dragged: tuple[object, Array] | None = None  # The gesture under way, and where it has got to.

    def __init__(self, **values: Any) -> None:
        super().__init__(findings={}, **values)
        self.diagnosis = Watch()

    @property
    def is_on_step(self) -> bool:
        return self.tour is not None and self.tour.here < self.tour.end

    @property
    def lights_alone(self) -> bool:
        """Whether the browser lights parts without asking Python: in a recording, or on a step."""
        return not self.live or self.is_on_step

    @property
    def whole_exercise(self) -> Exercise | None:
        """The exercise with all its steps. On a tour, `exercise` is only the present step."""
        return self.tour.exercise if self.tour else self.exercise

    def anchor_for(self, lesson: Lesson) -> Array | None:
        """Return the point near which the selected line's normal is drawn, if one is set."""
        return self.anchor[1] if self.anchor and self.anchor[0] == lesson.selection else None

    def survey_of(self, lesson: Lesson) -> Survey | None:
        """Return the survey of many runs, if it is on show and still about these settings."""
        survey = self.survey if "seeds" in self.shown else None
        return survey if survey and survey.is_about(lesson) else None
