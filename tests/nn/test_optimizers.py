import numpy as np
import pytest
from sklearn.neural_network import MLPRegressor

from geoapp import MixedLesson


@pytest.mark.parametrize(("optimizer", "tolerance"), [("sgd", 1e-12), ("adam", 1e-3)])
def test_training_agrees_with_scikit_learn(optimizer, tolerance):
    """scikit-learn adds Adam's ε before the bias correction, so there the two differ slightly."""
    lesson = MixedLesson(optimizer=optimizer)
    X, T = lesson.data.X, lesson.data.T
    oracle = MLPRegressor(
        hidden_layer_sizes=lesson.hidden, activation="logistic", solver=optimizer, alpha=0,
        batch_size=len(X), learning_rate_init=lesson.learning_rate, momentum=0, shuffle=False,
        epsilon=1e-9,
    )  # fmt: skip
    oracle.partial_fit(X, T)  # Builds its arrays, which then get the lesson's starting weights.
    del oracle._optimizer
    oracle.coefs_ = [W.T.copy() for W, _ in lesson.layers]
    oracle.intercepts_ = [b.copy() for _, b in lesson.layers]
    for _ in range(30):
        oracle.partial_fit(X, T)
    lesson.train(30)

    for (W, b), coefs, intercepts in zip(
        lesson.layers, oracle.coefs_, oracle.intercepts_, strict=True
    ):
        np.testing.assert_allclose(W, coefs.T, atol=tolerance)
        np.testing.assert_allclose(b, intercepts, atol=tolerance)
