"""What a page shows agrees with the network, and with the rest of the page."""

import numpy as np
import pytest
from playwright.sync_api import expect

from geoapp import LabLesson, RowLesson, read_table
from geoapp.hosts.snapshot import snapshot
from geoapp.model.storage.saved import write_run
from tests.support.gestures import (
    field,
    hover,
    open_file,
    place,
    saved,
    settled,
    step,
    tap,
)
from tests.support.lessons import trained


def walk_to_the_last_update(tab):
    tab.open_tab("arithmetic")
    while settled(tab).button("Next").is_enabled():
        tab.button("Next").click()


def first_activation(tab):
    line = settled(tab).shown("formulas").locator(".equation").nth(1)
    return float(line.locator("mn").last.text_content().replace("−", "-"))


def matrix(tab, name):
    return settled(tab).page.get_by_role("table", name=name, exact=True).locator("td button")


def legend(tab, picture):
    return tab.page.locator(f".card.{picture} .legend")


@pytest.mark.parametrize(("slug", "name"), [("logic", "A"), ("lab", "x₁")])
def test_the_arithmetic_follows_an_input_that_is_edited_before_or_after_it_opens(visit, slug, name):
    tab = visit(slug)
    lesson, box = saved(tab), tab.shown("editor").get_by_label(name, exact=True)
    tap(tab, "network", "inputs", "0:0")
    for value in (0.3, 0.8):
        box.fill(str(value))
        box.press("Enter")
        settled(tab).open_tab("arithmetic")
        lesson.edit("0:0", value)
        assert first_activation(tab) == pytest.approx(lesson.trace().A[1][0, 0], abs=1e-4)
        expect(box).to_have_value(str(value))
        expect(tab.shown("no_target")).to_contain_text("no training example")

    walk_to_the_last_update(tab)
    expect(tab.shown("formulas").locator("math")).to_have_count(0)
    expect(tab.button("Take this update")).to_be_hidden()
    assert not tab.drawn("network", "deltas")["x"]
    tab.button("Go to the nearest example").click()
    expect(tab.shown("no_target")).to_be_hidden()
    expect(tab.button("Take this update")).to_be_visible()


@pytest.mark.parametrize(
    ("path", "name", "n_entries"),
    [
        ("columns", "W", 6),
        ("lab?optimizer=adam&hidden=9&features=x,y,xSquared", "W₁", 36),
    ],
)
def test_the_update_lists_the_whole_layer_and_its_button_gives_those_numbers(
    visit, path, name, n_entries
):
    tab = visit(path)
    walk_to_the_last_update(tab)
    tab.page.locator("[data-do=example]").fill("3")
    tab.page.keyboard.press("Enter")
    before, after = (
        settled(tab).shown("update").locator(f"td {tag}").all_inner_texts() for tag in ("span", "b")
    )
    assert len(after) == n_entries and after != before
    tab.button("Take this update").click()
    tab.button("Weights").click()
    expect(matrix(tab, name)).to_have_text(after)
    assert saved(tab).run.progress.steps == 1


def test_an_exercise_that_forbids_training_offers_no_update(visit):
    tab = visit("logic?exercise=and-by-hand")
    walk_to_the_last_update(tab)
    expect(tab.shown("update")).to_contain_text("→")
    expect(tab.button("Take this update")).to_be_hidden()


@pytest.mark.parametrize("slug", ["logic", "backprop"])
def test_delta_is_the_slope_of_the_error_in_every_lesson(visit, slug):
    tab = visit(slug)
    walk_to_the_last_update(tab)
    lesson = saved(tab)
    o, t = lesson.trace().A[-1][0, -1], lesson.data.T[0, -1]
    written = tab.drawn("network", "deltas")["text"][-1].split()[-1].replace("−", "-")
    assert float(written) == pytest.approx((o - t) * o * (1 - o), rel=0.05)
    expect(tab.page.get_by_role("article")).to_contain_text("δ=(o−t)")


