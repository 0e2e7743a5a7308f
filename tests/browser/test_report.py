import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from geoapp.grading.assignment import Assignment
from geoapp.grading.grade import grade_class
from geoapp.hosts.report import portrait, prepare, write_report
from geoapp.model.folders import lessons
from tests.support.assignment import SAMPLE, bundle, full_marks, work

MARKUP = '../../<img src=x onerror="alert(1)"></title><script>alert(2)</script>\ud800'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    home = tmp_path_factory.mktemp("report")
    (home / "in").mkdir()
    copied = work("4-chain-rule", "Ann Lee") | {"student": "Bo Ray"}
    contents = (
        full_marks("Ann Lee"),
        bundle("Bo Ray", [work("2-and", "Bo Ray", solved=False, answer="The bias."), copied]),
        json.dumps(work("2-and", MARKUP, replies={"2": MARKUP}, answer=MARKUP)),
    )
    for k, content in enumerate(contents):
        (home / f"in/{k}.json").write_text(content)
    assignment = Assignment(SAMPLE, portrait)
    prepare(home / "out")
    marks = grade_class(assignment, [home / "in"], home / "marks.csv", print)
    return write_report(home / "out", assignment, marks)


def test_the_overview_leads_to_each_students_feedback(report, browser):
    page = browser.new_page()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(report.as_uri())
    expect(page.get_by_role("row").filter(has_text="Loss at most 0.01")).to_contain_text("1 missed")
    expect(page.get_by_role("article")).to_have_count(2)
    page.get_by_role("article").filter(has_text="The bias.").get_by_role("link").click()
    expect(page.locator("header")).to_contain_text("4 of 20")
    expect(page.get_by_role("img", name="What the network does")).to_have_count(2)
    expect(page.get_by_role("row").filter(has_text="You double")).to_contain_text(
        "Yours: no answer · Right: It stays where it is"
    )
    assert "Ann Lee" not in page.content()
    assert len([url for url in asked if not url.startswith("data:")]) == 2

    page.go_back()
    page.get_by_role("article").filter(has_text="alert").get_by_role("link").click()
    expect(page.locator("blockquote")).to_contain_text(MARKUP[:-1])
    page.close()


def test_what_was_typed_stays_text_and_inside_the_folder(report):
    pages = list(report.parents[2].glob(f"{report.parents[1].name}/**/*.html"))
    assert sorted(page.parent.name for page in pages) == ["out", *["students"] * 3]
    for text in map(Path.read_bytes, pages):
        assert b"<script" not in text
        assert b"<img" not in text


@pytest.mark.parametrize("kind", lessons().values(), ids=lessons())
def test_each_lessons_picture_shows_the_students_own_weights(kind):
    lesson = kind()
    before = portrait(lesson)
    lesson.layers = [(W * -2 + 1, *rest) for W, *rest in lesson.layers]
    assert portrait(lesson) != before
    assert "nan" not in before.rpartition('/>\n<path class="guides')[2]


def test_feedback_says_what_a_written_answer_earned_or_that_it_waits(browser, tmp_path):
    (tmp_path / "week1").mkdir()
    exercise = (SAMPLE / "2-and.toml").read_text(encoding="utf-8")
    (tmp_path / "week1/2-and.toml").write_text(f"question_points = 2\n{exercise}", encoding="utf-8")
    (tmp_path / "a.json").write_text(json.dumps(work("2-and", "Ann", answer="The bias.")))
    assignment, sheet = Assignment(tmp_path / "week1"), tmp_path / "marks.csv"
    prepare(tmp_path / "out")
    page = browser.new_page()
    for total, written in ("2 of 4", "not marked yet"), ("3.5 of 4", "1.5 / 2"):
        marks = grade_class(assignment, [tmp_path / "a.json"], sheet, print)
        page.goto(write_report(tmp_path / "out", assignment, marks).as_uri())
        page.get_by_role("article").get_by_role("link").click()
        expect(page.locator("header")).to_contain_text(total)
        expect(page.get_by_text("Written answer:")).to_contain_text(written)
        sheet.write_bytes(sheet.read_bytes().replace(b"The bias.,,", b"The bias.,1.5,"))
    page.close()
