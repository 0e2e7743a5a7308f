import numpy as np
import pytest

from geoapp.nn.activations import SIGMOID, TANH, sigmoid
from geoapp.nn.descent import Progress, Recipe, descend
from geoapp.nn.losses import SQUARED
from geoapp.nn.network import Architecture, Layer, Network
from geoapp.nn.optimizers import OPTIMIZERS
from tests.support.lessons import LESSONS, epochs_for, quick

VARIANTS = [
    *((slug, {}) for slug in LESSONS),
    ("logic", {"hidden": ()}),
    ("logic", {"expression": "A ? B : C", "hidden": (4, 3, 2)}),
    ("logic", {"expression": "A ? B : C", "hidden": (4, 3, 2), "loss": "cross_entropy"}),
]


@pytest.mark.parametrize(("slug", "settings"), VARIANTS)
def test_the_backward_pass_matches_numerical_gradients(slug, settings):
    lesson = quick(LESSONS[slug], **settings)
    lesson.train(epochs_for(type(lesson), 3))
    architecture, theta = lesson.network.architecture, lesson.network.theta.astype(float)
    rows = slice(8 if lesson.long_epochs else None)
    X, T, loss = lesson.data.X[rows], lesson.data.T[rows], lesson.make_recipe().loss
    gradient = Network(architecture, theta).backward(X, T, loss).by_theta

    def at(step):
        return Network(architecture, theta + step).loss(X, T, loss)

    numerical, tried = np.zeros_like(theta), slice(None, None, 1 + len(theta) // 300)
    for k in range(len(theta))[tried]:
        h = 1e-6 * (np.arange(len(theta)) == k)
        numerical[k] = (at(h) - at(-h)) / 2e-6
    if not architecture.biased:
        for layer in architecture.split(numerical):
            layer.b[:] = 0
    assert np.abs(numerical).max() > 1e-4
    np.testing.assert_allclose(gradient[tried], numerical[tried], atol=1e-8)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_stack_of_networks_trains_as_each_does_alone(optimizer):
    random = np.random.default_rng(0)
    architecture = Architecture((2, 3, 2), TANH, SIGMOID)
    X, T, thetas = random.normal(size=(10, 2)), random.random((10, 2)), random.normal(size=(5, 17))
    recipe = Recipe(SQUARED, OPTIMIZERS[optimizer], 0.1, 4, 7)

    def after_five_epochs(theta):
        progress = Progress.fresh(Network(architecture, theta), recipe.optimizer)
        for _ in range(5):
            progress = descend(progress, recipe, X, T)
        return progress.network

    stack, singles = after_five_epochs(thetas), [after_five_epochs(theta) for theta in thetas]
    np.testing.assert_allclose(stack.theta, [one.theta for one in singles], atol=1e-12)
    np.testing.assert_allclose(
        stack.loss(X, T, SQUARED), [one.loss(X, T, SQUARED) for one in singles]
    )


def test_one_step_gives_the_figures_of_mazurs_worked_example():
    architecture = Architecture((2, 2, 2), SIGMOID, SIGMOID)
    start = architecture.network(
        [
            Layer(np.array([[0.15, 0.20], [0.25, 0.30]]), np.full(2, 0.35)),
            Layer(np.array([[0.40, 0.45], [0.50, 0.55]]), np.full(2, 0.60)),
        ]
    )
    X, T = np.array([[0.05, 0.10]]), np.array([[0.01, 0.99]])
    recipe = Recipe(SQUARED, OPTIMIZERS["sgd"], 0.5, 1, None)
    end = descend(Progress.fresh(start, recipe.optimizer), recipe, X, T).network
    old_biases = architecture.network(
        [Layer(new.W, old.b) for new, old in zip(end.layers, start.layers, strict=True)]
    )

    assert [float(n.loss(X, T, SQUARED)) for n in (start, old_biases, end)] == pytest.approx(
        [0.298371109, 0.291027774, 0.280471447], abs=1e-9
    )
    assert end.layers[0].W.ravel() == pytest.approx(
        [0.149780716, 0.19956143, 0.24975114, 0.29950229], abs=1e-8
    )
    assert end.layers[1].W.ravel() == pytest.approx(
        [0.35891648, 0.408666186, 0.511301270, 0.561370121], abs=1e-8
    )


def test_the_sigmoid_is_the_logistic_function_and_never_overflows():
    z = np.linspace(-20, 20, 81)
    np.testing.assert_allclose(sigmoid(z), 1 / (1 + np.exp(-z)), atol=1e-15)
    with np.errstate(all="raise"):
        assert sigmoid(np.array([-1e300, 1e300])).tolist() == [0, 1]


def test_many_rows_of_a_wide_network_each_get_their_own_output():
    architecture = Architecture((2, 1000, 3), TANH, TANH)
    network = architecture.network(architecture.start(1))
    X = np.random.default_rng(0).normal(size=(1201, 2))
    (W, b), (U, c) = network.layers
    sums, outputs = network.ends(X)
    np.testing.assert_allclose(sums, np.tanh(X @ W.T + b) @ U.T + c, atol=1e-12)
    np.testing.assert_allclose(outputs, np.tanh(sums))
