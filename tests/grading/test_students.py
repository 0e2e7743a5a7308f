import json
from pathlib import Path
from zipfile import ZipInfo

import pytest

from geoapp.grading.submissions.platforms import senders
from geoapp.grading.submissions.search import MAX_ENTRIES, MAX_UNPACKED, Budget, gather
from geoapp.grading.submissions.students import by_student
from tests.support.classes import bundle, zipped
from tests.support.sample_exercises import XOR, XOR_LAYERS, hand_in

ATTEMPT = "attempt_2026-03-04-21-07-55"


def work(student="Student 1", exercise="a", **more):
    return json.dumps({"exercise": exercise, "student": student, "format": "geoapp-run"} | more)


@pytest.fixture
def sort(tmp_path):
    """The students in a zip of some files."""

    def run(contents, name="all.zip"):
        (tmp_path / name).write_bytes(zipped(contents))
        return by_student(gather([tmp_path / name], [].append))

    return run


def paths(student):
    return [found.name.partition("all.zip/")[2] for found in student.files]


@pytest.mark.parametrize(
    ("path", "who"),
    [
        ("onestudent_48_993_a-2.json", ("Canvas", "48", "onestudent", False)),
        ("17student_LATE_48_993_a_1_2_b.json", ("Canvas", "48", "17student", True)),
        ("élève_un_48_link.html", ("Canvas", "48", "élève_un", False)),
        ("LATE_anon_x7Yz2_993_a.json", ("Canvas, anonymous", "x7Yz2", "", True)),
        ("Student 1_55_assignsubmission_file_/b_1_2_a.json", ("Moodle", "55", "Student 1", False)),
        ("Student 1_55_assignsubmission_file_a.json", ("Moodle", "55", "Student 1", False)),
        (
            "A_1_assignsubmission_file/B_2_assignsubmission_file/a.json",
            ("Moodle", "1", "A", False),
        ),
        (f"HW_1_s.one_{ATTEMPT}_a_1_2_b.json", ("Blackboard", "s.one", "", False)),
        ("10-88 - A - B - Mar 4, 2026 907 PM/a.json", ("Brightspace", "10", "A - B", False)),
        ("10-88 - A B- 4 mars 2026 2107 - a.json", ("Brightspace", "10", "A B", False)),
        ("week1_2026_03_04_mine.json", None),
        ("cs_101_2026_spring/a.json", None),
        ("2025-2026 - Networks - Spring 2026/all.zip", None),
    ],
)
def test_a_path_says_who_sent_it(path, who):
    sender = senders([path], bytes).get(path)
    assert (sender and sender[:4]) == who


def test_names_that_only_look_like_canvas_do_not_make_a_class_one_student(sort):
    files = {f"week_1_2026_{k}.json": work(f"Student {k}") for k in range(7)}
    assert [s.name for s in sort(files, "cs_101_2026_all.zip")] == [
        f"Student {k}" for k in range(7)
    ]
    assert len(sort({f"{name}_2026_1_a.json": work(name) for name in "ab"})) == 2
    assert len(sort({"a.json": work("A"), "b.json": work("B")}, "cs_101_2026_all.zip")) == 2


def test_blackboards_receipt_gives_the_name_and_the_files_that_lost_theirs(sort):
    receipt = "Name: Student (B) One (s_1)\r\nFiles:\r\n\tFilename: 8f3a.json\r\n"
    [student] = sort({f"HW_s_1_{ATTEMPT}.txt": receipt, "8f3a.json": work("Student One")})
    assert (student.name, student.id, student.notes) == ("Student (B) One", "s_1", [])
    assert paths(student) == ["8f3a.json"]


def test_usernames_with_one_ending_stay_two_without_receipts(sort):
    files = {f"HW_1_{name}_{ATTEMPT}_a.json": work() for name in ("a_one", "b_one")}
    assert [student.id for student in sort(files)] == ["a_one", "b_one"]


