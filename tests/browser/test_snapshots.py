import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from geoapp import BackpropLesson, ColumnLesson, LogicLesson, MixedLesson
from geoapp.hosts.snapshot import snapshot
from geoapp.model.reports import score_text
from tests.support.gestures import (
    downloaded,
    field,
    hover,
    kept_epoch,
    lit,
    number,
    place,
    selected,
    step,
    tap,
)
from tests.support.lessons import trained
from tests.support.servers import wait_until


def from_disk(new_tab, folder, lesson):
    (path := folder / "lesson.html").write_bytes(snapshot(lesson))
    return new_tab(offline=True).go(path.as_uri())


def test_a_snapshot_plays_scrubs_hovers_and_selects_with_no_idle_control(new_tab, tmp_path):
    lesson = trained(MixedLesson(hidden=3), 12)
    tab = from_disk(new_tab, tmp_path, lesson)
    assert tab.page.get_by_role("article").locator("math").count() > 10
    controls = tab.page.locator("button:visible, input:visible, select:visible, a:visible")
    offered = controls.evaluate_all("(all) => all.map((each) => each.dataset.do ?? each.title)")
    local = {"Light or dark", "Download this picture", "Enlarge (F)", "Below the pictures"}
    assert set(offered) == {"toggle", "scrub", "select", *local}
    expect(hover(tab, "network", "neurons", "1:1")).to_contain_text(
        f"bias {number(lesson.layers[0].b[1], 3)}"
    )
    tap(tab, "network", "neurons", "1:1")
    expect(selected(tab)).to_have_text("Unit h₂")
    assert "2:0:1" in lit(tab)
    assert tab.drawn("plane", "shade")["xs"] and tab.drawn("sum", "column")["xs"]

    line = tab.drawn("plane", "line")
    field(tab, "Time").press("Home")
    expect(tab.shown("epoch")).to_have_text("0")
    expect(tab.shown("loss")).to_have_text(score_text("loss", lesson.curve[0, 1]))
    assert tab.drawn("plane", "line") != line
    tab.button("Play").click()
    expect(tab.shown("epoch")).to_have_text("12")
    expect(tab.button("Play")).to_be_visible()
    assert tab.drawn("plane", "line") == line

    tab.page.get_by_text("Notices of the libraries").click()
    expect(tab.page.get_by_text("Redistribution and use")).to_be_visible()


def test_a_logic_snapshots_toggles_test_the_network_of_the_epoch_on_show(new_tab, tmp_path):
    lesson = trained(LogicLesson(expression="A && !B"), 2000)
    lesson.test(2)
    tab = from_disk(new_tab, tmp_path, lesson)
    a, b = (tab.page.get_by_role("switch", name=name, exact=True) for name in "AB")
    expect(a).to_be_checked()
    field(tab, "Time").press("Home")
    untrained = LogicLesson(expression="A && !B").network(lesson.data.X)[:, 0]
    for switch, row in ((a, 0), (b, 1), (a, 3)):
        switch.click()
        expect(tab.shown("prediction")).to_contain_text(f"{untrained[row]:.2f} →")
    assert tab.epoch == 0
    field(tab, "Time").press("End")  # The row stays tested.
    expect(tab.shown("prediction")).to_have_text(f"{lesson.network(lesson.data.X)[3, 0]:.2f} → 0")


def test_a_backprop_snapshot_walks_through_the_step_of_the_epoch_on_show(new_tab, tmp_path):
    tab = from_disk(new_tab, tmp_path, trained(BackpropLesson(), 1))
    field(tab, "Time").press("Home")
    tab.button("Next").click()
    # These are from Matt Mazur's worked example, whose network the lesson starts with.
    expect(tab.shown("formulas")).to_contain_text("0.7513")
    tap(tab, "network", "edges", "2:0:0")
    tab.button("Next").click()
    expect(tab.shown("formulas")).to_contain_text("0.2983")
    expect(tab.shown("formulas")).to_contain_text("0.0821")
    assert tab.epoch == 0
    field(tab, "Time").press("End")
    expect(tab.shown("formulas")).not_to_contain_text("0.0821")
    expect(tab.shown("stage")).to_contain_text("3/7")


