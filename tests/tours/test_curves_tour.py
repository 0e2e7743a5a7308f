"""The curves tour, walked as a student walks it. What each step says is checked in its pictures."""

from playwright.sync_api import expect

from tests.support.gestures import enter, saved, settled, tap
from tests.support.tour_readings import curves, move
from tests.support.tours import expect_goals, next_step, on_step, predict


def texts(tab, picture, mark):
    return settled(tab).drawn(picture, mark)["text"]


def wait_for(tab, picture, mark, holds):
    """A study's findings arrive in their own time."""
    tab.page.wait_for_function(
        f"(box) => box.figure.rows('{mark}').columns.{holds}",
        arg=tab.picture(picture).element_handle(),
    )


def test_a_student_meets_every_goal_and_sees_what_each_step_claims(visit):
    size = {"width": 1280, "height": 720}
    tab = on_step(visit("curves?exercise=curves-tour", viewport=size), 1)
    expect_goals(tab, met=False)
    move(tab, "plane", "kinks", (-0.5, 0))
    move(tab, "plane", "tips", (-0.2, 0.6))
    expect_goals(tab)

    expect_goals(next_step(tab), met=False)
    move(tab, "plane", "tips", (0.25, -1), part="1:1")
    move(tab, "plane", "tips", (0.75, 0.5), part="1:2")
    expect_goals(tab)

    expect(predict(next_step(tab), "A smooth wave")).to_contain_text("has 7 pieces")
    assert len(curves(tab, "plane", "fit")[0]) == 8

    expect_goals(next_step(tab), met=False)
    move(tab, "plane", "kinks", (0.4, 0.2), part="1:1")
    move(tab, "plane", "tips", (0.6, -0.95), part="1:1")
    expect_goals(tab)

    next_step(tab).button("Build bumps").click()
    expect_goals(tab, met=False)
    enter(tab, "Units in layer 1", 24)
    tab.button("Build bumps").click()
    expect_goals(tab)

    assert texts(next_step(tab), "folds", "rows")[-1] == "f: 4 pieces"
    predict(tab, "6")
    assert [row.split()[-2] for row in texts(tab, "folds", "rows")] == ["2", "4", "8", "8"]

    expect_goals(next_step(tab), met=False)
    tab.button("Solve the last layer").click()
    expect_goals(tab)

    wait_for(next_step(tab), "samples", "figures", "text?.[1]?.startsWith('variance = 0.02')")
    predict(tab, "Roughly double")
    wait_for(tab, "samples", "figures", "text[1].split(' = ')[1] > 3")

    expect_goals(next_step(tab), met=False)
    wait_for(tab, "widths", "medians", "part?.includes('64')")
    tap(tab, "widths", "medians", "64")
    expect_goals(tab)
    assert saved(next_step(tab)).hidden == (64,)
