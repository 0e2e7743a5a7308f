"""The autoencoder's mathematics, against scikit-learn, PyTorch and published figures."""

import numpy as np
import pytest
from pytest import approx
from sklearn.decomposition import PCA

from geoapp import AutoencoderLesson
from geoapp.analysis.code import numpy_script, torch_script
from geoapp.analysis.diagnoses import diagnose
from geoapp.data.images import ImageSet
from geoapp.lessons.autoencoder.projection import best_projection
from geoapp.slices import finish
from tests.support.lessons import trained
from tests.support.oracles import need_torch


def pca_error(X, width):
    pca = PCA(width, svd_solver="covariance_eigh").fit(X := X.astype(float))
    return ((pca.inverse_transform(pca.transform(X)) - X) ** 2).mean()


@pytest.mark.parametrize(("code", "published"), [(2, 0.0557), (8, 0.0376), (16, 0.0270)])
def test_the_floor_is_the_error_of_pca(code, published):
    lesson = AutoencoderLesson(code=code)
    assert lesson.scores["floor"] == approx(pca_error(lesson.data.X, code), rel=1e-4)
    assert lesson.scores["floor"] == approx(published, rel=0.01)  # Those had another split.


def test_the_floor_holds_for_equal_variances_and_for_fewer_points_than_numbers():
    X = np.eye(30)  # All its directions vary alike, which a single Krylov vector would miss.
    assert best_projection(X, 4).floor == approx(pca_error(X, 4))
    assert best_projection(X[:3], 8).floor == approx(0, abs=1e-12)
    assert best_projection(np.ones((5, 4)), 32).floor == 0


@pytest.mark.parametrize("settings", [{}, {"code": 8}, {"hidden": 16, "activation": "linear"}])
def test_a_linear_one_approaches_its_floor_and_never_seems_to_pass_it(settings):
    lesson = trained(AutoencoderLesson(learning_rate=0.0015, **settings), 6)
    X, floor = lesson.data.X, lesson.scores["floor"]
    assert lesson.scores["loss"] == approx(((lesson.network(X) - X) ** 2).mean(), rel=1e-4)
    assert floor < lesson.scores["loss"] < 1.02 * floor
    assert lesson.curve[:, 1].min() > 0.999 * floor
    assert lesson.criterion().is_met(lesson.scores)


def test_bends_beat_the_floor_and_reach_the_published_loss():
    lesson = trained(AutoencoderLesson(hidden=32, learning_rate=0.003), 10)
    assert lesson.sizes == (784, 32, 2, 32, 784)
    assert lesson.scores["loss"] < 0.048


def test_the_decoder_of_the_code_is_the_whole_network():
    lesson = trained(AutoencoderLesson(hidden="8,6", code=3, noise=0.2, examples=64), 1)
    X, (U, b) = lesson.data.X[:5], lesson.layers[-1]
    amounts, Y = lesson.decode(lesson.codes(X))
    np.testing.assert_allclose(Y, lesson.network(X), atol=1e-6)
    np.testing.assert_allclose(Y, b + amounts @ U.T, atol=1e-6)


def test_training_with_noise_removes_noise_that_it_never_saw():
    lesson = trained(AutoencoderLesson(code=16, learning_rate=0.0015), 2)
    random = np.random.default_rng(0)
    clean = lesson.data.test.X
    noisy = np.where(random.random(clean.shape) < 0.5, random.random(clean.shape), clean)
    lesson.noise = 0.5
    before = ((lesson.network(noisy) - clean) ** 2).mean()
    after = ((trained(lesson, 2).network(noisy) - clean) ** 2).mean()
    assert after < 0.7 * before
    assert after < 0.3 * ((noisy - clean) ** 2).mean()
    assert lesson.scores["test_loss"] == approx(after, rel=0.02)


@pytest.mark.parametrize("seed", [1, 2, 3])
@pytest.mark.parametrize(("presence", "gaps"), [(1, [90, 270]), (0.05, [72] * 5)])
def test_the_columns_go_from_a_right_angle_to_a_pentagon(seed, presence, gaps):
    lesson = trained(AutoencoderLesson(dataset="features", presence=presence, seed=seed), 100)
    W = lesson.layers[0].W
    angles = np.sort(np.degrees(np.arctan2(*W[:, np.hypot(*W) > 0.5])))
    assert np.sort(np.diff(angles, append=angles[0] + 360)) == approx(gaps, abs=6)
    assert diagnose(lesson) is None


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"learning_rate": 1}, "times the usual"),
        ({"learning_rate": 10, "optimizer": "sgd"}, "grew past"),
        ({"hidden": 1, "code": 8, "activation": "tanh"}, "cannot pass on"),
    ],
)
def test_a_stuck_run_is_told_why_and_the_fix_learns(settings, cause):
    lesson = trained(AutoencoderLesson(examples=250, **settings), 150)
    found = diagnose(lesson)
    assert cause in found.sentence
    found.fix(lesson)
    assert lesson.criterion().is_met(trained(lesson, 100).scores)


def test_the_features_loss_and_floor_are_weighted_by_importance():
    lesson = AutoencoderLesson(dataset="features", presence=0.3)
    (W, b), X, importance = lesson.layers[0], lesson.data.X, 0.9 ** np.arange(5)
    assert (X > 0).mean(axis=0) == approx([0.3] * 5, abs=0.01)
    errors = (np.maximum(X @ W.T @ W + b, 0) - X) ** 2
    assert lesson.scores["loss"] == approx((importance * errors).mean())
    variance = 0.3 / 3 - (0.3 / 2) ** 2  # A linear one gives up the three that count least.
    assert lesson.scores["floor"] == approx(variance * importance[2:].sum() / 5, rel=0.02)


@pytest.mark.parametrize("script", [numpy_script, torch_script])
def test_the_tied_networks_script_gives_its_outputs(script):
    need_torch()
    lesson, names = trained(AutoencoderLesson(dataset="features"), 3), {"__name__": "script"}
    exec(script(lesson), names)
    X = lesson.data.X[:9].copy()
    np.testing.assert_allclose(names["predict"](X), lesson.network(X), atol=1e-12)


def test_own_images_need_no_labels_and_replace_the_features():
    pixels = np.random.default_rng(0).integers(256, size=(40, 3, 3), dtype=np.uint8)
    lesson = AutoencoderLesson(dataset="features")
    lesson.images = finish(ImageSet.splitting(pixels, np.zeros(40, int), ["all"]))
    assert lesson.sizes == (9, 2, 9)
    assert lesson.scores["floor"] == approx(pca_error(lesson.data.X, 2), rel=1e-4)
