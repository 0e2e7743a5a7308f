import base64
import json

import pytest

from geoapp import ColumnLesson, LogicLesson, MixedLesson
from geoapp.pages.scene import Host
from geoapp.runs.links import write_link, write_query
from geoapp.runs.saved import write_run
from tests.support.lessons import state, trained, weights
from tests.support.visitors import Visitor

KEPT = trained(MixedLesson(seed=5), 9)


def upload(visitor, text):
    content = base64.b64encode(text.encode()).decode()
    visitor.do("open", name="run.json", size=len(text), content=content)


@pytest.mark.parametrize("address", ["/mixed", write_query(KEPT.settings)])
def test_the_kept_run_wins_over_an_address_that_agrees(clock, address):
    visitor = Visitor(MixedLesson(), address=address, kept=write_run(KEPT.run))
    assert state(visitor.lesson) == state(KEPT)
    assert not visitor.shown["can_undo"]


@pytest.mark.parametrize(
    "address", ["?seed=6", write_link(MixedLesson(seed=5).run)], ids=["settings", "weights"]
)
def test_an_address_that_asks_for_another_run_wins_and_undo_leads_back(clock, address):
    visitor = Visitor(MixedLesson(), address=address, kept=write_run(KEPT.run))
    assert visitor.lesson.epoch == 0
    visitor.do("undo")
    assert state(visitor.lesson) == state(KEPT)


@pytest.mark.parametrize("kept", ["{", write_run(ColumnLesson().run)], ids=["damaged", "foreign"])
def test_an_unusable_kept_run_is_reported_and_the_address_applies(clock, kept):
    visitor = Visitor(MixedLesson(), address="?seed=6", kept=kept)
    assert visitor.lesson.seed == 6
    assert "kept in this tab was left out" in visitor.shown["notice"]


def test_a_page_inside_another_leaves_the_lesson_and_the_address_alone(clock):
    visitor = Visitor(trained(MixedLesson(), 2), Host(owns_page=False), address="?seed=6")
    assert (visitor.lesson.seed, visitor.shown["epoch"]) == (1, 2)
    assert not visitor.shown.keys() & {"address", "keep"}


def test_a_run_opened_while_training_wins(clock):
    visitor = Visitor(MixedLesson())
    visitor.do("toggle")
    clock.tick(3)
    upload(visitor, write_run(KEPT.run))
    clock.tick(3)
    assert state(visitor.lesson) == state(KEPT)


def test_the_tab_is_sent_its_run_once_a_second_and_after_each_edit(clock):
    visitor = Visitor(LogicLesson())
    visitor.do("toggle")
    visitor.frames.clear()
    for _ in range(80):
        clock.tick()
        visitor.send("painted")
    assert sum("keep" in frame for frame in visitor.frames) == 2
    visitor.do("edit", name="1:0:0", value=3)
    assert json.loads(visitor.shown["keep"]) == state(visitor.lesson)


def test_a_run_that_does_not_fit_in_a_link_is_offered_as_a_file(clock):
    visitor = Visitor(LogicLesson(expression="∧".join("AB" * 450)))
    before = weights(visitor.lesson)
    visitor.do("copy_link")
    assert (visitor.shown["mood"], weights(visitor.lesson)) == ("offer", before)
    assert "copy" not in visitor.shown
