import pytest

from geoapp import RowLesson
from geoapp.hosts.server import SERVER
from geoapp.shell.layout import layout_of
from tests.support.visitors import Visitor, kept

OPENING = RowLesson(**layout_of("rows").opens_with).settings


def opened(address, **more):
    return Visitor(RowLesson(), SERVER, address=address, **more)


def test_a_bare_page_opens_with_its_layouts_settings_and_its_address_shows_them():
    visitor = opened("/rows")
    assert visitor.lesson.settings == OPENING != RowLesson().settings
    assert "regularization_rate=0.2" in visitor.notes[-1]["about"]["address"]
    assert (visitor.lesson.network.theta == RowLesson().network.theta).all()
    assert not visitor.shown["can_undo"]


@pytest.mark.parametrize("query", ["seed=1", "exercise=half-plane"])
def test_a_link_or_an_exercise_keeps_the_defaults(query):
    lesson = opened(f"/rows?{query}").lesson
    assert (lesson.learning_rate, lesson.regularization_rate) == (0.06, 0)


def test_kept_work_keeps_its_settings_until_it_is_started_over():
    visitor = opened("/rows", kept=kept(RowLesson(seed=4)))
    assert visitor.lesson.settings == RowLesson(seed=4).settings
    visitor.do("start_over")
    assert visitor.lesson.settings == OPENING
