"""Damaged input is read or refused. Whatever is accepted can be drawn, trained and saved again."""

import base64
import json
import random
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

from geoapp import InputError, LabLesson, LogicLesson, read_table
from geoapp.model import reports
from geoapp.model.storage import links, loading, saved
from tests.support.lessons import LESSONS
from tests.support.visitors import whole_frame

RUNS = [path.read_text() for path in sorted(Path(__file__).parent.glob("model/version-1/*.json"))]
TABLE = 'Title\nid;a;b;"kind"\n1;1,5;2;x\n2;0,5;;y\n3;2,5;1;y\n4;3,5;7;x\n5;1;3;y\n'
PIECES = [
    *'(){}[]",;:=&#%!?^|-.\\\n\t\0 09eAé\ud800',
    "null",
    "true",
    "NaN",
    "1e308",
    "-1",
    "9" * 30,
]
VALUES = [None, True, -1, 0, 0.5, 1e6, 1e308, 10**30, "", "x", "table", [], [[]], [0], {}, {"W": 1}]


def damaged_text(draw, text):
    for _ in range(draw.randint(1, 3)):
        k = draw.randrange(len(text) + 1)
        text = text[:k] + draw.choice(["", *PIECES]) + text[k + draw.choice([0, 0, 1, 5]) :]
    return text


def damaged_fields(draw, value):
    """The same JSON with one value, at any depth, replaced."""
    if not isinstance(value, dict | list) or not value or draw.random() < 0.15:
        return draw.choice(VALUES)
    key = draw.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = damaged_fields(draw, value[key])
    return value


def from_expression(draw):
    return LogicLesson(expression=damaged_text(draw, "!(A && b) ? C ^ 1 : not D == A")).run


def from_table(draw):
    return LabLesson(table=read_table(damaged_text(draw, TABLE).encode(errors="replace"))).run


def from_file(draw):
    text = draw.choice(RUNS)
    if draw.random() < 0.3:
        return loading.read_run(damaged_text(draw, text))
    return loading.read_run(json.dumps(damaged_fields(draw, json.loads(text))))


def from_link(draw):
    run = loading.read_run(draw.choice(RUNS))
    fields = json.dumps(damaged_fields(draw, saved.write_progress(run))).encode()
    query, weights = (
        links.write_query(run.settings),
        base64.urlsafe_b64encode(zlib.compress(fields)),
    )
    link = draw.choice(
        [
            damaged_text(draw, query),
            f"{query}#run={weights.decode()}",
            damaged_text(draw, "#noise=25&networkShape=4,2&seed=1&percTrainData=10&x=false"),
        ]
    )
    return links.read_link(link, LESSONS[run.lesson]).run


# For each reader, how many inputs are tried. Most damage to an expression or a file is refused,
# which is quick and tests little, so those get more tries.
TRIES = {from_expression: 1500, from_table: 200, from_file: 1000, from_link: 200}


def survives(reader, seed):
    """Returns whether the input was accepted. Raises if anything but a refusal went wrong."""
    run = None
    with suppress(InputError):
        run = reader(random.Random(seed))
    if run is None:
        return False
    lesson = LESSONS[run.lesson]()
    lesson.restore(run)
    lesson.train(1)
    whole_frame(lesson)
    json.dumps(reports.report(lesson), allow_nan=False)
    assert loading.read_run(saved.write_run(lesson.run)).settings == lesson.settings
    return True


@pytest.mark.parametrize("reader", TRIES)
def test_damaged_input_is_refused_or_works_whole(reader):
    assert sum(survives(reader, seed) for seed in range(TRIES[reader])) >= 50
