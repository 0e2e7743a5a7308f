"""Varying a setting in the card of many runs."""

from playwright.sync_api import expect

from geoapp import LogicLesson
from tests.support.gestures import field, rows, saved, settled, tap
from tests.support.lessons import trained, weights


def test_a_sweep_is_offered_edited_run_and_opened_by_pointer_and_keyboard(visit):
    tab = visit("logic")
    tab.button("Many runs").click()
    expect(field(tab, "Values")).to_be_hidden()
    field(tab, "Vary").select_option(label="Units per layer")
    expect(field(tab, "Values")).to_have_value("none; 2; 3; 4; 8")
    field(tab, "Epochs").fill("20")
    field(tab, "Values").fill("2; 99")
    tab.button("Run them all").click()
    expect(tab.page.get_by_text("not “99”")).to_be_visible()
    field(tab, "Values").fill("2; 3,3")
    field(tab, "Values").press("Enter")
    expect(tab.shown("survey")).to_contain_text("0 of 6 solved")
    expect(tab.button("Run them all")).to_be_visible()
    assert [row["text"] for row in rows(tab.ready(), "seeds", "settings")] == ["2", "3, 3"]
    expect(tab.picture("seeds")).to_be_in_viewport(ratio=0.99)

    tap(tab, "seeds", "tiles", "4")
    assert weights(saved(tab)) == weights(trained(LogicLesson(hidden=(3, 3), seed=2), 20))
    field(tab, "Open a run").press("ArrowDown")
    assert weights(saved(settled(tab))) == weights(trained(LogicLesson(hidden=(3, 3), seed=3), 20))
    assert len(rows(tab, "seeds", "tiles")) == 6
    expect(field(tab, "Values")).to_have_value("2; 3,3")


def test_an_exercise_offers_only_the_settings_that_it_leaves_free(visit):
    tab = visit("logic?exercise=xor-needs-a-layer")
    tab.button("Many runs").click()
    offered = field(settled(tab), "Vary").locator("option:not([hidden])").all_inner_texts()
    assert "Units per layer" in offered
    assert "Expression" not in offered
