"""What a diagram shows while the arithmetic walks through a step."""

from collections.abc import Callable

import numpy as np

from geoapp.analysis.arithmetic import backward_pass, chosen_example, stage_at
from geoapp.model.lesson import Lesson
from geoapp.plots import palette
from geoapp.plots.marks import (
    Boxes,
    Drawing,
    Drawn,
    Labels,
    dots,
    drawing,
)
from geoapp.plots.pictures.diagram.layout import Plan
from geoapp.plots.view import View


def walk(plan_of: Callable[[tuple[int, ...]], Plan]) -> Drawing:
    """Return a drawing of the layer that the Arithmetic card has reached, and each δ so far."""

    @drawing(
        "network",
        "data",
        "probe",
        "shown",
        "stage",
        band=Boxes(
            fill_color=palette.ACCENT,
            fill_alpha=0.1,
            line_color=palette.ACCENT,
            line_alpha=0.5,
            border_radius=10,
        ),
        deltas=Labels(
            text_color=palette.ACCENT, text_font_size="12px", text_font_style="bold", y_offset=9
        ),
    )
    def draw(lesson: Lesson, view: View) -> Drawn:
        if "arithmetic" not in view.shown:
            return {}
        sizes, where, (kind, layer) = (
            lesson.sizes,
            plan_of(lesson.sizes),
            stage_at(lesson, view.stage),
        )
        first = np.cumsum([0, *sizes])
        # A sum or an update involves the layer before, and a δ the layer after.
        span = (layer, layer + 1) if kind == "back" else (layer - (kind != "loss"), layer)
        units = slice(first[span[0]], first[min(span[1] + 1, len(sizes))])
        boxes = {side: column[units] for side, column in where.boxes.items()}
        reach = {"left": np.min, "bottom": np.min, "right": np.max, "top": np.max}
        band = {
            k: [float(f(boxes[k])) + (0.02 if f is np.max else -0.02)] for k, f in reach.items()
        }
        band["bottom"][0] -= 0.03
        band["top"][0] = min(band["top"][0], 0.995)  # A line on the picture's edge is never wiped.
        example = chosen_example(lesson)
        if kind in ("forward", "loss") or max(sizes) > 8 or example is None:
            return {"band": band}
        known = layer if kind == "back" else 1
        values = np.concatenate(backward_pass(lesson, example).deltas[known - 1 :])
        below = (where.centres - where.halves * [0, 1])[first[known] :]
        return {
            "band": band,
            "deltas": dots(below, text=[f"δ {v:.2g}".replace("-", "−") for v in values]),
        }

    return draw
