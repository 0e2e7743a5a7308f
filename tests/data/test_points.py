import numpy as np
import pytest

from geoapp.data.grid import PLANE
from geoapp.data.points import REACH
from geoapp.lessons.mixed.sets import TWO_CLASS_SETS
from geoapp.lessons.rows.densities import DENSITIES


def test_there_are_at_least_five_densities_and_five_two_class_sets():
    assert min(len(DENSITIES), len(TWO_CLASS_SETS)) >= 5


@pytest.mark.parametrize("shape", [*DENSITIES.values(), *TWO_CLASS_SETS.values()])
def test_a_sample_is_balanced_lies_in_the_plane_and_follows_its_seed(shape):
    data = shape.sample(1)
    assert len(data.X) == len(data.T)
    assert data.T[:, 0].mean() == 0.5
    assert np.abs(data.X).max() <= REACH
    assert np.array_equal(data.X, shape.sample(1).X)
    assert not np.array_equal(data.X, shape.sample(2).X)


@pytest.mark.parametrize("name", DENSITIES)
def test_the_expected_loss_is_the_loss_on_a_very_large_sample(name):
    def f(X):
        return 0.5 + 0.5 * np.cos(X[:, 0] + 2 * X[:, 1] - 0.5)

    data = DENSITIES[name].sample(1, n_each=100_000)
    sampled = np.mean(0.5 * (f(data.X) - data.T[:, 0]) ** 2)
    assert DENSITIES[name].expected_loss(f(PLANE.points)) == pytest.approx(sampled, abs=0.001)


@pytest.mark.parametrize("name", DENSITIES)
def test_any_departure_from_f_star_raises_the_expected_loss(name):
    density, random = DENSITIES[name], np.random.default_rng(0)
    floor = density.expected_loss(density.best)
    for nudge in (np.full(PLANE.n**2, 1e-3), *random.normal(0, 1e-3, (5, PLANE.n**2))):
        assert density.expected_loss(density.best + nudge) > floor
        assert density.expected_loss(density.best - nudge) > floor
