"""Models as a student would write and train them in PyTorch."""

from itertools import pairwise

import torch
from torch import nn

import geoapp
from geoapp.data.images import digits


def perceptron(*sizes):
    torch.manual_seed(0)
    layers = [each for pair in pairwise(sizes) for each in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])


def handwriting(n):
    """The first n digits as flat rows from 0 to 1, and their labels."""
    images = digits()
    return torch.tensor(images.pixels[:n]).flatten(1) / 255, torch.tensor(images.labels[:n]).long()


def recorded(model, X, y, epochs, rate=0.01, optimizer=torch.optim.Adam):
    """A lesson that has followed the usual loop. A tenth of the points are for the test."""
    n = 9 * len(X) // 10
    lesson = geoapp.from_model(model, X[:n], y[:n], X[n:], y[n:])
    descent = optimizer(model.parameters(), rate)
    for _ in range(epochs):
        for batch in torch.randperm(n).split(64):
            descent.zero_grad()
            nn.functional.cross_entropy(model(X[batch]), y[batch]).backward()
            descent.step()
        lesson.record(model)
    return lesson
