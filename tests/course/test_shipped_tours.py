"""What every lesson's own tour keeps to."""

import re
from collections import Counter

import pytest

from geoapp.course.catalogue import shipped
from geoapp.course.tour import Tour
from geoapp.hosts.courses import read_for_pages
from geoapp.hosts.unattended import unattended_page
from geoapp.model.folders import lesson_named
from geoapp.shell.coursework.step_view import cards_at
from geoapp.shell.coursework.tour import enter
from geoapp.shell.host import Host
from tests.support.lessons import IN_COURSE, LAYOUTS, unmet_goals


@pytest.fixture(scope="module", params=IN_COURSE)
def tour(request):
    return Tour(read_for_pages(shipped()[f"{request.param}-tour"]))


def words(text):
    """A formula, and a pointer's target, count as one word and as none."""
    return len(re.sub(r"\]\([^)]*\)", "", re.sub(r"\$+[^$]+\$+", "maths", text)).split())


def test_steps_are_few_and_short(tour):
    layout = LAYOUTS[tour.exercise.lesson]
    assert 6 <= tour.end <= 10
    for step in tour.exercise.steps:
        cards = [layout.cards[name] for name in cards_at(step, layout)]
        pictures = [card for card in cards if not card.is_strip and card.name != "editor"]
        assert step.title
        assert words(step.text) <= 70, step.title
        assert 1 <= len(pictures) <= 2, step.title
        assert len(step.controls) <= 2, step.title
        assert "bar" not in step.cards, "Name its buttons under controls."


def test_a_tour_sets_goals_and_asks_for_predictions(tour):
    assert sum(bool(step.goals) for step in tour.exercise.steps) >= 2
    assert sum(bool(step.prediction) for step in tour.exercise.steps) >= 2


def test_no_goal_is_met_on_arrival_and_show_me_meets_each(tour):
    kind = lesson_named(tour.exercise.lesson)
    for k, step in enumerate(tour.exercise.steps):
        if step.goals:
            assert step.hint, step.title
            assert unmet_goals(tour.task(k), kind.holding(tour.opening(k).run)), step.title
            solved = tour.task(k).begin()
            solved.restore(tour.ending(k).run)
            assert not unmet_goals(tour.task(k), solved), step.title


def test_no_two_readouts_write_the_same_key(tour):
    page = unattended_page(lesson_named(tour.exercise.lesson)(), Host())
    enter(page, Tour(tour.exercise), 0)
    keys = Counter(
        key for each in page.layout.readouts for key in each.compute(page.lesson, page.view)
    )
    assert not [key for key, count in keys.items() if count > 1]
