"""The exported scripts, really run in PyTorch, against the weights that each lesson reached."""

import io
import runpy
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import geoapp
from geoapp.analysis.code import torch_download, torch_script
from geoapp.slices import finish
from tests.support.lessons import LESSONS, quick, trained
from tests.support.oracles import need_torch

torch = need_torch()

NOISY_TABLE = "a,b,c,y\n" + "\n".join(f"{k}.4321,{k % 7},{k % 3},{k * k}" for k in range(60))
CASES = [
    *((slug, {}) for slug in LESSONS),
    ("matrix", {"second_layer": True, "hold_first": True, "bias": True, "activation": "sine"}),
    ("curves", {"init": "solved", "optimizer": "sgd"}),
    ("rows", {"regularization_rate": 0.1}),
    ("descent", {"problem": "perceptron", "batch_size": 1}),
    ("descent", {"problem": "neuron", "loss": "cross_entropy"}),
    ("descent", {"problem": "wave", "optimizer": "momentum", "batch_size": 5}),
    ("logic", {"loss": "cross_entropy", "shuffle": False}),
    ("lab", {"regularization": "l1", "regularization_rate": 0.3, "optimizer": "momentum"}),
    ("lab", {"regularization": "l2", "regularization_rate": 0.1, "off": "1.2", "frozen": "3"}),
    ("lab", {"activation": "relu", "off": "1.2", "dropout": 0.3, "loss": "cross_entropy"}),
    ("lab", {"dataset": "pinwheel", "features": "x,xTimesY", "standardize": True}),
    ("lab", {"dataset": "reg-gauss", "activation": "gelu", "frozen": "1,2,3"}),
    ("lab", {"table": geoapp.read_table(NOISY_TABLE), "optimizer": "adam"}),
    *(
        ("lab", {"schedule": name, "schedule_period": 2, "regularization": "l2",
                 "regularization_rate": 0.1, "batch_size": 100})
        for name in ("step", "exponential", "cosine")
    ),
    ("depth", {"depth": 3, "normalization": "batch", "batch_size": 199, "optimizer": "sgd"}),
    ("depth", {"depth": 4, "normalization": "layer", "residual": True}),
    ("digits", {"hidden": (20, 8), "dropout": 0.2, "scramble": True}),
    ("autoencoder", {"hidden": 8, "noise": 0.3, "optimizer": "momentum", "learning_rate": 1}),
    ("autoencoder", {"dataset": "features"}),
    ("filters", {"filters": (3, 2), "kernel": 3, "stride": 2, "padding": 1, "pool": 2}),
    ("letters", {"context": 3, "dimensions": 2, "hidden": 9}),
    ("letters", {"context": 2, "optimizer": "sgd"}),
    ("attention", {"task": "lookup", "heads": 2, "scaled": False, "optimizer": "momentum"}),
    ("attention", {"task": "names", "blocks": 2, "causal": True, "optimizer": "sgd"}),
    ("model", {"model": "inputs 2, dense 8, reshape 2 2 2, branch, conv 2 1 1 1 0, batch_norm 1e-5,"
                        "silu, dropout 0.2, add, mean_pool 2 1, dense 2, log_softmax"}),
]  # fmt: skip
each_case = pytest.mark.parametrize(("slug", "settings"), CASES, ids=lambda each: str(each)[:50])


def briefly_trained(slug, settings):
    """A few epochs, if they are short, and then part of another."""
    lesson = quick(LESSONS[slug], **settings)
    if len(lesson.data.X) <= 20 * lesson.make_recipe().batch_size or not lesson.long_epochs:
        lesson.train(1 if lesson.long_epochs else 3)
    lesson.train_batches(3)
    return lesson


@pytest.fixture
def run(tmp_path, monkeypatch):
    def downloaded_and_run(lesson):
        monkeypatch.chdir(tmp_path)
        name, content = finish(torch_download(lesson))
        if name.endswith(".zip"):
            zipfile.ZipFile(io.BytesIO(content)).extractall()
        else:
            (tmp_path / name).write_bytes(content)
        return runpy.run_path(f"{lesson.slug}_torch.py", run_name="__main__")

    return downloaded_and_run


