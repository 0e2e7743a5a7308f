"""The kinds of setting, and how each reads a value from Python, JSON, a link or a text box.

A lesson declares a setting once, as one of these params. Its control, link key, `--set` name,
saved field and reference entry all come from that declaration.
"""

import csv
import io
import re
from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any, Literal

import param

from geoapp.data.expressions import truth_table
from geoapp.data.numerals import EXAMPLES, number_in, plain_signs
from geoapp.errors import InputError, at, quote, suggest

MAX_TEXT = 20_000
MAX_NAMES = 120_000  # Characters, which is room for the names of all a table's inputs.
Role = Literal["data", "network", "steering", "display"]


def read_number(value: object, what: str, low: float, high: float, whole: bool = False) -> float:
    """Return a number between two bounds, given either as a number or as typed text."""
    number: Any = value if isinstance(value, Real) and not isinstance(value, bool) else None
    if isinstance(value, str):
        with at(what):
            number = number_in(value)
    if number is not None and low <= number <= high and not (whole and number % 1):
        return float(number)
    advice = f" {EXAMPLES}" if number is None and isinstance(value, str) and not whole else ""
    raise InputError(
        f"{what} must be {describe_range(low, high, whole)}, not {quote(value)}.{advice}"
    )


def read_whole(value: object, what: str, low: float, high: float) -> int:
    return int(read_number(value, what, low, high, whole=True))


def describe_range(low: float, high: float, whole: bool = False) -> str:
    return f"a {'whole ' if whole else ''}number from {low:,.12g} to {high:,.12g}"


def as_text(value: object) -> str:
    """Return a setting's value as it is written in a link or after `--set`."""
    if isinstance(value, tuple):
        line = io.StringIO()
        csv.writer(line).writerow(value)  # A column's name may hold a comma.
        return line.getvalue().removesuffix("\r\n")
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


class Setting:
    """A mixin for param's classes that lets a setting read, describe and compare its values.

    Its `role` says what a change to it does to the run:

    - "data": the points are made again, and the run starts over.
    - "network": the run starts over on the same points.
    - "steering": the weights stay, and training goes on in the new way.
    - "display": the run is left as it is, so there is no step to undo.
    """

    __slots__ = ()
    name: Any
    label: Any
    doc: Any
    default: Any
    metadata: Any

    def __init__(self, *args: Any, role: Role | None = None, **options: Any) -> None:
        declared = {"metadata": {"role": role}} if role else {}  # Without one, it is inherited.
        super().__init__(*args, **declared, **options)

    @property
    def role(self) -> Role | None:
        return (self.metadata or {}).get("role")

    def read(self, value: object) -> Any:
        """Return the value in its proper type, or raise an InputError if it is not allowed."""
        raise NotImplementedError

    def allowed(self) -> str:
        """Describe, in words, the values that the setting takes."""
        raise NotImplementedError

    def shown(self, value: Any) -> str:
        """Return a value in the words of its control. Links and files have keys instead."""
        text = ", ".join(map(str, value)) if isinstance(value, tuple) else as_text(value)
        return text or "none"

    def meaning(self, value: Any) -> object:
        """Return the form in which runs and locks compare a value, whatever its spelling."""
        return value

    def refusal(self, value: object) -> InputError:
        return InputError(f"{self.name} must be {self.allowed()}, not {quote(value)}.")


class Number(Setting, param.Number[Any]):
    bounds: Any

    def read(self, value: object) -> float:
        return read_number(value, self.name, *self.bounds)

    def allowed(self) -> str:
        return describe_range(*self.bounds)


class Whole(Setting, param.Integer[Any]):
    bounds: Any

    def read(self, value: object) -> int:
        return read_whole(value, self.name, *self.bounds)

    def allowed(self) -> str:
        return describe_range(self.bounds[0], self.bounds[1], whole=True)


class Switch(Setting, param.Boolean[Any]):
    def read(self, value: object) -> bool:
        word = str(value).strip().lower()
        if word not in ("true", "false", "1", "0"):
            raise self.refusal(value)
        return word in ("true", "1")

    def allowed(self) -> str:
        return "true or false"

    def shown(self, value: Any) -> str:
        return "on" if value else "off"


