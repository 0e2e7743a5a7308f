import pytest
from playwright.sync_api import expect

from tests.support.gestures import enter, field, rows, saved, settled
from tests.support.tours import expect_goals, next_step, on_step, predict


def outputs(tab, picture="plane"):
    return [corner["value"] for corner in rows(tab, picture, "corners")]


def answers(tab, picture="plane"):
    return [round(output) for output in outputs(tab, picture)]


def train_until_solved(tab):
    tab.button("Train").click()
    expect_goals(tab)
    expect(tab.button("Train")).to_be_visible()


def test_a_student_walks_the_logic_tour(visit):
    tab = on_step(visit("logic?exercise=logic-tour"), 1)
    expect_goals(tab, met=False)
    assert answers(tab) == [0, 1, 1, 1]
    tab.drag("plane", (0.25, 0.25), (0.75, 0.75))
    expect_goals(tab)
    assert answers(tab) == [0, 0, 0, 1]

    expect_goals(next_step(tab), met=False)
    assert answers(tab) == [0, 0, 0, 1]
    for label, value in (("A → o", 6), ("B → o", 6), ("bias", -9)):
        enter(tab, label, value)
    expect_goals(tab)

    expect(predict(next_step(tab), "about ½")).to_contain_text("Right.")
    assert outputs(tab) == pytest.approx([0.5] * 4, abs=0.06)

    expect_goals(next_step(tab), met=False)
    tab.drag("plane", (1.25, 1.05), (0.85, 0.65))
    expect_goals(tab)
    assert answers(tab) == [0, 1, 1, 0]

    next_step(tab).button("Show the layer 1").click()
    expect(tab.button("Show the layer 1")).to_have_attribute("aria-pressed", "true")
    none, first, second, both = ((p["x"], p["y"]) for p in rows(tab, "hidden_space", "samples"))
    assert first == pytest.approx(second)
    assert none != pytest.approx(first, abs=0.2)
    assert both != pytest.approx(first, abs=0.2)

    expect_goals(next_step(tab), met=False)
    train_until_solved(tab)
    assert answers(tab) == [0, 1, 1, 0]

    before = rows(next_step(tab), "plane", "lines")[0]
    expect(predict(tab, "Part them")).to_contain_text("Not quite.")
    one, other = ([line[k] for k in ("u", "v", "bias")] for line in rows(tab, "plane", "lines"))
    assert one == other
    assert one[0] > before["u"] + 1
    assert answers(tab) != [0, 1, 1, 0]

    expect_goals(next_step(tab), met=False)
    enter(tab, "bias", 0)
    train_until_solved(tab)

    expect(predict(next_step(tab), "Still one")).to_contain_text("four units gets 100% right")
    assert answers(tab, "cube") == [row.bit_count() % 2 for row in range(8)]

    expect(next_step(tab).page.get_by_text("all right")).to_be_visible()
    enter(tab, "Expression", "AB + BC + AC")
    tab.button("Train").click()
    expect(settled(tab).button("Train")).to_be_visible()

    expect(field(next_step(tab), "Expression")).to_have_value("AB + BC + AC")
    assert answers(tab, "cube") == [row.bit_count() >= 2 for row in range(8)]
    assert saved(tab).hidden == (4,)
