import csv
import io
import json
import os
import re
import struct
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_STORED

import pytest

from geoapp import LabLesson, LogicLesson, RowLesson
from geoapp.data.tables import read_table
from geoapp.grading.marking import mark_all
from geoapp.grading.submissions import search
from geoapp.grading.submissions.search import Found
from geoapp.model.storage.saved import MAX_FILE_BYTES, write_run
from tests.support.classes import zipped
from tests.support.lessons import trained
from tests.support.sample_exercises import XOR, XOR_LAYERS, cells, hand_in, toml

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


def test_identical_weights_are_pointed_out_unless_anyone_would_reach_them(xor, grade):
    dragged = [{"W": [[9.87314, 10.21476], [10.43917, 9.65281]], "b": [-5, -15]}, XOR_LAYERS[1]]
    trained_alike = write_run(trained(xor.begin(), 50).run)
    rows = grade(
        {f"copy{k}.json": hand_in(xor, dragged) for k in range(3)}
        | {f"typed{k}.json": hand_in(xor, XOR_LAYERS) for k in range(3)}
        | {f"trained{k}.json": trained_alike for k in range(3)}
    )
    assert rows["copy1.json"]["identical_to"] == "in/copy0.json, in/copy2.json"
    assert rows["copy1.json"]["passed"] == "true"
    assert {name[:4] for name, row in rows.items() if row["identical_to"]} == {"copy"}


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


@pytest.fixture
def refusal(xor, geoapp):
    """Marks some paths over last week's marks, which must stay, and gives the error."""

    def run(*paths):
        Path("marks.csv").write_text("old marks")
        code, _, err = geoapp("grade week1.toml -o marks.csv", *paths)
        assert (code, Path("marks.csv").read_text()) == (2, "old marks"), err
        return err

    return run


def class_zip(xor, method=ZIP_DEFLATED):
    uploads = {f"{k}/week1.json": hand_in(xor, XOR_LAYERS) for k in range(12)}
    return zipped(uploads | {"z/own.zip": zipped({"a.json": hand_in(xor)}), "z/a.png": "x"}, method)


def overwritten(content, place, new):
    return content[:place] + new + content[place + len(new) :]


DAMAGE = {
    "cut in half": lambda whole: whole[: len(whole) * 2 // 3],
    "cut after a student's zip": lambda whole: whole[: whole.index(b"z/a.png")],
    "cut in its last record": lambda whole: whole[:-5],
    "directory": lambda whole: overwritten(whole, whole.rindex(b"PK\1\2"), b"junk"),
    "length in the directory": lambda z: overwritten(z, z.rindex(b"3/week1.json") - 14, b"\0\7"),
    "name in the directory": lambda z: overwritten(z, z.rindex(b"3/week1.json"), b"3/week1.jsXn"),
    "entry": lambda whole: overwritten(whole, 100, b"junk"),
}


@pytest.mark.parametrize("paths", [["in/all.zip"], ["in/all.zip", "in/late.json"], ["in"]], ids=str)
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_class_zip_leaves_the_old_marks(xor, refusal, damage, paths):
    Path("in").mkdir()
    Path("in/all.zip").write_bytes(DAMAGE[damage](class_zip(xor, ZIP_STORED)))
    Path("in/late.json").write_text(hand_in(xor))
    assert re.search("Error: No marks were written. in/all.zip: .*damaged", refusal(*paths))


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 2), ("MAX_UNPACKED", 25_000)])
def test_a_class_zip_past_its_limit_leaves_the_old_marks(xor, refusal, monkeypatch, limit, value):
    monkeypatch.setattr(search, limit, value)
    inner = zipped({"a.json": hand_in(xor, XOR_LAYERS).ljust(10_000)})
    Path("all.zip").write_bytes(zipped({f"{k}.zip": inner for k in range(3)}))
    assert "all.zip: The zip holds too much" in refusal("all.zip")


def test_a_download_with_nothing_to_mark_leaves_the_old_marks(xor, refusal):
    Path("in").mkdir()
    Path("in/empty.zip").touch()
    Path("all.zip.part").write_bytes(class_zip(xor)[:2000])
    Path("odd.zip").write_bytes(class_zip(xor, ZIP_BZIP2))
    assert "“in/empty.zip”: The zip is damaged" in refusal("in")
    assert "no hand-ins" in refusal("all.zip.part")
    assert "unusual compression" in refusal("odd.zip")


@pytest.mark.parametrize(
    ("owner", "function", "closed"), [(os, "scandir", "in/b"), (Path, "open", "in/b/b.json")]
)
def test_what_may_not_be_read_leaves_the_old_marks(
    xor, refusal, monkeypatch, owner, function, closed
):
    def guarded(path, *more, usual=getattr(owner, function), **options):  # noqa: B008
        if Path(path) == Path(closed):  # Permissions would not stop the root user.
            raise PermissionError(13, "Permission denied", path)
        return usual(path, *more, **options)

    Path("in/b").mkdir(parents=True)
    for name in ("in/a.json", "in/b/b.json"):
        Path(name).write_text(hand_in(xor))
    monkeypatch.setattr(owner, function, guarded)
    assert re.search(f"{closed}: .*Permission denied", refusal("in"))


def test_one_students_damaged_upload_gets_a_row_however_the_class_arrives(xor, grade):
    good = hand_in(xor, XOR_LAYERS)
    uploads = {f"{k}.json": good for k in range(5)}
    uploads |= {"cut.json": good[:99], "cut.zip": zipped({"a.json": good})[:-30]}
    for rows in (
        grade(uploads),
        grade({}, *(f"in/{name}" for name in uploads)),
        grade({"all.zip": zipped(uploads, ZIP_STORED)}, "in/all.zip"),
    ):
        assert [row["passed"] for row in rows.values()] == ["true"] * 5 + ["false"] * 2


def test_one_students_huge_zip_takes_no_room_from_the_others(xor, grade, monkeypatch):
    monkeypatch.setattr(search, "MAX_ENTRIES", 50)
    huge = zipped({f"{k}.json": "" for k in range(101)})
    uploads = {"a.zip": huge, "b.zip": zipped({"b.json": hand_in(xor, XOR_LAYERS)})}
    rows = grade({"all.zip": zipped(uploads)}, "in/all.zip")
    assert "holds too much" in rows["all.zip/a.zip"]["reason"]
    assert rows["all.zip/b.zip/b.json"]["passed"] == "true"


def test_a_named_file_always_gets_a_row_and_only_one(xor, grade):
    files = {"a.json": hand_in(xor), "b.pdf": "%PDF", "c.pdf": "%PDF", ".hidden.json": "x"}
    assert list(grade(files, "in", "in/a.json", "in/b.pdf")) == ["a.json", "b.pdf"]


def test_a_table_exercise_is_marked_on_every_row_of_its_own_table(read, grade, tmp_path):
    (tmp_path / "t.csv").write_text(cells(5000), encoding="utf-8")
    exercise = read(toml("lab", 'version = 2\ntable = "t.csv"', "batch_size = 100"))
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
