import numpy as np
import pytest

from geoapp import ColumnLesson, MixedLesson
from geoapp.data.sampling import sample
from geoapp.plots.gestures import Drag
from geoapp.plots.pictures.vector_sum import move_column
from geoapp.plots.view import View


@pytest.mark.parametrize("n", [2001, 2100, 3000, 4000, 100_000])
def test_a_sample_has_no_row_twice_and_favours_no_class_of_a_repeating_table(n):
    rows = sample(n, 2000)
    assert len(set(rows.tolist())) == 2000
    assert rows.min() >= 0 and rows.max() < n
    for period in (2, 3, 5):
        assert np.bincount(rows % period) / 2000 == pytest.approx([1 / period] * period, abs=0.03)


@pytest.mark.parametrize("lesson", [ColumnLesson(), MixedLesson(hidden=3)])
@pytest.mark.parametrize(
    ("tip", "zoom", "expected"),
    [
        ((0.5, 0.54), 1, (0.52, 0.52)),
        ((-0.5, -0.54), 1, (-0.52, -0.52)),
        ((0.1, 0.14), 8, (0.1, 0.14)),
        ((0.5, 0.7), 1, (0.5, 0.7)),
        ((0.01, 0.9), 1, (0.01, 0.9)),  # Its own old line does not hold it, nor a column of zeros.
    ],
)
def test_a_column_snaps_to_anothers_line_from_a_few_pixels(lesson, tip, zoom, expected):
    *first, (_, b) = lesson.layers
    lesson.change(layers=[*first, ([[1, 0, 0], [1, 0, 1]], b)])
    drag = Drag(f"{len(lesson.sizes) - 2}:2", np.array(tip), np.zeros(2), None)
    move_column(lesson, View(zoom=zoom), drag)
    assert lesson.layers[-1].W[:, 2] == pytest.approx(expected)
