"""`geoapp grade --roster` on small downloads and exports, as platforms and people make them."""

from pathlib import Path

import pytest

from geoapp.course.files.reading import read_exercise
from geoapp.course.hand_ins import write_hand_in
from tests.support.classes import zipped

EXERCISE = """\
title = "One question"
lesson = "logic"
prompt = "Answer."
points = 10
[[questions]]
ask = "What is the slope of the sigmoid at 0?"
answer = 0.25
"""
TYPED = ("Jose Nunez", "Mary Smith Jones", "Pat O’Neil", "Ann One", "Ivan Yıldız", "王 小明")
LISTED = ("José Núñez", "Mary Smith-Jones", "Pat O'Neil", "Ann Marie One", "IVAN YILDIZ", "王小明")
# Each path's typed name, and its reply.
ZIPS = {
    "canvas": {
        "oneann_4821_99310_q.json": ("Ann One", "0.25"),
        "twobo_LATE_4822_99311_q-1.json": ("Bo Two", "1"),
        "studenttest_4900_99312_q.json": ("T", "0.25"),
    },
    "d2l": {"10432-88121 - Ann One - Mar 4, 2026 907 PM/q.json": ("Ann One", "0.25")},
    "moodle": {"Ann One_5512_assignsubmission_file/q.json": ("Ann One", "0.25")},
    "names": {f"{k}.json": (name, "0.25") for k, name in enumerate(TYPED)},
}
HEAD = "Student,ID,SIS User ID,SIS Login ID,Section,{}\n    Points Possible,,,,,10.00\n"
CANVAS = HEAD.format("Week 1 (71)") + (
    '"One, Ann",4821{0},s1,a1,A,{1}\n"Two, Bo",4822{0},s2,b2,A,{2}\n'
    '"Núñez, Cy",4823{0},s3,c3,A,\n"Student, Test",4900{0},,abc,A,{1}\n'
)
MIDTERM = HEAD.format("Midterm (70)") + '"One, Ann",4821,s1,a1,A,7.00\n'
NAMELESS = (
    "OrgDefinedId,Username,Week 1 Points Grade <Numeric MaxPoints:10 Weight:5>,"
    "End-of-Line Indicator\n#1001,#a1,,#\n"
)
SCALE = (
    'Identifier,"Full name",Status,Grade,Scale,"Grade can be changed","Last modified (grade)"\n'
    '"Participant 5512","Ann One",Submitted,,"Fail\nPass",Yes,-\n'
)


@pytest.fixture
def grade(geoapp):
    Path("week1").mkdir()
    Path("week1/q.toml").write_text(EXERCISE)
    exercise = read_exercise("week1/q.toml")

    def hand_in(name, reply):
        return write_hand_in(exercise, exercise.start, name, "", replies={"1": reply})

    def run(download, roster, *more):
        Path("all.zip").write_bytes(zipped({p: hand_in(*v) for p, v in ZIPS[download].items()}))
        Path("roster.csv").write_text(roster, encoding="utf-8")
        return geoapp("grade week1 all.zip --roster roster.csv -o out.csv", *more)

    return run


@pytest.mark.parametrize(
    ("download", "roster", "filled"),
    [
        ("canvas", CANVAS.format("", "", ""), CANVAS.format("", 10, 0)),
        ("canvas", CANVAS.format(".0", "", ""), CANVAS.format(".0", 10, 0)),
        ("canvas", "Name,Week 1\nAnn One,\nBo Two,\n", "Name,Week 1\nAnn One,10\nBo Two,0\n"),
        ("names", *("Name,Week 1\n" + "".join(f"{n},{m}\n" for n in LISTED) for m in ("", 10))),
    ],
    ids=["canvas", "ids with a point", "plain", "names"],
)
def test_everyone_gets_their_mark(grade, download, roster, filled):
    result = grade(download, roster)
    assert Path("out.csv").read_text(encoding="utf-8") == filled
    assert ("Late, with nothing taken off" in result.err) == (download == "canvas")


@pytest.mark.parametrize(
    ("download", "roster", "message"),
    [
        ("canvas", MIDTERM, "--column: “Midterm (70)”"),
        ("canvas", CANVAS.format("", "complete", "incomplete"), "“complete”, not points"),
        ("canvas", "Name,Week 1\nDi Four,\n", "Nobody who handed in"),
        ("d2l", NAMELESS, "Export it again with First Name and Last Name"),
        ("moodle", SCALE, "is a scale (“Fail Pass”)"),
    ],
    ids=["midterm", "complete", "nobody", "no names", "scale"],
)
def test_an_import_that_would_be_wrong_or_empty_is_refused(grade, download, roster, message):
    result = grade(download, roster)
    assert (result.code, Path("out.csv").exists()) == (2, False)
    assert message in result.err


def test_a_lone_column_of_another_name_is_filled_when_it_is_named(grade):
    grade("canvas", MIDTERM, "--column", "Midterm")
    assert Path("out.csv").read_text() == MIDTERM.replace("7.00", "10")


def test_a_second_report_has_the_rosters_names_and_no_stale_page(grade):
    grade("names", f"Name,Week 1\n{LISTED[0]},\n", "--report", "feedback")
    Path("feedback/students/mine.html").write_text("Mine")
    grade("canvas", CANVAS.format("", "", ""), "--report", "feedback")
    pages = sorted(page.stem.rsplit("-", 2)[0] for page in Path("feedback/students").iterdir())
    assert pages == ["mine", "one-ann", "student-test", "two-bo"]
    assert "Student, Test (4900)" in Path("feedback/index.html").read_text(encoding="utf-8")
