"""What `geoapp train --seeds` prints."""

from typing import Any

import numpy as np

from geoapp.analysis.seeds import Seeds
from geoapp.model import reports
from geoapp.model.folders import lesson_named


def seeds_report(seeds: Seeds) -> dict[str, Any]:
    """With --seeds. Each of `runs` is the report that its seed gives alone."""
    lesson, runs = lesson_named(seeds.run(0).lesson)(), []
    for k in range(seeds.n):
        lesson.restore(seeds.run(k))
        lesson.train(0)  # Makes a large table's scores exact.
        runs.append(reports.report(lesson))
    solved = seeds.solved().tolist()
    return {"lesson": lesson.slug, "criterion": seeds.criterion, "solved": solved, "runs": runs}


def seeds_summary(seeds: Seeds) -> str:
    runs, solved = [seeds.run(k) for k in range(seeds.n)], seeds.solved()
    which = (
        f"seeds {seeds.seeds[0]} to {seeds.seeds[-1]}" if seeds.n > 1 else f"seed {seeds.seeds[0]}"
    )
    lines = [f"{runs[0].lesson}, {which}: {solved.sum()} of {seeds.n} solved ({seeds.criterion})"]
    epochs = [run.progress.epoch for run in runs]
    lines.append("epochs: " + _spread([f"{epoch:.0f}" for epoch in _three_points(epochs)]))
    for losses in seeds.curves()[1][-1:]:  # There are none after a very early Ctrl+C.
        lines.append(
            "loss: " + _spread([reports.score_text("loss", x) for x in _three_points(losses)])
        )
    diverged = np.array([run.status == "diverged" for run in runs])
    for label, marked in (("unsolved", ~solved & ~diverged), ("diverged", diverged)):
        if marked.any():
            lines.append(f"{label}: {', '.join(map(str, np.array(seeds.seeds)[marked]))}")
    return "\n".join(lines)


def _three_points(values: Any) -> list[float]:
    return np.percentile(values, [0, 50, 100]).tolist()


def _spread(texts: list[str]) -> str:
    least, median, most = texts
    return least if least == most else f"median {median}, from {least} to {most}"
