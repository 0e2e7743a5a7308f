import base64
import gc
import json
import re
import sys
import tracemalloc
import weakref
import zlib
from itertools import accumulate, pairwise

import numpy as np
import pytest

from geoapp import ColumnLesson, LabLesson, LogicLesson, MixedLesson, RowLesson
from geoapp.hosts.snapshot import export, snapshot
from geoapp.model.editing.painting import paint_at
from geoapp.shell.host import Host
from tests.support.lessons import state, trained
from tests.support.servers import ROOT
from tests.support.starts import STARTS
from tests.support.visitors import Visitor, unpack, whole_frame

LARGEST = {
    "rows": lambda: trained(RowLesson(hidden=32, dataset="spiral"), 512),
    "columns": lambda: trained(ColumnLesson(), 512),
    "mixed": lambda: trained(MixedLesson(hidden=32, dataset="spirals"), 512),
    "logic": lambda: trained(LogicLesson(expression="^".join("ABCDEFGH"), hidden="12,12,12"), 64),
}


def history(page):
    """The whole frames of the training that a snapshot replays."""
    text = page.decode()
    recording, _ = json.JSONDecoder().raw_decode(text, text.rindex('{"packed"'))
    content = zlib.decompress(base64.b64decode(recording["packed"]))
    ((_, reel),) = recording["reels"]
    spans = list(pairwise([0, *accumulate(reel["sizes"])]))[: -len(reel["names"])]
    return list(accumulate((unpack(content[a:b]) for a, b in spans), dict.__or__))


@pytest.mark.parametrize("slug", LARGEST)
def test_the_largest_networks_fit_in_8_mb_with_their_whole_training(slug):
    lesson = LARGEST[slug]()
    before, page = state(lesson), snapshot(lesson)
    frames = history(page)
    assert len(page) <= 8_000_000
    assert (frames[0]["epoch"], frames[-1]["epoch"], len(frames)) == (0, lesson.epoch, 65)
    assert np.array_equal(frames[-1]["W1"], lesson.layers[0].W)
    assert state(lesson) == before


def test_the_largest_lab_fits_in_8_mb_with_a_picture_of_each_unit():
    page = snapshot(trained(LabLesson(hidden=(32,) * 8), 32))
    assert len(page) <= 8_000_000
    assert len(history(page)) > 5


@pytest.mark.parametrize("start", STARTS)
def test_each_frame_of_a_steered_run_is_as_it_was_seen_even_after_a_reload(
    clock, monkeypatch, start
):
    monkeypatch.setattr("geoapp.hosts.snapshot.answers.GROUP_BYTES", 0)  # No tap is replayed here.
    author, seen = Visitor(STARTS[start]()), []
    lesson = author.lesson
    for change in ({}, {"learning_rate": lesson.learning_rate / 2}):
        lesson.change(**change)
        if change and lesson.plane.brushes():
            paint_at(lesson, next(iter(lesson.plane.brushes())), lesson.probe)
        seen.append(whole_frame(lesson, author.view))
        author.do("step")
    again = Visitor(type(lesson)(), kept=author.works[-1])
    for frame, live in zip(history(snapshot(again.lesson)), seen, strict=False):
        for key in live.keys() & {"scores", "W1", "plane/samples/x", "plane/heat/image"}:
            if key != "W1" or not isinstance(live[key], dict):  # A page gets part of a large one.
                np.testing.assert_equal(frame[key], live[key], err_msg=key)


def test_a_snapshot_carries_its_notices_and_no_path_or_address():
    page = snapshot(ColumnLesson()).decode()
    assert "BokehJS" in page
    assert "Redistribution and use" in page
    assert "SIL OPEN FONT LICENSE" in page.upper()
    assert not re.findall(r"<(?:script|img|link)[^>]* (?:src|href)=\"(?!data:)", page)
    assert not [path for path in (f"{ROOT}/geoapp", f"{sys.prefix}/lib") if path in page]


def test_repeated_exports_hold_on_to_no_memory():
    lesson = trained(MixedLesson(hidden=2), 2)
    snapshot(lesson)  # Fills the caches.
    tracemalloc.start()
    try:
        for _ in range(3):
            snapshot(lesson)
        gc.collect()
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 30_000


def test_a_closed_page_and_its_unfinished_export_are_freed(clock):
    clock.cost = 1
    visitor = Visitor(trained(MixedLesson(), 5), Host(export=export))
    visitor.page.tasks.at_once = 0
    visitor.do("export")
    clock.tick()
    references = [
        weakref.ref(each) for each in (visitor.lesson, *visitor.page.ticker.jobs.values())
    ]
    visitor.page.close()
    del visitor
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_others_train_during_an_export_which_holds_the_run_as_it_was_asked_for(clock):
    clock.cost = 0.002
    exporter, other = Visitor(trained(MixedLesson(), 5), Host(export=export)), Visitor(RowLesson())
    other.do("toggle")
    exporter.page.tasks.at_once = 0
    exporter.do("export")
    exporter.do("reset")
    clock.tick(2)
    assert other.lesson.epoch > 0
    assert "download" not in exporter.shown
    clock.tick(30)
    assert history(exporter.shown["download"].tobytes())[-1]["epoch"] == 5
    assert exporter.shown["download_name"] == "mixed-epoch-5.html"
