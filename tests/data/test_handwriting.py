"""A drawing becomes an image like MNIST's, whatever its size and place."""

import numpy as np
import pytest
from pytest import approx
from sklearn.svm import SVC

from geoapp.data.handwriting import prepare
from geoapp.data.images import digits
from tests.support.handwriting import HANDS, WRITTEN, on_pad


def traits(images):
    """The mean centre of mass, longer side of the inked box, and amount of ink."""
    ink = images.sum(axis=(1, 2))
    rows, columns = images.sum(axis=2), images.sum(axis=1)
    centre = [(each @ np.arange(28) / ink).mean() for each in (rows, columns)]
    return centre, np.maximum((rows > 0.3).sum(1), (columns > 0.3).sum(1)).mean(), ink.mean()


@pytest.mark.parametrize("hand", HANDS)
def test_drawings_have_the_centre_size_and_ink_of_real_digits(hand):
    drawn = np.array([prepare(on_pad(strokes, hand), 28) for _, strokes in WRITTEN])
    (centre, side, ink), real = traits(drawn), traits(digits().pixels / 255)
    assert centre == approx(real[0], abs=0.1)
    assert side == approx(real[1], abs=1)
    assert ink == approx(real[2], rel=0.15)


def test_a_classifier_of_real_digits_reads_every_hand():
    real = digits()
    reader = SVC().fit(real.pixels[:1500].reshape(-1, 784) / 255, real.labels[:1500])
    cases = [(digit, on_pad(strokes, hand)) for digit, strokes in WRITTEN for hand in HANDS]
    read = reader.predict([prepare(strokes, 28).ravel() for _, strokes in cases])
    assert np.mean(read == [digit for digit, _ in cases]) >= 0.95


def test_a_fast_stroke_leaves_the_same_ink_as_a_slow_one():
    ends = np.array([[0.2, 0.1], [0.7, 0.9]])
    assert prepare([ends], 28) == approx(prepare([np.linspace(*ends, 200)], 28), abs=0.02)


@pytest.mark.parametrize("side", [2, 8, 28, 64])
def test_a_tap_is_a_dot_and_no_strokes_are_a_blank(side):
    dot = prepare([np.array([[0.9, 0.9], [0.9, 0.9]])], side)
    assert dot.shape == (side, side)
    assert 0 < dot.sum() < max(0.02 * side**2, 2)
    assert not prepare([], side).any()
