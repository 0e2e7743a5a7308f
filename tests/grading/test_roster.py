from types import SimpleNamespace

import pytest

from geoapp.errors import InputError
from geoapp.grading.gradebook.roster import Roster
from geoapp.grading.submissions.students import Student

CANVAS = (
    "Student,ID,Section,Week 1 (71)\n,,,Manual Posting\n    Points Possible,,,10.00\n"
    '"One, Student",1,A,{}\n"Twin, Student",2,A,{}\n"Twin, Student",3,A,{}\n'
)
MOODLE = (
    "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 1,Student One,Team B,{},10.00,-,{}\n"
)
BLANK = CANVAS.format("", "", "")
TERM = (
    "Student,ID,Section,Notes,Week 1 (71),Week 11 (72),Homework (73),Final Score\n"
    "    Points Possible,,,,10.00,5.00,(read only),(read only)\n"
    '"One, Student",1,A,Ill,,3,60,60\n'
)
BLACKBOARD = "Last Name,First Name,Username,Week 1 [Total Pts: {}] |71\nOne,Student,s1,\n"
BRIGHTSPACE = "Username,Last Name,First Name,Week 1 {},End-of-Line Indicator\n#s1,One,Student,,#\n"
GERMAN = (
    "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
    "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
    'Teilnehmer/in55,Student One,,{},"10,00",Ja,-,-,{}\n'
)


def student(name, platform="", id_=""):
    return Student(name, f"{name} {id_}", platform, id_)


def filled(text, *students, feedback="", title="week-1", column="", out_of=0):
    """The first student has 7.5 points, the second 8.5, and so on."""
    students = students or [student("Student One")]
    totals = {each.key: 7.5 + k for k, each in enumerate(students)}
    roster = Roster(text.encode() if isinstance(text, str) else text, column, title)
    matches = roster.identify(students)
    result = roster.fill(matches, totals, dict.fromkeys(totals, feedback), out_of)
    return SimpleNamespace(**result._asdict(), absent=matches.absent, column=roster.heading)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=ascii)
@pytest.mark.parametrize("separator", ",;\t", ids=ascii)
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "cp1252"), *(("\ufeff", f"utf-{n}") for n in ("8", "16-le", "16-be"))],
    ids=ascii,
)
def test_every_other_byte_stays(mark, encoding, separator, end):
    lines = [
        '"Student"|ID|Section|Week 1 (71)|"Root Account"',
        '"Élève, Un"|1|" A "|"{}"|"two\nlines, ""quoted"""',
        "",
        'Deux Élève|2| =1+1 |{}|5" disk',
        "Trois Élève|3|007|3.0",
    ]
    text = mark + end.join(lines).replace("|", separator)
    students = student("a", "Canvas", "1"), student("b", "Canvas", "2")
    result = filled(text.format("", "").encode(encoding), *students)
    assert result.content == text.format("7.5", "8.5").encode(encoding)
    assert (result.absent, result.unmatched) == (["Trois Élève (3)"], [])


def test_an_id_decides_and_a_name_only_where_it_is_one_persons():
    result = filled(
        BLANK,
        student("STUDENT one"),
        student("twinstudent", "Canvas", "3"),
        student("Student Twin"),
        student("Student Twin", "Canvas", "4"),
    )
    assert result.content.decode() == CANVAS.format("7.5", "", "8.5")
    assert result.unmatched == [
        "Student Twin: 2 in the roster have this name",
        "Student Twin (4): not in the roster",
    ]


def test_two_hand_ins_never_share_a_row():
    with pytest.raises(InputError, match="another hand-in is also taken for One, Student"):
        filled(BLANK, student("Student One"), student("One Student"))
    result = filled(BLANK, student("Student One"), student("onestudent", "Canvas", "1"))
    assert result.content.decode() == CANVAS.format("8.5", "", "")


@pytest.mark.parametrize(
    ("text", "sender"),
    [
        (BLANK, student("Other", "Moodle", "1")),
        (BLANK, student("Other", "Canvas, anonymous", "1")),
        (MOODLE.format("", ""), student("Team B", "Moodle", "1")),
        (MOODLE.format("", "").replace("Team B", "Team_1"), student("Team 1", "Moodle", "1")),
        (MOODLE.format("", ""), student("Team 1", "Moodle", "1")),
        (CANVAS.format("EX", "", ""), student("Excused", "Canvas", "1")),
        (CANVAS.format("N/A", "", ""), student("Unassigned", "Canvas", "1")),
    ],
    ids=["another platform", "anonymous", "group", "Team_1", "unlisted group", "excused", "N/A"],
)
def test_a_number_that_merely_fits_fills_nothing(text, sender):
    with pytest.raises(InputError, match=r"Nobody who handed in|takes none of the marks"):
        filled(text, sender)


@pytest.mark.parametrize(
    ("options", "heading"),
    [({}, "Week 1 (71)"), ({"column": "week 11"}, "Week 11 (72)")],
)
def test_the_column_is_found_by_its_title(options, heading):
    assert filled(TERM, **options).column == heading


def test_no_other_weeks_marks_are_written_back():
    assert filled(TERM).content.decode().splitlines() == [
        "Student,ID,Section,Week 1 (71)",
        "    Points Possible,,,10.00",
        '"One, Student",1,A,7.5',
    ]


