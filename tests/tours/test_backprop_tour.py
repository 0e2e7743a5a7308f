"""The numbers are those that Matt Mazur's article prints, or follow from them by hand."""

from playwright.sync_api import expect

from tests.support.gestures import enter, field, rows, saved, step, tap
from tests.support.tours import expect_goals, next_step, on_step, predict


def written(tab, mark):
    return [label["text"] for label in rows(tab, "network", mark)]


def test_a_student_walks_the_backprop_tour(visit):
    tab = on_step(visit("backprop?exercise=backprop-tour"), 1)
    expect(tab.shown("formulas")).to_contain_text("0.593269992")
    tab.button("Later").click()
    expect(tab.shown("formulas")).to_contain_text("0.75136507")

    expect_goals(next_step(tab), met=False)
    enter(tab, "h₁ → o₁", -1.5)
    expect_goals(tab)

    # 0.298371109 + 0.01 × 0.082167041, less a term of the second order.
    expect(predict(next_step(tab), "far less")).to_contain_text("It is now 0.299192")
    assert "0.4100" in written(tab, "weights")

    assert written(next_step(tab), "deltas") == ["δ = 0.13850", "δ = −0.03810"]

    expect(next_step(tab).shown("formulas")).to_contain_text("0.082167041")
    tap(tab, "network", "tags", "2:1:1")
    expect(tab.shown("formulas")).to_contain_text("−0.022740242")

    assert written(next_step(tab), "deltas")[0] == "δ = 0.00877"

    expect(predict(next_step(tab), "about the same")).to_contain_text("Not quite.")
    hidden, _, output, _ = (float(text[4:].replace("−", "-")) for text in written(tab, "deltas"))
    given, _, passed_on, *_ = map(float, written(tab, "values"))
    assert (round(output / hidden), round(passed_on / given)) == (16, 12)
    assert round(hidden * given, 5) == 0.00044

    expect_goals(next_step(tab), met=False)
    promised = written(tab, "updated")
    step(tab)
    expect_goals(tab)
    assert written(tab, "weights") == promised
    expect(tab.shown("loss")).to_have_text("0.291027774")

    assert written(next_step(tab), "deltas")[0] == "δ = 0.13850"
    expect(predict(tab, "almost vanishes")).to_contain_text("Right.")
    assert written(tab, "deltas")[0] == "δ = 0.00110"

    expect_goals(next_step(tab), met=False)
    enter(tab, "Learning rate", 10)
    tab.train_past(53)
    expect_goals(tab)

    expect(field(next_step(tab), "Learning rate")).to_have_value("10")
    assert saved(tab).scores["loss"] <= 0.001
