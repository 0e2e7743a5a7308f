"""Each feature on a small and a large input: in Python, as a page's action, and as a command.

Times stand beside one of the same run: starting Python and importing numpy.
"""

import base64
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from geoapp.hosts.snapshot import export
from geoapp.hosts.unattended import unattended_page
from geoapp.model.storage.saved import write_run
from geoapp.shell.host import Host
from tests.support.lessons import LESSONS
from tests.support.servers import GEOAPP

DEEP = "hidden=32,32,32,32,32,32,32,32&init=xavier"
CASES = {
    "logic, XOR": "logic?",
    "logic, 8-12-12-12-1": "logic?expression=A^B^C^D^E^F^G^H&hidden=12,12,12",
    "lab, 4,2": "lab?",
    "lab, 8 × 32": f"lab?{DEEP}",
    "lab, 8 × 32, 100,000 rows": f"lab?{DEEP}&batch_size=100",
}
EPOCHS = 10


def timed(function, *arguments, **options):
    began = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - began


def command(*words):
    return min(timed(subprocess.run, words, check=True, capture_output=True) for _ in range(2))


def large_table():
    X = np.random.default_rng(0).normal(size=(100_000, 12))
    rows = (",".join(f"{x:.4f}" for x in row) + ("," + "ab"[int(row[0] * row[1] > 0)]) for row in X)
    return "\n".join([",".join("abcdefghijklt"), *rows]).encode()


def upload(content):
    return {"name": "file", "size": len(content), "content": base64.b64encode(content).decode()}


def measure(name, path, folder):
    """A page's time runs from its action to the frame that holds the answer, jobs included."""
    slug, _, query = path.partition("?")
    lesson, times = LESSONS[slug](), {}
    page = unattended_page(lesson, Host(export=export))

    def do(action, job=None, **fields):
        page.receive(json.dumps({"do": action, **fields}))
        while job in page.ticker.jobs:
            page.ticker.tick()
        page.receive('{"do": "painted"}')

    do("hello", address=path)
    options = [f"--set={pair}" for pair in query.split("&") if pair]
    if "rows" in name:
        (folder / "table.csv").write_bytes(table := large_table())
        times["Upload"] = timed(do, "table", **upload(table))
        options += ["--data", folder / "table.csv"]
    times[f"{EPOCHS} epochs"] = timed(lesson.train, EPOCHS)
    times["Edit"] = timed(do, "edit", name="1:0:0", value=1)
    times["Rewind"] = timed(do, "back")
    times["Arithmetic"] = timed(do, "tab", value="arithmetic")
    do("tab", value="seeds")
    if "rows" not in name:
        times[f"100 seeds, {EPOCHS} epochs"] = timed(
            do, "seeds", "seeds", value=100, inputs=[EPOCHS]
        )
    do("tab", value="matrices")
    times["Save"] = timed(do, "save")
    do("export")  # The first in a process renders the figures, as a server does at start.
    times["Export"] = timed(do, "export")
    times["Open"] = timed(do, "open", **upload(write_run(lesson.run).encode()))
    times["`train --epochs 0`"] = command(*GEOAPP, "train", slug, *options, "--epochs=0")
    output = ["--epochs=1", "-o", folder / "page.html"]
    times["`export snapshot`"] = command(*GEOAPP, "export", "snapshot", slug, *options, *output)
    return times


def main():
    unit = command(sys.executable, "-c", "import numpy")
    with threadpool_limits(1), tempfile.TemporaryDirectory() as folder:
        columns = {name: measure(name, path, Path(folder)) for name, path in CASES.items()}
    print(f"Milliseconds (and multiples of {1000 * unit:.0f} ms, the time to import numpy).\n")
    print(f"| | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for row in dict.fromkeys(row for times in columns.values() for row in times):
        cells = [
            f"{1000 * t[row]:,.0f} ({t[row] / unit:.1f})" if row in t else ""
            for t in columns.values()
        ]
        print(f"| {row} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
