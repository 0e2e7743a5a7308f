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