@pytest.mark.parametrize(
    ("path", "content", "reason"),
    [
        ("s_1_2_a.tar.gz", b"\x1f\x8b", "not a zip"),
        ("a.tar.gz", b"\x1f\x8b", "not a zip"),
        ("s_1_2_a.zip", zipped({}), "is empty"),
        ("a.zip", zipped({}), "is empty"),
        ("s_1_2_a.zip", zipped({"a.pdf": "%PDF"}), "holds no hand-in"),
        ("s_1_2_a.pdf", "%PDF", "not a hand-in"),
        ("s_1_text.html", f"<p>{work()}</p>", "typed into the platform"),
        (f"HW_s_{ATTEMPT}.txt", "Name: S (s)\n", "receipt"),
        ("S_1_assignsubmission_file/.DS_Store", "x", "hidden file"),
        (". S_1_assignsubmission_file/a.docx", zipped({"a.xml": ""}), "not a hand-in"),
        ("._1_assignsubmission_file/a.pdf", "%PDF", "not a hand-in"),
        ("a.json", bundle("S", []), "holds no hand-in"),
        ("a.json", bundle("S", [{}], version=2), "version “2”"),
        ("a.json", bundle("S", [json.loads(work())])[:-9], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_whoever_sent_anything_is_there_with_the_reason(sort, path, content, reason):
    students = sort({path: content, f"__MACOSX/._{path}": "x", "good.json": work("Good")})
    [[found]] = [student.files for student in students if student.name != "Good"]
    assert reason in found.fault


@pytest.mark.parametrize(
    "oldest_first",
    [
        ["s_1_99_b.json", "s_1_100_a.json"],
        [f"H_s_attempt_2026-03-0{day}-21-07-55_a.json" for day in (4, 5)],
        [
            f"1-2 - S - {time}/a.json"
            for time in ("Mar 9, 2026 1205 AM", "Mar 9, 2026 907 AM", "Mar 9, 2026 1205 PM")
        ],
        [f"1-2 - S - {time}/a.json" for time in ("31 March 2026 2359", "1 April 2026 0001")],
    ],
)
def test_the_platforms_order_outranks_a_students_clock(sort, oldest_first):
    files = {path: work(made=f"{2030 - k}-01-01T00:00Z") for k, path in enumerate(oldest_first)}
    assert [paths(student) for student in sort(files)] == [oldest_first]


def test_an_upload_that_was_made_before_the_one_it_replaces_is_noted(sort):
    for day, count in ("03", 1), ("05", 0):
        first, last = work("S", made="2026-03-04"), work("S", made=f"2026-03-{day}")
        [student] = sort({"s_1_99_a.json": first, "s_1_100_a.json": last})
        assert ["made before" in note for note in student.notes] == [True] * count


def test_a_squashed_name_gives_way_to_the_typed_one_only_if_they_agree(sort):
    files = {"onéann_1_9_a.json": work("Ann One"), "twobo_2_9_a.json": work("Cy Three")}
    assert [student.name for student in sort(files)] == ["Ann One", "twobo"]


def test_without_a_platform_the_time_it_was_made_decides(sort):
    times = {"c": "junk", "b": "2026-03-04T12:00+02:00", "a": "2026-03-04T11:00"}
    names = dict(zip(times, ("É One", "e\u0301  one", "É ONE"), strict=True))
    [student] = sort({f"{k}.json": work(names[k], made=made) for k, made in times.items()})
    assert paths(student) == ["c.json", "b.json", "a.json"]
    assert ["one student's tries" in note for note in student.notes] == [True]


def test_dates_that_cannot_all_be_read_are_not_compared(sort):
    months = {"mars": "2026-03-04", "avril": "2026-04-04"}
    files = {f"1-2 - S - 4 {m} 2026 2107/a.json": work(made=day) for m, day in months.items()}
    assert [paths(student) for student in sort(files)] == [list(files)]


def test_an_order_that_nothing_shows_is_noted(sort):
    [student] = sort({f"a{end}.json": work(epoch=end) for end in (" (10)", " (9)", "")})
    assert paths(student) == ["a.json", "a (9).json", "a (10).json"]
    assert "Nothing shows which" in student.notes[0]


def test_the_platform_outranks_the_typed_name_and_the_paths_in_a_students_zip(sort):
    inner = zipped({"B_2_assignsubmission_file/a.json": work("Student 2")})
    [student] = sort({"Student 1_1_assignsubmission_file/a.zip": inner})
    assert (student.name, student.notes) == ("Student 1", ["The name typed is “Student 2”."])
    assert sort({"Participant_1_assignsubmission_file/a.json": work()})[0].notes == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"1/a.json": "A", "1/x/b.json": "A", "2/a.json": "A", "3/a.json": "B"}, [2, 1, 1]),
        ({"1/a.json": "A", "1/b.json": "", "2/a.json": "B", "again.json": "A"}, [3, 1]),
        ({"1/a.json": "A", "1/b.json": "B", "late/a.json": "A"}, [2, 1]),
        ({"first/a.json": "A", "second/a.json": "A"}, [2]),
        ({"a.json": "A", "b.json": "", "c.json": ""}, [1, 1, 1]),
    ],
)
def test_folders_tell_namesakes_apart_only_where_students_have_their_own(sort, files, expected):
    students = sort({path: work(name) for path, name in files.items()})
    assert sorted((len(student.files) for student in students), reverse=True) == expected


