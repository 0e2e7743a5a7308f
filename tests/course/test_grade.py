import csv
import io
import json
import re
import struct
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from geoapp import LabLesson, LogicLesson, RowLesson
from geoapp.course import gathering
from geoapp.course.gathering import Found
from geoapp.course.marking import mark_all
from geoapp.data.tables import read_table
from geoapp.runs.saved import MAX_FILE_BYTES, write_run
from tests.course.samples import XOR, XOR_LAYERS, cells, hand_in, toml
from tests.support.lessons import trained

ACCURACY = "Accuracy at least 100%"


@pytest.fixture
def xor(read):
    return read(XOR)


@pytest.fixture
def grade(geoapp):
    """Saves some files in a folder, marks it against week1.toml, and gives the rows by file."""

    def run(contents, *paths):
        for name, content in contents.items():
            Path("in", name).parent.mkdir(parents=True, exist_ok=True)
            Path("in", name).write_bytes(content.encode() if isinstance(content, str) else content)
        run.result = geoapp("grade week1.toml -o marks.csv", *(paths or ["in"]))
        assert run.result.code == 0, run.result.err
        with open("marks.csv", encoding="utf-8-sig", newline="") as file:
            return {row["file"].removeprefix("in/"): row for row in csv.DictReader(file)}

    return run


def zipped(contents, method=ZIP_DEFLATED):
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_each_hand_in_gets_a_row_with_its_values_and_answer(xor, grade):
    good = hand_in(xor, XOR_LAYERS, student="Étudiante Ä", answer='OR, "AND"\nand NOT')
    rows = grade({"a.json": good, "b.json": hand_in(xor)})
    assert list(rows["a.json"].items()) == [
        ("file", "in/a.json"),
        ("student", "Étudiante Ä"),
        ("passed", "true"),
        ("reason", ""),
        (ACCURACY, "1"),
        ("answer", 'OR, "AND"\nand NOT'),
        ("identical_to", ""),
        ("notes", ""),
    ]
    assert rows["b.json"]["reason"] == f"Not met: {ACCURACY} (it is 50.0%)."
    assert rows["b.json"]["notes"] == "Its weights are the starting ones."
    assert Path("marks.csv").read_bytes().startswith(b"\xef\xbb\xbffile,student,passed,reason,")
    assert "1 of 2 passed" in grade.result.err


def test_stored_scores_and_status_count_for_nothing(xor, grade):
    boast = hand_in(xor, status="solved", accuracy=1, passed=True, curve=[[0, 0.0]])
    rows = grade({"a.json": boast, "b.json": hand_in(xor, XOR_LAYERS, status="diverged")})
    assert [(row["passed"], row[ACCURACY]) for row in rows.values()] == [
        ("false", "0.5"),
        ("true", "1"),
    ]


def test_a_broken_lock_or_another_lesson_fails_with_its_reason(xor, grade):
    rows = grade(
        {
            "wide.json": write_run(trained(LogicLesson(hidden=4), 3000).run),
            "or.json": hand_in(xor, XOR_LAYERS, settings={"expression": "A || B"}),
            "rows.json": write_run(RowLesson().run),
        }
    )
    assert {row["passed"] for row in rows.values()} == {"false"}
    assert "hidden is locked" in rows["wide.json"]["reason"]
    assert "expression is locked" in rows["or.json"]["reason"]
    assert "rows lesson" in rows["rows.json"]["reason"]


def test_a_damaged_file_gets_its_row_and_the_rest_are_marked(xor, grade):
    good = hand_in(xor, XOR_LAYERS)
    damaged = {
        "cut.json": good[:100],
        "empty.json": "",
        "list.json": "[1]",
        "deep.json": "[" * 100_000,
        "binary.json": b"\x89PNG\xff",
        "nan.json": good.replace("-20.0", "NaN"),
        "short.json": hand_in(xor, epoch=None),
        "cut.zip": zipped({"a.json": good})[:-30],
    }
    rows = grade(damaged | {"good.json": good.encode("utf-16")})
    assert rows.pop("good.json")["passed"] == "true"
    assert rows.keys() == damaged.keys()
    assert all(row["passed"] == "false" and row["reason"] for row in rows.values())
    assert rows["short.json"]["student"] == "Student A"


