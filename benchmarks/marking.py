"""`geoapp grade` on an assignment of five exercises, from a platform's zip to its gradebook.

The made-up class sets small networks by hand. The last column has a heavier assignment: five
shipped exercises in the lab, for which every student has other weights.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.features import timed
from geoapp.course.catalogue import shipped
from geoapp.course.files.reading import read_exercise
from geoapp.course.hand_ins import write_hand_in
from tests.support.classes import MadeUpClass, bundle, zipped
from tests.support.lessons import trained

PLATFORM = "Blackboard"  # With its receipts, it has the most files.
SIZES = (300, 3000)
LAB = ("features-for-depth", "depth-for-features", "overfit", "regularise", "small-spiral")


def grade(folder, *words):
    words = [sys.executable, "-m", "geoapp", "grade", *words, "-o", folder / "marks.csv"]
    before = sum(os.times()[2:4])
    time = timed(subprocess.run, words, check=True, capture_output=True)
    return time, sum(os.times()[2:4]) - before


def by_hand(folder, size):
    made_up = MadeUpClass(folder / "week1", size)
    (folder / "all.zip").write_bytes(made_up.download(PLATFORM))
    (folder / "roster.csv").write_bytes(made_up.roster(PLATFORM, "Week 1")[0])
    return grade(folder, folder / "week1", folder / "all.zip", "--roster", folder / "roster.csv")


def in_the_lab(folder, size):
    (folder / "lab").mkdir()
    exercises = [read_exercise(Path(shutil.copy(shipped()[name], folder / "lab"))) for name in LAB]
    work = [json.loads(write_hand_in(e, trained(e.begin(), 100).run, "A", "")) for e in exercises]
    random, uploads = np.random.default_rng(0), {}

    def own(fields):
        layers = [
            layer | {"W": (layer["W"] * random.normal(1, 0.1, np.shape(layer["W"]))).tolist()}
            for layer in fields["layers"]
        ]
        return fields | {"student": "", "layers": layers}

    for k in range(1, size + 1):
        uploads[f"student{k}_{k}_{k}_lab.json"] = bundle(f"Student {k}", map(own, work))
    (folder / "all.zip").write_bytes(zipped(uploads))
    return grade(folder, folder / "lab", folder / "all.zip")


def main():
    print("Seconds on the clock (and of the processor).\n")
    print("| Students | Logic gates | In the lab |\n|---|---|---|")
    for size in map(int, sys.argv[1:] or SIZES):
        with tempfile.TemporaryDirectory() as name:
            times = [by_hand(Path(name), size), in_the_lab(Path(name), size)]
        cells = (f"{clock:.1f} ({processor:.1f})" for clock, processor in times)
        print(f"| {size:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
