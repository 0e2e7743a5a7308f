"""How a lesson's parameters differ from param's own: they change together, or not at all."""

from collections.abc import Callable
from typing import Any

import param
from param.parameterized import Parameters, Undefined

from geoapp.model import before_listing
from geoapp.model.settings import Setting


class State(param.Parameter[Any]):
    """A parameter that is no setting, and gets no widget."""


def state(default: object, doc: str) -> Any:
    return State(default, doc=doc, precedence=-1)


def is_plain(owner: param.Parameterized, name: str) -> bool:
    """Return whether this is a parameter of one of param's own kinds, which a subclass added."""
    declared = type(owner).param
    return name in declared and not isinstance(declared[name], Setting | State)


def check_plain(owner: param.Parameterized, name: str, value: object) -> None:
    """Raise what assigning to one of param's own kinds would raise, and assign nothing."""
    kind = owner.param[name]
    if kind.readonly or (kind.constant and value is not getattr(owner, name)):
        raise TypeError(f"The parameter {name!r} is constant, and cannot be set.")
    kind._validate(param.parameterized.resolve_value(value) if kind.allow_refs else value)


class LessonParameters(Parameters):
    """The class of `lesson.param`, whose `update` changes all the values or none."""

    def _update(self, arg: Any = Undefined, /, **more: Any) -> dict[str, Any]:
        """Set all the values in one `change`. param's own method may stop halfway."""
        lesson: Any = self.self
        values = ({} if arg is Undefined else dict(arg)) | more
        if not any(lesson.goes_through_change(name, value) for name, value in values.items()):
            for name, value in values.items():
                check_plain(lesson, lesson.known_parameter(name), value)
            return super()._update(values)
        before = {name: getattr(lesson, lesson.known_parameter(name)) for name in values}
        # An event must be put back after its watchers have run, which only param's own does.
        events = {n: values.pop(n) for n in before if isinstance(self[n], param.Event)}
        lesson.change(
            **{n: v for n, v in values.items() if v is not before[n] or n in lesson.settings}
        )
        return before | super()._update(events)

    def _update_deps(self, *args: Any, **more: Any) -> None:
        """Set up the methods with `param.depends(watch=True)`, once the lesson is whole."""
        if self.self.is_whole:  # type: ignore[union-attr]
            super()._update_deps(*args, **more)

    def objects(self, instance: Any = True) -> dict[str, Any]:
        """Return the parameters by name, once the hooks in `before_listing` have run."""
        for hook in before_listing:
            hook()
        return super().objects(instance)


class Namespace:
    """A descriptor that gives a class param's usual `param`, and an instance `LessonParameters`."""

    def __init__(self, usual: Callable[[None, type], Parameters]) -> None:
        self._usual = usual

    def __get__(self, instance: Any, kind: type) -> Parameters:
        return self._usual(None, kind) if instance is None else LessonParameters(kind, instance)