def test_no_field_can_stop_the_marking(read):
    exercise = read(toml("lab", f"table = '''\n{cells()}'''"))
    fields = json.loads(hand_in(exercise))
    for junk in (None, -1, 10**400, "\ud800", [[], [None]], {"W": 1}):
        spoilt = [fields | {key: junk} for key in [*fields, "paint", "pruned"]]
        spoilt += [
            fields | {"settings": fields["settings"] | {k: junk}} for k in fields["settings"]
        ]
        marks = mark_all(exercise, (Found("a", json.dumps(each).encode()) for each in spoilt))
        assert all(mark.reason for mark in marks)


def test_identical_weights_are_pointed_out(xor, grade):
    copies = {f"{k}.json": hand_in(xor, XOR_LAYERS, epoch=k) for k in range(8)}
    rows = grade(copies | {"own.json": hand_in(xor)})
    assert rows["1.json"]["identical_to"] == (
        "in/0.json, in/2.json, in/3.json, in/4.json, in/5.json and 2 more"
    )
    assert (rows["1.json"]["passed"], rows["own.json"]["identical_to"]) == ("true", "")


def test_oddities_are_noted_and_fail_nobody(read, grade):
    exercise = read('question = "Why?"\n' + XOR)
    [row] = grade({"a.json": hand_in(exercise, XOR_LAYERS, student="", exercise="old")}).values()
    assert row["passed"] == "true"
    assert row["notes"] == "It was handed in for “old”. It has no name. It has no written answer."


@pytest.mark.parametrize(
    "typed",
    [
        "=1+1",
        "+1",
        "-1",
        "@SUM(A1)",
        "\t=1",
        " \r=1",
        "\0=1",
        "＝1",
        "a;=1",
        'a;"=1',
        "a\n=1",
        "\ud800=1",
    ],
    ids=ascii,
)
def test_nothing_typed_can_run_as_a_formula(xor, grade, typed):
    grade({"=1.json": hand_in(xor, student=typed, answer=typed, exercise=typed)})
    text = Path("marks.csv").read_text(encoding="utf-8-sig")
    for separator in ",;":
        for row in csv.reader(io.StringIO(text), delimiter=separator):
            assert not [cell for cell in row if re.match(r'[\s"]*[=+\-@＝]', cell)]


def test_a_files_name_cannot_run_as_a_formula(xor, grade):
    Path("=1.json").write_text(hand_in(xor))
    assert list(grade({}, "=1.json")) == ["'=1.json"]


def test_a_platforms_zip_is_read_in_place_without_its_clutter(xor, grade):
    good = hand_in(xor, XOR_LAYERS)
    archive = {
        "Étudiant A_17_assignsubmission_file_/week1.json": good,
        "Student B/week1.json.txt": good,
        "Student B/screenshot.png": b"\x89PNG",
        "Student C/work.zip": zipped({"week1.json": good, "__MACOSX/._week1.json": "x"}),
        "Student D/": "",
        "../up.json": good,
        "__MACOSX/Student B/._week1.json": "x",
        ".DS_Store": "x",
    }
    rows = grade({"all.zip": zipped(archive)}, "in/all.zip")
    assert {name.removeprefix("all.zip/"): row["passed"] for name, row in rows.items()} == {
        "Étudiant A_17_assignsubmission_file_/week1.json": "true",
        "Student B/week1.json.txt": "true",
        "Student C/work.zip/week1.json": "true",
        "../up.json": "true",
    }
    assert re.findall("Left out “(.*)”", grade.result.err) == [
        "in/all.zip/Student B/screenshot.png"
    ]
    assert {path.name for path in Path().rglob("*")} == {"week1.toml", "in", "all.zip", "marks.csv"}


def test_oversized_and_unusual_entries_get_rows_without_being_unpacked(xor, grade):
    large = zipped({"a.json": b" " * (MAX_FILE_BYTES + 1)})
    lying = large.replace(struct.pack("<I", MAX_FILE_BYTES + 1), struct.pack("<I", 100))
    rows = grade(
        {
            "large.zip": large,
            "lying.zip": lying,
            "odd.zip": zipped({"a.json": hand_in(xor)}, ZIP_BZIP2),
            "deep.zip": zipped({"a.zip": zipped({"b.zip": large})}),
        }
    )
    assert "too large" in rows["large.zip/a.json"]["reason"]
    assert "damaged" in rows["lying.zip/a.json"]["reason"]
    assert "unusual compression" in rows["odd.zip/a.json"]["reason"]
    assert "Unpack it first" in rows["deep.zip/a.zip/b.zip"]["reason"]


