"""Each kind of layer, and whole runs of training, against PyTorch."""

import numpy as np
import pytest

from geoapp.nn.activations import ACTIVATIONS, LINEAR, SOFTMAX, TANH
from geoapp.nn.descent import Progress, Recipe, descend, epoch_order
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.dense import Dense
from geoapp.nn.layers.dropout import Dropout
from geoapp.nn.layers.kind import TrainingStep
from geoapp.nn.layers.noise import Noise
from geoapp.nn.layers.normalisation import BatchNorm, LayerNorm
from geoapp.nn.layers.residual import Residual
from geoapp.nn.layers.tied import Tied
from geoapp.nn.losses import CROSS_ENTROPY, SQUARED
from geoapp.nn.network import Architecture, Network
from geoapp.nn.optimizers import OPTIMIZERS
from geoapp.nn.randomness import uniform_in_step
from geoapp.nn.schedules import SCHEDULES
from tests.support.oracles import need_torch

torch = need_torch()
nn = torch.nn
SEED = 7


class Skip(nn.Sequential):
    def forward(self, a):
        return a + super().forward(a)


class GivenDropout(nn.Module):
    """PyTorch's scaling, with the units that geoapp's hash picks for the step."""

    step = 0

    def __init__(self, rate, layer):
        super().__init__()
        self.rate, self.layer = rate, layer

    def forward(self, a):
        if not self.training:
            return a
        self.step += 1
        training = TrainingStep(np.array(SEED, np.uint64), np.array(self.step, np.uint64))
        kept = Dropout(self.rate).kept(training, self.layer, a.T.shape).T
        scale = nn.functional.dropout(torch.ones(100).double(), self.rate).max()
        return a * torch.tensor(kept) * scale


class GivenNoise(nn.Module):
    """Replaces the inputs that geoapp's hash picks for the step."""

    step = 0

    def forward(self, a):
        if not self.training:
            return a
        self.step += 1
        seed, step = np.array(SEED, np.uint64), np.array(self.step, np.uint64)
        draws = torch.tensor(uniform_in_step(seed, "noise", step, a.T.shape).T)
        return torch.where(draws < 0.25, 4 * draws, a)


class TiedLinear(nn.Module):
    def __init__(self):
        super().__init__()
        self.W, self.b = nn.Parameter(torch.randn(2, 5) / 2), nn.Parameter(torch.zeros(5))

    def forward(self, a):
        return nn.functional.linear(nn.functional.linear(a, self.W), self.W.T, self.b)


RELU = ACTIVATIONS["relu"]
# What stands between a dense layer of five units and one of three, here and in PyTorch.
MIDDLES = {
    "dense": lambda: (
        [Bend(TANH), Dense(5, 5), Bend(RELU)],
        [nn.Tanh(), nn.Linear(5, 5), nn.ReLU()],
    ),
    "dropout": lambda: ([Bend(TANH), Dropout(0.3)], [nn.Tanh(), GivenDropout(0.3, 1)]),
    "noise": lambda: ([Bend(TANH), Noise(0.25)], [nn.Tanh(), GivenNoise()]),
    "tied": lambda: ([Tied(5, 2), Bend(TANH)], [TiedLinear(), nn.Tanh()]),
    "layer norm": lambda: ([LayerNorm(5), Bend(TANH)], [nn.LayerNorm(5), nn.Tanh()]),
    "batch norm": lambda: ([Bend(TANH), BatchNorm(5)], [nn.Tanh(), nn.BatchNorm1d(5)]),
    "residual": lambda: (
        [Residual((LayerNorm(5), Dense(5, 4), Bend(TANH), Dense(4, 5), Residual((Dense(5, 5),))))],
        [Skip(nn.LayerNorm(5), nn.Linear(5, 4), nn.Tanh(), nn.Linear(4, 5), Skip(nn.Linear(5, 5)))],
    ),
}
TORCH_OPTIMIZERS = {
    "sgd": lambda weights: torch.optim.SGD(weights, 0.03),
    "momentum": lambda weights: torch.optim.SGD(weights, 0.03, momentum=0.9),
    "adam": lambda weights: torch.optim.Adam(weights, 0.03),
}
TORCH_SCHEDULES = {
    "constant": lambda o: torch.optim.lr_scheduler.ConstantLR(o, 1.0),
    "step": lambda o: torch.optim.lr_scheduler.StepLR(o, 3, 0.5),
    "exponential": lambda o: torch.optim.lr_scheduler.ExponentialLR(o, 0.5 ** (1 / 3)),
    "cosine": lambda o: torch.optim.lr_scheduler.CosineAnnealingWarmRestarts(o, 3),
}


def floats_of(model):
    return [
        value for value in model.state_dict(keep_vars=True).values() if value.is_floating_point()
    ]


