from itertools import count
from types import SimpleNamespace

import numpy as np

from geoapp import ColumnLesson, MixedLesson
from geoapp.hosts.panel_page import PanelPage
from geoapp.live.channel import IN_FLIGHT, Channel
from geoapp.live.frames import pack
from geoapp.shell.host import Host
from tests.support.visitors import Visitor, unpack


def test_a_frame_survives_packing():
    frame = {
        "text": "x₁ → h₂",
        "bytes": np.arange(3, dtype=np.uint8),
        "transposed": np.arange(6.0).reshape(2, 3).T,
        "broken": np.array([1, np.nan, 2], dtype=np.float32),
        "empty": np.empty((0, 2)),
    }
    np.testing.assert_equal(unpack(pack(frame)), frame)


def test_a_stalled_browser_is_sent_nothing_while_training_goes_on_and_then_catches_up(clock):
    visitor = Visitor(MixedLesson())
    visitor.frames.clear()
    visitor.send("toggle")
    clock.tick(32)
    assert len(visitor.frames) == IN_FLIGHT
    assert visitor.lesson.epoch >= 30
    visitor.send("painted")
    assert len(visitor.frames) == IN_FLIGHT + 1
    assert visitor.shown["epoch"] == visitor.lesson.epoch


def test_what_has_rested_goes_with_the_next_tick_and_not_with_an_acknowledgement(
    clock, monkeypatch
):
    monkeypatch.setattr("geoapp.live.frames.monotonic", lambda: 0)
    visitor = Visitor(ColumnLesson())
    visitor.do("toggle")
    visitor.lesson.train(1)
    visitor.frames.clear()
    monkeypatch.setattr("geoapp.live.frames.monotonic", lambda: 9)
    visitor.send("painted")
    assert not visitor.frames
    clock.tick()
    assert "loss/loss/xs" in visitor.frames[-1]


def test_an_action_sends_one_frame_with_only_what_it_changed(clock):
    visitor = Visitor(MixedLesson())
    visitor.frames.clear()
    visitor.do("edit", name="0:0", value=2, number=7)
    (frame,) = visitor.frames
    assert (frame["handled"], frame["plane/probe/x"]) == (7, [2])
    assert not frame.keys() & {"plane/probe/y", "plane/heat/image", "W1", "matrices", "keep"}


def test_a_change_made_in_python_reaches_the_page(clock):
    visitor = Visitor(MixedLesson())
    visitor.lesson.hidden = 3
    assert visitor.shown["W1"].shape == (3, 2)


def test_a_tap_while_training_hurries_what_it_changes_and_lets_the_rest_wait(clock, monkeypatch):
    monkeypatch.setattr("geoapp.live.frames.monotonic", lambda: 0)
    visitor = Visitor(ColumnLesson())
    visitor.do("toggle")
    visitor.lesson.train(1)
    visitor.send("painted")
    visitor.lesson.train(1)
    visitor.do("select", value="1:0")
    answer = next(frame for frame in reversed(visitor.frames) if "editor" in frame)
    assert (answer["W1"] == visitor.lesson.layers[0].W).all()
    assert "loss/loss/xs" not in answer


def test_a_cell_is_spared_most_frames_and_its_last_one_goes_when_it_ends(clock, monkeypatch):
    ticks = count()
    monkeypatch.setattr("geoapp.live.channel.perf_counter", lambda: next(ticks))  # A second each.
    page, frames = PanelPage(MixedLesson(), Host()), []
    page.channel.follow_cells(SimpleNamespace(is_awaited=lambda: True, send=frames.append))
    for _ in range(5):
        page.lesson.train(1)
    Channel.end_cell()
    first, _, last = map(unpack, frames)
    assert (first["epoch"], last["epoch"]) == (0, 5)
    assert last.keys() >= first.keys()  # The page may have missed the earlier ones.
    page.close()
