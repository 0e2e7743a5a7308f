"""One server shared by a class: seats, memory and time."""

import asyncio
import base64
import json
import math
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.neural_network import MLPRegressor

from geoapp import ColumnLesson, LabLesson, ModelLesson, from_model, read_table
from geoapp.hosts.serving.seats import BURST, Room, SeatedPage
from geoapp.model.storage.saved import write_run
from geoapp.shell.host import Host
from tests.support.lessons import trained
from tests.support.seats import Seat
from tests.support.servers import FEW_EXERCISES, geoapp_server
from tests.support.visitors import Visitor, kept, receiver
from tests.support.workbooks import workbook

TABLE = "a,b,t\n" + "\n".join(f"{k % 17},{k % 5}.5,{k % 2}" for k in range(1000))
LARGE = "a,b,t\n" + "\n".join(f"{k * k % 99991},{k**3 % 9973}.5,{k % 2}" for k in range(9000))


class Seated:
    def __init__(self, room, kind=LabLesson):
        self.page, self.shown = SeatedPage(kind(), Host(), room), {}
        self.page.component._send_msg = receiver(self.shown.update)
        self.page.tasks.at_once = math.inf
        self.do("hello")

    def do(self, action, **fields):
        for message in ({"do": action, **fields}, {"do": "painted"}):
            self.page.receive(json.dumps(message))

    def upload(self, content=TABLE, action="table"):
        content = content.encode() if isinstance(content, str) else content
        self.do(action, name="t.csv", size=len(content), content=base64.b64encode(content).decode())
        return self.page.lesson.own.get("table") is not None


def test_a_visitor_past_the_last_seat_waits_politely_and_comes_in_when_one_is_free(new_tab):
    with geoapp_server("--seats", "1", *FEW_EXERCISES) as server:
        for _ in range(20):  # A crawler takes no seat.
            urllib.request.urlopen(f"{server.url}/rows").close()
        inside = new_tab().go(f"{server.url}/columns")
        outside = new_tab().go(f"{server.url}/logic", lesson=False)
        expect(outside.page.get_by_text("Every seat on this server is taken")).to_be_visible()
        inside.train_past(3)
        inside.page.close()
        outside.ready().train_past(3)


def test_tables_are_refused_past_the_servers_memory_until_a_visitor_leaves(clock, monkeypatch):
    room = Room(5)
    first, second = Seated(room), Seated(room)
    assert first.upload()
    monkeypatch.setattr("geoapp.hosts.serving.seats.TABLE_BYTES", 1.5 * room.table_bytes)
    second.do("step")
    assert not second.upload()
    assert "no memory to spare" in second.shown["notice"] and second.page.lesson.epoch == 1
    first.do("step")
    assert first.page.lesson.epoch == 1
    first.page.close()
    assert second.upload()


def test_one_large_table_is_held_and_counted_once_however_it_comes(clock, monkeypatch):
    room = Room(5)
    first, second, opener, reloader, other = (Seated(room) for _ in range(5))
    assert first.upload(LARGE)
    lesson, once = first.page.lesson, room.table_bytes
    monkeypatch.setattr("geoapp.hosts.serving.seats.TABLE_BYTES", once)
    assert second.upload(LARGE) and opener.upload(write_run(lesson.run), "open")
    reloader.do("hello", kept=kept(lesson), asked_for=True)
    for each in (second, opener, reloader):
        assert each.page.lesson.data is lesson.data
        assert each.page.lesson.table.columns is lesson.table.columns
    assert room.table_bytes == once == lesson.table.nbytes + lesson.data.nbytes

    monkeypatch.setattr("geoapp.data.tables.reading.decode", None)  # There is no room to begin.
    assert not other.upload(LARGE + "\n1,2,0") and "no memory to spare" in other.shown["notice"]
    for each in (first, second, opener, reloader):
        each.page.close()
    assert room.table_bytes == 0


def test_a_large_models_weights_count_against_the_servers_memory(clock, monkeypatch):
    X = np.arange(40.0).reshape(20, 2)
    model = MLPRegressor(hidden_layer_sizes=(500, 500), random_state=0).partial_fit(X, X[:, 0])
    saved, room = write_run(from_model(model, X, X[:, 0]).run), Room(5)
    first, second = Seated(room, ModelLesson), Seated(room, ModelLesson)
    first.upload(saved, "open")
    assert room.table_bytes > 500 * 500 * 8
    monkeypatch.setattr("geoapp.hosts.serving.seats.TABLE_BYTES", 1.5 * room.table_bytes)
    second.upload(saved, "open")
    assert "no memory to spare" in second.shown["notice"] and second.page.lesson.examples is None


