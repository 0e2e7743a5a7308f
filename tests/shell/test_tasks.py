"""Long actions: they report, can be cancelled, and come to the same as if done in one go."""

import base64
import json

import pytest

from geoapp import LabLesson, RowLesson, read_table
from geoapp.data.tables import pack_table
from geoapp.hosts.snapshot import export
from geoapp.live import pieces
from geoapp.model.storage.saved import write_run
from geoapp.shell.host import Host
from geoapp.slices import Line, finish
from tests.support.lessons import state, trained, weights
from tests.support.sample_tour import sample_tour
from tests.support.visitors import Visitor, kept

CSV = "x,y,t\n" + "\n".join(f"{k * 7 % 1013},{k * k % 911},{'ab'[k % 2]}" for k in range(3000))


def file(text):
    return {"name": "mine", "size": len(text), "content": base64.b64encode(text.encode()).decode()}


def slowly(visitor, clock):
    """From here on, each tick does one slice of a task."""
    visitor.page.tasks.at_once, clock.cost = 0, 1
    return visitor


def tick(visitor, clock):
    clock.tick()
    visitor.send("painted")


def to_the_end(visitor, clock):
    while visitor.page.tasks.under_way:
        tick(visitor, clock)


@pytest.fixture(autouse=True)
def every_slice_is_reported(monkeypatch):
    monkeypatch.setattr("geoapp.live.tasks.REPORT_EVERY", -1)


LONG = {
    "table": lambda: file(CSV.replace("x", "z")),
    "open": lambda: file(write_run(LabLesson(seed=3).run)),
    "step": dict,
    "export": dict,
    "predictions": dict,
    "seeds": lambda: {"value": 1, "inputs": ["data_seed", "1; 2; 3", 1]},
}


@pytest.mark.parametrize("action", LONG)
def test_a_long_action_is_shown_and_cancelling_it_leaves_all_as_it_was(clock, action):
    lesson = trained(LabLesson(table=read_table(CSV)), 1)
    visitor, before = slowly(Visitor(lesson, Host(export=export)), clock), state(lesson)
    visitor.do(action, number=1, **LONG[action]())
    tick(visitor, clock)
    assert visitor.shown["task"]["name"] == action
    visitor.do("cancel", value=action, number=2)
    clock.tick(50)
    assert (visitor.shown["task"], visitor.shown["handled"]) == (None, 2)
    assert (state(lesson), len(visitor.works), visitor.view.survey) == (before, 1, None)
    assert "download" not in visitor.shown and not visitor.page.ticker.jobs


def test_a_table_read_in_slices_is_the_same_and_the_page_answers_meanwhile(clock):
    visitor = slowly(Visitor(LabLesson()), clock)
    visitor.do("table", **file(CSV))
    visitor.do("select", value="1:0", number=7)
    assert (visitor.shown["handled"], visitor.lesson.table) == (7, None)
    to_the_end(visitor, clock)
    shares = [frame["task"]["share"] for frame in visitor.frames if frame.get("task")]
    assert shares == sorted(shares) and len(set(shares)) > 10 and 0.9 <= shares[-1] <= 1
    assert pack_table(visitor.lesson.table) == pack_table(read_table(CSV))
    assert visitor.works[-1] == kept(visitor.lesson)


def test_a_mistake_that_is_found_late_is_named(clock):
    visitor = slowly(Visitor(LabLesson()), clock)
    visitor.do("table", **file(CSV + "\n1,2"))
    to_the_end(visitor, clock)
    assert "“mine” was not loaded. Line 3002 ends" in visitor.shown["notice"]
    assert visitor.shown["task"] is None


def test_actions_wait_in_order_behind_an_epoch_which_ends_on_the_same_weights(clock):
    visitor = slowly(Visitor(LabLesson()), clock)
    visitor.do("step", number=1)
    visitor.do("step", number=2)
    visitor.do("edit", name="1:0:0", value=2, number=3)
    assert "handled" not in visitor.shown
    to_the_end(visitor, clock)
    expected = trained(LabLesson(), 2)
    expected.edit("1:0:0", 2)
    assert (state(visitor.lesson), visitor.shown["handled"]) == (state(expected), 3)