class Choice(Setting, param.Selector[Any]):
    """A setting whose value is one key of a table of labelled entries."""

    def read(self, value: object) -> str:
        key = str(value).strip().lower().replace("-", "_")
        for known in self.objects:
            if key == known.replace("-", "_"):
                return str(known)
        raise self.refusal(value)

    def allowed(self) -> str:
        return "one of " + ", ".join(self.objects)

    def shown(self, value: Any) -> str:
        return next(str(label) for label, key in self.names.items() if key == value)


def choice(
    default: str, table: Mapping[str, Any], label: str, doc: str, role: Role | None = None
) -> Any:
    objects = {entry.label: key for key, entry in table.items()}
    return Choice(default=default, objects=objects, label=label, doc=doc, role=role)


class Speed(Setting, param.Parameter[Any]):
    """A setting for the speed of training: a number of epochs a second, or "max"."""

    LIMITS = (0.1, 100_000)

    def read(self, value: object) -> float | str:
        if str(value).strip().lower() == "max":
            return "max"
        with at(self.name):
            number = number_in(value) if isinstance(value, str) else value
        try:
            return read_number(number, self.name, *self.LIMITS)
        except InputError:
            raise self.refusal(value) from None

    def allowed(self) -> str:
        return f"{describe_range(*self.LIMITS)}, or max"


class Widths(Setting, param.Parameter[Any]):
    """A setting for the units in each hidden layer: (4, 2), or "4,2", or 4, or "" for none."""

    __slots__ = ("depths", "widths")

    def __init__(
        self, default: tuple[int, ...], depths: tuple[int, int], widths: tuple[int, int], **kw: Any
    ) -> None:
        super().__init__(default=default, **kw)
        self.depths = depths
        self.widths = widths

    def read(self, value: object) -> tuple[int, ...]:
        items: Any = re.findall(r"[^,\s]+", plain_signs(value)) if isinstance(value, str) else value
        if not isinstance(items, list | tuple):
            items = [items]
        try:
            read_whole(len(items), self.name, *self.depths)
            return tuple(read_whole(item, self.name, *self.widths) for item in items)
        except InputError:
            raise self.refusal(as_text(value)) from None

    def allowed(self) -> str:
        (fewest, most), (narrowest, widest) = self.depths, self.widths
        if fewest == most == 1:
            return describe_range(narrowest, widest, whole=True)
        return f"{fewest} to {most} layers of {narrowest} to {widest} units, such as 4,2"


class Text(Setting, param.String[Any]):
    def read(self, value: object) -> str:
        if not isinstance(value, str) or len(value) > MAX_TEXT:
            raise self.refusal(value)
        return value.strip()

    def allowed(self) -> str:
        return "a name"


class Names(Setting, param.Parameter[Any]):
    """A setting for distinct names, as ("x", "y") or "x,y". Known ones keep their usual order."""

    __slots__ = ("known", "labels")

    def __init__(
        self, default: tuple[str, ...] = (), known: Collection[str] = (), **kw: Any
    ) -> None:
        super().__init__(default=default, **kw)
        self.known = tuple(known)
        self.labels = {key: known[key].label for key in known} if isinstance(known, Mapping) else {}

    def shown(self, value: Any) -> str:
        return super().shown(tuple(self.labels.get(name, name) for name in value))

    def read(self, value: object) -> tuple[str, ...]:
        items: Any = value if isinstance(value, list | tuple) else [value]
        if len(str(value)) > MAX_NAMES or not all(isinstance(i, str | int | float) for i in items):
            raise self.refusal(value)
        if isinstance(value, str):
            items = next(csv.reader([" ".join(value.splitlines())], skipinitialspace=True), [])
        names = tuple({name: None for item in items if (name := str(item).strip())})
        if not self.known:
            return names
        lowered = {name.lower() for name in names}
        for name in lowered - {known.lower() for known in self.known}:
            raise InputError(f"{self.name} has no {quote(name)}. {suggest(name, self.known)}")
        return tuple(known for known in self.known if known.lower() in lowered)

    def allowed(self) -> str:
        return f"some of {', '.join(self.known)}" if self.known else "names with commas between"


class Expression(Setting, param.String[Any]):
    def read(self, value: object) -> str:
        if not isinstance(value, str):
            raise self.refusal(value)
        truth_table(value)
        return value.strip()

    def meaning(self, value: Any) -> object:
        table = truth_table(value)
        return table.variables.upper(), table.outputs

    def allowed(self) -> str:
        return "a boolean expression of up to 8 letters"
