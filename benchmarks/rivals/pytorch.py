"""The lessons' networks as a user of PyTorch would write them, with its defaults."""

import math
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from geoapp.lessons.attention.lesson import HIDDEN, WIDTH

OPTIMIZERS = {
    "sgd": torch.optim.SGD,
    "momentum": partial(torch.optim.SGD, momentum=0.9),
    "adam": torch.optim.Adam,
}
NO_TARGET = -100  # What `cross_entropy` ignores.


def perceptron(sizes, bend, bias=True):
    layers = [each for pair in pairwise(sizes) for each in (nn.Linear(*pair, bias), bend())]
    return nn.Sequential(*layers[:-1])


class Residual(nn.Sequential):
    def forward(self, x):
        return x + super().forward(x)


class Attention(nn.Module):
    def __init__(self, n_in, lesson):
        super().__init__()
        self.heads, self.causal = lesson.heads, lesson.causal
        self.qkv = nn.Linear(n_in, 3 * lesson.heads * lesson.dimensions, bias=False)

    def forward(self, x):
        q, k, v = self.qkv(x).unflatten(-1, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        y = functional.scaled_dot_product_attention(q, k, v, is_causal=self.causal)
        return y.transpose(1, 2).flatten(2)


class Positions(nn.Module):
    def __init__(self, length):
        super().__init__()
        self.places = nn.Parameter(torch.randn(length, WIDTH))

    def forward(self, x):
        return x + self.places


# Each of these returns the model, its inputs, its targets and its loss.


def digits(lesson):
    X, T = lesson.data.X, lesson.data.T
    return perceptron(lesson.sizes, nn.ReLU), X, T.argmax(1), functional.cross_entropy


def autoencoder(lesson):
    X = lesson.data.X
    return perceptron(lesson.sizes, nn.Identity), X, X, functional.mse_loss


def filters(lesson):
    X, T, layers = lesson.data.X, lesson.data.T, []
    for pair in pairwise((1, *lesson.filters)):
        layers += [nn.Conv2d(*pair, lesson.kernel), nn.MaxPool2d(lesson.pool), nn.ReLU()]
    model = nn.Sequential(*layers, nn.Flatten(), nn.Linear(*lesson.sizes[-2:]))
    return model, X.reshape(-1, 1, lesson.side, lesson.side), T.argmax(1), functional.cross_entropy


def depth(lesson):
    n, block = lesson.width, Residual if lesson.residual else nn.Sequential

    def bend():
        return [nn.LayerNorm(n), nn.ReLU()] if lesson.normalization == "layer" else [nn.ReLU()]

    middle = [block(*bend(), nn.Linear(n, n)) for _ in range(lesson.depth - 1)]
    model = nn.Sequential(nn.Linear(2, n), *middle, *bend(), nn.Linear(n, 1))
    return model, lesson.data.X, lesson.data.T, functional.binary_cross_entropy_with_logits


def letters(lesson):
    n, width = len(lesson.alphabet), lesson.dimensions
    layers = [nn.Embedding(n, width or n), nn.Flatten()]
    if not lesson.is_one_matrix:
        layers.append(perceptron((lesson.context * width, *lesson.hidden, n), nn.Tanh))
    X, T = lesson.data.X.astype(np.int64), lesson.data.T
    return nn.Sequential(*layers), X, T.argmax(1), functional.cross_entropy


def attention(lesson):
    task, X, width = (
        lesson.problem,
        lesson.data.X.astype(np.int64),
        lesson.dimensions * lesson.heads,
    )
    n, targets = len(task.tokens), task.solve(X)
    if lesson.blocks:
        model = nn.Sequential(
            nn.Embedding(n, WIDTH),
            Positions(task.length),
            Residual(nn.LayerNorm(WIDTH), Attention(WIDTH, lesson), nn.Linear(width, WIDTH)),
            Residual(nn.LayerNorm(WIDTH), perceptron((WIDTH, HIDDEN, WIDTH), nn.ReLU)),
            nn.LayerNorm(WIDTH),
            nn.Linear(WIDTH, len(task.answers)),
        )
    else:  # Its one-hot inputs are made beforehand, which the lesson does in each step.
        places = np.tile(np.eye(task.length), (len(X), 1, 1))
        X = np.concatenate([np.eye(n)[X], places], axis=-1, dtype=np.float32)
        model = nn.Sequential(Attention(X.shape[-1], lesson), nn.Linear(width, len(task.answers)))

    def loss(z, t):
        return functional.cross_entropy(z.flatten(0, 1), t.flatten())

    return model, X, np.where(targets < 0, NO_TARGET, targets), loss


MODELS = {each.__name__: each for each in (digits, autoencoder, filters, depth, letters, attention)}


def trainer(lesson):
    """Return a function that trains for an epoch, and returns how many examples that was."""
    torch.set_num_threads(1)
    torch.manual_seed(lesson.seed)
    model, X, T, loss = MODELS[lesson.slug](lesson)
    model.to(torch.from_numpy(lesson.network.theta.copy()).dtype)
    trained = sum(
        math.prod(shape)
        for layer in lesson.architecture.weighted
        for name, shape in layer.shapes.items()
        if name != "b" or layer.biased
    )
    assert sum(each.numel() for each in model.parameters()) == trained, "The networks differ."
    X, T = torch.tensor(X), torch.tensor(T)
    optimizer = OPTIMIZERS[lesson.optimizer](model.parameters(), lesson.learning_rate)

    def train():
        for rows in torch.randperm(len(X)).split(lesson.batch_size):
            optimizer.zero_grad()
            loss(model(X[rows]), T[rows]).backward()
            optimizer.step()
        return len(X)

    return train