def test_a_step_that_one_visitor_gives_up_is_trained_on_by_the_next(clock, tmp_path):
    exercise = sample_tour(tmp_path)
    host = Host(course=lambda: {"fence": exercise})
    first, second = (Visitor(RowLesson(), host, address="/rows?exercise=fence") for _ in range(2))
    before = state(first.lesson)
    slowly(first, clock).do("go", value="4")
    first.do("go", value="next")
    for _ in range(30):
        tick(first, clock)
    first.do("cancel", value="go")
    assert (first.view.tour.here, state(first.lesson), first.shown["task"]) == (0, before, None)
    slowly(second, clock).do("go", value="4")
    to_the_end(second, clock)
    clock.cost = 0
    expected = RowLesson(hidden=3, dataset="blob", optimizer="adam", learning_rate=0.06)
    assert weights(second.lesson) == weights(trained(expected, 120))


def test_kept_work_is_back_before_later_actions_and_waits_if_the_user_gives_up(clock):
    lesson = trained(LabLesson(), 5)
    visitor = slowly(Visitor(LabLesson()), clock)
    visitor.do("hello", kept=kept(lesson))
    visitor.do("cancel", value="hello")
    visitor.do("hello", kept=True, gives_up=True)
    assert (visitor.lesson.epoch, visitor.notes[-1]["can_wait"]) == (0, True)
    visitor.do("hello", kept=kept(lesson))
    visitor.do("step")
    to_the_end(visitor, clock)
    clock.cost = 0
    assert state(visitor.lesson) == state(trained(lesson, 1))


def test_those_in_a_line_do_the_job_at_its_front_and_equal_jobs_are_done_once(monkeypatch):
    monkeypatch.setattr("geoapp.slices.HEAD_START", 0)
    line, done = Line(), []

    def job(name):
        for k in range(3):
            done.append(name)
            yield k / 3
        return name

    first, same, other = (line.take(name, job(name)) for name in "aab")
    for each in (first, same):
        next(each)
    first.close()
    assert (finish(other), finish(same), "".join(done)) == ("b", "a", "aaabbb")


def test_long_actions_take_turns_and_a_slow_one_keeps_nobody_waiting(clock, monkeypatch):
    text = json.dumps({"do": "set", "name": "seed", "value": 77})
    monkeypatch.setattr(pieces, "monotonic", clock.read)
    monkeypatch.setattr(pieces, "AT_ONCE", len(text))
    monkeypatch.setattr(pieces, "SHORT", 0)
    monkeypatch.setattr(pieces.Reassembler, "_line", {})
    visitors = first, second, third = [Visitor(RowLesson()) for _ in range(3)]

    def may_go(visitor):
        visitor.do("piece", text="", at=0, of=len(text))
        return not visitor.shown["turn_in"]

    assert [*map(may_go, visitors)] == [True, False, False]
    first.do("piece", text=text, at=0, of=len(text))
    assert (first.lesson.seed, may_go(third), may_go(second)) == (77, False, True)
    clock.now += pieces.TURN + 1
    assert may_go(third)


def test_a_long_action_that_has_arrived_is_opened_only_when_the_last_is_done(clock, monkeypatch):
    text = json.dumps({"do": "table", **file(CSV)})
    monkeypatch.setattr(pieces, "AT_ONCE", len(text))
    monkeypatch.setattr(pieces, "SHORT", 0)
    first, second = (slowly(Visitor(LabLesson()), clock) for _ in range(2))
    for visitor in (first, second):
        visitor.do("piece", text=text, at=0, of=len(text))
    assert second.shown["turn_in"] and not second.page.tasks.under_way
    to_the_end(first, clock)
    second.do("piece", text="", at=len(text), of=len(text))
    to_the_end(second, clock)
    assert second.lesson.table.n_rows == 3000
