"""Measures the epochs that `lesson.train` does in a second, beside PyTorch and another checkout."""

import os
import subprocess
import sys
from pathlib import Path

import click

from benchmarks.checkouts import FOLDER, commit_of

HERE = Path(__file__).parents[1]
NETWORKS = ("4,2", "8,8", "8,8,8,8,8,8")
ROUNDS = 3

# Each program takes the hidden widths, and prints the epochs of its fastest stretch, for a second.
TIMING = """
import timeit, time
print(EPOCHS / min(timeit.repeat(train, number=1, repeat=5, timer=time.process_time)))
"""
GEOAPP = """
import sys
from geoapp import LabLesson
lesson, EPOCHS = LabLesson(hidden=sys.argv[1]), 64
lesson.train(1024)  # By now the curve scores one epoch in eight, as it soon does in a page.
train = lambda: lesson.train(EPOCHS)
"""
PYTORCH = """
import sys, torch
from itertools import pairwise
from geoapp import LabLesson
lesson, EPOCHS = LabLesson(hidden=sys.argv[1]), 8
torch.set_num_threads(1)
X, T = (torch.tensor(each, dtype=torch.float32) for each in (lesson.data.X, lesson.data.T))
layers = [(torch.nn.Linear(*pair), torch.nn.Tanh()) for pair in pairwise(lesson.sizes)]
model = torch.nn.Sequential(*(module for layer in layers for module in layer))
optimizer = torch.optim.SGD(model.parameters(), lesson.learning_rate)
def train():
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(X)).split(lesson.batch_size):
            optimizer.zero_grad()
            (torch.nn.functional.mse_loss(model(X[rows]), T[rows]) / 2).backward()
            optimizer.step()
"""


def epochs_a_second(program, checkout, hidden):
    environment = os.environ | {"PYTHONPATH": str(checkout), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", program + TIMING, hidden]
    return float(subprocess.check_output(command, cwd=checkout, env=environment))


@click.command()
@click.option("--beside", type=FOLDER, help="Another checkout, to measure in the same run.")
def main(beside):
    rivals = {"PyTorch": (PYTORCH, HERE)} | (
        {commit_of(beside): (GEOAPP, beside)} if beside else {}
    )
    for hidden in NETWORKS:
        entrants = [(GEOAPP, HERE), *rivals.values()]
        rounds = [[epochs_a_second(*each, hidden) for each in entrants] for _ in range(ROUNDS)]
        ours, *theirs = map(max, zip(*rounds, strict=True))
        ratios = (
            f"{ours / each:.2f} times {name}" for name, each in zip(rivals, theirs, strict=True)
        )
        print(f"{hidden}: {ours:,.0f} epochs a second, {', '.join(ratios)}")


if __name__ == "__main__":
    main()