def test_a_shared_table_is_new_to_each_upload_and_one_visitors_roles_are_their_own(clock):
    room = Room(5)
    first, second = Seated(room), Seated(room)
    assert first.upload(LARGE) and second.upload(LARGE)
    first.do("role", name="0", value="out")
    assert (first.page.lesson.inputs, second.page.lesson.data.X.shape[1]) == (("b",), 2)
    first.upload(LARGE)
    assert first.page.lesson.inputs == ("a", "b")


def test_a_workbook_that_waits_in_the_form_counts_against_the_limit(clock, monkeypatch):
    room, book = Room(5), workbook(About=[["Read me"]], Data=[["x", "y"], [1, 2], [3, 4]])
    first, second = Seated(room), Seated(room)
    first.upload(book)
    assert room.table_bytes == len(book)
    monkeypatch.setattr("geoapp.hosts.serving.seats.TABLE_BYTES", len(book))
    second.upload(book)
    assert "no memory to spare" in second.shown["notice"] and not second.page.view.form
    first.do("drop_form")
    assert room.table_bytes == 0


def test_a_flood_of_costly_actions_is_refused_and_then_forgiven(clock, monkeypatch):
    work = iter(range(10**6))  # Each message seems to take a second.
    monkeypatch.setattr("geoapp.hosts.serving.seats.thread_time", lambda: next(work))
    monkeypatch.setattr("geoapp.live.allowance.perf_counter", clock.read)
    visitor = Seated(Room(1), ColumnLesson)
    for _ in range(10):
        visitor.do("step")
    epoch = visitor.page.lesson.epoch
    assert 0 < epoch < BURST and "Wait a moment" in visitor.shown["notice"]
    clock.now += 60
    visitor.do("step")
    assert visitor.page.lesson.epoch == epoch + 1


def test_a_seat_whose_frames_cost_too_much_sits_out_ticks_and_the_others_do_not(clock, monkeypatch):
    monkeypatch.setattr("geoapp.live.allowance.perf_counter", clock.read)
    spent = [0.0]
    monkeypatch.setattr("geoapp.live.ticker.thread_time", lambda: spent[0])
    heavy, *light = visitors = [Visitor(ColumnLesson(speed=32)) for _ in range(8)]
    heavy.lesson.param.watch(lambda event: spent.append(spent.pop() + 0.5), "epoch")
    published = []
    heavy.lesson.param.watch(published.append, "epoch")
    for visitor in visitors:
        visitor.do("toggle")
    clock.tick(128)
    assert all(visitor.lesson.epoch >= 127 for visitor in light)
    assert 0 < 0.5 * len(published) <= 0.5 + 4 * 2 / len(visitors)  # Twice its share of 4 seconds.


@pytest.mark.locked
def test_seats_train_over_the_real_protocol_and_one_that_stops_acknowledging_gets_no_frames(server):
    async def visit():
        keen, idle = Seat(f"{server.url}/columns"), Seat(f"{server.url}/columns")
        assert await keen.join() and await idle.join()
        idle.acknowledges = False
        idle.send({"do": "toggle"})
        await keen.do("toggle")
        while keen.frames < 20:
            await keen.do("ping")
        keen.leave()
        idle.leave()
        return idle.frames

    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop.
        assert thread.submit(asyncio.run, visit()).result() <= 3


def test_work_with_a_table_waits_while_the_server_has_no_memory_for_it(clock, monkeypatch):
    parts = kept(trained(LabLesson(table=read_table(TABLE)), 3))
    monkeypatch.setattr("geoapp.hosts.serving.seats.TABLE_BYTES", 0)
    visitor = Seated(Room(5))
    visitor.do("hello", kept=parts, asked_for=True)
    note = visitor.shown["keep"][-1]
    assert (note["begins"], note["can_wait"], visitor.page.lesson.epoch) == ("untouched", True, 0)
    monkeypatch.setattr("geoapp.hosts.serving.seats.TABLE_BYTES", 10**9)
    visitor.do("hello", kept=parts, asked_for=True)
    assert (visitor.shown["keep"][-1]["begins"], visitor.page.lesson.epoch) == ("continued", 3)
