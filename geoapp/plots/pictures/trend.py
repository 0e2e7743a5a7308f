"""Training and test loss against the setting that a sweep varies."""

import math
from typing import Any, NamedTuple

import numpy as np

from geoapp.analysis.many_runs.survey import Survey
from geoapp.arrays import Array
from geoapp.model.lesson import Lesson
from geoapp.model.reports import power_of_ten
from geoapp.plots import palette, shapes
from geoapp.plots.marks import Dots, Drawn, Labels, Paths, Segments, dots, drawing, paths
from geoapp.plots.pictures.many_runs_layout import HEIGHT, LEFT, LINE, RIGHT, RunsLayout
from geoapp.plots.view import View

TRAINING: dict[str, Any] = {"fill_color": palette.INK, "line_color": None}
TEST: dict[str, Any] = {"fill_color": palette.ACCENT, "line_color": None, "marker": "diamond"}


def sheet_of(survey: Survey) -> RunsLayout:
    return RunsLayout(tuple(survey.sweep.labels), survey.sweep.n)


class LossAxis(NamedTuple):
    """A scale that maps losses to heights from 0 to 1. Losses beyond its ends are drawn at them."""

    ticks: Array
    is_log: bool

    @classmethod
    def fitting(cls, losses: Array) -> "LossAxis":
        """Return an axis for losses of shape (series, values, seeds), infinite if diverged."""
        finite = losses[np.isfinite(losses) & (losses > 0)]
        if not finite.size:
            return cls(np.array([0.0, 1.0]), False)
        # Neither a run that is blowing up nor a perfect fit may flatten all the others.
        usual = float(np.median(finite[finite >= min(1e-9, finite.max())]))
        low, high = max(finite.min(), usual / 1e4), min(finite.max(), usual * 1e4)
        if len(losses) > 1 and (tests := losses[1][np.isfinite(losses[1])]).size:
            low = max(low, min(float(np.median(tests)) / 100, tests.min()))
        if high < 20 * low:
            step = shapes.round_up(high / 4)
            return cls(step * np.arange(math.ceil(high / step) + 1), False)
        first, last = math.floor(math.log10(1.05 * low)), math.ceil(math.log10(high))
        step = math.ceil((last - first) / 4)
        return cls(10.0 ** np.arange(first, last + step, step), True)

    def heights(self, losses: Array) -> Array:
        ends, within = self.ticks[[0, -1]], losses.clip(self.ticks[0], self.ticks[-1])
        (low, high), at = (np.log(ends), np.log(within)) if self.is_log else (ends, within)
        return np.asarray((at - low) / (high - low))

    def labels(self, losses: Array) -> list[str]:
        texts = [_number(tick) for tick in self.ticks.tolist()]
        texts[0] = "≤" * bool((losses < self.ticks[0]).any()) + texts[0]
        texts[-1] = "≥" * bool((losses > self.ticks[-1]).any()) + texts[-1]
        return texts


def _number(value: float) -> str:
    if value == 0 or 0.001 <= value < 10_000:
        return f"{value:.4g}"
    digits, power = f"{value:.1e}".split("e")
    factor = "" if digits == "1.0" else f"{float(digits):g}·"
    return factor + power_of_ten(int(power))


@drawing(
    "survey",
    "shown",
    "network",
    rules=Segments(line_color=palette.RULE, line_width=1),
    ticks=Labels(text_color=palette.MUTED, text_font_size="11px", text_align="right"),
    settings=Labels(text_color=palette.INK, text_font_size="11px", text_font_style="bold"),
    setting=Labels(text_color=palette.MUTED, text_font_size="11px"),
    each_test=Dots(size=6, fill_alpha=0.35, **TEST),
    each_training=Dots(size=4, fill_alpha=0.3, **TRAINING),
    test=Paths(line_color=palette.ACCENT, line_width=2, line_dash=[7, 3]),
    training=Paths(line_color=palette.INK, line_width=2, line_join="round"),
    test_medians=Dots(size=9, **TEST),
    training_medians=Dots(size=6, **TRAINING),
    lost=Labels(text_color=palette.NEGATIVE, text_font_size="13px", text_font_style="bold"),
    keys=Labels(text_color=palette.MUTED, text_font_size="11px", text_align="left"),
)
def trend(lesson: Lesson, view: View) -> Drawn:
    """Draw each seed's loss as a dot, and their median as a line. Diverged runs count as worst."""
    if (survey := view.survey_of(lesson)) is None or not survey.sweep.setting:
        return {}
    sheet, series = sheet_of(survey), {"training": survey.losses, "test": survey.test_losses}
    series = {
        name: np.where(survey.diverged & ~np.isnan(losses), np.inf, losses)
        for name, losses in series.items()
        if not np.isnan(losses).all()
    }
    everything = np.array(list(series.values()))
    scale, (bottom, top) = LossAxis.fitting(everything), sheet.chart

    def placed(x: Array | float, losses: Array) -> Array:
        y = np.where(np.isfinite(losses), bottom + (top - bottom) * scale.heights(losses), np.nan)
        return np.stack(np.broadcast_arrays(x, y), axis=-1).reshape(-1, 2)

    ticks, key_y = placed(LEFT - 7, scale.ticks), HEIGHT - LINE / 2
    lost = sheet.middles[survey.diverged.any(axis=1)]
    x, y, text = zip(*sheet.value_labels(), strict=True)
    drawn: Drawn = {
        "rules": {"x0": [LEFT] * len(ticks), "x1": [RIGHT] * len(ticks)}
        | {"y0": ticks[:, 1], "y1": ticks[:, 1]},
        "ticks": dots(ticks, text=scale.labels(everything[np.isfinite(everything)])),
        "settings": {"x": list(x), "y": list(y), "text": list(text)},
        "setting": {"x": [(LEFT + RIGHT) / 2], "y": [LINE / 2]}
        | {"text": [lesson.setting(survey.sweep.setting).label]},
        "lost": {"x": lost, "y": np.full(len(lost), top + 4), "text": ["∞"] * len(lost)},
        "keys": {"x": [], "y": [], "text": []},
    }
    spread = min(sheet.column / 3, 4.0 * sheet.n) * (np.arange(sheet.n) + 0.5 - sheet.n / 2)
    for left, (name, losses) in zip((LEFT, LEFT + 112), series.items(), strict=False):
        each = placed(sheet.middles[:, None] + spread / sheet.n, losses)
        medians = placed(sheet.middles, np.median(losses, axis=1))
        key = np.array([[np.nan, np.nan], [left, key_y], [left + 18, key_y]])
        drawn[f"each_{name}"] = dots(each[np.isfinite(each[:, 1])])
        drawn[f"{name}_medians"] = dots(medians[np.isfinite(medians[:, 1])])
        drawn[name] = paths(np.vstack([medians, key])[None])
        for column, value in {"x": left + 23, "y": key_y, "text": f"{name} loss"}.items():
            drawn["keys"][column].append(value)
    return drawn
