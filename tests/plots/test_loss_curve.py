"""The loss curve's axis, which is logarithmic where a linear one would show an L."""

import holoviews as hv
import numpy as np
import pytest
from bokeh.models import LinearScale, LogScale

from geoapp.plots.pictures.loss_curve import loss_curve, loss_range
from geoapp.plots.view import View
from tests.support.lessons import LESSONS, trained


@pytest.mark.parametrize(
    ("losses", "is_log"),
    [
        ([], False),
        ([0, 0], False),
        ([0.3, 0.06], False),
        ([0.3, 0.1, 0], False),  # A perceptron that makes no more mistakes.
        ([0.3, 1e-31], False),  # An exact solution.
        ([0.3, np.nan], False),
        ([0.3, 0.004], True),
        ([0.3, 1e-5, 2e-12, 0], True),
        ([2e-5, 1e-5], True),
        ([0.3, 1e25], True),
    ],
)
def test_the_axis_holds_the_losses_and_is_logarithmic_if_they_are_far_apart(losses, is_log):
    bottom, top = loss_range(np.array(losses))
    assert (bottom > 0) == is_log
    assert bottom < top
    assert all(bottom < loss < top for loss in losses if loss > 1e-12)


def test_the_picture_alone_changes_its_scale_and_keeps_the_present_in_view():
    lesson, picture = LESSONS["matrix"](), loss_curve()
    plot = hv.renderer("bokeh").get_plot(picture.view(lesson))
    assert isinstance(plot.state.y_scale, LinearScale)
    trained(lesson, 1000)
    assert isinstance(plot.state.y_scale, LogScale)
    assert 0 < plot.state.y_range.start <= picture.drawn(lesson, View())["now"]["y"][0] < 1e-3
    lesson.reset()
    assert isinstance(plot.state.y_scale, LinearScale)
