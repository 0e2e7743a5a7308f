"""The controls that an exercise or a link takes away."""

from geoapp.course.steps import CONTROLS
from geoapp.live.frames import SETTINGS, Frame, readout
from geoapp.model.lesson import Lesson
from geoapp.plots.view import View

GOES_WITH = (("reset", "restart"), ("hidden", "layers"), ("train", "speed"))


def hidden_controls(lesson: Lesson, view: View) -> set[str]:
    hidden = {*lesson.settings.get("hide", ()), *(view.exercise.hide if view.exercise else ())}
    return hidden | {also for name, also in GOES_WITH if name in hidden}


@readout(SETTINGS, "exercise", "data", "tab", "offered")
def controls(lesson: Lesson, view: View) -> Frame:
    hidden, exercise = hidden_controls(lesson, view) | lesson.idle_settings(), view.exercise
    names = {*CONTROLS, *lesson.declared(), *lesson.hidable, "restart"}
    locked = exercise.locked if exercise else ()
    return {
        **{f"control/{name}": name not in hidden or name == view.tab for name in names},
        **{f"control/{name}": met and name not in hidden for name, met in view.offered.items()},
        **{f"offered/{name}": met for name, met in view.offered.items()},
        **{f"locked/{name}": name in locked for name in lesson.declared()},
        "training": "untrainable" if view.live and {"train", "step"} <= hidden else "",
        "free_play": not exercise,
        "link_hides": bool(lesson.settings.get("hide")) and not exercise,
    }
