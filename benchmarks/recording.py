"""Measures `lesson.record` as a share of a PyTorch epoch, alone and with a notebook's page open."""

from time import process_time
from types import SimpleNamespace

import click
import torch
from threadpoolctl import threadpool_limits
from torch import nn

import geoapp
from geoapp.hosts.notebook import EMBEDDED
from geoapp.lessons.model.sets import SETS
from geoapp.shell.layout import layout_of
from geoapp.shell.page import Page

# fmt: off
MODELS = {
    "2-16-16-2": ("ring", lambda: nn.Sequential(
        nn.Linear(2, 16), nn.ReLU(), nn.Linear(16, 16), nn.ReLU(), nn.Linear(16, 2),
    )),
    "784-512-256-10": ("digits", lambda: nn.Sequential(
        nn.Flatten(), nn.Linear(784, 512), nn.ReLU(), nn.Linear(512, 256), nn.ReLU(),
        nn.Linear(256, 10),
    )),
    "LeNet": ("digits", lambda: nn.Sequential(
        nn.Conv2d(1, 6, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2),
        nn.Conv2d(6, 16, 5), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(),
        nn.Linear(400, 120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, 10),
    )),
}
# fmt: on


def open_page(lesson, send):
    """Return a page as in a busy kernel, where no timer runs and no frame is acknowledged."""
    stalled = SimpleNamespace(stop=lambda: None)
    page = Page(lesson, layout_of(lesson.slug), EMBEDDED, send, lambda tick, period: stalled)
    page.channel.follow_cells()
    page.receive('{"do": "hello"}')
    return page


def measure(points, model, seconds, has_page):
    """Train with Adam on batches of 32, and describe what recording each epoch cost."""
    X, y, n = torch.tensor(points.X).float(), torch.tensor(points.y).long(), points.n_train
    lesson, frames = geoapp.from_model(model, X[:n], y[:n], X[n:], y[n:]), []
    loader = torch.utils.data.DataLoader(torch.utils.data.TensorDataset(X[:n], y[:n]), 32, True)
    optimizer = torch.optim.Adam(model.parameters())
    if has_page:
        open_page(lesson, lambda message: frames.append(len(message)))
        frames.clear()
    training = recording = 0
    while training < seconds:
        began = process_time()
        for inputs, targets in loader:
            optimizer.zero_grad()
            nn.functional.cross_entropy(model(inputs), targets).backward()
            optimizer.step()
        trained = process_time()
        lesson.record(model)
        training, recording = training + trained - began, recording + process_time() - trained
    shown = f", with {len(frames)} frames in {lesson.epoch} epochs" * has_page
    return (
        f"{recording / training:.1%} of an epoch of {1000 * training / lesson.epoch:.0f} ms{shown}"
    )


@click.command()
@click.option("--seconds", default=10.0, help="Of training, for each figure.")
def main(seconds):
    torch.set_num_threads(1)
    threadpool_limits(1)
    for name, (dataset, make) in MODELS.items():
        for has_page in False, True:
            print(f"{name}: {measure(SETS[dataset].points(), make(), seconds, has_page)}")


if __name__ == "__main__":
    main()
