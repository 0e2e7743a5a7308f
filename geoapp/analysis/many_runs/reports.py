"""What `geoapp train` prints with --seeds or --sweep."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from geoapp.analysis.seeds import Seeds
from geoapp.analysis.sweep import Sweep
from geoapp.model import reports
from geoapp.model.settings import as_text

SCORES = [part + score for score in ("loss", "accuracy") for part in ("", "validation_", "test_")]


def sweep_report(sweep: Sweep) -> dict[str, Any]:
    """Return a sweep's report, whose `runs` are the reports that each run would give alone."""
    lesson, runs = type(sweep.groups[0].lesson)(), []
    for k in range(len(sweep)):
        lesson.restore(sweep.run(k))
        lesson.train(0)  # Makes a large table's scores exact.
        runs.append(reports.report(lesson))
    varied = {"setting": sweep.setting, "values": sweep.values} if sweep.setting else {}
    verdicts = {"criterion": sweep.criterion, "solved": sweep.solved()}
    return {"lesson": lesson.slug, **varied, **verdicts, "runs": runs}


def sweep_summary(sweep: Sweep) -> str:
    """Return a table with a row for each value. A diverged run counts as worst in a median."""
    if not sweep.setting:
        return _seeds_summary(sweep.groups[0])
    runs, n = sweep_report(sweep)["runs"], sweep.n
    scores = [name for name in SCORES if any(run.get(name) is not None for run in runs)]
    rows = [[sweep.setting, "solved", "epochs", *(name.replace("_", " ") for name in scores), ""]]
    for k, (value, group) in enumerate(zip(sweep.values, sweep.groups, strict=True)):
        own, lost = runs[k * n : (k + 1) * n], group.diverged().sum()
        row = [as_text(value) or "none", f"{group.solved().sum()} of {n}"]
        row += [f"{np.median([run['epoch'] for run in own]):.0f}"]
        rows.append([*row, *(_median(own, s) for s in scores), f"{lost} diverged" if lost else ""])
    which = f"{n} from each seed" if sweep.setting == "seed" else _which(sweep.groups[0])
    heading = f"{runs[0]['lesson']}, {which}: {sum(sweep.solved())} of {len(sweep)} solved"
    medians = ["", f"Epochs and scores are medians of {n} seeds."] * (n > 1)
    return "\n".join([f"{heading} ({sweep.criterion})", "", *_aligned(rows), *medians])


def _median(runs: list[dict[str, Any]], score: str) -> str:
    if runs[0].get(score) is None:
        return "-"
    worst = np.inf if score.endswith("loss") else -np.inf
    median = np.median([worst if run["status"] == "diverged" else run[score] for run in runs])
    return reports.score_text(score, float(median)) if np.isfinite(median) else "-"


def _aligned(rows: list[list[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return [
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in rows
    ]


def _which(seeds: Seeds) -> str:
    first, last = seeds.seeds[0], seeds.seeds[-1]
    return f"seeds {first} to {last}" if seeds.n > 1 else f"seed {first}"


def _seeds_summary(seeds: Seeds) -> str:
    runs, solved = [seeds.run(k) for k in range(seeds.n)], seeds.solved()
    which = _which(seeds)
    lines = [f"{runs[0].lesson}, {which}: {solved.sum()} of {seeds.n} solved ({seeds.criterion})"]
    lines.append("epochs: " + _spread([run.progress.epoch for run in runs], "{:.0f}".format))
    if seeds.has_begun:  # It has not after a very early Ctrl+C.
        lines.append("loss: " + _spread(seeds.losses(), partial(reports.score_text, "loss")))
    diverged = seeds.diverged()
    for label, marked in (("unsolved", ~solved & ~diverged), ("diverged", diverged)):
        if marked.any():
            lines.append(f"{label}: {', '.join(map(str, np.array(seeds.seeds)[marked]))}")
    return "\n".join(lines)


def _spread(values: Any, as_words: Callable[[float], str]) -> str:
    least, median, most = map(as_words, np.percentile(values, [0, 50, 100]))
    return least if least == most else f"median {median}, from {least} to {most}"