def test_identifiers_tell_namesakes_apart(sort):
    def sent(identifier):
        return bundle("Twin", [{"exercise": "a", "identifier": identifier}, {"exercise": "b"}])

    students = sort({"1.json": sent("s1"), "2.json": sent("s2"), "3.json": sent(" S 1")})
    assert [set(paths(student)) for student in students] == [{"1.json", "3.json"}, {"2.json"}]
    assert all("Another student has this name" in student.notes[-1] for student in students)


def test_a_file_that_was_cut_short_keeps_its_student(sort):
    [student] = sort({"a.json": work("É"), "b.json": work("É", "b")[:-5]})
    assert paths(student) == ["a.json", "b.json"]


def test_one_exercise_takes_only_its_own_from_a_bundle(read, geoapp):
    good = json.loads(hand_in(read(XOR), XOR_LAYERS, student=""))
    other = good | {"exercise": "week2"}
    Path("a.json").write_text(bundle("Student 1", [other, good]), encoding="utf-16")
    Path("b.json").write_text(bundle("Student 2", [other]))
    assert "1 of 2 passed" in geoapp("grade week1.toml a.json b.json -o m.csv").err
    _, first, second = Path("m.csv").read_text(encoding="utf-8").splitlines()
    assert first.startswith("a.json,Student 1,true")
    assert "holds no hand-in for “week1”" in second


def test_a_bundle_is_one_students_whatever_names_are_in_it(sort):
    [student] = sort({"a.json": bundle("A", [json.loads(work("B")), {"exercise": "b"}])})
    assert student.name == "A"
    assert [json.loads(found.content)["student"] for found in student.files] == ["B", "A"]


def test_no_junk_in_a_bundle_stops_the_sorting(sort):
    deep = "[" * 900 + "]" * 900
    files = {"deep.json": bundle("A", [{"x": "here"}]).replace('"here"', deep)}
    for k, junk in enumerate((None, 10**400, "\ud800", [[]], "0001-01-01T00:00+23:00", "²")):
        labels = dict.fromkeys(("student", "identifier", "exercise", "made"), junk)
        files[f"{k}.json"] = bundle(junk, [labels, junk], made=junk)
        files[f"{k}b.json"] = bundle(junk, [])[:-3] + json.dumps(junk) + "}"
    assert {path for student in sort(files) for path in paths(student)} == files.keys()


def test_the_limits_allow_3000_students_two_attempts_with_a_receipt_and_five_files():
    files = {
        f"HW_s{k}_attempt_2026-03-0{day}-21-07-55{end}": ""
        for k in range(3000)
        for day in (4, 5)
        for end in (".txt", *(f"_{n}.json" for n in range(5)))
    }
    entries = [ZipInfo(name) for name in files]
    for entry in entries:
        entry.file_size = 134_000  # A hand-in that holds a table of 10,000 rows.
    room = Budget(MAX_ENTRIES, MAX_UNPACKED)
    room.take(entries)
    assert min(room.entries, room.size) > 0


def test_without_a_platform_a_folder_beside_those_of_students_is_one_too(sort):
    files = {"1/a.json": work("A"), "1/x/a.png": "", "3/a.png": "", "3/b.png": "", "list.txt": ""}
    assert len(sort(files)) == 1
    students = sort(files | {"2/a.json": work("B")})
    assert sorted(map(paths, students)) == [["1/a.json"], ["2/a.json"], ["3/a.png"]]
