"""Small helpers for tests of lessons and runs."""

import json

from geoapp.model.folders import lessons
from geoapp.model.storage.saved import write_run
from geoapp.shell.layout import COURSE_PARTS, layout_of

LESSONS = lessons()
LAYOUTS = {slug: layout_of(slug) for slug in LESSONS}
IN_COURSE = [slug for slug, layout in LAYOUTS.items() if layout.part in COURSE_PARTS]
FOUR = ("rows", "columns", "mixed", "logic")
GEOMETRY = FOUR[:3]
# The last lesson of each part of the course, for a test that is too dear to run on every lesson.
ONE_OF_EACH_PART = tuple({LAYOUTS[slug].part: slug for slug in IN_COURSE}.values())


def offering(card):
    """The slugs of the lessons whose pages have this card."""
    return [slug for slug, layout in LAYOUTS.items() if card in layout.cards]


def quick(kind, **settings):
    """A lesson with short epochs: on few examples, if their number is a setting."""
    return kind(**({"examples": 64} if "examples" in kind.declared() else {}) | settings)


def epochs_for(kind, usual):
    """So many epochs, or a tenth as many where they are long."""
    return max(usual // 10, 2) if kind.long_epochs else usual


def refined(lesson):
    """The lesson with scores from all of its points, as a page has them once it is at rest."""
    list(lesson.refine_scores())
    return lesson


def state(lesson):
    """All that a lesson needs to go on, in a form that `==` compares exactly."""
    return json.loads(write_run(lesson.run))


def weights(lesson):
    return lesson.network.theta.tolist()


def trained(lesson, epochs):
    lesson.train(epochs)
    return lesson


def train_one_batch(lesson):
    """With its time already spent, training stops after the first batch."""
    lesson.train(1, seconds=-1)


def as_it_opens(slug, **settings):
    """The lesson of a page whose address names no settings."""
    return LESSONS[slug](**{**LAYOUTS[slug].opens_with, **settings})


def unmet_goals(exercise, lesson):
    return [goal for goal in exercise.goals if not goal.is_met(goal.value(lesson))]
