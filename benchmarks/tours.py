"""Each lesson's tour: the slowest move between steps, and the export, as a page's actions.

The first visitor to a step waits for its training, and later ones find it done.
"""

import json
import sys

from threadpoolctl import threadpool_limits

from benchmarks.features import command, timed
from geoapp.course.catalogue import load_course
from geoapp.hosts.snapshot import build_shell, snapshot
from geoapp.hosts.unattended import unattended_page
from geoapp.shell.host import Host
from tests.support.lessons import LESSONS


def walk(slug, course):
    page = unattended_page(LESSONS[slug](), Host(course=lambda: course))
    page.receive(json.dumps({"do": "hello", "address": f"/{slug}?exercise={slug}-tour"}))
    times = []
    for turn in ("next", "back"):
        for _ in range(page.view.tour.end):
            times.append(timed(page.receive, json.dumps({"do": "go", "value": turn})))
            page.receive('{"do": "painted"}')
    return page, max(times)


def main():
    course, unit = load_course(), command(sys.executable, "-c", "import numpy")
    print(f"Milliseconds (and multiples of {1000 * unit:.0f} ms, the time to import numpy).\n")
    print("| Tour | First visitor | Later ones | Export | Its MB |\n|---|---|---|---|---|")
    for slug, kind in LESSONS.items():
        (_, first), (page, later), files = walk(slug, course), walk(slug, course), []
        build_shell(kind)  # A server does this at its start.
        export = timed(
            lambda page=page, files=files: files.append(snapshot(page.lesson, page.view))
        )
        cells = (f"{1000 * time:,.0f} ({time / unit:.1f})" for time in (first, later, export))
        print(f"| {slug} | {' | '.join(cells)} | {len(files[0]) / 1e6:.1f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
