import itertools
import json
import random
import re
from itertools import islice

import numpy as np
import pytest

from geoapp import ColumnLesson, LogicLesson
from geoapp.live.frames import pack
from geoapp.model.editing.parts import all_units, incoming
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from geoapp.shell.host import Host
from geoapp.shell.scene import scene
from tests.support.lessons import LAYOUTS, LESSONS, quick, weights
from tests.support.visitors import Visitor, kept, whole_frame

ACTIONS = sorted({name for layout in LAYOUTS.values() for name in layout.actions})
JUNK = [None, True, "", "nan", "1e999", -1, 10**400, [], [[1], 2], {"a": 1}, "9:9:9", "<b>", "²"]
EXPRESSIONS = ["A", "A ^ B", "A && C", "A && B", "A ? B : C", "A ^ B ^ C ^ D", "A &&"]


def sensible_action(draw, lesson):
    """What the page's own controls could send."""
    units = all_units(lesson.sizes)
    some_weights = islice((each for unit in units for each in incoming(lesson.sizes, unit)), 8)
    part = str(draw.choice([*units, *some_weights]))
    name, setting = draw.choice(list(lesson.declared().items()))
    values = [*(getattr(setting, "bounds", None) or ()), *getattr(setting, "objects", ())]
    values = EXPRESSIONS if name == "expression" else values or [2, 5, "", "3,2", "false"]
    ends = {end: [draw.uniform(-4, 4), draw.uniform(-4, 4)] for end in ("from", "to")}
    picture = draw.choice(list(LAYOUTS[lesson.slug].pictures.values()))
    held = {
        "picture": picture.name,
        "mark": draw.choice(["", *(n for n, m in picture.marks.items() if m.drag)]),
    }
    tab = draw.choice(LAYOUTS[lesson.slug].tabs).name
    listed = draw.choice([("features", "sinX"), ("features", "x"), ("frozen", "1"), ("off", "1.1")])
    return draw.choice(
        [
            *({"do": do} for do in ("toggle", "step", "reset", "undo", "undo", "redo", "solve")),
            *({"do": do} for do in ("add_layer", "remove_layer", "copy_link")),
            *({"do": do, "value": draw.randrange(4)} for do in ("test", "test")),
            *[{"do": "set", "name": name, "value": draw.choice(values)}] * 4,
            *[{"do": "drag", **held, "part": part, "gesture": 1, **ends}] * 4,
            *[{"do": "edit", "name": part, "value": draw.choice([0, 0.5, -3, 1e6])}] * 2,
            {"do": "select", "value": part},
            *({"do": do} for do in ("back", "restart", "trail", "pin", "fix", "apply_weights")),
            {"do": draw.choice(["blank_canvas", "start_over", "make_exercise", "save"])},
            *({"do": do, "value": draw.randrange(8)} for do in ("stage", "example", "open_seed")),
            *[{"do": "tab", "value": tab}] * 3,
            {"do": "seeds", "value": 3, "inputs": [2]},
            {"do": "morph", "value": draw.random()},
            {"do": "brush", "value": draw.choice([0, 1, "erase"])},
            {"do": "include", "name": listed[0], "value": listed[1]},
            {"do": "zoom", "value": draw.choice(["in", "out"])},
            {"do": "width", "name": 0, "value": draw.choice(["more", "fewer"])},
        ]
    )


@pytest.mark.parametrize("slug", LAYOUTS)
def test_after_any_actions_the_frames_add_up_to_a_fresh_whole_frame(clock, monkeypatch, slug):
    draw, clock.cost = random.Random(slug), 1e-3
    monkeypatch.setattr("secrets.randbelow", draw.randrange)
    monkeypatch.setattr(
        "geoapp.live.frames.monotonic", itertools.count(0, 99).__next__
    )  # No rests.
    visitor = Visitor(quick(LESSONS[slug]))
    is_large = LESSONS[slug].long_epochs
    for count in range(160 if slug in ("mixed", "lab") else 20 if is_large else 60):
        message = sensible_action(draw, visitor.lesson)
        visitor.do(message["do"], **message)
        clock.tick()
        visitor.send("painted")
        whole = whole_frame(visitor.lesson, visitor.view)
        shown = {key: visitor.shown[key] for key in whole}
        if pack(shown) != pack(whole):  # Comparing bytes is far quicker, but names no culprit.
            np.testing.assert_equal(shown, whole, err_msg=f"After {message}")
        assert read_run(write_run(visitor.lesson.run)).settings == visitor.lesson.settings
        visitor.send("keep")
        assert visitor.works[-1] == kept(visitor.lesson, visitor.view), message
        if count % 20 == 0:
            again = Visitor(LESSONS[slug](), kept=visitor.works[-1])
            assert kept(again.lesson, again.view) == visitor.works[-1]


