"""Measures the tables of diagnoses in docs/analysis.md.

With no option: how often a fix leads to a solved run. With --alarms: how often a healthy run is
disturbed. With --sizes: the widths that the guides call too few, enough and ample.
"""

from collections import Counter, defaultdict
from unittest.mock import patch

import click
import numpy as np
from threadpoolctl import threadpool_limits

from geoapp.analysis.diagnoses import diagnose
from geoapp.analysis.guide import guide_of
from geoapp.analysis.many_runs.stack import Stack
from geoapp.analysis.seeds import Seeds
from geoapp.model.lesson import Lesson
from tests.support.lessons import LESSONS

MOST_ROWS = 400_000  # Visited after a fix. It cuts only the longest truth tables' training short.

# A lesson with its settings, and the epochs after which it is diagnosed.
STUCK = [
    ("logic hidden=", 0),
    ("logic hidden= expression=A^B^C", 0),
    ("logic hidden= expression=A^B^C^D", 0),
    ("logic hidden= expression=A^B^C^D^E^F", 0),
    ("logic hidden= expression=A^B^C^D^E^F^G^H", 0),
    ("logic hidden=2", 5000),
    ("logic hidden=2,2", 12_000),
    ("logic hidden=4,4", 12_000),
    ("logic hidden=4,4,4", 10_000),
    ("logic hidden=2 expression=A^B^C", 10_000),
    ("logic expression=A^B^C^D", 10_000),
    ("logic learning_rate=0.01", 3000),
    ("rows hidden=2 dataset=blob", 500),
    ("rows hidden=3", 500),
    ("rows hidden=4 dataset=spiral", 500),
    ("rows optimizer=sgd", 500),
    ("rows learning_rate=10", 100),
    ("columns learning_rate=0.001", 500),
    ("columns learning_rate=0.03", 500),
    ("columns learning_rate=2", 100),
    ("mixed hidden=1", 0),
    ("mixed hidden=2", 500),
    ("mixed hidden=2 dataset=rings", 500),
    ("mixed hidden=2 dataset=quadrants", 500),
    ("mixed hidden=3 dataset=spirals", 1000),
    ("mixed learning_rate=0.0001", 500),
    ("mixed learning_rate=3", 500),
    ("backprop learning_rate=0.01", 500),
    ("lab hidden=", 0),
    ("lab activation=linear dataset=xor", 0),
    ("lab hidden= dataset=pinwheel", 0),
    ("lab hidden= dataset=reg-gauss", 0),
    ("lab hidden=2", 500),
    ("lab features=x", 500),
    ("lab dataset=xor", 500),
    ("lab dataset=spiral", 500),
    ("lab learning_rate=0.00001", 500),
    ("lab frozen=1,2", 500),
    ("lab frozen=1,2,3", 0),
    ("lab batch_size=250 activation=sigmoid", 500),
    ("lab learning_rate=10", 100),
    ("lab learning_rate=10 activation=relu", 100),
    ("lab learning_rate=3 activation=sigmoid", 100),
    ("lab hidden=2,2,2,2 activation=relu init=he", 100),
    ("lab init=zero", 100),
    ("lab regularization=l1 regularization_rate=0.1", 100),
]
HEALTHY = [
    "logic",
    "logic hidden=2",
    "logic hidden=2,2",
    "logic hidden=4,4",
    "logic expression=A^B^C",
    "rows",
    "columns",
    "mixed",
    "mixed dataset=spirals",
    "lab",
    "lab dataset=xor",
    "lab activation=relu",
]


def made(case: str, **more: object) -> Lesson:
    slug, *settings = case.split()
    return LESSONS[slug](**dict(setting.split("=") for setting in settings), **more)


def trained(lesson: Lesson, n: int, epochs: int) -> Seeds:
    seeds = Seeds(lesson, n, epochs)
    list(seeds.work())
    return seeds


