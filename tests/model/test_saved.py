import json
from pathlib import Path

import numpy as np
import pytest

from geoapp import ColumnLesson, InputError, LogicLesson, MixedLesson, RowLesson
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import MAX_FILE_BYTES, VERSION, write_run
from tests.support.lessons import LESSONS, epochs_for, quick, state, train_one_batch, trained

HERE = Path(__file__).parent
# The loss of each kept file, and the loss 50 epochs later.
VERSION_1 = {
    "rows": (0.0568147862, 0.0462952426),
    "columns": (0.0472996555, 0.0445951747),
    "mixed": (0.2498507567, 0.2452949101),
    "logic": (0.152788861, 0.0083465272),
    "lab-table": (0.1726688534, 0.0535411855),
    "lab-painted": (0.2803170811, 0.2785236585),
    "backprop": (0.05106776373, 0.02004682825),
}


def opened(content):
    run = read_run(content)
    lesson = LESSONS[run.lesson]()
    lesson.restore(run)
    return lesson


@pytest.mark.parametrize("kind", LESSONS.values())
def test_fifty_epochs_saved_opened_and_fifty_more_equal_a_hundred(kind):
    half = epochs_for(kind, 50)
    resumed = opened(write_run(trained(quick(kind, seed=5), half).run))
    assert state(trained(resumed, half)) == state(trained(quick(kind, seed=5), 2 * half))


def test_a_run_saved_in_the_middle_of_an_epoch_goes_on_exactly():
    lesson = trained(LogicLesson(), 50)
    train_one_batch(lesson)
    assert state(lesson)["position"] == 1
    assert state(trained(opened(write_run(lesson.run)), 50)) == state(trained(LogicLesson(), 100))


def test_files_of_extreme_runs_open_again():
    huge = RowLesson(hidden=32, seed=2**32 - 1, speed="max")
    huge.layers = [(np.full_like(W, 1e6), np.full_like(b, -1e6)) for W, b in huge.layers]
    for lesson in (
        huge,
        trained(MixedLesson(optimizer="sgd", learning_rate=10), 100),
        trained(LogicLesson(expression="¬a", hidden=""), 1000),
        trained(ColumnLesson(optimizer="adam"), 1025),
    ):
        assert state(opened(write_run(lesson.run))) == state(lesson)


@pytest.mark.parametrize("slug", VERSION_1)
def test_a_file_of_version_1_opens_and_goes_on(slug):
    content = (HERE / "version-1" / f"{slug}.json").read_bytes()
    lesson, kept = opened(content), json.loads(content)
    assert kept["settings"].items() <= state(lesson)["settings"].items()
    assert (lesson.epoch, state(lesson)["layers"]) == (50, kept["layers"])
    losses = lesson.scores["loss"], trained(lesson, 50).scores["loss"]
    assert losses == pytest.approx(VERSION_1[slug], rel=1e-6)


def test_a_file_of_version_2_opens_and_goes_on_as_it_did():
    lesson = opened((HERE / "version-2" / "lab-table.json").read_bytes())
    losses = lesson.scores["loss"], trained(lesson, 50).scores["loss"]
    assert losses == pytest.approx((0.09302136286, 0.02421621986), rel=1e-6)


def test_every_version_of_the_format_has_kept_files():
    assert all(any((HERE / f"version-{n}").glob("*.json")) for n in range(1, VERSION + 1))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_in_another_encoding_opens(encoding):
    lesson = LogicLesson()
    assert state(opened(write_run(lesson.run).encode(encoding))) == state(lesson)


UNREADABLE = {
    "empty": (b"", "not JSON"),
    "cut short": (b'{"format": "geoapp-run", "ver', "line 1, column"),
    "picture": (b"\x89PNG\r\n\x1a\n\xff\xfe", "not JSON"),
    "nested": (b"[" * 200_000, "not JSON"),
    "foreign": (b'{"cells": []}', "not a saved run"),
    "list": (b"[]", "not a saved run"),
    "oversized": (b" " * (MAX_FILE_BYTES + 1), "too large"),
}


@pytest.mark.parametrize("name", UNREADABLE)
def test_a_file_that_is_no_run_is_refused_with_its_cause(name):
    content, cause = UNREADABLE[name]
    with pytest.raises(InputError, match=cause):
        read_run(content)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"version": VERSION + 1}, "newer geoapp"),
        ({"lesson": "colums"}, "Did you mean columns"),
        ({"settings": {"learning_rate": -1}}, "learning_rate must be"),
        ({"settings": {"running": True}}, "no setting"),
        ({"layers": [{"W": [[1, 2], [3, 4]]}]}, "2 × 3 numbers, not 2 × 2"),
        ({"layers": [{"W": [[1, 2, 3], [4]]}]}, "equal length"),
        ({"layers": [{"W": [[1, 2, 3], [4, 5, "6"]]}]}, "nothing else"),
        ({"layers": [{"W": [[1, 2, 3], [4, 5, float("nan")]]}]}, "finite"),
        ({"layers": [{"W": [[1, 2, 3], [4, 5, 6]], "b": [1, 0]}]}, "no biases"),
        ({"optimizer": {"steps": 1, "moments": [[0] * 8, [-1] * 8]}}, "negative"),
        ({"epoch": -1}, "epoch must be"),
        ({"position": 60}, "position must be"),
        ({"status": "won"}, "status must be"),
        ({"curve": []}, "curve must"),
    ],
)
def test_a_damaged_field_is_named(fields, cause):
    with pytest.raises(InputError, match=cause):
        read_run(json.dumps(state(ColumnLesson(optimizer="adam")) | fields))


@pytest.mark.parametrize(
    "wrong", [None, True, "text", [[{}]], {"a": []}, 10**400, float("inf")], ids=type
)
def test_a_value_of_the_wrong_kind_is_refused_in_every_field(wrong):
    good = state(RowLesson(hidden=1))
    changes = [{name: wrong} for name in good]
    changes += [
        {"settings": good["settings"] | {name: wrong}} for name in ("seed", "hidden", "speed")
    ]
    changes += [{"optimizer": good["optimizer"] | {name: wrong}} for name in good["optimizer"]]
    for change in changes:
        with pytest.raises(InputError):
            read_run(json.dumps(good | change))