def test_a_tap_that_a_snapshot_has_no_room_for_says_where_it_went(new_tab, tmp_path, monkeypatch):
    monkeypatch.setattr("geoapp.hosts.snapshot.answers.GROUP_BYTES", 200_000)  # For two frames.
    tab = from_disk(new_tab, tmp_path, trained(ColumnLesson(), 9))
    field(tab, "Time").press("Home")
    field(tab, "Time").press("ArrowRight")
    tap(tab, "space", "points", "40")
    expect(tab.shown("notice")).to_contain_text("Moved to epoch 0")
    untrained = ColumnLesson()
    np.testing.assert_allclose(
        place(tab, "plane", "output"), untrained.network(untrained.data.X)[40], 1e-5
    )
    field(tab, "Time").press("ArrowRight")
    expect(tab.shown("epoch")).to_have_text("9")
    expect(tab.shown("notice")).to_be_hidden()


def test_an_export_after_a_reload_has_the_early_points_and_the_open_tab(visit, new_tab, tmp_path):
    tab = visit("mixed")
    before = tab.drawn("plane", "samples")["x"], tab.shown("loss").inner_text()
    step(tab, 2)
    tab.page.locator("[data-do=brush][data-value='0']").click()
    tab.drag("plane", (-1, 1), (1, 1))
    step(tab, 2)
    wait_until(lambda: kept_epoch(tab) == 4, "the run to be kept")
    tab.page.reload()
    tab.ready().button("Hidden space").click()
    field(tab, "From input to output").press("End")
    downloaded(tab, tab.button("Export")).save_as(path := tmp_path / "mixed.html")
    tab = new_tab(offline=True).go(path.as_uri())
    expect(tab.page.get_by_text("At the output.")).to_be_visible()
    assert len(tab.drawn("plane", "samples")["x"]) > len(before[0])
    field(tab, "Time").press("Home")
    expect(tab.shown("loss")).to_have_text(before[1])
    assert tab.drawn("plane", "samples")["x"] == before[0]


def test_a_point_picked_in_a_columns_snapshot_stays_picked_when_a_column_is_selected(
    new_tab, tmp_path
):
    lesson = trained(ColumnLesson(), 5)
    tab = from_disk(new_tab, tmp_path, lesson)
    tap(tab, "space", "points", "40")
    tap(tab, "network", "inputs", "0:1")
    assert lit(tab) == {"0:1", "1:0:1", "1:1:1"}
    np.testing.assert_allclose(
        place(tab, "plane", "output"), lesson.network(lesson.data.X)[40], 1e-5
    )


def test_a_snapshot_works_in_a_course_pages_sandboxed_iframe(new_tab, tmp_path):
    (tmp_path / "lesson.html").write_bytes(snapshot(trained(MixedLesson(), 3)))
    (course := tmp_path / "course.html").write_text(
        '<iframe src="lesson.html" sandbox="allow-scripts" width="760" height="700"></iframe>'
    )
    frame = new_tab(offline=True).go(course.as_uri(), lesson=False).page.frame_locator("iframe")
    expect(frame.locator("[data-painted]")).to_have_count(4)
    frame.get_by_label("Time", exact=True).press("Home")
    expect(frame.get_by_test_id("epoch")).to_have_text("0")
    assert frame.locator("html").evaluate("(page) => page.scrollWidth <= innerWidth")


def test_each_picture_downloads_as_a_large_opaque_image(visit):
    tab = visit("rows")
    buttons = tab.button("Download this picture").all()
    for name, button in zip(("plane", "network", "best", "ridges", "loss"), buttons, strict=True):
        download = downloaded(tab, button)
        image = Image.open(io.BytesIO(download.path().read_bytes())).convert("RGBA")
        assert download.suggested_filename == f"rows-{name}.png"
        assert max(image.size) >= 1500
        assert image.getextrema()[3] == (255, 255)
        assert len(image.getcolors(2**24)) > 50