def n_solved(lessons: list[Lesson]) -> int:
    """After the usual training. Those that begin again alike go side by side, to save time."""
    alike = defaultdict(list)
    for k, lesson in enumerate(lessons):
        alike[k if lesson.epoch else str(lesson.settings | {"seed": 0})].append(lesson)
    solved = 0
    for group in alike.values():
        first, goal = group[0], group[0].criterion()
        if len(group) == 1:
            first.train()
            solved += bool(goal.is_met(first.scores))
            continue
        starts, seeds = [each.network for each in group], [each.seed for each in group]
        stack, going = Stack(starts, seeds, first.make_recipe(), first.data), range(len(group))
        for epoch in range(min(first.default_epochs, MOST_ROWS // len(first.data.X))):
            list(stack.train_epoch(np.array(going)))
            going = [
                k for k in going if epoch % 50 or first.status_of(stack.network(k)) != "solved"
            ]
            if not going:
                break
        solved += sum(bool(goal.is_met(first.measure(stack.network(k)))) for k in range(len(group)))
    return solved


def fixes(case: str, epochs: int, n: int) -> str:
    seeds, kinds, mended = trained(made(case), n, epochs), Counter[str](), []
    stuck = np.flatnonzero(~seeds.solved()).tolist()
    for k in stuck:
        lesson = made(case)
        lesson.restore(seeds.run(k))
        if found := diagnose(lesson):
            kinds[found.kind] += 1
            with patch("secrets.randbelow", lambda limit: 1000):  # A new seed, but repeatably.
                found.fix(lesson)
            mended.append(lesson)
    told = ", ".join(f"{times} {kind}" for kind, times in kinds.most_common())
    return f"| `{case}` | {epochs:,} | {len(stuck)} | {told} | {n_solved(mended)} |"


def alarms(case: str, n: int) -> str:
    """Looks at every run each time that the training has grown by a tenth."""
    lesson, due, told = made(case), 0, dict[int, str]()
    seeds = Seeds(lesson, n, lesson.default_epochs)
    for _ in seeds._training:  # `work` yields by the clock, so at other epochs each time.
        if seeds.epoch > due:
            due = 5 + 1.1 * seeds.epoch
            for k in set(range(n)) - told.keys():
                lesson.restore(seeds.run(k))
                if found := diagnose(lesson):
                    told[k] = found.kind
    kinds = Counter(kind for k, kind in told.items() if seeds.solved()[k])
    disturbed = ", ".join(f"{times} {kind}" for kind, times in kinds.most_common())
    return f"| `{case}` | {seeds.solved().sum()} | {disturbed or 0} |"


def sizes(slug: str, dataset: str, n: int) -> str:
    need, cells = LESSONS[slug].guide.NEEDS[dataset], []
    for width in need[:3]:
        if width < 1:
            cells.append("")
            continue
        lesson = made(f"{slug} dataset={dataset}")
        guide = guide_of(lesson)
        if slug == "lab" and guide._is_hard():
            lesson.change(**guide.WIDE)
        lesson.change(hidden=(width, width) if slug == "lab" and width == 16 else width)
        cells.append(f"{width}: {trained(lesson, n, lesson.default_epochs).solved().sum()} of {n}")
    return f"| {slug} `{dataset}` | {' | '.join(cells)} |"


@click.command(help=__doc__)
@click.option("--alarms", "table", flag_value="alarms")
@click.option("--sizes", "table", flag_value="sizes")
@click.option("--seeds", "n", default=20)
@click.option("--only", default="", help="Only the cases that contain this text.")
def main(table: str | None, n: int, only: str) -> None:
    if table == "sizes":
        sets = [
            (slug, name)
            for slug, kind in LESSONS.items()
            for name in getattr(kind.guide, "NEEDS", ())
        ]
        rows = (sizes(*each, n) for each in sets if only in " ".join(each))
    elif table == "alarms":
        rows = (alarms(case, n) for case in HEALTHY if only in case)
    else:
        rows = (fixes(case, epochs, n) for case, epochs in STUCK if only in case)
    for row in rows:
        print(row, flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
