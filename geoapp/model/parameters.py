"""How a lesson's parameters differ from param's own: they change together, or not at all."""

from collections.abc import Callable
from typing import Any

import param
from param.parameterized import Parameters, Undefined


class State(param.Parameter[Any]):
    """A parameter that is no setting, and gets no widget."""


def state(default: object, doc: str) -> Any:
    return State(default, doc=doc, precedence=-1)


class WholeUpdates(Parameters):
    """`lesson.param`. param's own `update` assigns one value after another, and may stop halfway."""

    def _update(self, arg: Any = Undefined, /, **more: Any) -> dict[str, Any]:
        lesson: Any = self.self
        values = ({} if arg is Undefined else dict(arg)) | more
        checked = {n: v for n, v in values.items() if lesson.goes_through_change(n, v)}
        others = {name: value for name, value in values.items() if name not in checked}
        for name, value in others.items():
            self[lesson.known_parameter(name)]._validate(value)
        before = {name: getattr(lesson, name) for name in checked}
        lesson.change(**checked)
        return before | super()._update(others)


class Namespace:
    """Gives a class param's usual `param`, and each of its instances the one above."""

    def __init__(self, usual: Callable[[None, type], Parameters]) -> None:
        self._usual = usual

    def __get__(self, instance: Any, kind: type) -> Parameters:
        return self._usual(None, kind) if instance is None else WholeUpdates(kind, instance)