def test_one_step_of_backprop_shows_in_the_diagram_matrices_editor_and_tips(visit):
    tab = visit("backprop")
    before = {mark: tab.drawn("network", mark)["text"] for mark in ("values", "weights")}
    step(tab)
    for mark, first in (("values", 2), ("weights", 0)):  # The two inputs stay.
        after = tab.drawn("network", mark)["text"]
        assert (np.array(after) != before[mark])[first:].all()
    expect(matrix(tab, "W₁").first).to_have_text("0.149780716")
    assert matrix(tab, "W₁").evaluate_all(
        "(all) => all.every((b) => b.scrollWidth <= b.clientWidth)"
    )
    expect(hover(tab, "network", "edges", "1:0:0")).to_contain_text("0.149780716")
    tap(tab, "network", "edges", "1:0:0")
    expect(field(tab, "i₁ → h₁")).to_have_value("0.149780716")


def test_the_confusion_matrix_of_a_large_table_counts_every_test_row_once_paused(visit):
    points = np.random.default_rng(0).normal(size=(5000, 2)).round(2).tolist()
    table = read_table("a,b,c\n" + "\n".join(f"{a},{b},{'yn'[a * b > 0]}" for a, b in points))
    tab = visit("lab")
    open_file(
        tab, write_run(LabLesson(table=table, train_fraction=0.5, split="random").run).encode()
    )
    expect(tab.shown("loss")).not_to_contain_text("≈")
    expect(tab.page.get_by_text("A sample: 1,200 of 2,500")).to_be_visible()
    tab.button("Results").click()
    words = tab.page.locator(".results .words")
    tab.button("Train").click()
    expect(words).to_contain_text("Confusion, on 2,000 of the test points")
    tab.button("Pause").click()
    expect(words).to_contain_text("Confusion, on test points")
    lesson = saved(tab)
    true, said = lesson.data.test.T[:, 0] > 0, lesson.network(lesson.data.test.X)[:, 0] > 0
    counts = [((true == t) & (said == s)).sum() for t in (False, True) for s in (False, True)]
    assert sum(counts) == 2500
    expect(tab.page.locator(".results td button")).to_have_text(list(map(str, counts)))


def test_columns_dragged_near_one_line_snap_to_rank_one_and_pass_the_exercise(visit):
    tab = visit("columns?exercise=drop-the-rank")
    rank = tab.page.locator("[data-text=rank]")
    tab.picture("plane").scroll_into_view_if_needed()
    tab.drag("plane", place(tab, "plane", "tips", "0:0"), (0.9, -0.87))
    expect(rank).to_contain_text("two columns share a line")
    tab.drag("plane", place(tab, "plane", "tips", "0:1"), (-0.8, 0.83))
    expect(rank).to_contain_text("Rank 1")
    expect(tab.shown("passed")).to_be_visible()
    assert np.linalg.matrix_rank(saved(tab).layers[0].W, tol=1e-12) == 1


def test_legends_name_only_what_their_pictures_show(visit):
    tab = visit("columns")
    expect(legend(tab, "network")).to_contain_text("w>0")
    expect(legend(tab, "network")).not_to_contain_text("b")
    expect(legend(tab, "plane")).not_to_contain_text("span")

    tab = visit("mixed")
    marks = tab.drawn("plane", "samples")["marker"]
    assert marks == ["circle" if t else "triangle" for t in saved(tab).data.T[:, 0]]
    expect(legend(tab, "plane").locator("span:has(.dot)")).to_have_text("target e1")

    tab = visit("lab")
    expect(legend(tab, "plane")).to_contain_text("output")
    tap(tab, "network", "neurons", "1:0")
    expect(legend(tab, "plane")).not_to_contain_text("output")


def test_a_snapshot_names_its_settings_and_the_arrow_keys_go_both_ways(new_tab, tmp_path):
    lesson = trained(RowLesson(dataset="blob", optimizer="sgd"), 2)
    (path := tmp_path / "rows.html").write_bytes(snapshot(lesson))
    tab = new_tab(offline=True).go(path.as_uri())
    expect(tab.page.locator(".settings b")).to_have_text(
        ["One blob", "12", "0.06", "0", "Plain descent", "1"]
    )
    for key, epoch in (("Left", 1), ("Left", 0), ("Left", 0), ("Right", 1)):
        tab.page.keyboard.press(f"Arrow{key}")
        expect(tab.shown("epoch")).to_have_text(str(epoch))
