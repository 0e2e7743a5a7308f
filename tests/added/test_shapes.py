"""The usual cards cope with any network, in a folder that holds only a lesson.py."""

import pytest
from playwright.sync_api import expect

import geoapp
from geoapp.analysis.arithmetic import stages
from geoapp.analysis.diagnoses import diagnose
from geoapp.course.files.reading import read_exercise
from geoapp.course.files.writing import write_exercise
from geoapp.course.questions.quantities import Place, work_out
from geoapp.hosts.lesson_checks import check_added_lessons
from geoapp.hosts.snapshot import snapshot
from geoapp.model.folders import VARIABLE, lesson_named
from geoapp.model.storage.links import read_link, write_link
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from geoapp.shell.layout import USUAL_TABS
from tests.support.gestures import field, rows
from tests.support.lessons import weights
from tests.support.servers import FEW_EXERCISES, geoapp_server
from tests.support.visitors import Visitor

SOURCE = """
import numpy as np
from geoapp.data.points import Data
from geoapp.model.full_batch import FullBatchLesson
from geoapp.model.lesson import Lesson
from geoapp.model.settings import Whole
from geoapp.nn.activations import ACTIVATIONS, LINEAR, SIGMOID, TANH
from geoapp.nn.descent import Recipe
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.dense import Dense
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.layers.normalisation import BatchNorm, LayerNorm
from geoapp.nn.layers.residual import Residual
from geoapp.nn.losses import SQUARED
from geoapp.nn.network import Architecture
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.nn.penalties import PENALTIES
from geoapp.nn.randomness import uniform

SIZES = {sizes}

class Bare({base}):
    def make_data(self):
        targets = uniform(1, "T", {points}, SIZES[-1]).round()
        return Data(uniform(1, "X", {points}, SIZES[0], low=-2, high=2), targets)

    def make_architecture(self):
        return Architecture(SIZES, hidden={hidden}, output={output}, biased={biased})

    def make_recipe(self):
        return Recipe(SQUARED, OPTIMIZERS["sgd"], {rate}, 8, 1, {penalty})

    {more}
"""
USUAL = {"base": "Lesson", "points": 12, "output": "LINEAR", "biased": True, "rate": 0.1}
USUAL |= {"hidden": "TANH", "penalty": "", "more": ""}
SHAPES = {
    "one-to-one": {"sizes": (1, 1)},
    "one-to-three": {"sizes": (1, 3), "biased": False},
    "curve": {"sizes": (1, 5, 1), "rate": 0.0001},
    "two-to-three": {"sizes": (2, 3), "base": "FullBatchLesson", "output": "SIGMOID"},
    "two-to-two": {"sizes": (2, 1, 2), "points": 1},
    "deep": {"sizes": (5, 4, 3, 1), "base": "FullBatchLesson"},
    "ten-outputs": {"sizes": (3, 4, 10), "points": 40},
    "penalised": {"sizes": (2, 3, 1), "penalty": "PENALTIES['l2'], 1.0"},
    "dying": {"sizes": (2, 2, 1), "hidden": "ACTIVATIONS['relu']", "rate": 1.5},
    "counted": {"sizes": (2, 3, 1), "more": "hidden = Whole(3, bounds=(1, 5))"},
    "diverging": {"sizes": (2, 1), "rate": 50},
    "twenty-numbers": {"sizes": (2, 3, 20)},
    "twenty-classes": {"sizes": (2, 3, 20), "base": "FullBatchLesson"},
    "dropout": {"sizes": "(2, 4, Dropout(0.2), 1)"},
    "every-kind": {
        "sizes": "(2, 3, BatchNorm(3), Residual((LayerNorm(3), Dense(3, 3), Bend(TANH))), 2)"
    },
}


@pytest.fixture(params=SHAPES)
def lesson(request, tmp_path, monkeypatch):
    (home := tmp_path / request.param).mkdir()
    (home / "lesson.py").write_text(SOURCE.format(**USUAL | SHAPES[request.param]))
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    check_added_lessons(draws=False)
    return lesson_named(request.param)()