def flat(tensors):
    return np.concatenate([tensor.detach().numpy().ravel() for tensor in tensors])


def twins(middle, output):
    torch.manual_seed(0)
    ours, theirs = MIDDLES[middle]()
    model = nn.Sequential(nn.Linear(4, 5), *theirs, nn.Linear(5, 3)).double()
    for values in floats_of(model):
        values.data += 0.3 * torch.rand_like(values)
    architecture = Architecture((4, Dense(4, 5), *ours, 3), output=output)
    return Network(architecture, flat(floats_of(model))), model


def points(n):
    random = np.random.default_rng(0)
    return random.normal(size=(n, 4)), np.eye(3)[random.integers(3, size=n)]


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("middle", MIDDLES)
def test_outputs_and_gradients_are_those_of_pytorch(middle, training):
    (network, model), (X, T) = twins(middle, LINEAR), points(6)
    inputs = torch.tensor(X, requires_grad=True)
    np.testing.assert_allclose(network(X), model.eval()(inputs).detach(), atol=1e-9, rtol=0)

    (0.5 * (model.train(training)(inputs) - torch.tensor(T)) ** 2).sum().backward()
    step = TrainingStep(np.array(SEED, np.uint64), np.array(1, np.uint64)) if training else None
    found = network.backward(X, T, SQUARED, step)
    expected = flat(0 * each if each.grad is None else each.grad for each in floats_of(model))
    np.testing.assert_allclose(found.by_theta, expected / len(X), atol=1e-9, rtol=0)
    np.testing.assert_allclose(found.by_input, inputs.grad, atol=1e-9, rtol=0)


@pytest.mark.parametrize(
    ("middle", "optimizer", "schedule"),
    [
        *((middle, optimizer, "constant") for middle in MIDDLES for optimizer in OPTIMIZERS),
        *(("dense", "momentum", schedule) for schedule in SCHEDULES),
    ],
)
def test_a_whole_run_ends_on_the_weights_that_pytorch_reaches(middle, optimizer, schedule):
    (network, model), (X, T) = twins(middle, SOFTMAX), points(23)
    recipe = Recipe(
        CROSS_ENTROPY, OPTIMIZERS[optimizer], 0.03, 10, SEED,
        dropout_seed=SEED, schedule=SCHEDULES[schedule], period=3,
    )  # fmt: skip
    progress = Progress.fresh(network, recipe.optimizer)
    theirs = TORCH_OPTIMIZERS[optimizer](model.parameters())
    scheduler = TORCH_SCHEDULES[schedule](theirs)
    for epoch in range(10):
        progress = descend(progress, recipe, X, T)
        for rows in np.split(epoch_order(recipe, epoch, len(X)), [10, 20]):
            theirs.zero_grad()
            sums = model(torch.tensor(X[rows]))
            nn.functional.cross_entropy(sums, torch.tensor(T[rows])).backward()
            theirs.step()
        scheduler.step()
    assert np.abs(progress.network.theta - network.theta).max() > 0.02
    np.testing.assert_allclose(progress.network.theta, flat(floats_of(model)), atol=1e-9, rtol=0)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("middle", MIDDLES)
def test_a_stack_of_any_kind_trains_as_each_does_alone_and_a_pause_changes_nothing(middle, dtype):
    architecture = Architecture((4, 5, *MIDDLES[middle]()[0], 3), TANH, SOFTMAX, dtype=dtype)
    X, T = (array.astype(dtype) for array in points(23))
    starts = [architecture.network(architecture.start(seed)).theta for seed in (1, 2)]

    def trained(theta, seed, deadline=np.inf):
        recipe = Recipe(CROSS_ENTROPY, OPTIMIZERS["momentum"], 0.03, 10, seed, dropout_seed=seed)
        progress = Progress.fresh(Network(architecture, theta), recipe.optimizer)
        while progress.epoch < 3:
            progress = descend(progress, recipe, X, T, deadline)
        return progress.network.theta

    alone = [trained(starts[0], 1), trained(starts[1], 2)]
    assert alone[0].dtype == dtype
    assert trained(np.stack(starts), (1, 2)).tolist() == np.array(alone).tolist()
    assert trained(starts[0], 1, deadline=0).tolist() == alone[0].tolist()


def test_dropout_drops_its_share_anew_for_each_step_seed_and_layer():
    def kept(seed, step, layer):
        training = TrainingStep(np.array(seed, np.uint64), np.array(step, np.uint64))
        return Dropout(0.3).kept(training, layer, (100, 100)).ravel()

    masks = np.array([kept(1, 1, 1), kept(2, 1, 1), kept(1, 2, 1), kept(1, 1, 2)])
    np.testing.assert_allclose(masks.mean(axis=1), 0.7, atol=0.02)
    np.testing.assert_allclose(np.corrcoef(masks), np.eye(4), atol=0.04)
