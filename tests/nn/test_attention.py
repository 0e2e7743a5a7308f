"""Attention and whole transformer blocks, against PyTorch's own modules."""

import numpy as np
import pytest

from geoapp.nn.activations import TANH
from geoapp.nn.descent import Progress, Recipe, descend, epoch_order
from geoapp.nn.layers.attention import Attention
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.dense import Dense
from geoapp.nn.layers.embedding import Embedding
from geoapp.nn.layers.normalisation import LayerNorm
from geoapp.nn.layers.residual import Residual
from geoapp.nn.layers.tokens import EachToken, OneHotParts, Positions
from geoapp.nn.network import Architecture, Network
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.nn.token_outputs import token_cross_entropy, token_softmax
from tests.support.oracles import need_torch

torch = need_torch()
F = torch.nn.functional
LENGTH, N, PADDING = 5, 6, -100
LOSS = token_cross_entropy(LENGTH)
RANDOM = np.random.default_rng(0)
X = RANDOM.integers(N, size=(23, LENGTH), dtype=np.uint8)
IS_PADDING = np.arange(LENGTH) > RANDOM.integers(LENGTH, size=(23, 1))
ANSWERS = np.where(IS_PADDING, PADDING, RANDOM.integers(N, size=X.shape))
T = (ANSWERS[:, None] == np.arange(N)[:, None]).reshape(23, -1).astype(np.int8)


def each(layer):
    return EachToken(LENGTH, layer)


def attend(x, weights, n_heads, **options):
    q, k, v = (F.linear(x, W).unflatten(2, (n_heads, -1)).transpose(1, 2) for W in weights)
    return F.scaled_dot_product_attention(q, k, v, **options).transpose(1, 2).flatten(2)


def one_head(weights, tokens):
    places = torch.eye(LENGTH).expand(len(tokens), -1, -1)
    x = torch.cat([F.one_hot(tokens // 3, 2), F.one_hot(tokens % 3, 3), places], 2).double()
    return F.linear(attend(x, weights[:3], 1, scale=1.0), *weights[3:])


def block(weights, tokens):
    x = F.embedding(tokens, weights[0].T) + weights[1].T
    y = attend(F.layer_norm(x, [4], *weights[2:4]), weights[4:7], 2, is_causal=True)
    return F.linear(x + torch.tanh(F.linear(y, *weights[7:9])), *weights[9:])


ATTENDING = each(LayerNorm(4)), Attention(LENGTH, 4, 3, 2, causal=True, spread=1)
NETWORKS = {
    one_head: (
        OneHotParts(LENGTH, (2, 3), placed=True),
        Attention(LENGTH, 10, 4, scaled=False, spread=1),
    ),
    block: (
        Embedding(N, 4),
        Positions(LENGTH, 4),
        Residual((*ATTENDING, each(Dense(6, 4)), Bend(TANH))),
    ),
}


def start(model, seed):
    layers = (LENGTH, *NETWORKS[model], each(Dense(4, N)))
    architecture = Architecture(layers, output=token_softmax(LENGTH))
    network = architecture.network(architecture.start(seed))
    return network, [torch.tensor(a, requires_grad=True) for layer in network.layers for a in layer]


def their_loss(model, weights, rows):
    sums = model(weights, torch.tensor(X[rows]).long())
    return F.cross_entropy(sums.mT, torch.tensor(ANSWERS[rows]), ignore_index=PADDING)


def assert_same(ours, theirs):
    expected = np.concatenate([tensor.detach().numpy().ravel() for tensor in theirs])
    np.testing.assert_allclose(np.ravel(ours), expected, atol=1e-9, rtol=0)


@pytest.mark.parametrize("model", NETWORKS)
def test_chances_loss_and_gradients_are_those_of_pytorch_with_padding_ignored(model):
    network, weights = start(model, 1)
    assert_same(network(X), [model(weights, torch.tensor(X).long()).softmax(2).mT])
    loss = their_loss(model, weights, slice(None))
    assert_same(network.loss(X, T, LOSS), [loss])
    assert_same(network.backward(X, T, LOSS).by_theta, torch.autograd.grad(loss, weights))


@pytest.mark.parametrize("model", NETWORKS)
def test_a_stack_of_runs_ends_on_the_weights_that_pytorch_reaches(model):
    starts = [start(model, seed) for seed in (1, 2)]
    recipe = Recipe(LOSS, OPTIMIZERS["momentum"], 0.1, 10, (1, 2))
    stack = Network(starts[0][0].architecture, np.stack([network.theta for network, _ in starts]))
    progress = Progress.fresh(stack, recipe.optimizer)
    for _ in range(4):
        progress = descend(progress, recipe, X, T)
    assert np.abs(progress.network.theta - stack.theta).max() > 0.1

    for k, (_, weights) in enumerate(starts):
        optimizer = torch.optim.SGD(weights, 0.1, momentum=0.9)
        for epoch in range(4):
            for rows in np.split(epoch_order(recipe, epoch, len(X))[k], [10, 20]):
                optimizer.zero_grad()
                their_loss(model, weights, rows).backward()
                optimizer.step()
        assert_same(progress.network.theta[k], weights)