def test_blind_marking_goes_by_the_participants_number():
    text = "Identifier,Status,Grade,Maximum Grade\nNgười tham gia 7,,{},10.00\n"
    result = filled(text.format(""), student("Người tham gia", "Moodle", "7"))
    assert result.content.decode() == text.format(7.5)


def test_a_locked_row_is_listed_and_drafts_and_lateness_are_noted():
    text = (
        "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed\n"
        "Participant 1,A A,Draft (not submitted),{},10.00,Yes\n"
        "Participant 2,B B,Submitted for grading - 2 hours late,{},10.00,Yes\n"
        "Participant 3,C C,Submitted for grading,,10.00,No\n"
    )
    a, b, c = (student(f"{x} {x}", "Moodle", str(k)) for k, x in enumerate("ABC", 1))
    result = filled(text, a, b, c)
    assert result.content.decode() == text.format(7.5, 8.5)
    assert ["C C (3): the grade is locked" in line for line in result.unmatched] == [True]
    assert [("draft" in "".join(s.notes), s.is_late) for s in (a, b)] == [(1, 0), (0, 1)]


def test_a_near_name_is_suggested_and_a_shared_short_one_is_not_guessed():
    text = "Name,Week 1\nAnn Marie One,\nAnn Beth One,\nJonathan Two,\nCy Three,{}\nDi Four,\n"
    result = filled(text.format(""), *map(student, ("Cy Three", "Ann One", "Jonathon Two", "Di")))
    assert result.content.decode() == text.format(7.5)
    assert result.unmatched == [
        "Ann One: 2 in the roster have this name",
        "Jonathon Two: not in the roster. Is it Jonathan Two?",
        "Di: not in the roster",
    ]


def test_names_that_differ_only_in_accents_stay_apart():
    result = filled("Name,Week 1\nLê Hà,\nLê Hạ,\n", student("Lê Hạ"), student("Lê Hà"))
    assert result.content.decode() == "Name,Week 1\nLê Hà,8.5\nLê Hạ,7.5\n"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TERM, {"title": "week"}, "--column: “Week 1 .71.”, “Week 11 .72.”"),
        (BLANK, {"title": "week 1.1"}, "No column"),
        (BLANK, {"column": "ID"}, "No column"),
        (TERM.replace("Week 11", "Week 1"), {}, "2 columns"),
        (TERM, {"column": "Homework"}, "is locked"),
        (CANVAS.format("N/A", "N/A", "N/A"), {}, "anonymous"),
        (CANVAS.format("", "80%", ""), {}, "such as “80%”"),
        (CANVAS.format("", "B+", ""), {}, "not points"),
        (BLACKBOARD.format("10 Percentage"), {}, "“Percentage”, not points"),
        (BLACKBOARD.format("10 Complete/Incomplete"), {}, "not points"),
        (BLACKBOARD.format("up to 10 Score"), {}, "worked out"),
        (BRIGHTSPACE.format("Scheme Symbol"), {}, "not points"),
        (BRIGHTSPACE.format("Points Grade <PassFail MaxPoints:10>"), {}, "not points"),
        (GERMAN.format("", "").replace("10,00", "Gut\nSchlecht"), {}, "is a scale"),
        (GERMAN.format("", "").replace("Ja", "Nein"), {}, "locked"),
        (MOODLE.format("", "").replace("10.00", "5.00"), {}, "Raise the maximum"),
        ("Student,ID,Section\nA,1,B\n", {}, "Add one in Canvas"),
        ("", {}, "no students"),
        ("a,b\n1,2\n", {}, "no students"),
        (BLANK[:-10], {}, "row 6 has a stray quote"),
        (b"PK\3\4", {}, "workbook"),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_what_is_in_doubt_is_refused(text, options, message):
    with pytest.raises(InputError, match=message):
        filled(text, **options)


def test_moodles_worksheet_is_read_in_any_language():
    text = GERMAN
    result = filled(text.format('"1,00"', ""), student("S", "Moodle", "55"), feedback="Gut")
    assert result.content.decode() == text.format('"7,5"', "Gut")
    assert result.notes == ["Marks that replace a different one: 1."]


@pytest.mark.parametrize(
    ("old", "feedback", "new"),
    [
        ("", "=1+1;@a", "'=1+1;'@a"),
        ("", '<img src="x">', '"&lt;img src=""x""&gt;"'),
        ("See me", "Good", "See me"),
        ("See me", "", "See me"),
    ],
)
def test_feedback_is_only_text_and_erases_no_comment(old, feedback, new):
    result = filled(MOODLE.format("", old), student("S", "Moodle", "1"), feedback=feedback)
    assert result.content.decode() == MOODLE.format("7.5", new)


def test_a_column_with_another_maximum_is_pointed_out():
    assert filled(BLANK, out_of=10).notes == []
    assert "out of 10.00 and the assignment out of 12" in filled(BLANK, out_of=12).notes[0]


def test_a_plain_list_of_names_is_filled_too():
    result = filled("Name,Mark\nStudent 1\nStudent 2,\n", student("student 1"), column="Mark")
    assert result.content == b"Name,Mark\nStudent 1,7.5\nStudent 2,\n"
