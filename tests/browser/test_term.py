"""A term of assignments, and replies typed into a grid, from the gallery to the marks."""

import pytest
from playwright.sync_api import expect

from geoapp.grading.assignment import Assignment
from geoapp.grading.submissions.search import gather
from geoapp.grading.submissions.students import by_student
from tests.support.gestures import downloaded, settled
from tests.support.servers import geoapp_server
from tests.support.term import GRIDS, write_term


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = write_term(tmp_path_factory.mktemp("term"), range(1, 13))
    (folder / "week3/grids.toml").write_text(GRIDS)
    with geoapp_server("--exercises", folder) as server:
        yield folder, server.url


def hand_in_all(tab, folder, tmp_path, button="Hand in"):
    tab.button("Hand in all").click()
    tab.page.get_by_role("textbox", name="Your name").fill("Ann")
    download = downloaded(tab, tab.button(button))
    download.save_as(file := tmp_path / download.suggested_filename)
    assignment = Assignment(folder)
    [marks] = assignment.mark_class(by_student(gather([file], print)))
    return file.name, marks.total, assignment.notes(marks)


def test_each_week_has_its_own_work_progress_and_file(term, new_tab, tmp_path):
    (folder, url), tab = term, new_tab()
    page = tab.go(url, lesson=False).page
    weeks = page.locator(".assignment summary")
    expect(weeks).to_contain_text([f"week{k} 1 point" if k != 3 else "week3" for k in range(1, 13)])
    for week in (10, 2):
        tab.go(f"{url}/#week{week}", lesson=False)
        page.get_by_role("link", name=f"Quiz {week}").first.click()
        expect(tab.ready().page.get_by_placeholder("A number")).to_have_value("")
        page.get_by_placeholder("A number").fill(str(week))
        settled(tab)

    tab.go(url, lesson=False)
    expect(page.locator(".assignment[open] summary")).to_have_text("week2 1 point · 1 of 1 ready")
    expect(weeks.first).to_contain_text("0 of 1 ready")
    assert hand_in_all(tab, folder / "week2", tmp_path) == ("week2-hand-in.json", 1, [])
    weeks.nth(9).click()
    assert hand_in_all(tab, folder / "week10", tmp_path) == ("week10-hand-in.json", 1, [])


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def expect_cells(boxes, texts):
    for box, text in zip(boxes.all(), texts, strict=True):
        expect(box).to_have_value(text)


def test_a_grid_is_typed_pasted_kept_and_marked(term, new_tab, tmp_path):
    (folder, url), tab = term, new_tab(permissions=["clipboard-read", "clipboard-write"])
    page = tab.go(f"{url}/backprop?exercise=week3/grids").page
    matrix, vector = page.locator(".question").all()
    boxes, keys = matrix.get_by_role("textbox"), page.keyboard
    boxes.last.focus()
    for text, cells in {
        "1\t2,5\r\n3\t4\r\n": ["1", "2,5", "3", "4"],
        "array([[ 5., -6.],\n       [ 7.,  8e-3]])": ["5.", "-6.", "7.", "8e-3"],
        "[1,2;3,4]": ["1", "2", "3", "4"],
        r"\begin{bmatrix} 4 & 3 \\ 2 & 1 \end{bmatrix}": ["4", "3", "2", "1"],
        "0,5 1 / 2 - 3 25 %": ["0,5", "1/2", "-3", "25%"],
    }.items():
        paste(page, text)
        expect_cells(boxes, cells)
    paste(page, "1 2 3")
    expect(tab.shown("notice")).to_contain_text("do not fit")

    boxes.first.select_text()
    keys.type("0.082\n0,083\n-0.0226\n-0.0227\n")
    expect(matrix).to_contain_text("Noted as [0.082, 0.083; −0.0226, −0.0227].")
    keys.press("Tab")
    keys.press("ArrowDown")
    keys.type("1; 2\n")
    expect(vector).to_contain_text("Entry 2: “1; 2” is not a number.")
    settled(tab).page.reload()
    expect_cells(
        tab.ready().page.locator(".question input"),
        ["0.082", "0,083", "-0.0226", "-0.0227", "", "1; 2"],
    )
    vector.get_by_role("textbox").first.focus()
    keys.type("1/3\n2\n")
    expect(vector).to_contain_text("Noted as")

    settled(tab).go(url, lesson=False)
    _, total, notes = hand_in_all(tab, folder / "week3", tmp_path, "Hand in anyway")
    assert (total, notes) == (1, ["Not handed in: quiz."])
