"""Builds the browser edition and times it in Chromium: python -m benchmarks.site"""

import gzip
import os
import platform
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from urllib.parse import unquote, urlsplit

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.pages import PLAYGROUND, measure_training
from tests.support import chromium
from tests.support.lessons import LAYOUTS
from tests.support.sites import hosted_site
from tests.support.tabs import Tab

VISITS = 3
SECONDS = 4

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


def first_visit(browser: Browser, site: str, slug: str) -> tuple[Page, float, float, set[str]]:
    """With an empty cache: the page, seconds until painted and until live, and what it fetched."""
    context, fetched = browser.new_context(viewport={"width": 1440, "height": 900}), set()
    context.on("request", lambda request: fetched.add(unquote(urlsplit(request.url).path)))
    page = context.new_page()
    page.goto(f"{site}{slug}/", wait_until="commit")
    return page, seconds_until(page, PAINTED), seconds_until(page, LIVE), fetched


def switch_and_train(page: Page, site: str, slug: str, query: str = "") -> list[float]:
    """Seconds until the lesson is live and painted, frames a second, and epochs a second."""
    clicked = page.evaluate(FOLLOW, f"{site}{slug}/?{query}") / 1000
    seconds_until(page, LIVE)
    return [seconds_until(page, PAINTED) - clicked, *measure_training(Tab(page), SECONDS)]


def report(browser: Browser, site: str, root: Path) -> None:
    starts = []
    for _ in range(VISITS):
        page, painted, live, fetched = first_visit(browser, site, "rows")
        starts.append((painted, live))
        if len(starts) < VISITS:
            page.context.close()
    painted, live = map(median, zip(*starts, strict=True))
    print(f"First visit to rows, median of {VISITS}: pictures {painted:.2f} s, live {live:.1f} s")

    paths = (root / path.lstrip("/") for path in fetched)
    files = [(path / "index.html" if path.is_dir() else path).read_bytes() for path in paths]
    plain, packed = (sum(map(len, f)) / 1e6 for f in (files, map(gzip.compress, files)))
    print(f"Download: {packed:.1f} MB with gzip, {plain:.1f} MB without")

    print("\n| Lesson | Switch, s | Frames/s | Epochs/s |\n|---|---|---|---|")
    for slug in LAYOUTS:
        switch, frames, epochs = switch_and_train(page, site, slug)
        print(f"| {slug} | {switch:.2f} | {frames:.0f} | {epochs:.0f} |")

    print("\n| Lab at speed=max | Frames/s | Epochs/s | Times Playground |\n|---|---|---|---|")
    for query, theirs in PLAYGROUND.items():
        _, frames, epochs = switch_and_train(page, site, *query.split("?"))
        print(f"| `{query}` | {frames:.0f} | {epochs:.0f} | {epochs / theirs:.1f} |")


def main() -> None:
    start = perf_counter()
    with TemporaryDirectory() as root, hosted_site(Path(root)) as site:
        print(f"Built by Python {platform.python_version()} in {perf_counter() - start:.0f} s")
        with sync_playwright() as playwright:
            browser = chromium.launch(playwright)
            print(f"Chromium {browser.version}, {os.cpu_count()} cores")
            report(browser, site, Path(root))


if __name__ == "__main__":
    main()
