"""A way to begin on each lesson, and on a table with each kind of target."""

from functools import partial

from geoapp import LabLesson, read_table
from tests.support.lessons import LESSONS, quick

TARGETS = {
    "number": lambda k: 100 + 3.5 * k,
    "two classes": lambda k: "yes" if k % 7 > 3 else "no",
    "many classes": lambda k: "cab"[k % 7 % 3],
}


def on_table(target):
    rows = "".join(f"{k % 7},{k % 5},{TARGETS[target](k)}\n" for k in range(30))
    return LabLesson(table=read_table(f"a,b,answer\n{rows}".encode()), target="answer")


STARTS = {slug: partial(quick, kind) for slug, kind in LESSONS.items()}
STARTS |= {target: partial(on_table, target) for target in TARGETS}
