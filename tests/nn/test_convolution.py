"""Convolution and pooling against PyTorch."""

import numpy as np
import pytest

from geoapp.nn.activations import ACTIVATIONS, SOFTMAX
from geoapp.nn.descent import Progress, Recipe, descend
from geoapp.nn.layers.bend import Bend
from geoapp.nn.layers.convolution import Convolution
from geoapp.nn.layers.maps import Maps
from geoapp.nn.layers.pooling import Pooling
from geoapp.nn.losses import CROSS_ENTROPY, SQUARED
from geoapp.nn.network import Architecture, Network
from geoapp.nn.optimizers import OPTIMIZERS
from tests.support.oracles import need_torch

torch = need_torch()
nn = torch.nn
IMAGE, SIGNAL = Maps(2, 7, 8), Maps(2, 1, 9)
CASES = {
    "plain": (Convolution(IMAGE, 3, (3, 3)), lambda: nn.Conv2d(2, 3, 3)),
    "strided": (Convolution(IMAGE, 3, (2, 4), 3, 2), lambda: nn.Conv2d(2, 3, (2, 4), 3, 2)),
    "signal": (Convolution(SIGNAL, 1, (1, 3), 2, 1), lambda: nn.Conv2d(2, 1, (1, 3), 2, (0, 1))),
    "max": (Pooling(IMAGE, 3), lambda: nn.MaxPool2d(3)),
    "overlapping": (Pooling(IMAGE, 3, stride=2), lambda: nn.MaxPool2d(3, 2)),
    "mean": (Pooling(IMAGE, 2, "mean"), lambda: nn.AvgPool2d(2)),
    "max of a signal": (Pooling(SIGNAL, 2), lambda: nn.MaxPool2d((1, 2))),
}


def flat(tensors):
    return np.concatenate([tensor.detach().numpy().ravel() for tensor in tensors])


@pytest.mark.parametrize("case", CASES)
def test_outputs_gradients_and_exported_code_are_those_of_pytorch(case):
    torch.manual_seed(0)
    kind, module = CASES[case]
    model = nn.Sequential(
        nn.Unflatten(1, kind.image), module(), nn.Flatten(), nn.Linear(kind.output.size, 2)
    ).double()
    network = Network(Architecture((kind.image.size, kind, 2)), flat(model.parameters()))
    X = torch.randn(5, kind.image.size).double().requires_grad_()
    (0.5 * model(X) ** 2).sum().backward()

    found = network.backward(X.detach().numpy(), np.zeros((5, 2)), SQUARED)
    np.testing.assert_allclose(network(X.detach().numpy()), model(X).detach(), atol=1e-9)
    np.testing.assert_allclose(5 * found.by_theta, flat(w.grad for w in model.parameters()), 1e-9)
    np.testing.assert_allclose(found.by_input, X.grad, atol=1e-9)

    names = {"np": np, "a": X.detach().numpy(), **network.layers[0]._asdict()}
    exec("\n".join(kind.source().numpy).format(W="W", b="b"), names)
    np.testing.assert_allclose(names["a"], model[:3](X).detach(), atol=1e-9)
    exported = eval(kind.source().torch, {"nn": nn}).double()
    exported.load_state_dict(model[1].state_dict())
    images = model[0](X)
    np.testing.assert_allclose(exported(images).detach(), model[1](images).detach(), atol=1e-9)


def test_a_stack_on_images_with_blank_margins_ends_on_the_weights_that_pytorch_reaches():
    """A blank margin makes a pool's cells tie, and only one of them may get the derivative."""
    first = Convolution(Maps(1, 16, 16), 3, (3, 3), padding=1)
    second = Convolution(Maps(3, 8, 8), 4, (3, 3))
    layers = first, Pooling(first.output, 2), Bend(ACTIVATIONS["relu"]), second
    architecture = Architecture((256, *layers, Pooling(second.output, 3), 3), output=SOFTMAX)
    torch.manual_seed(0)
    models = [
        nn.Sequential(
            nn.Unflatten(1, (1, 16, 16)), nn.Conv2d(1, 3, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2),
            nn.Conv2d(3, 4, 3), nn.MaxPool2d(3), nn.Flatten(), nn.Linear(16, 3),
        ).double()
        for _ in range(2)
    ]  # fmt: skip
    X = nn.functional.pad(torch.rand(12, 6, 6), (9, 1, 9, 1)).flatten(1).double()
    T = torch.eye(3).double().repeat(4, 1)
    thetas = np.stack([flat(model.parameters()) for model in models])
    recipe = Recipe(CROSS_ENTROPY, OPTIMIZERS["adam"], 0.01, 5, None)
    stack, alone = (
        Progress.fresh(Network(architecture, each), recipe.optimizer)
        for each in (thetas, thetas[1])
    )
    optimizer = torch.optim.Adam([w for model in models for w in model.parameters()], 0.01)
    for _ in range(5):
        stack, alone = (descend(each, recipe, X.numpy(), T.numpy()) for each in (stack, alone))
        for x, t in zip(X.split(5), T.split(5), strict=True):
            optimizer.zero_grad()
            sum(nn.functional.cross_entropy(model(x), t) for model in models).backward()
            optimizer.step()
    expected = [flat(model.parameters()) for model in models]
    np.testing.assert_allclose(stack.network.theta, expected, atol=1e-9, rtol=0)
    np.testing.assert_allclose(alone.network.theta, expected[1], atol=1e-9, rtol=0)


def test_the_windows_name_the_inputs_that_each_output_sums():
    windows = Convolution(Maps(1, 1, 5), 1, (1, 3), stride=2, padding=1).windows
    assert windows.T.tolist() == [[-1, 0, 1], [1, 2, 3], [3, 4, -1]]
