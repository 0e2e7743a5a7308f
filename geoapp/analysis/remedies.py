"""What a diagnosis can offer: the words on a button, and what pressing it does."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from geoapp.model.lesson import Lesson
from geoapp.model.settings import as_text


class Remedy(NamedTuple):
    button: str
    fix: Callable[[Lesson], None]


def change(button: str, **settings: Any) -> Remedy:
    return Remedy(button, lambda lesson: lesson.change(**settings))


def start_again(button: str, **settings: Any) -> Remedy:
    """Return a remedy that changes settings and restarts, for weights that are past saving."""

    def fix(lesson: Lesson) -> None:
        lesson.change(**settings)
        lesson.restart()

    return Remedy(button, fix)


NEW_SEED = Remedy("Start again from new weights", lambda lesson: lesson.reset())
TRAIN_ON = change("Train on", running=True)

# How a button names a new value. A choice that is not here goes by its label.
PHRASES = {
    "hidden": "{} units",
    "learning_rate": "rate {}",
    "batch_size": "batches of {}",
    "init": "random weights",
    "features": "x₁ and x₂",
    "standardize": "standardised inputs",
    "regularization_rate": "no penalty",
    "frozen": "nothing frozen",
    "off": "all units on",
    "depth": "{} layers",
    "width": "{} units a layer",
    "gain": "gain {}",
    "normalization": "{} normalisation",
    "residual": "residual connections",
}


def start_with(lesson: Lesson, settings: Mapping[str, Any], *more: str) -> Remedy:
    """Return a remedy of new weights under these settings, naming each change and `more`."""
    changed = {name: value for name, value in settings.items() if value != lesson.settings[name]}
    phrases = [*(_phrase(lesson, name, value) for name, value in changed.items()), *more]
    if not phrases:
        return NEW_SEED
    button = f"Start again with {listed(phrases)}"
    if "hidden" in changed:  # Another shape has new weights already.
        return change(button, **changed)
    return Remedy(button, lambda lesson: lesson.reset(**changed))


def _phrase(lesson: Lesson, name: str, value: object) -> str:
    if name in PHRASES:
        return PHRASES[name].format(as_text(value))
    label = lesson.setting(name).shown(value)
    return label if value in ("adam", "relu", "gelu") else label[0].lower() + label[1:]


def listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def lower_rate(lesson: Lesson, afresh: bool) -> Remedy:
    """Return a remedy that lowers the rate: to the usual if it is high, or else to a tenth."""
    if "learning_rate" not in lesson.settings:
        return NEW_SEED
    declared, settings = lesson.param["learning_rate"], lesson.settings
    rate = max(float(f"{settings['learning_rate'] / 10:.2g}"), declared.bounds[0])
    # The usual rate suits neither another optimiser nor the gentle slope of the lab's sigmoid.
    if is_usual(lesson, "optimizer") and settings.get("activation") != "sigmoid":
        rate = usual(lesson, "learning_rate") if rate_is_high(lesson) else rate
    if afresh:
        return start_again(f"Start again at rate {rate:g}", learning_rate=rate)
    return change(f"Lower the rate to {rate:g}", learning_rate=rate)


def leaky_relu(lesson: Lesson) -> Remedy:
    offered = getattr(lesson.declared().get("activation"), "objects", ())
    return (
        change("Use leaky ReLU", activation="leaky_relu") if "leaky_relu" in offered else NEW_SEED
    )


def usual(lesson: Lesson, name: str) -> Any:
    """Return a setting's usual value: its default, unless the lesson's guide knows better."""
    known = lesson.guide(lesson).usual_settings() if lesson.guide else {}
    return known.get(name, lesson.param[name].default)


def is_usual(lesson: Lesson, name: str) -> bool:
    return name not in lesson.settings or lesson.settings[name] == usual(lesson, name)


def times_usual(lesson: Lesson, name: str = "learning_rate") -> float:
    return lesson.settings[name] / usual(lesson, name) if name in lesson.settings else 1.0


def rate_is_high(lesson: Lesson) -> bool:
    return times_usual(lesson) >= 2
