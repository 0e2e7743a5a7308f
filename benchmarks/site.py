"""Builds the browser edition and times it in Chromium."""

import gzip
import os
import platform
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import urljoin

import click
from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright

from benchmarks.goals import GOALS, time_goal
from benchmarks.pages import PLAYGROUND, measure_training
from geoapp.hosts.site.archives import read_npm_package
from geoapp.hosts.site.build import LATER
from geoapp.hosts.site.downloads import CACHE, PYODIDE, WHEELS, obtain
from tests.support import chromium
from tests.support.lessons import IN_COURSE
from tests.support.sites import SUB_PATH, hosted_site, kept_offline
from tests.support.tabs import Tab

VISITS = 3
SECONDS = 3
FIRST_PAGES = ("rows/", "lab/", "matrix/?exercise=matrix-tour")

# Pyodide as its makers ship it, started as their guide says, in a worker as ours is.
BARE = {
    "index.html": """<script>
      const worker = new Worker("worker.js", { type: "module" });
      worker.onmessage = () => (window.live = performance.now());
    </script>""",
    "worker.js": f"""import {{ loadPyodide }} from "./pyodide.mjs";
      const pyodide = await loadPyodide();
      await pyodide.loadPackage(new URL("{WHEELS[0].filename}", location).href);
      pyodide.runPython("import numpy");
      postMessage("live");""",
}

# Each gives the page's own clock once it holds.
PAINTED = """() => {
  const shown = [...document.querySelectorAll("[data-picture]")].filter((box) => box.offsetWidth);
  return shown.length && shown.every((box) => "painted" in box.dataset) && performance.now();
}"""
LIVE = """() => {
  const failure = document.querySelector("#loading[data-is=failed] .failure p");
  if (failure) throw new Error(failure.textContent);
  return document.querySelector(".app[aria-busy=false]:not(.leaving)") && performance.now();
}"""
FOLLOW = """(address) => {
  document.querySelector(".app").classList.add("leaving");
  const link = document.body.appendChild(document.createElement("a"));
  link.href = address;
  link.click();
  return performance.now();
}"""


def seconds_until(page: Page, condition: str) -> float:
    return page.wait_for_function(condition, timeout=120_000).json_value() / 1000


def write_bare(folder: Path) -> None:
    pyodide, numpy = (obtain(pin, CACHE, None, print) for pin in (PYODIDE, WHEELS[0]))
    files = read_npm_package(pyodide) | {WHEELS[0].filename: numpy}
    folder.mkdir()
    for name, content in (files | {name: text.encode() for name, text in BARE.items()}).items():
        (folder / name).write_bytes(content)


def new_visitor(browser: Browser) -> BrowserContext:
    return browser.new_context(viewport={"width": 1440, "height": 900})


def visit(context: BrowserContext, address: str, *conditions: str) -> list[float]:
    """Seconds until each condition holds."""
    page = context.new_page()
    page.goto(address, wait_until="commit")
    return [seconds_until(page, condition) for condition in conditions]


def report_starts(browser: Browser, site: str, root: Path) -> None:
    """The visits take turns, so that a busy moment falls on all alike."""
    write_bare(root / "bare")
    bare, starts = [], {name: list[list[float]]() for name in FIRST_PAGES}
    for _ in range(VISITS):
        with new_visitor(browser) as context:
            bare += visit(context, urljoin(site, "/bare/"), "() => window.live")
        for name, times in starts.items():
            with new_visitor(browser) as context:
                times.append(visit(context, site + name, PAINTED, LIVE))
    print(f"Bare Pyodide with numpy: {median(bare):.2f} s. Each is the median of {VISITS}.")
    print("\n| First visit | Drawn, s | Live, s | Times bare Pyodide |\n|---|---|---|---|")
    for name, times in starts.items():
        painted, live = map(median, zip(*times, strict=True))
        print(f"| `{name}` | {painted:.2f} | {live:.2f} | {live / median(bare):.2f} |")


def report_downloads(browser: Browser, site: str, root: Path) -> None:
    folder, fetched = root / SUB_PATH, set[str]()
    with new_visitor(browser) as context:
        context.on("request", lambda r: r.service_worker or fetched.add(r.url.split("/")[-1]))
        visit(context, f"{site}rows/", LIVE)
        kept_offline(context.pages[0]).close()
        context.set_offline(True)
        painted, live = visit(context, f"{site}rows/", PAINTED, LIVE)
    print(f"\nSecond visit, with no network: drawn {painted:.2f} s, live {live:.2f} s")
    assets = [path for path in folder.glob("assets/*") if path.name in fetched]
    until_live = [path for path in assets if not path.name.startswith(LATER)]
    everything = [*folder.glob("assets/*"), *folder.rglob("index.html")]
    for label, paths in (
        ("Download until live", [folder / "rows/index.html", *until_live]),
        ("In all", everything),
    ):
        files = [path.read_bytes() for path in paths]
        plain, packed = (sum(map(len, f)) / 1e6 for f in (files, map(gzip.compress, files)))
        print(f"{label}: {packed:.1f} MB with gzip, {plain:.1f} MB without")


def switch_to(page: Page, site: str, path: str) -> float:
    """Seconds until the lesson is live and painted."""
    slug, _, query = path.partition("?")
    clicked = page.evaluate(FOLLOW, f"{site}{slug}/?{query}") / 1000
    seconds_until(page, LIVE)
    return seconds_until(page, PAINTED) - clicked


def report_training(browser: Browser, site: str, root: Path) -> None:
    context = new_visitor(browser)
    visit(context, f"{site}rows/", LIVE)
    page = kept_offline(context.pages[0])
    print("\n| Page | Switch, s | Frames/s | Epochs/s |\n|---|---|---|---|")
    for path in (*IN_COURSE, *PLAYGROUND):
        switch = switch_to(page, site, path)
        frames, epochs, _ = measure_training(Tab(page), SECONDS)
        print(f"| `{path}` | {switch:.2f} | {frames:.0f} | {epochs:,.1f} |", flush=True)


def report_goals(browser: Browser, site: str, root: Path) -> None:
    print("\n| Page | From Train to its goal, s |\n|---|---|")
    for path, goal in GOALS.items():
        with new_visitor(browser) as context:  # One who has no work to go on with.
            visit(context, f"{site}rows/", LIVE)
            switch_to(page := kept_offline(context.pages[0]), site, path)
            print(f"| `{path}` | {time_goal(Tab(page), goal)[0]:.1f} |", flush=True)


REPORTS = {
    "starts": report_starts,
    "downloads": report_downloads,
    "goals": report_goals,
    "training": report_training,
}


@click.command(help=__doc__)
@click.argument("reports", nargs=-1, type=click.Choice(list(REPORTS)))
def main(reports: tuple[str, ...]) -> None:
    start = perf_counter()
    with TemporaryDirectory() as root, hosted_site(Path(root)) as site:
        print(f"Built by Python {platform.python_version()} in {perf_counter() - start:.0f} s")
        with sync_playwright() as playwright:
            browser = chromium.launch(playwright)
            print(f"Chromium {browser.version}, {os.cpu_count()} cores")
            for name in reports or REPORTS:
                REPORTS[name](browser, site, Path(root))


if __name__ == "__main__":
    main()
