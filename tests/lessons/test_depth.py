"""The depth lesson, against PyTorch, closed forms and very wide networks."""

import re

import numpy as np
import pytest
from pytest import approx

from geoapp import DepthLesson
from geoapp.analysis.diagnoses import diagnose
from geoapp.lessons.depth.signals import signals_in
from geoapp.lessons.depth.theory import predicted_sizes
from geoapp.model.reports import scientific
from geoapp.nn.activations import ACTIVATIONS
from geoapp.nn.descent import epoch_order
from tests.support.lessons import trained
from tests.support.oracles import need_torch
from tests.support.visitors import Visitor, whole_frame

SWITCHES = [(kind, on) for kind in ("none", "layer", "batch") for on in (False, True)]
BOTH = {"normalization": "layer", "residual": True}


def through_pytorch(torch, lesson, weights, rows):
    """Each layer's sums, the output's included, each hidden layer's activations, and the loss."""
    F, layers = torch.nn.functional, iter(weights)
    a, sums, activations = torch.tensor(lesson.data.X[rows]), [], []
    for _ in range(lesson.depth):
        z = F.linear(a, *next(layers))
        z = z + sums[-1] if lesson.residual and sums else z
        sums.append(z)
        if lesson.normalization == "layer":
            z = F.layer_norm(z, [16], *next(layers))
        if lesson.normalization == "batch":
            z = F.batch_norm(z, None, None, *next(layers)[:2], training=True)
        activations.append(a := z.relu())
    z, T = F.linear(a, *next(layers)), torch.tensor(lesson.data.T[rows])
    return [*sums, z], activations, F.binary_cross_entropy_with_logits(z, T)


@pytest.mark.parametrize(("normalization", "residual"), SWITCHES)
def test_training_ends_on_the_signals_that_pytorch_reaches(normalization, residual):
    torch = need_torch()
    lesson = DepthLesson(depth=5, normalization=normalization, residual=residual)
    weights = [[torch.tensor(each, requires_grad=True) for each in w] for w in lesson.layers]
    optimizer = torch.optim.Adam([each for layer in weights for each in layer], 0.006)
    for epoch in range(5):
        for rows in np.split(epoch_order(lesson.make_recipe(), epoch, 200), 4):
            optimizer.zero_grad()
            through_pytorch(torch, lesson, weights, rows)[-1].backward()
            optimizer.step()
    sums, activations, loss = through_pytorch(torch, lesson, weights, slice(None))
    deltas, a = torch.autograd.grad(200 * loss, sums), activations[-1]

    signals = trained(lesson, 5).signals
    assert signals.forward[1:] == approx([a.square().mean().sqrt().item() for a in activations])
    assert signals.backward == approx([each.square().mean().sqrt().item() for each in deltas])
    assert np.maximum(signals.Z, 0) == approx(signals.A)
    assert signals.dead(5).tolist() == (a == 0).all(dim=0).tolist()


@pytest.mark.parametrize(("gain", "published"), [(1, 2e-8), (2**0.5, 0.2), (2, 3e6)])
def test_relu_changes_the_size_by_gain_over_root_two_in_each_layer(gain, published):
    lesson = DepthLesson(depth=50, width=64, gain=gain)
    forward, backward = lesson.theory
    assert forward[1:] / forward[:-1] == approx(gain / 2**0.5, rel=1e-3)
    assert backward[:-2] / backward[1:-1] == approx(gain / 2**0.5, rel=1e-3)
    assert published / 20 < lesson.signals.forward[-1] < published * 20  # Seeds differ that much.


@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_the_theory_is_true_of_wide_layers(activation):
    lesson = DepthLesson(depth=6, gain=2.5, activation=activation)
    for normalization, residual in SWITCHES:
        design = lesson.design._replace(width=200, normalization=normalization, residual=residual)
        architecture = design.architecture()
        network = architecture.network(design.starting_layers(architecture, 1, lesson.data.X))
        signals = signals_in(network, design, lesson.data)
        forward, backward = predicted_sizes(design, lesson.data.X)
        assert np.log(signals.forward / forward) == approx(0, abs=0.35)
        if normalization != "batch":
            assert np.log(signals.backward / backward) == approx(0, abs=0.5)


def test_batch_normalisation_is_scored_as_it_trains_from_the_start():
    lesson = DepthLesson(depth=20, gain=3, normalization="batch")
    assert lesson.network(lesson.data.X)[:, 0] == approx(lesson.signals.output[1], abs=1e-6)


