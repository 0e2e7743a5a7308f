"""The widgets that `pn.Param(lesson)` makes."""

from contextlib import suppress
from typing import Any

import panel as pn
import param

from geoapp.errors import InputError
from geoapp.model.settings import Choice, Names, Number, Setting, Switch, Whole, as_text

MOST_ON_A_SLIDER = 100
WRAPPED_LABEL = "label { white-space: normal; }"


class WrittenInput(pn.widgets.TextInput):
    """A text box that shows a value as a link has it, such as 4,2 or max.

    The lesson reads what is typed.
    """

    value: Any = param.Parameter(default="")
    value_input: Any = param.Parameter(default="")  # Panel 1.12 copies `value` into it.

    def _process_param_change(self, params: dict[str, Any]) -> dict[str, Any]:
        written = {key: as_text(params[key]) for key in params.keys() & {"value", "value_input"}}
        return super()._process_param_change(params | written)

    def _process_event(self, event: Any) -> None:
        """After Enter, show the resulting value. Panel 1.12 would show the text as typed."""
        with suppress(InputError):  # The same entry also arrives as a change, which explains it.
            super()._process_event(event)
        self.value_input = self.value


class NamesChoice(pn.widgets.MultiSelect):
    value: Any = param.Parameter(default=())  # Panel's own refuses a tuple.


class Explaining:
    """A mixin that says in a widget's label why the lesson refused an entry.

    Panel alone would only put the old value back.
    """

    label: str
    _problem = ""

    def _process_events(self, events: dict[str, Any]) -> None:
        label, problem = self.label.removesuffix(self._problem), ""
        try:
            super()._process_events(events)  # type: ignore[misc]
        except InputError as error:
            problem = f": {error}"
        if "value" in events:
            self.label, self._problem = label + problem, problem


def _explaining(widget: Any, **defaults: Any) -> type:
    """Return a subclass of the widget that explains refusals, and has these defaults.

    Panel asks for a class, and gives it only the arguments that it knows of.
    """

    def begin(self: Any, **params: Any) -> None:
        widget.__init__(self, **{"stylesheets": [WRAPPED_LABEL]} | defaults | params)

    return type(widget.__name__, (Explaining, widget), {"__init__": begin})


def _widget_for(setting: Any) -> type:
    """Return the widget class for a setting.

    A number with no slider gets a text box, since Bokeh's own box would read 1/2 as 12.
    """
    is_number = isinstance(setting, Number | Whole)
    if is_number and setting.step and setting.bounds[1] <= MOST_ON_A_SLIDER:
        return pn.widgets.IntSlider if isinstance(setting, Whole) else pn.widgets.FloatSlider
    if isinstance(setting, Switch):
        return pn.widgets.Checkbox
    if isinstance(setting, Choice):
        return _explaining(pn.widgets.Select)
    if isinstance(setting, Names) and setting.known:
        options = {setting.shown((name,)): name for name in setting.known}
        return _explaining(NamesChoice, options=options, size=min(len(options), 7))
    return _explaining(WrittenInput, placeholder=setting.allowed())


pn.Param.mapping[Setting] = _widget_for  # type: ignore[index]
