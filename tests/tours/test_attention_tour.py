"""The tour of Attention, walked as a student walks it, and then the full page."""

import numpy as np
from playwright.sync_api import expect
from pytest import approx

from tests.support.gestures import enter, place, rows, settled, tap
from tests.support.tour_readings import dots, live, move, train_to_goals
from tests.support.tours import expect_goals, next_step, on_step, predict


def quoted(tab, name):
    return float(live(tab, name).inner_text().strip("≈ %"))


def shares(tab, row):
    """The percentages that a row of the table shows, by their column."""
    cells = (cell for cell in rows(tab, "attention", "shares") if int(-cell["y"]) == row)
    return {int(cell["x"]): int(cell["text"]) for cell in cells}


def answers(tab):
    return [row["text"] for row in rows(tab, "attention", "answers")]


def type_in(tab, sequence):
    box = tab.page.get_by_label("Type a sequence")
    box.fill(sequence)
    box.press("Enter")
    settled(tab)


def test_a_student_meets_every_goal_and_sees_what_each_step_claims(visit):
    address = "attention?exercise=attention-tour"
    tab = on_step(visit(address, viewport={"width": 1280, "height": 720}), 1)
    move(tab, "plane", "query", (-1, -0.5))
    assert place(tab, "plane", "query") == approx((-1, -0.5), abs=0.05)

    before = shares(next_step(tab), 0)
    predict(tab, "The largest grows")
    assert max(shares(tab, 0).values()) > max(before.values()) + 25

    predict(next_step(tab), "No, never")
    gaps = np.linalg.norm(dots(tab, "sum", "values") - dots(tab, "sum", "output"), axis=1)
    assert gaps.min() < 0.5

    expect_goals(next_step(tab), met=False)
    move(tab, "plane", "query", 1.3 * dots(tab, "plane", "keys")[-1])
    expect_goals(tab)
    type_in(tab, "550123")
    assert answers(tab) == [f"{digit} ✓" for digit in "321055"]

    assert answers(next_step(tab)) == [f"{digit} ✓" for digit in "250413"]
    predict(tab, "About a third")
    assert quoted(tab, "test_accuracy") == approx(33, abs=5)
    type_in(tab, "012345")
    first, second, *rest = (answer[0] for answer in answers(tab))
    type_in(tab, "102345")
    assert [answer[0] for answer in answers(tab)] == [second, first, *rest]

    predict(next_step(tab), "The last three")
    type_in(tab, "314052")
    assert answers(tab)[3:] == ["4 ✓", "1 ✓", "3 ✓"]
    assert all(max(shares(tab, row)) <= row for row in range(6))

    expect_goals(next_step(tab), met=False)
    assert "not" in answers(tab)[0]
    train_to_goals(tab)
    type_in(tab, "d0 c3 b5 a1 c?")
    assert answers(tab) == ["3 ✓"]

    assert quoted(next_step(tab), "top_share") < 50
    predict(tab, "One takes nearly all")
    assert quoted(tab, "top_share") > 80

    predict(next_step(tab), "At the next letter")
    assert quoted(tab, "test_loss") < 0.2
    assert rows(tab, "block", "guesses")[0]["text"].split()[2] == "i"  # It follows r in marian.

    expect_goals(next_step(tab), met=False)
    train_to_goals(tab)

    # On the full page, a row picks the query, and any layer's weights can be reached and edited.
    type_in(next_step(tab), "zoë")
    expect(tab.page.get_by_text("There is no token “ë”")).to_be_visible()
    type_in(tab, "emma")
    tap(tab, "attention", "rows", "3")
    expect(tab.shown("sums").locator("th[scope=col]")).to_have_text(["•", "e", "m"])
    key = place(tab, "plane", "keys", "2")
    tab.open_tab("matrices")
    tab.page.locator(".outline").get_by_role("button", name="Attention").click()
    tab.page.get_by_title("K₄[1, 1]", exact=True).click()
    enter(tab, "K₄[1, 1]", 9)
    assert place(tab, "plane", "keys", "2") != approx(key, abs=0.1)
