"""The author is told of an exercise that leaves nothing to do, and can use it all the same."""

import pytest

from geoapp.course.catalogue import review
from geoapp.errors import InputError
from geoapp.hosts.site import build
from tests.support.sample_exercises import XOR, toml
from tests.support.servers import geoapp_server, wait_until

MET = toml("logic", goal='measure = "units"\nat_most = 4')
NOTE = "“week1” meets every goal at its start"


@pytest.mark.parametrize(
    ("text", "times"),
    [(MET, 1), (XOR, 0), (MET + '[[goals]]\nmeasure = "accuracy"\nat_least = 1', 0)],
    ids=["met", "unmet", "half met"],
)
def test_train_says_so(read, geoapp, text, times):
    read(text)
    result = geoapp("train --from week1.toml --epochs 1 --json")
    assert (result.report["epoch"], result.err.count(NOTE)) == (1, times)


def test_serve_says_so_once(read, tmp_path):
    read(MET)
    with geoapp_server("--exercises", str(tmp_path)) as server:
        wait_until(lambda: " is at " in server.log.read_text(), "the address")
        assert server.log.read_text().count(NOTE) == 1


def test_export_site_says_so_before_it_downloads(read, geoapp, monkeypatch):
    def offline(*_):
        raise InputError("There is no network.")

    read(MET)
    monkeypatch.setattr(build, "obtain", offline)
    note, error = geoapp("export site -o public --exercises .").err.splitlines()
    assert (NOTE in note, error) == (True, "Error: There is no network.")


def test_no_shipped_exercise_draws_a_note(course):
    review(course.values(), pytest.fail)
