"""What the gallery, which has no Python, needs in order to hand an assignment's exercise in."""

from dataclasses import replace

from geoapp.course.goals import unmet
from geoapp.course.tour import Tour
from geoapp.errors import InputError
from geoapp.model.lesson import Lesson
from geoapp.model.storage.kept_work import KeptPart, run_parts
from geoapp.plots.view import View

STANDING = "standing"


def standing_parts(lesson: Lesson, view: View) -> dict[str, KeptPart]:
    """Return the extra parts that the browser keeps for an assigned exercise.

    They hold what is still missing, and each run of a hand-in that the other parts do not hold.
    """
    if not (exercise := view.whole_exercise) or not exercise.is_assigned:
        return {}
    tour, parts = Tour(exercise), dict[str, KeptPart]()
    if view.tour:
        tour = replace(view.tour, left=dict(view.tour.left))
        tour.note(lesson)
        for name, run in tour.handed_in().items():
            parts |= run_parts(f"handing/{name}", run)
    for name, run in view.removed.runs.items():
        parts |= run_parts(f"handing/{name}", run)
    last = tour.opening(tour.end).run if view.is_on_step else lesson.run
    if view.is_on_step or lesson.ahead:
        parts |= run_parts("handing", last)
    try:
        if view.tour:  # On a copy, since measuring a tour makes the scores exact.
            values = tour.values(type(lesson).holding(last))
        else:
            values = [goal.value(lesson) for goal in exercise.goals]
        missed = unmet(tour.goals(), values)
    except InputError as error:  # The file has gained a lock since a step was left.
        missed = [str(error)]
    standing = {
        "unmet": missed,
        "unanswered": [each.name for each in exercise.unanswered(view.replies)],
        "predictions": tour.predictions(),
    }
    return parts | {STANDING: KeptPart(standing, standing.copy)}
