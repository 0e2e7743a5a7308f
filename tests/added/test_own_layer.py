"""A new kind of layer needs only its own class and its picture. This one shares its weights."""

import numpy as np
import pytest
from playwright.sync_api import expect

from geoapp.analysis.code import numpy_script
from geoapp.analysis.seeds import Seeds
from geoapp.model.folders import VARIABLE, lesson_named
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from tests.support.gestures import field, rows, settled, tap
from tests.support.servers import FEW_EXERCISES, geoapp_server

LESSON = """
from dataclasses import dataclass
import numpy as np
from geoapp.data.points import Data
from geoapp.model.lesson import Lesson
from geoapp.nn.descent import Recipe
from geoapp.nn.layers import kind
from geoapp.nn.losses import SQUARED
from geoapp.nn.network import Architecture
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.nn.randomness import uniform

@dataclass(frozen=True)
class Sliding(kind.LayerKind):
    shapes = {"kernel": (2,)}

    def forward(self, weights, a, passage):
        left, right = (weights.kernel[..., k, None, None] for k in (0, 1))
        windows = a[..., :-1, :], a[..., 1:, :]

        def backward(delta):
            by_kernel = np.stack([(delta * w).sum(axis=(-2, -1)) for w in windows], axis=-1)
            edge = 0 * delta[..., :1, :]
            pieces = [left * delta, edge], [edge, right * delta]
            return sum(np.concatenate(each, axis=-2) for each in pieces), (by_kernel,)

        return left * windows[0] + right * windows[1], backward

    def n_outputs(self, n_inputs):
        return n_inputs - 1

    def start(self, seed, k):
        return (uniform(seed, "kernel", 2),)

    def source(self):
        return kind.ExportedCode(("a = {kernel}[0] * a[:, :-1] + {kernel}[1] * a[:, 1:]",), "")

class Differences(Lesson):
    def make_data(self):
        X = uniform(1, "X", 20, 4, low=-1)
        return Data(X, np.diff(X))

    def make_architecture(self):
        return Architecture((4, Sliding()))

    def make_recipe(self):
        return Recipe(SQUARED, OPTIMIZERS["sgd"], 0.5, 5, self.seed)
"""
PAGE = """
from geoapp.plots.gestures import select
from geoapp.plots.marks import Dots, drawing
from geoapp.plots.network import NETWORK
from geoapp.plots.picture import Picture
from geoapp.shell.layout import Layout

@drawing("network", cells=Dots(size=30, tap=select), lit=Dots(size=40, focus=True))
def band(lesson, view):
    places = [(row + k, -row, f"1:{k}:kernel") for row in range(3) for k in (0, 1)]
    cells = dict(zip(("x", "y", "part"), map(list, zip(*places))))
    return {"cells": cells, "lit": cells}

BAND = Picture("band", "Band", (band,), lambda *_: (-1, 4, -3, 2))
LAYOUT = Layout("Sliding", upper=(BAND, NETWORK))
"""


@pytest.fixture
def kind(tmp_path, monkeypatch):
    (home := tmp_path / "sliding").mkdir()
    (home / "lesson.py").write_text(LESSON)
    (home / "page.py").write_text(PAGE)
    monkeypatch.setenv(VARIABLE, str(tmp_path))
    return lesson_named("sliding")


def test_it_learns_alone_and_in_a_stack_and_is_saved_and_exported(kind):
    lesson, seeds = kind(), Seeds(kind(), 3, 30)
    lesson.train(30)
    list(seeds.work())
    for network in (read_run(write_run(lesson.run)).progress.network, *seeds.networks()):
        np.testing.assert_allclose(network.layers[0].kernel, [-1, 1], atol=1e-6)
    exec(numpy_script(lesson), script := {"__name__": "exported"})
    np.testing.assert_allclose(script["predict"]([1, 4, 9, 16]), [[3, 5, 7]], atol=1e-4)


def test_a_tap_lights_every_use_of_a_weight_and_opens_its_editor(kind, new_tab):
    with geoapp_server(*FEW_EXERCISES) as server:
        tab = new_tab().go(f"{server.url}/sliding")
        tap(tab, "band", "cells", "1:1:kernel")
        lit = rows(settled(tab), "band", "lit")
        assert [(dot["x"], dot["y"]) for dot in lit] == [(1, 0), (2, -1), (3, -2)]
        field(tab, "kernel₁[2]").fill("3")
        field(tab, "kernel₁[2]").press("Enter")
        expect(tab.page.get_by_title("kernel₁[2]")).to_have_text("3.00")