def test_the_zips_within_a_zip_share_its_budget(xor, grade, monkeypatch):
    monkeypatch.setattr(gathering, "MAX_UNPACKED", 25_000)
    inner = zipped({"a.json": hand_in(xor, XOR_LAYERS).ljust(10_000)})
    rows = grade({"all.zip": zipped({f"{k}.zip": inner for k in range(3)})})
    assert [row["passed"] for row in rows.values()] == ["true", "true", "false"]
    assert "holds too much" in rows["all.zip/2.zip"]["reason"]


def test_a_named_file_always_gets_a_row_and_only_one(xor, grade):
    files = {"a.json": hand_in(xor), "b.pdf": "%PDF", "c.pdf": "%PDF", ".hidden.json": "x"}
    assert list(grade(files, "in", "in/a.json", "in/b.pdf")) == ["a.json", "b.pdf"]


def test_a_table_exercise_is_marked_on_every_row_of_its_own_table(read, grade, tmp_path):
    (tmp_path / "t.csv").write_text(cells(5000), encoding="utf-8")
    exercise = read(toml("lab", 'table = "t.csv"', "batch_size = 100"))
    lessons = [exercise.begin() for _ in range(3)]
    lessons[0].change(hidden=3, optimizer="adam", standardize=False)
    lessons[1].change(features="x", off="1.1")
    files = {f"{k}.json": write_run(trained(each, 2).run) for k, each in enumerate(lessons)}
    other = LabLesson(table=read_table(cells(4999)), batch_size=100)
    files |= {
        "other.json": write_run(other.run),
        "split.json": hand_in(exercise, settings={"data_seed": 2}),
    }
    rows = grade(files)
    marked = [float(rows[f"{k}.json"]["Loss at most 0.01"]) for k in range(3)]
    assert marked == pytest.approx([lesson.scores["loss"] for lesson in lessons], rel=1e-10)
    assert "table is locked" in rows["other.json"]["reason"]
    assert "data_seed is locked" in rows["split.json"]["reason"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("grade week1.toml gone.zip -o m.csv", "no file or folder gone.zip"),
        ("grade week1.toml . -o m.csv", "no hand-ins"),
        ("grade week1.toml . -o a.json", "would overwrite a.json"),
        ("grade week1.toml . -o gone/m.csv", "no folder gone"),
        ("grade gone.toml . -o m.csv", "gone.toml: It cannot be read"),
        ("train --from week1.toml --set hidden=4", "hidden is locked"),
        ("train rows --from week1.toml", "belongs to the logic lesson"),
    ],
)
def test_bad_input_exits_2_with_its_cause(xor, geoapp, words, message):
    code, _, err = geoapp(words)
    assert (code, message in err) == (2, True), err


def test_a_run_trained_from_an_exercise_can_be_marked(xor, geoapp, grade):
    result = geoapp("train --from week1.toml --set seed=2 --save a.json --json")
    assert result.report["settings"]["hidden"] == [2]
    assert f"Met: {ACCURACY}" in result.err
    assert grade({}, "a.json")["a.json"]["passed"] == "true"


def test_a_by_hand_exercise_takes_weights_but_no_epochs(read, geoapp):
    read("training = false\n" + XOR)
    Path("w.json").write_text(json.dumps(XOR_LAYERS))
    report = geoapp("train --from week1.toml --weights w.json --json").report
    assert (report["epoch"], report["accuracy"]) == (0, 1)
    for more in ("--epochs 1", "--seeds 2"):
        assert "forbids training" in geoapp(f"train --from week1.toml {more}").err


def test_a_shipped_exercise_is_marked_by_its_name(course, geoapp):
    Path("a.json").write_text(hand_in(course["and-by-hand"], [{"W": [[6, 6]], "b": [-9]}]))
    assert "1 of 1 passed" in geoapp("grade and-by-hand a.json -o m.csv").err