def test_a_cloud_is_seen_along_its_principal_components():
    lesson = DepthLesson(depth=3)
    clouds, spreads = lesson.signals.clouds(np.arange(200))
    for A, cloud, spread in zip(lesson.signals.A, clouds[1:], spreads[1:], strict=True):
        widest = np.linalg.svd(A.T - A.T.mean(axis=0), compute_uv=False)
        seen = np.linalg.svd(cloud, compute_uv=False)
        assert seen[1] / seen[0] == approx(widest[1] / widest[0], rel=0.1)
        assert spread == approx((A.var(axis=1).mean() / lesson.data.X.var(axis=0).mean()) ** 0.5)


def test_four_layers_learn_and_forty_need_more_than_normalisation():
    assert trained(DepthLesson(depth=4), 125).scores["accuracy"] >= 0.99
    mended = DepthLesson(depth=40, **BOTH)
    assert not any(diagnose(trained(mended, 5)) for _ in range(25)), "Its loss is rough on the way."
    assert mended.scores["accuracy"] >= 0.95
    for lesson in DepthLesson(depth=40, seed=2), DepthLesson(depth=40, normalization="layer"):
        assert trained(lesson, 100).scores["accuracy"] < 0.7
        assert diagnose(lesson).kind in ("deep", "dead", "vanishing")
        assert "residual connections" in diagnose(lesson).button


@pytest.mark.parametrize(
    ("settings", "kind", "button"),
    [
        ({"gain": 0.3}, "vanishing", "gain 1.41"),
        ({"gain": 4, "depth": 12}, "exploding", "gain 1.41"),
        ({"activation": "sigmoid", "depth": 10}, "vanishing", "ReLU"),
        ({"activation": "linear"}, "impossible", "ReLU"),
        ({"gain": 3, "depth": 20}, "exploding", "gain 1.41, layer normalisation and residual"),
    ],
)
def test_a_fault_is_named_before_training_and_its_fix_works(settings, kind, button):
    lesson = DepthLesson(**settings)
    found = diagnose(lesson)
    assert found.kind == kind
    assert found.button.startswith(f"Start again with {button}")
    found.fix(lesson)
    lesson.seed = 1  # The fix draws a seed at random.
    assert diagnose(lesson) is None
    assert trained(lesson, 125).scores["accuracy"] >= 0.95


def test_a_dead_layer_goes_by_its_number_in_the_picture():
    lesson = DepthLesson(normalization="layer")
    network = lesson.network.copy()
    network.layers[5].b[:] = -10  # The third normalisation's shift.
    lesson.layers = network.layers
    assert diagnose(lesson).sentence.startswith("Layer 3 is dead")


def test_numbers_far_from_one_are_written_with_powers_of_ten():
    values = 0, 0.9996, 0.0123, 1234, 9.97e3, -2.04e-30, 1e30
    assert [scientific(each) for each in values] == [
        "0", "1", "0.012", "1,200", "1 × 10⁴", "−2 × 10⁻³⁰", "1 × 10³⁰"
    ]  # fmt: skip


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("settings", "factor"),
    [
        ({"activation": "linear", "gain": 4}, 1),
        ({"activation": "linear", "gain": 0.1}, 1),
        ({"activation": "sigmoid", "gain": 0.1}, 1),
        ({"activation": "gelu", "gain": 4, "optimizer": "sgd"}, 1),
        ({"width": 2}, 1),
        ({"normalization": "batch", "learning_rate": 10}, 1),
        ({"depth": 1}, 0),
        ({"activation": "linear", "gain": 4}, 1e5),
    ],
)
def test_the_most_extreme_signals_are_drawn_and_worded_with_finite_numbers(settings, factor):
    lesson = DepthLesson(**{"depth": 50, **settings})
    lesson.layers = lesson.architecture.split(factor * lesson.network.theta)
    for _ in range(2):
        for key, value in whole_frame(lesson).items():
            if key.split("/")[0] in ("plane", "clouds", "layer", "description"):
                assert not re.search(r"\b(nan|inf)\b", str(np.asarray(value).tolist())), key
        assert np.isfinite(list(lesson.scores.values())).all()
        diagnose(lesson)
        lesson.train(1)


def test_every_array_of_a_layer_is_reached_by_a_tap():
    visitor = Visitor(lesson := DepthLesson(depth=3, **BOTH))
    visitor.do("select", value=visitor.shown["plane/layers/part"][2])
    taps = ("matrix", "0:3:4"), ("vectors", "0:3:0"), ("vectors", "1:3:0"), ("vectors", "2:3:0")
    names = []
    for mark, pixel in taps:
        visitor.do(f"select_in_{mark}", value=pixel)
        names.append(lesson.notation.name(lesson.selection))
    assert names == ["h⁽¹⁾₅ → z⁽²⁾₄", "z⁽²⁾₄", "scale₂[4]", "shift₂[4]"]
