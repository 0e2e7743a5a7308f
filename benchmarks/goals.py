"""Measures the seconds from Train until a page shows a good score, with its default settings.

The page has the default seed. For ten others, Python counts the epochs to that score, and those
are timed at the page's pace.
"""

import math
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

import click
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from benchmarks.pages import find_pictures, quiet_server, slug_of
from tests.support import chromium
from tests.support.lessons import LESSONS
from tests.support.servers import ROOT
from tests.support.tabs import Tab


class Goal(NamedTuple):
    score: str
    least: float = 0
    most: float = math.inf


GOALS = {
    "digits": Goal("test_accuracy", least=0.91),
    "filters": Goal("test_accuracy", least=0.95),
    **{
        f"attention?task={task}": Goal("test_accuracy", least=0.99)
        for task in ("reverse", "lookup", "largest")
    },
    "attention?task=names": Goal("test_loss", most=2.05),
}
SEEDS, MOST_EPOCHS, PATIENCE = range(1, 11), 60, 90  # The last is in seconds.

# The seconds from the next click to the score, and the epochs a second until the epoch after that.
TIME_GOAL = """([score, least, most, patience]) => {
  const { store } = window.box.figure;
  const read = (text) => Number(text.replace(/[≈%]/g, "")) / (text.endsWith("%") ? 100 : 1);
  window.reached = new Promise((resolve) => window.addEventListener("click", ({ timeStamp }) => {
    let seconds = Infinity;
    const elapsed = () => (performance.now() - timeStamp) / 1000;
    const finish = () => resolve([seconds, store.values.epoch / elapsed()]);
    store.watch((frame) => {
      if (seconds < Infinity && "epoch" in frame) finish();
      const value = read(store.values.scores[score]);
      if (least <= value && value < most) seconds = Math.min(seconds, elapsed());
    });
    setTimeout(finish, 1000 * patience);
  }, { once: true, capture: true }));
}"""


def time_goal(tab, goal):
    """Returns the seconds, which are infinite if it gave up, and the epochs a second."""
    find_pictures(tab)
    tab.page.evaluate(TIME_GOAL, [*goal, PATIENCE])
    tab.button("Train").click()
    return tab.page.evaluate("window.reached")


def epochs_to(goal, path, seed):
    lesson = LESSONS[slug_of(path)](**dict(parse_qsl(urlsplit(path).query)), seed=seed)
    for epoch in range(1, MOST_EPOCHS + 1):
        lesson.train(1, seconds=PATIENCE)  # With a limit on its time, it scores as a page does.
        if goal.least <= lesson.scores[goal.score] < goal.most:
            return epoch
    return math.inf


@click.command(help=__doc__)
@click.argument("paths", nargs=-1, type=click.Choice(list(GOALS)))
@threadpool_limits.wrap(1)
def main(paths):
    print("| Page | Default seed, s | Ten seeds, s |\n|---|---|---|")
    with quiet_server(ROOT) as server, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for path in paths or GOALS:
            with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
                tab = Tab(context.new_page()).go(f"{server.url}/{path}")
                seconds, pace = time_goal(tab, GOALS[path])
            times = sorted(epochs_to(GOALS[path], path, seed) / pace for seed in SEEDS)
            print(
                f"| `/{path}` | {seconds:.1f} | {' '.join(f'{t:.1f}' for t in times)} |", flush=True
            )


if __name__ == "__main__":
    main()
