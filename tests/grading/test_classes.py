"""A class of 300 in each platform's form, from its download to its gradebook."""

import csv
import io
from pathlib import Path
from zipfile import ZipFile

import pytest

from geoapp.grading.submissions.search import gather
from geoapp.grading.submissions.students import by_student
from tests.support.classes import GATES, NAMESAKES, PLATFORMS, UNMARKABLE, MadeUpClass

MARK_COLUMN = {"Canvas": 5, "Moodle": 3, "Blackboard": 5, "Brightspace": 4}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("class")


@pytest.fixture(scope="module")
def made_up(folder):
    return MadeUpClass(folder / "week1", 300)


def rows_of(content, encoding="utf-8-sig", separator=","):
    return list(csv.reader(io.StringIO(content.decode(encoding), newline=""), delimiter=separator))


@pytest.mark.parametrize("platform", PLATFORMS)
def test_every_mark_is_right_and_nobody_is_lost(geoapp, folder, made_up, platform):
    Path("all.zip").write_bytes(made_up.download(platform))
    result = geoapp("grade", str(folder / "week1"), "all.zip", "-o", "marks.csv")
    assert result.code == 0, result.err
    header, *body = rows_of(Path("marks.csv").read_bytes())
    rows = {row["id"]: row for row in (dict(zip(header, cells, strict=True)) for cells in body)}
    assert len(body) == len(made_up.present) == 285
    for member in made_up.present:
        row = rows[member.id(platform)]
        assert {name: float(row[name]) for name in GATES} == member.points, row
        assert float(row["total"]) == member.total
        assert (row["late"] == "true") == (platform == "Canvas" and member.habit == "late")
        needs_a_note = member.habit in (*UNMARKABLE, "damaged", "partial")
        if member.number not in NAMESAKES:
            assert bool(row["notes"]) == needs_a_note, row
    assert not [cell for row in body for cell in row if cell.startswith(("=", "@"))]


@pytest.mark.parametrize("platform", PLATFORMS)
def test_the_gradebook_comes_back_filled_in(geoapp, platform, tmp_path):
    made_up = MadeUpClass(tmp_path / "week1", 45)
    roster, *form = made_up.roster(platform, "Week 1")
    Path("all.zip").write_bytes(made_up.download(platform))
    Path("roster.csv").write_bytes(roster)
    result = geoapp("grade week1 all.zip --roster roster.csv -o marks.csv")
    assert result.code == 0, result.err
    expected, rows = rows_of(roster, *form), rows_of(Path("marks.csv").read_bytes(), *form)
    for member, old, new in zip(made_up.members, expected[-45:], rows[-45:], strict=True):
        is_in_doubt = platform == "Brightspace" and member.number in NAMESAKES
        if member.attempts and not is_in_doubt:
            old[MARK_COLUMN[platform]] = str(member.total)
            if platform == "Moodle":
                assert f"xor: {member.points['xor']} of 2." in new[-1]
                old[-1] = new[-1]
        elif not member.attempts:
            assert str(member.number) in result.err.partition("nothing handed in")[2]
    stale = [c for c, head in enumerate(expected[0]) if head.startswith(("Quiz", "Total", "Curr"))]
    assert rows == [[cell for c, cell in enumerate(row) if c not in stale] for row in expected]
    assert ("2 in the roster have this name" in result.err) == (platform == "Brightspace")


@pytest.mark.parametrize("platform", PLATFORMS)
def test_an_unpacked_download_has_the_same_students(tmp_path, platform):
    download = tmp_path / "all.zip"
    download.write_bytes(MadeUpClass(tmp_path / "week1", 20).download(platform))
    with ZipFile(download) as archive:
        archive.extractall(tmp_path / "in")
    packed, unpacked = (
        [(s.key, s.name, [(f.content, f.fault) for f in s.files]) for s in by_student(found)]
        for found in (gather([path], [].append) for path in (download, tmp_path / "in"))
    )
    assert unpacked == packed
    assert len(packed) == 19
