import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import field, place, rows, saved, settled
from tests.support.tour_readings import dots, move


def test_columns_and_rows_move_each_other_and_outlast_every_switch(visit):
    tab = visit("matrix")
    move(tab, "plane", "tips", (2, 0), part="0:0")
    move(tab, "plane", "tips", (0, 1), part="0:1")
    assert dots(tab, "before", "feet") == approx(np.array([[0.5, 0], [0, 1]]))
    expect(tab.shown("determinant")).to_have_text("2.00")

    move(tab, "before", "feet", (-1, 0), part="1:1")
    assert dots(tab, "plane", "tips") == approx(np.array([[2, -1], [0, 0]]), abs=0.05)
    expect(tab.shown("rank")).to_have_text("1")
    assert rows(tab, "before", "lost")
    assert rows(tab, "plane", "survives")
    tab.button("Undo").click()

    field(tab, "Bias").click()
    move(tab, "plane", "origin", (-1, 0.5))
    assert place(tab, "plane", "tips", "0:0") == approx((1, 0.5))
    field(tab, "Activation").select_option(label="tanh")
    field(tab, "Second layer").click()
    lesson = saved(settled(tab))
    y = np.tanh(lesson.probe * [2, 1] + [-1, 0.5])
    assert place(tab, "plane", "output") == approx(y, abs=1e-4)

    field(tab, "Morph slider").press("Home")
    assert place(tab, "plane", "output") == approx(lesson.probe)


def test_the_picture_holds_still_during_a_drag_and_then_makes_room(visit):
    tab = visit("matrix")
    move(tab, "plane", "tips", (2, 0), part="0:0")
    edge = tab.at("plane", 2.6, 0)
    tab.page.mouse.move(*tab.at("plane", *place(tab, "plane", "tips", "0:1")))
    tab.page.mouse.down()
    for x in (1, 1.5, 2):
        tab.page.mouse.move(*tab.at("plane", x, 1))
        assert settled(tab).at("plane", 2.6, 0) == edge
    tab.page.mouse.up()
    assert place(tab, "plane", "tips", "0:1") == approx((2, 1))
    assert settled(tab).at("plane", 4, 1)[0] < edge[0]  # The square's far corner.


def test_weights_that_a_setting_replaces_come_back_from_the_message(visit):
    tab = visit("matrix")
    move(tab, "plane", "tips", (2, 0), part="0:0")
    field(tab, "Target").select_option(label="Identity")
    assert place(tab, "plane", "tips", "0:0") == approx((2, 0))
    tab.button("Step").click()
    stepped = place(tab, "plane", "tips", "0:0")
    field(tab, "Target").select_option(label="Shear")
    expect(tab.shown("notice")).to_contain_text("replaced the weights that you set")
    tab.button("Undo the change").click()
    assert place(tab, "plane", "tips", "0:0") == approx(stepped)
