import numpy as np
import pytest

from geoapp.plots.contours import contours, loss_levels, nodes

EXTENT = (-2, 4, -3, 1)


def bowl(points):
    return (points[..., 0] - 1) ** 2 + 4 * (points[..., 1] + 1) ** 2


def test_each_line_is_the_whole_ellipse_of_its_level():
    (path,) = contours(bowl(nodes(EXTENT, 81)), EXTENT, np.array([1.0, 4.0]))
    for level in (1, 4):
        ring = path[path[:, 2] == level]
        assert bowl(ring) == pytest.approx(level, abs=0.01)
        assert np.ptp(ring[:, :2], axis=0) == pytest.approx([2 * level**0.5, level**0.5], abs=0.01)
    assert np.nanmax(np.abs(np.diff(path, axis=0))) < 0.1  # No stroke joins two rings.


def test_the_levels_of_a_bowl_are_evenly_spaced_rings():
    radii = np.sqrt(loss_levels(7 + bowl(nodes(EXTENT, 61)), 10) - 7)
    assert radii == pytest.approx(np.arange(0.25, 5, 0.5))


@pytest.mark.parametrize("height", [0.0, 3.0, np.nan, np.inf])
def test_a_flat_or_overflowed_landscape_has_no_lines(height):
    heights = np.full((5, 5), height)
    assert np.isnan(contours(heights, EXTENT, loss_levels(heights))).all()


def test_lines_stop_short_of_heights_that_are_not_finite():
    points = nodes(EXTENT, 61)
    heights = np.where(points[..., 0] > 1.01, np.inf, bowl(points))
    (path,) = contours(heights, EXTENT, loss_levels(heights))
    assert np.nanmax(path[:, 0]) == pytest.approx(1)
