"""The layers that take letters, against PyTorch."""

import numpy as np
import pytest

from geoapp.nn.activations import SOFTMAX, TANH
from geoapp.nn.descent import Progress, Recipe, descend, epoch_order
from geoapp.nn.layers.embedding import Embedding, OneHot
from geoapp.nn.losses import CROSS_ENTROPY
from geoapp.nn.network import Architecture, Network
from geoapp.nn.optimizers import OPTIMIZERS
from tests.support.oracles import need_torch

torch = need_torch()
nn = torch.nn


@pytest.mark.parametrize("first", [Embedding(5, 2), OneHot(5)])
def test_a_stack_of_runs_ends_on_the_weights_that_pytorch_reaches(first):
    random = np.random.default_rng(0)
    X, letters = random.integers(5, size=(23, 3), dtype=np.uint8), random.integers(5, size=23)
    architecture = Architecture((3, first, 4, 5), TANH, SOFTMAX)
    starts = [architecture.network(architecture.start(seed)) for seed in (1, 2)]
    recipe = Recipe(CROSS_ENTROPY, OPTIMIZERS["adam"], 0.03, 10, (1, 2))
    stack = Network(architecture, np.stack([each.theta for each in starts]))
    progress = Progress.fresh(stack, recipe.optimizer)
    for _ in range(4):
        progress = descend(progress, recipe, X, np.eye(5, dtype=np.int8)[letters])

    for k, start in enumerate(starts):
        weights = [torch.tensor(a, requires_grad=True) for layer in start.layers for a in layer]
        *own, W1, b1, W2, b2 = weights
        optimizer = torch.optim.Adam(weights, 0.03)
        for epoch in range(4):
            for rows in np.split(epoch_order(recipe, epoch, 23)[k], [10, 20]):
                table = own[0].T if own else torch.eye(5).double()
                a = nn.functional.embedding(torch.tensor(X[rows]).long(), table).mT.flatten(1)
                sums = torch.tanh(a @ W1.T + b1) @ W2.T + b2
                optimizer.zero_grad()
                nn.functional.cross_entropy(sums, torch.tensor(letters[rows])).backward()
                optimizer.step()
        expected = np.concatenate([each.detach().numpy().ravel() for each in weights])
        np.testing.assert_allclose(progress.network.theta[k], expected, atol=1e-9, rtol=0)
