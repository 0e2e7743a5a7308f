"""Whoever gets a step, a link, a saved run or an exercise sees what its author saw."""

import json
import random
import tomllib
from pathlib import Path

import numpy as np
import pytest

from geoapp import InputError, LabLesson, MixedLesson, RowLesson
from geoapp.live.frames import differences
from geoapp.model.looks import LOOKS
from geoapp.model.storage.links import write_link
from geoapp.model.storage.loading import read_run
from geoapp.plots.view import View
from geoapp.shell.host import Host
from tests.shell.test_page import sensible_action
from tests.support.lessons import LAYOUTS, LESSONS, refined, trained
from tests.support.sample_tour import sample_tour
from tests.support.starts import STARTS
from tests.support.visitors import Visitor, kept, whole_frame

# These tell of a page's past or of its rules, and not of the network.
PAGE_BOUND = (
    "can_", "diagnosis", "fix", "control/", "variable/", "field", "tools/", "over/", "hint/",
    "plane/grips",
)  # fmt: skip


def seen(visitor, cards):
    """What some cards would show on a visitor's page, computed afresh."""
    looks = {name: getattr(visitor.view, name) for name in LOOKS}
    frame = whole_frame(refined(visitor.lesson), View(shown=frozenset(cards), **looks))
    return {key: value for key, value in frame.items() if not key.startswith(PAGE_BOUND)}


def downloaded(visitor, action):
    visitor.do(action)
    return visitor.shown["download"].tobytes().decode()


def student_of(author, folder, action="download_tour"):
    exercise = sample_tour(folder, downloaded(author, action))
    host = Host(course=lambda: {"fence": exercise})
    return Visitor(type(author.lesson)(), host, address="/?exercise=fence")


def careless_author(start, rounds):
    """Yields one visitor again and again, each time after some random actions and training."""
    draw, author = random.Random(start), Visitor(STARTS[start]())
    for _ in range(rounds):
        own = author.lesson.own
        for _ in range(8):
            message = sensible_action(draw, author.lesson)
            if message["do"] not in ("toggle", "seeds", "back", "start_over", "reset"):
                author.do(message["do"], **message)
            if author.lesson.own != own:  # A tour has one set of data.
                author.do("undo")
        author.lesson.train(draw.choice([0, 1, 3]))
        if not author.lesson.ahead:
            yield author


@pytest.mark.parametrize("start", STARTS)
def test_each_added_step_shows_a_student_what_its_author_saw(clock, tmp_path, start):
    views = []
    for author in careless_author(start, 4):
        cards = LAYOUTS[author.lesson.slug].cards.keys() - {"seeds", "widths", "settings", "bar"}
        author.do("add_step", inputs=[LAYOUTS[author.lesson.slug].usual[0]])
        views.append(seen(author, cards))
    student = student_of(author, tmp_path)
    for number, view in enumerate(views, start=1):
        student.do("go", value=number)
        assert list(differences(seen(student, cards), view)) == [], number


@pytest.mark.parametrize("start", STARTS)
def test_a_link_a_saved_run_and_an_exercise_show_what_their_author_saw(clock, tmp_path, start):
    for author in careless_author(start, 2):
        lesson, kind = author.lesson, type(author.lesson)
        cards = LAYOUTS[lesson.slug].cards.keys() & {"plane", "network", "results", "hidden_space"}
        cards |= {"arithmetic", "editor"}
        # A link holds no other run and no earlier epochs, so it draws no trail and no path.
        cards -= {"plane"} if start == "descent" else set()
        author.view.param.update(pinned=None, trail=False)
        author.do("copy_link")
        if author.shown["notice"] == "":
            reader = Visitor(kind(), address=author.shown["copy"])
            assert list(differences(seen(reader, cards), seen(author, cards))) == []
            assert reader.view.tab == author.view.tab
        opened = kind.holding(read_run(downloaded(author, "save")))
        assert np.array_equal(opened.curve, lesson.curve)
        for other in (opened, student_of(author, tmp_path, "make_exercise").lesson):
            assert other.settings == lesson.settings
            assert refined(other).scores == refined(lesson).scores
            assert np.array_equal(other.data.T, lesson.data.T)
            assert np.array_equal(other.network(other.data.X), lesson.network(lesson.data.X))


@pytest.mark.parametrize("cost", [0, 1e-3])
def test_the_file_of_a_tour_is_the_same_on_a_slow_machine(clock, cost):
    author = Visitor(trained(RowLesson(), 100))
    clock.cost = cost
    author.do("morph", value=0.8)
    author.do("stage", value=1)
    author.do("add_step", inputs=["loss"])
    (step,) = tomllib.loads(downloaded(author, "download_tour"))["steps"]
    assert (step["epochs"], step["morph"], step["stage"]) == (100, 0.8, 2)


def test_a_long_run_comes_with_its_curve_and_can_be_rewound(clock, tmp_path):
    author = Visitor(trained(MixedLesson(), 600))
    author.do("add_step", inputs=["loss"])
    student = student_of(author, tmp_path).lesson
    assert np.array_equal(student.curve, author.lesson.curve)
    student.rewind(0)
    assert np.array_equal(student.network.theta, MixedLesson().network.theta)


def test_a_setting_that_would_follow_another_is_written_too(clock, tmp_path):
    author = Visitor(LESSONS["descent"]())
    rate = author.lesson.learning_rate
    for problem in author.lesson.setting("problem").objects:
        author.lesson.change(problem=problem, learning_rate=rate)
        author.do("add_step", inputs=["loss"])
    student = student_of(author, tmp_path)
    for _ in author.view.draft:
        assert student.lesson.learning_rate == rate
        student.do("go", value="next")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("data_seed = 1", "data_seed = 2", "history: It was recorded with other settings"),
        ('history = "e', 'history = "', "history: It is damaged"),
        ("morph = 0.8", "morph = 8", "morph"),
    ],
)
def test_a_mistaken_edit_of_an_added_step_is_named(clock, tmp_path, old, new, message):
    author = Visitor(trained(MixedLesson(), 2))
    author.do("edit", name="1:0", value=2)
    author.do("morph", value=0.8)
    author.do("add_step", inputs=["loss"])
    with pytest.raises(InputError, match=message):
        sample_tour(tmp_path, downloaded(author, "download_tour").replace(old, new))


def test_a_link_whose_view_is_damaged_still_opens_its_run(clock):
    link = write_link(MixedLesson(hidden=3).run, view={"zoom": "far"})
    reader = Visitor(MixedLesson(), address=link)
    assert (reader.lesson.hidden, reader.view.zoom) == ((3,), 1)
    assert "zoom" in reader.shown["notice"]


def test_a_draft_that_was_kept_by_version_2_still_means_what_it_meant(clock, tmp_path):
    """Its table has NA among words, which that version read as a gap."""
    old = json.loads(Path(__file__).with_name("version-2-draft.json").read_text())
    author = Visitor(LabLesson(), kept=kept(LabLesson()) | {"draft": old["draft"]})
    student = student_of(author, tmp_path)
    student.do("go", value=2)
    assert student.lesson.scores["loss"] == pytest.approx(old["loss"])
