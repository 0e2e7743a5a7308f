"""A lesson as a user of param and Panel meets it."""

import subprocess
import sys

import panel as pn
import param
import pytest
from panel.models.widgets import EnterEvent

from geoapp import InputError, LabLesson, LogicLesson, MixedLesson
from geoapp.model.editing.parts import Part
from tests.support.lessons import LESSONS, state, trained

pytestmark = pytest.mark.locked


class Mine(MixedLesson):
    spread = param.Number(1.0, bounds=(0, 5))
    version = param.String("1", readonly=True)
    ring = param.Event()

    def __init__(self, **values):
        super().__init__(**values)
        self.heard = []

    def make_layers(self, architecture):
        return [
            type(each)(each.W * self.spread, each.b) for each in super().make_layers(architecture)
        ]

    @param.depends("network", "ring", watch=True)
    def note(self):
        self.heard.append(self.sizes)


def widgets_of(lesson):
    return {each._param_name: each for each in pn.Param(lesson, show_name=False).layout}


@pytest.mark.parametrize("slug", LESSONS)
def test_there_is_a_widget_for_each_setting_with_its_value(slug):
    lesson = LESSONS[slug]()
    widgets = widgets_of(lesson)
    lesson.change(seed=7, speed="max", learning_rate=0.25)
    assert {name: each.value for name, each in widgets.items()} == lesson.settings


def test_widgets_suit_their_settings_and_set_them():
    lesson = LabLesson()
    widgets = widgets_of(lesson)
    for name, kind, entry, value in [
        ("seed", pn.widgets.TextInput, 2**31, 2**31),
        ("learning_rate", pn.widgets.TextInput, "3/1000", 0.003),
        ("noise", pn.widgets.FloatSlider, 15, 15),
        ("hidden", pn.widgets.TextInput, "3, 2", (3, 2)),
        ("frozen", pn.widgets.TextInput, "1", ("1",)),
        ("speed", pn.widgets.TextInput, "max", "max"),
        ("features", pn.widgets.MultiSelect, [lesson.features[1]], lesson.features[1:]),
    ]:
        assert isinstance(widgets[name], kind)
        widgets[name].value = entry
        assert getattr(lesson, name) == widgets[name].value == value


def test_the_widgets_are_known_when_panel_is_imported_last():
    code = "import geoapp; a = geoapp.LogicLesson(); import panel; print(panel.Param(a).layout)"
    assert b"WrittenInput" in subprocess.check_output([sys.executable, "-c", code])


def test_enter_on_a_bad_entry_raises_nothing_and_shows_the_value_in_force():
    widget = widgets_of(LogicLesson())["hidden"]
    widget._process_event(EnterEvent(None, "99"))
    assert (widget.value, widget.value_input) == ((4,), (4,))


def test_a_bad_entry_loses_nothing():
    lesson = trained(LogicLesson(), 3)
    before, widget = state(lesson), widgets_of(lesson)["hidden"]
    with pytest.raises(InputError, match="hidden must be"):
        widget.value = "99"
    assert (state(lesson), widget.value) == (before, (4,))


@pytest.mark.parametrize(
    "bad", [{"learning_rate": -1}, {"spread": 9}, {"epoch": 5}, {"version": "2"}, {"nothing": 1}]
)
@pytest.mark.parametrize("good", [{"hidden": 3}, {"spread": 2}])
def test_an_update_is_refused_whole(good, bad):
    lesson = trained(Mine(), 2)
    before = state(lesson)
    with pytest.raises((InputError, ValueError, TypeError)):
        lesson.param.update(good | bad)
    assert (state(lesson), lesson.spread) == (before, 1)


def test_an_update_is_one_step_that_watchers_hear_once():
    lesson, heard = Mine(), []
    lesson.param.watch(lambda *events: heard.append(len(events)), ["hidden", "spread"])
    lesson.param.update(hidden=3, spread=0)
    assert (heard, len(lesson.undo_stack.past)) == ([2], 1)
    assert not lesson.layers[0].W.any()


def test_an_update_in_a_with_block_is_put_back():
    lesson = trained(Mine(), 2)
    with lesson.param.update(learning_rate=0.5, spread=2, selection="1:0"):
        assert (lesson.learning_rate, lesson.spread, lesson.selection) == (0.5, 2, Part(1, 0))
    assert (lesson.learning_rate, lesson.spread, lesson.selection) == (0.03, 1, None)
    assert lesson.epoch == 2


def test_a_plain_parameter_is_simply_set_and_twins_have_it():
    lesson = trained(Mine(spread=2), 2)
    lesson.spread = 3
    assert (lesson.epoch, lesson.twin().spread) == (2, 3)


def test_a_method_that_depends_on_the_lesson_hears_only_of_whole_changes():
    lesson = Mine(hidden=2)
    lesson.hidden = 3
    lesson.param.trigger("ring")
    lesson.param.update(ring=True, learning_rate=0.1)
    assert lesson.heard[:2] == [(2, 3, 2)] * 2
    assert not lesson.ring


def test_trigger_tells_watchers_and_changes_nothing():
    lesson, heard = trained(MixedLesson(), 2), []
    before = state(lesson)
    pn.bind(
        lambda *values: heard.append(values), lesson.param.hidden, lesson.param.epoch, watch=True
    )
    lesson.param.trigger("hidden", "epoch")
    assert (heard, state(lesson)) == ([((8,), 2)], before)


def test_a_widget_from_a_parameter_works_both_ways():
    lesson = MixedLesson()
    slider = pn.widgets.FloatSlider.from_param(lesson.param.learning_rate)
    slider.value = 0.5
    assert lesson.learning_rate == 0.5
    lesson.undo()
    assert slider.value == 0.03


@pytest.mark.parametrize("part", ["0:1", "1:2", "1:2:1", "2:0:3"])
def test_value_of_reads_what_edit_sets(part):
    lesson = MixedLesson()
    lesson.edit(part, 1.25)
    assert lesson.value_of(part) == 1.25