def test_every_usual_card_answers(lesson, clock, tmp_path):
    visitor = Visitor(lesson)
    visitor.page.arrange(cards=tuple(geoapp.cards(lesson)))
    arithmetic = [
        *(("stage", {"value": k}) for k in range(len(stages(lesson)))),
        ("take_update", {}),
    ]
    actions = [
        ("pin", {}),
        ("step", {}),
        *(("select", {"value": str(p)}) for p in list(lesson.notation.parts.values())[::2]),
        *(("morph", {"value": k / 4}) for k in range(5)),
        *(arithmetic if "arithmetic" in geoapp.cards(lesson) else ()),
        ("edit", {"name": "0:0", "value": 0.5}),
        ("edit", {"name": "1:0:0", "value": 0.5}),
        ("seeds", {"value": 3, "inputs": [5]}),
        ("code", {"value": "torch"}),
        ("code", {"value": "numpy"}),
    ]
    for action, fields in actions:
        visitor.do(action, **fields)
        assert not visitor.shown["notice"], action
    script = {}
    exec(visitor.shown["download"].tobytes(), script)
    assert script["predict"](lesson.data.X) == pytest.approx(lesson.network(lesson.data.X))
    clock.tick(40)
    visitor.do("ping")
    assert " of 3 solved" in visitor.shown["survey"]

    assert b"<title>" in snapshot(lesson)
    (tmp_path / "task.toml").write_text(write_exercise(lesson), encoding="utf-8")
    assert weights(read_exercise(tmp_path / "task.toml").begin()) == weights(lesson)
    link = read_link(write_link(lesson.run), type(lesson))
    assert link.run.progress.network.theta.tolist() == weights(lesson)

    for _ in range(6):  # These targets are noise, so most runs stall.
        lesson.train(250)
        if found := diagnose(lesson):
            assert "the data allow better" not in found.sentence
            visitor.do("ping")
            visitor.do("fix")
            assert not visitor.shown["notice"]
    visitor.page.close()


@pytest.mark.parametrize("lesson", ["every-kind"], indirect=True)
def test_any_kind_of_weight_can_be_edited_undone_saved_and_rewound(lesson, new_tab):
    with geoapp_server(*FEW_EXERCISES) as server:
        tab = new_tab().go(f"{server.url}/every-kind")
        for needs_a_plain_chain in (tab.picture("network"), tab.button("Arithmetic")):
            expect(needs_a_plain_chain).to_be_hidden()
        cell = tab.page.get_by_title("gain₃[2]")
        cell.click()
        field(tab, "gain₃[2]").fill("1/4")
        field(tab, "gain₃[2]").press("Enter")
        expect(cell).to_have_text("0.25")
        expect(tab.page.get_by_title("gain₃[1]")).to_have_text("1.00")
        tab.button("Undo").click()
        expect(cell).to_have_text("1.00")

    lesson.train(8)
    straight = weights(lesson)
    assert lesson.layers[1].mean.any()
    lesson.rewind(4)
    reopened = type(lesson).holding(read_run(write_run(lesson.run)))
    reopened.train(4)
    assert weights(reopened) == straight
    assert work_out("gain3[2]", reopened, Place()).item() == reopened.layers[2].gain[1]


@pytest.mark.parametrize("lesson", ["one-to-three"], indirect=True)
def test_a_bare_folder_has_a_page(lesson, new_tab):
    with geoapp_server() as server:  # It inherits the variable.
        tab = new_tab().go(server.url, lesson=False)
        tab.page.get_by_role("link", name="One to three").click()
        expect(tab.ready().page.get_by_role("heading", level=1)).to_have_text("One to three")
        tab.train_past(2)
        for card in USUAL_TABS.cards:
            tab.button(card.title).click()
            expect(tab.page.locator(f".tab.{card.name}")).to_be_visible()
        assert len(rows(tab, "network", "edges")) == 3
