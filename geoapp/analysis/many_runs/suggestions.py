"""Values that are worth trying in a sweep, from the way that a setting is declared."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from geoapp.analysis.sweep import split_values, varied
from geoapp.errors import InputError
from geoapp.model.declarations import MAX_SEED
from geoapp.model.lesson import Lesson
from geoapp.model.settings import Choice, Names, Number, Setting, Switch, Whole, Widths, as_text

FEW = 6
LADDER = [float(f"{digit}e{power}") for power in range(-6, 10) for digit in (1, 3)]
STEPS = [float(f"{digit}e{power}") for power in range(-6, 10) for digit in (1, 2, 5)]


def suggested(lesson: Lesson, name: str) -> str:
    """Return values to try for a setting, as a sweep reads them, without any that are refused."""
    setting, own = lesson.setting(name), lesson.sweeps.get(name)
    usable: list[str] = []
    for value in split_values(own) if own else _candidates(setting, lesson.settings[name]):
        with suppress(InputError):
            usable.append(as_text(varied(lesson, name, value).settings[name]))
    blank = "none" if isinstance(setting, Widths) else ""
    return "; ".join(text or blank for text in dict.fromkeys(usable))


def _candidates(setting: Setting, now: Any) -> Sequence[object]:
    match setting:
        case Choice():
            return list(setting.objects)
        case Switch():
            return False, True
        case Widths():
            widths = [w for w in (1, 2, 3, 4, 8, 16, 32) if w <= setting.widths[1]][:FEW]
            return [(), *((width,) * max(setting.depths[0], 1) for width in widths)]
        case Number() | Whole():
            return _numbers(setting, now)
        case Names() if setting.known:
            return [now, *((*now, more) for more in setting.known if more not in now)][:FEW]
        case Names():
            return [now, *(tuple(n for n in now if n != less) for less in now)][:FEW]
    return [now]


def _numbers(setting: Number | Whole, now: float) -> Sequence[float]:
    low, high = setting.bounds
    if high == MAX_SEED:
        return range(1, FEW + 1)
    if low > 0 and high / low >= 100 and not (setting.step and high <= 1):  # A rate, or a count.
        rungs = [rung for rung in LADDER if low <= rung <= high]
        first = min(sum(rung < now for rung in rungs) - FEW // 2, len(rungs) - FEW)
        return rungs[max(first, 0) :][:FEW]
    if (
        low == 0 and isinstance(setting, Number) and not setting.step
    ):  # A penalty, which may be off.
        return 0, 0.001, 0.003, 0.01, 0.03, 0.1
    least = max((high - low) / FEW, isinstance(setting, Whole))
    step = next((step for step in STEPS if step >= least), least)
    return [round(step * k, 9) for k in range(int(low // step), int(high / step + 1e-9) + 1)]
