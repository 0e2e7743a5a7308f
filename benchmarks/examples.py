"""Measures the examples that `lesson.train` gets through in a second, beside PyTorch and ConvNetJS.

All have one thread, and the same network, batch and optimiser. Only the lesson scores each epoch.
"""

from functools import partial
from time import process_time

import click
from threadpoolctl import threadpool_limits

from benchmarks.checkouts import FOLDER
from benchmarks.rivals import convnetjs, pytorch
from geoapp.model.folders import lessons

CASES = {
    "digits": ("digits", {}),
    "digits-adam": ("digits", {"optimizer": "adam"}),
    "two-small-layers": ("digits", {"hidden": "16,16"}),
    "autoencoder": ("autoencoder", {}),
    "filters": ("filters", {}),
    "two-convolutions": ("filters", {"filters": "8,16", "pool": 2}),
    "depth": ("depth", {}),
    "forty-layers": ("depth", {"depth": 40, "normalization": "layer", "residual": True}),
    "one-matrix": ("letters", {}),
    "context": ("letters", {"context": 3, "dimensions": 8, "hidden": "64"}),
    "one-head": ("attention", {}),
    "block": ("attention", {"task": "names"}),
}
STRETCH = 0.25  # Seconds.
AT_ONCE = 4000  # Examples in one call of `train`, or one epoch if that has more.


def train(lesson):
    """With a limit on its time, `train` scores as it does in a page: a sample, and not all."""
    before, n = lesson.run.time, len(lesson.data.X)
    lesson.train(max(AT_ONCE // n, 1), seconds=3600)
    return (lesson.run.time - before) * n


def examples_a_second(train_some):
    examples, began = 0, process_time()
    while (elapsed := process_time() - began) < STRETCH:
        examples += train_some()
    return examples / elapsed


@click.command(help=__doc__)
@click.option("--convnetjs", "folder", type=FOLDER, help="Where npm's convnetjs 0.3.0 is unpacked.")
@click.option("--rounds", default=5, help="The two take turns, and the best round of each counts.")
@click.argument("names", nargs=-1, type=click.Choice(list(CASES)))
@threadpool_limits.wrap(1)
def main(folder, rounds, names):
    print("| Network | Examples/s | Times PyTorch | Times ConvNetJS |\n|---|---|---|---|")
    for name in names or CASES:
        slug, settings = CASES[name]
        lesson = lessons()[slug](**settings)
        entrants = partial(train, lesson), pytorch.trainer(lesson)
        found = [[examples_a_second(each) for each in entrants] for _ in range(rounds)]
        ours, theirs = map(max, zip(*found, strict=True))
        cells = [name, f"{ours:,.0f}", f"{ours / theirs:.1f}", ""]
        if folder and slug in ("digits", "filters") and lesson.optimizer != "adam":
            cells[-1] = f"{ours / convnetjs.examples_a_second(folder, lesson):.0f}"
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
