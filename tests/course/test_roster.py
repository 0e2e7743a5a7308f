import pytest

from geoapp.course.roster import fill
from geoapp.course.students import Student
from geoapp.errors import InputError

CANVAS = (
    "Student,ID,Section,Week 1 (71),Week 11 (72),Final Score\n"
    ",,,Manual Posting,,\n"
    "    Points Possible,,,10.00,5.00,(read only)\n"
    '"One, Student",1,A,{},,\n"Twin, Student",2,A,{},,\n"Twin, Student",3,A,{},,\n'
)
MOODLE = (
    "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade),Feedback comments\n"
    "Participant 1,Student One,Team B,{},10.00,-,{}\n"
)
BLANK = CANVAS.format("", "", "")


def student(name, platform="", id_=""):
    return Student(name, f"{name} {id_}", platform, id_)


def filled(text, *students, feedback="", title="week-1", **options):
    """The first student has 7.5 points, the second 8.5, and so on."""
    totals = {each.key: 7.5 + k for k, each in enumerate(students)}
    content = text.encode() if isinstance(text, str) else text
    return fill(content, students, totals, dict.fromkeys(totals, feedback), title=title, **options)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=ascii)
@pytest.mark.parametrize("separator", ",;\t", ids=ascii)
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("", "utf-8"), ("", "cp1252"), *(("\ufeff", f"utf-{n}") for n in ("8", "16-le", "16-be"))],
    ids=ascii,
)
def test_every_other_byte_stays(mark, encoding, separator, end):
    lines = [
        '"Student"|ID|Section|Week 1 (71)|"Notes, if any"',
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
    result = filled(BLANK, student("Student One"), student("One Student"))
    assert (result.content.decode(), len(result.unmatched)) == (BLANK, 2)
    result = filled(BLANK, student("Student One"), student("onestudent", "Canvas", "1"))
    assert result.content.decode() == CANVAS.format("8.5", "", "")


@pytest.mark.parametrize(
    ("text", "sender"),
    [
        (BLANK, student("Other", "Moodle", "1")),
        (BLANK, student("Other", "Canvas, anonymous", "1")),
        (MOODLE.format("", ""), student("Team B", "Moodle", "1")),
        (CANVAS.format("EX", "", ""), student("Excused", "Canvas", "1")),
    ],
    ids=["another platform", "anonymous", "group", "excused"],
)
def test_a_number_that_merely_fits_fills_nothing(text, sender):
    result = filled(text, sender)
    assert (result.content.decode(), len(result.unmatched)) == (text, 1)


@pytest.mark.parametrize(
    ("options", "heading"),
    [({}, "Week 1 (71)"), ({"column": "week 11"}, "Week 11 (72)")],
)
def test_the_column_is_found_by_its_title(options, heading):
    assert filled(BLANK, **options).column == heading


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (BLANK, {"title": "week"}, "--column: “Week 1 .71.”, “Week 11 .72.”"),
        (BLANK, {"title": "week 1.1"}, "No column"),
        (BLANK, {"column": "ID"}, "No column"),
        (BLANK.replace("Week 11", "Week 1"), {}, "2 columns"),
        ("Student,ID,Section\nA,1,B\n", {}, "Add one in Canvas"),
        ("", {}, "no students"),
        ("a,b\n1,2\n", {}, "no students"),
        (BLANK[:-12], {}, "row 6 has a stray quote"),
        (b"PK\3\4", {}, "workbook"),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_what_is_in_doubt_is_refused(text, options, message):
    with pytest.raises(InputError, match=message):
        filled(text, **options)


def test_moodles_worksheet_is_read_in_any_language():
    text = (
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
        'Teilnehmer/in55,Student One,,{},"10,00",Ja,-,-,{}\n'
    )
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
