"""The diagram, with each weight written on its edge."""

from dataclasses import replace

import numpy as np

from geoapp.model.lesson import Lesson
from geoapp.plots import palette
from geoapp.plots.marks import Drawn, Labels, dots, drawing
from geoapp.plots.network import NETWORK, plan
from geoapp.plots.plan import ROOM, printed
from geoapp.plots.view import View


@drawing("network", weights=Labels(text_color=palette.INK, text_font_size="12px"))
def weights(lesson: Lesson, view: View) -> Drawn:
    """Each weight on its edge. On one that slopes it is off centre, clear of the crossing."""
    starts, ends = plan(lesson.sizes).ends
    along = np.where(starts[:, 1:] == ends[:, 1:], 0.5, 0.72)
    values = lesson.network.theta[lesson.network.architecture.is_weight].tolist()
    texts = [printed(value, min(lesson.decimals, ROOM)) for value in values]
    return {"weights": dots(starts + along * (ends - starts), text=texts)}


DIAGRAM = replace(
    NETWORK, drawings=(*NETWORK.drawings, weights), upper=(*NETWORK.upper, *weights.marks)
)
