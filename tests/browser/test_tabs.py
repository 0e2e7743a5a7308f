import re
import runpy

import numpy as np
import pytest
from playwright.sync_api import expect

from geoapp import BackpropLesson, LogicLesson
from geoapp.hosts.snapshot import snapshot
from geoapp.model.storage.links import write_link
from tests.support.gestures import downloaded, enter, field, rows, saved, settled, step, tap
from tests.support.lessons import as_it_opens, trained, weights


@pytest.mark.parametrize("slug", ["rows", "lab"])
def test_each_tab_of_a_lesson_does_its_job(visit, slug):
    tab = visit(slug)
    step(tab)
    tab.open_tab("arithmetic")
    tab.button("Next").click()
    expect(tab.shown("stage")).to_contain_text("2/")

    tab.open_tab("hidden_space")
    tab.button("Show the output").click()
    expect(tab.page.get_by_text("At the output.")).to_be_visible()

    tab.open_tab("compare")
    tab.button("Pin this run").click()
    enter(tab, "Seed", 7)
    expect(tab.shown("differences").get_by_role("row", name="Seed 1 7")).to_be_visible()
    assert tab.drawn("loss", "pinned")["xs"]
    if slug == "rows":  # A setting and its values are named as their control names them.
        field(tab, "Optimiser").select_option(label="Plain descent")
        expect(tab.page.get_by_role("row", name="Optimiser Adam Plain descent")).to_be_visible()
        field(tab, "Optimiser").select_option(label="Adam")

    tab.open_tab("seeds")
    field(tab, "Seeds").fill("3")
    enter(tab, "Epochs", 4)
    tab.button("Run them all").click()
    expect(settled(tab).shown("survey")).to_have_text(re.compile(r"^\d of 3 solved"))
    tap(tab, "seeds", "tiles", "2")
    opened = saved(tab)
    assert weights(opened) == weights(trained(as_it_opens(slug, seed=9), 4))

    tab.open_tab("code")
    script = runpy.run_path(str(downloaded(tab, tab.button("Download for numpy")).path()))
    expected = opened.network(opened.encode(opened.train_points))
    assert np.allclose(np.reshape(script["predict"](opened.train_points), expected.shape), expected)


def test_cancelled_seeds_stay_on_show_and_can_be_opened(visit):
    tab = visit("lab")
    tab.open_tab("seeds")
    field(tab, "Epochs").fill("1000000")
    tab.button("Run them all").click()
    tab.button("Cancel").click()
    expect(tab.button("Run them all")).to_be_visible()
    assert len(rows(tab, "seeds", "tiles")) == 20
    expect(tab.shown("survey")).to_contain_text("unfinished")
    assert not tab.drawn("seeds", "crosses")["x"], "They have not failed."
    field(tab, "Open a run").select_option("4")
    expect(field(tab, "Seed")).to_have_value("5")


def test_a_drag_and_a_key_rewind_and_training_again_gives_the_same_run(visit):
    tab = visit("mixed?speed=500")
    step(tab, 6)
    end = weights(saved(tab))
    tap(tab, "network", "neurons", "1:0")
    tab.button("Trail").click()
    assert len(rows(tab, "plane", "trail")) > 1
    tab.drag("loss", (6, 0.1), (3, 0.1))
    expect(tab.shown("epoch")).to_have_text("3")
    tab.page.keyboard.press("ArrowLeft")
    expect(tab.shown("epoch")).to_have_text("2")
    step(tab, 4)
    assert weights(saved(tab)) == end


def test_a_stalled_run_is_diagnosed_and_its_button_mends_it(visit):
    tab = visit("lab?init=zero&speed=max&stop_epoch=100")
    tab.button("Train").click()
    expect(tab.shown("diagnosis")).to_contain_text("act as one")
    tab.button("Start from random weights").click()
    expect(tab.shown("diagnosis")).to_be_hidden()
    assert saved(tab).init == "uniform"


def test_why_proves_xor_impossible_for_one_unit_and_solves_and_with_one(visit):
    tab = visit("logic" + write_link(trained(LogicLesson(), 5000).run))
    tab.button("Why?").click()
    expect(tab.shown("verdict")).to_contain_text("Impossible")
    expect(tab.page.locator(".proof[data-is='1']")).to_have_count(4)
    expect(tab.shown("learned")).to_contain_text("B")
    enter(tab, "Expression", "A && B")
    tab.button("Apply these weights").click()
    lesson = saved(tab)
    assert (lesson.hidden, lesson.status) == ((), "solved")


def test_backprop_and_its_snapshot_walk_through_the_worked_example(visit, new_tab, tmp_path):
    (path := tmp_path / "backprop.html").write_bytes(snapshot(BackpropLesson()))
    for tab in (visit("backprop"), new_tab(offline=True).go(path.as_uri())):
        expect(tab.shown("formulas")).to_contain_text("0.593269992")
        tab.button("Next").click()
        expect(tab.shown("formulas")).to_contain_text("0.75136507")