def assert_same_weights(script, lesson):
    """A module may hold a matrix transposed, so the numbers are compared in sorted order."""
    state = script["model"].state_dict()
    theirs = [W.numpy().ravel() for name, W in state.items() if "num_batches" not in name]
    layers = zip(lesson.architecture.weighted, lesson.layers, strict=True)
    ours = [W.ravel() for kind, arrays in layers for W in (arrays if kind.biased else arrays[:1])]
    for found, expected in zip(theirs, ours, strict=True):
        np.testing.assert_allclose(np.sort(found), np.sort(expected), atol=rounding(lesson), rtol=0)


def rounding(lesson):
    return 1e-10 if lesson.architecture.dtype is np.float64 else 1e-5


@each_case
def test_the_script_trains_to_the_lessons_weights(slug, settings, run, capsys):
    lesson = briefly_trained(slug, settings)
    script, X = run(lesson), lesson.data.X[:20]
    assert_same_weights(script, lesson)
    outputs = script["model"](torch.tensor(X).double()).detach()
    np.testing.assert_allclose(outputs, lesson.network(X), atol=10 * rounding(lesson))
    doubts = [line for line in capsys.readouterr().out.splitlines() if "may differ" in line]
    assert len(doubts) == (lesson.architecture.dtype is np.float32)

    script["load"](script["START"])
    if settings.get("frozen") != "1,2,3" and "init" not in settings:  # Those two stay put.
        with pytest.raises(AssertionError):
            assert_same_weights(script, lesson)


@each_case
def test_to_torch_gives_the_lessons_outputs_with_its_edited_weights(slug, settings):
    lesson = quick(LESSONS[slug], **settings)
    is_weight = lesson.architecture.is_weight
    factors = np.random.default_rng(0).uniform(0.5, 2, lesson.network.theta.shape)
    lesson.layers = lesson.architecture.split((lesson.network.theta + 0.1 * is_weight) * factors)
    points, before = lesson.train_points[:20], torch.get_rng_state()
    model = geoapp.to_torch(lesson)
    assert torch.equal(torch.get_rng_state(), before)

    expected = lesson.network(lesson.encode(points))
    if slug == "model":
        expected = lesson.predict(points)
    elif "table" in settings:
        expected = lesson.predict_table()[lesson.data.source.train_rows[:20], None]
    outputs = model(
        torch.tensor(points).long() if points.dtype.kind in "iu" else torch.tensor(points)
    )
    np.testing.assert_allclose(outputs.detach(), expected, rounding(lesson), rounding(lesson))


def test_training_starts_from_weights_that_were_set_by_hand(run):
    lesson = geoapp.LabLesson()
    lesson.layers = [(W * 0 + np.arange(W.shape[1]), b) for W, b in lesson.layers]
    assert_same_weights(run(trained(lesson, 2)), lesson)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda lesson: lesson.change(learning_rate=0.3), "on the way (learning_rate)"),
        (lambda lesson: lesson.change(layers=[(2 * W, b) for W, b in lesson.layers]), "by hand"),
    ],
)
def test_the_script_says_why_it_cannot_follow_a_run(change, reason, run, capsys):
    change(lesson := trained(geoapp.LabLesson(), 1))
    run(trained(lesson, 1))
    assert reason in capsys.readouterr().out


def test_a_users_own_rows_stay_out_of_the_script_which_still_predicts(capsys):
    lesson = trained(geoapp.LabLesson(table=geoapp.read_table(NOISY_TABLE)), 2)
    exec(script := torch_script(lesson), {"__name__": "__main__"})
    assert not any(repr(value) in script for value in lesson.data.X[:, 0].tolist())
    example, advice = capsys.readouterr().out.splitlines()
    assert " -> " in example and "lab_points.npz" in advice


def test_a_loss_of_ones_own_leaves_a_script_that_only_predicts(run, monkeypatch):
    lesson = trained(geoapp.MixedLesson(), 2)
    recipe = lesson.make_recipe()
    own = replace(recipe, loss=replace(recipe.loss, torch=""))
    monkeypatch.setattr(geoapp.MixedLesson, "make_recipe", lambda self: own)
    script = run(lesson)
    assert "train" not in script
    assert_same_weights(script, lesson)
