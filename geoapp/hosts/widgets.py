"""The widgets that `pn.Param(lesson)` makes, where Panel's own choice would not do."""

import math
from typing import Any

import panel as pn
import param

from geoapp.model.settings import Names, Number, Speed, Whole, Widths, as_text

MOST_ON_A_SLIDER = 100


class WrittenInput(pn.widgets.TextInput):
    """Shows a value as a link has it, such as 4,2 or max. The lesson reads what is typed."""

    value: Any = param.Parameter(default="")

    def _process_param_change(self, params: dict[str, Any]) -> dict[str, Any]:
        written = {"value": as_text(params["value"])} if "value" in params else {}
        return super()._process_param_change(params | written)


class NamesChoice(pn.widgets.MultiSelect):
    value: Any = param.Parameter(default=())  # Panel's own refuses a tuple.


def _with_defaults(widget: Any, **defaults: Any) -> type:
    """Panel asks for a class, and gives it only the arguments that it knows of."""

    def begin(self: Any, **params: Any) -> None:
        widget.__init__(self, **defaults | params)

    return type(widget.__name__, (widget,), {"__init__": begin})


def _for_number(setting: Any) -> type:
    """A slider cannot reach one seed among billions, or a rate of 0.003 between 0 and 10."""
    has_slider = setting.step and setting.bounds[1] <= MOST_ON_A_SLIDER
    if isinstance(setting, Whole):
        return pn.widgets.IntSlider if has_slider else pn.widgets.IntInput
    if has_slider:
        return pn.widgets.FloatSlider
    second_digit = math.floor(math.log10(abs(setting.default) or 0.01)) - 1
    return _with_defaults(pn.widgets.FloatInput, step=10.0**second_digit)


def _for_text(setting: Any) -> type:
    return _with_defaults(WrittenInput, placeholder=setting.allowed())


def _for_names(setting: Any) -> type:
    options = {setting.shown((name,)): name for name in setting.known}
    return _with_defaults(NamesChoice, options=options) if options else _for_text(setting)


pn.Param.mapping.update(
    {
        Number: _for_number,
        Whole: _for_number,
        Names: _for_names,
        Speed: _for_text,
        Widths: _for_text,
    }
)
