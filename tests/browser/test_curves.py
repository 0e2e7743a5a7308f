import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import enter, place, rows, saved, selected, settled, tap
from tests.support.tour_readings import curves, move


def test_a_drawn_target_and_a_moved_point_can_be_undone_and_come_back_after_a_reload(visit):
    tab = visit("curves?noise=0&points=21")
    move(tab, "plane", "grips", (0.9, 1.2), part="16")
    assert place(tab, "plane", "grips", "16") == approx((0.9, 1.2), abs=0.02)
    tab.button("Draw").click()
    settled(tab).drag("plane", (-0.8, 1), (-0.2, 0.4))
    (target,) = curves(tab, "plane", "target")
    assert np.interp([-0.7, -0.3, 0.5], *target.T) == approx([0.9, 0.5, 1], abs=0.03)
    paint = saved(tab).paint

    tab.button("Put back").click()
    assert place(tab, "plane", "grips", "16")[0] == approx(0.6)
    tab.page.keyboard.press("Control+z")
    assert saved(settled(tab)).paint == paint
    tab.page.reload()
    assert saved(tab.ready()).paint == paint


def test_any_weight_of_three_layers_of_64_can_be_reached_and_edited(visit):
    tab = visit("curves?hidden=64,64,64")
    assert len(rows(tab, "network", "values")) == 2
    tap(tab, "network", "neurons", "2:20")
    expect(tab.page.get_by_role("table")).to_contain_text("rows 17–32 of 64")
    tab.button("Later columns").click()
    tab.page.get_by_title("h⁽¹⁾₁₈ → h⁽²⁾₁₉", exact=True).click()
    expect(selected(tab)).to_contain_text("h⁽¹⁾₁₈ → h⁽²⁾₁₉")
    enter(tab, "h⁽¹⁾₁₈ → h⁽²⁾₁₉", 2.5)
    expect(tab.page.get_by_title("h⁽¹⁾₁₈ → h⁽²⁾₁₉", exact=True)).to_have_text("2.50")
    assert saved(tab).layers[1].W[18, 17] == 2.5