@pytest.mark.parametrize("slug", LAYOUTS)
def test_a_malformed_action_gets_a_message_and_is_never_a_fault(clock, caplog, slug):
    draw, visitor = random.Random(slug), Visitor(quick(LESSONS[slug]))
    for _ in range(100 if LESSONS[slug].long_epochs else 400):
        message = sensible_action(draw, visitor.lesson)
        message = message | {draw.choice([*message, "value", "gesture"]): draw.choice(JUNK)}
        visitor.do(message.pop("do") if draw.random() < 0.7 else draw.choice(ACTIONS), **message)
        assert not caplog.text, message
    for text in (None, "{", "[]", "[" * 100_000):
        visitor.page.component._handle_msg(text)
    visitor.do("fly")
    assert visitor.shown["notice"] == "There is no action “fly”."


def test_a_fault_is_logged_and_its_details_stay_out_of_the_page(clock, caplog, monkeypatch):
    visitor = Visitor(ColumnLesson())
    visitor.do("toggle")
    monkeypatch.setattr(ColumnLesson, "train", lambda *_: {}["private detail"])
    clock.tick()
    assert "private detail" in caplog.text
    caplog.clear()
    assert "fault in geoapp" in visitor.shown["notice"]
    assert "private detail" not in repr(visitor.frames)
    assert not clock.callbacks


def test_only_reset_and_a_real_change_of_architecture_draw_a_new_seed(clock):
    visitor = Visitor(LogicLesson())
    for name, value in (("hidden", "4"), ("hidden", "99"), ("expression", "A & B")):
        visitor.do("set", name=name, value=value)
        assert visitor.lesson.seed == 1
    for action in ("reset", "add_layer", "remove_layer", "width"):
        seed = visitor.lesson.seed
        visitor.do(action, name=0, value="more")
        assert visitor.lesson.seed != seed
    assert weights(visitor.lesson) == weights(LogicLesson(hidden=5, seed=visitor.lesson.seed))


def test_the_undo_button_follows_the_undo_stack(clock):
    visitor = Visitor(ColumnLesson())
    offered = [(visitor.shown["can_undo"], visitor.shown["can_redo"])]
    for action in ("set", "undo", "redo"):
        visitor.do(action, name="learning_rate", value=0.5)
        offered.append((visitor.shown["can_undo"], visitor.shown["can_redo"]))
    assert offered == [(False, False), (True, False), (False, True), (True, False)]


@pytest.mark.parametrize("slug", LAYOUTS)
def test_a_pages_mathematics_is_typeset_and_its_controls_name_real_actions(slug):
    markup = json.loads(scene(LESSONS[slug], Host()))["markup"]
    assert "<math" in markup
    assert not re.findall(r"\$|\\[a-zA-Z]+", re.sub(r"<[^>]*>", " ", markup))
    assert set(re.findall(r'data-do="(\w+)"', markup)) <= set(LAYOUTS[slug].actions)
    # These have controls that frames bring, apart from `hide`, which only links and files set.
    elsewhere = {"hidden", "features", "frozen", "off", "inputs", "target", "plot", "hide"}
    elsewhere |= {"header", "first_row", "word_gaps", "target_gaps"}  # In a table's preview.
    elsewhere |= {"seed"} if slug == "backprop" else set()  # Its start is fixed.
    elsewhere |= LESSONS[slug].private if slug == "model" else set()  # These come in its file.
    assert set(re.findall(r'data-field="setting/(\w+)"', markup)) | elsewhere >= set(
        LESSONS[slug].declared()
    )
