"""`--weights` gives the scores that the network's own library gives."""

import json

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.neural_network import MLPClassifier, MLPRegressor

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
LAB = "train lab --data points.csv --weights w.json --epochs 0 --json --set train_fraction=1"
X, Y = make_blobs(
    150, 3, centers=[[2, 8, 4], [5, 8, 4], [8, 8, 4]], cluster_std=0.6, random_state=0
)
ROW, TWO_UNITS = [[1.0, 2.0, 3.0]], [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]


@pytest.fixture
def given(tmp_path):
    def write(weights, y=Y, X=X):
        table = np.column_stack([X, y])
        np.savetxt(tmp_path / "points.csv", table, "%.17g", ",", header="a,b,c,y", comments="")
        (tmp_path / "w.json").write_text(json.dumps(weights, default=np.ndarray.tolist))

    return write


def fitted(kind=MLPClassifier, y=Y, **options):
    return kind(hidden_layer_sizes=(16, 8), solver="lbfgs", random_state=0, **options).fit(X, y)


def as_layers(model):
    return [{"W": W.T, "b": b} for W, b in zip(model.coefs_, model.intercepts_, strict=True)]


def test_a_network_scores_on_a_table_what_scikit_learn_says(geoapp, given):
    given(as_layers(model := fitted()))
    restated = geoapp(f"{LAB} --set hidden=16,8 --set activation=relu").report
    assert restated["accuracy"] == model.score(X, Y) >= 0.99

    inferred = geoapp(LAB)
    assert inferred.report["settings"]["hidden"] == [16, 8]
    assert "do not say their activation" in inferred.err
    assert "--set standardize=true" in inferred.err


def test_a_column_that_the_lab_would_leave_out_goes_in_if_the_network_takes_it(geoapp, given):
    inputs = np.column_stack([X[:, 0], np.full(150, 7), X[:, 2]])
    model = MLPClassifier(4, solver="lbfgs", random_state=0).fit(inputs, Y)
    given(as_layers(model), X=inputs)
    loss = -np.log(model.predict_proba(inputs)[range(150), Y]).mean()
    assert geoapp(f"{LAB} --set activation=relu").report["loss"] == pytest.approx(loss)


def test_a_regression_is_in_the_targets_own_units(geoapp, given):
    y = 30 * X[:, 0] + X[:, 1] ** 2
    model = fitted(MLPRegressor, y, activation="logistic")
    given({key: getattr(model, key) for key in ("coefs_", "intercepts_", "activation")}, y)
    assert geoapp(LAB).report["loss"] == pytest.approx(((model.predict(X) - y) ** 2).mean() / 2)


def test_a_state_dict_gives_pytorchs_loss_even_with_its_keys_sorted(geoapp, given):
    torch = pytest.importorskip("torch")
    torch.manual_seed(0)
    pairs = ((torch.nn.Linear(3, 3, bias=k != 2), torch.nn.Tanh()) for k in range(6))
    model = torch.nn.Sequential(*[each for pair in pairs for each in pair][:-1]).double()
    given({name: w.tolist() for name, w in sorted(model.state_dict().items())})
    loss = torch.nn.functional.cross_entropy(model(torch.tensor(X)), torch.tensor(Y)).item()
    assert geoapp(f"{LAB} --set activation=tanh").report["loss"] == pytest.approx(loss)


def test_the_labs_own_weights_come_back_with_standardize(geoapp, given):
    given([])
    first = geoapp(LAB.replace("--weights w.json --epochs 0", "--epochs 5")).report
    given(first["layers"])
    assert geoapp(f"{LAB} --set standardize=true").report["loss"] == first["loss"]


@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        ({"a.weight": TWO_UNITS, "b.weight": [[1, 2]] * 3}, "Add --set activation="),
        ({"coefs_": [[[1, 2]] * 3, TWO_UNITS], "intercepts_": [[0, 0], [0] * 3]}, "activation="),
        ({"coefs_": [TWO_UNITS]}, "intercepts_"),
        ({"conv.weight": [[TWO_UNITS]]}, "“conv.weight” is not of a dense layer"),
        ({"a.weight": TWO_UNITS, "norm.running_mean": [0, 0]}, "“norm.running_mean” is not"),
        ({"a.weight": TWO_UNITS, "b.weight": ROW}, "Layer 2 takes 3 numbers, but layer 1 gives 2"),
        ([{"W": [[1, 2]] * 3}], "2 inputs and 3 outputs, but this lesson's has 3 and 3"),
        ({"format": "geoapp-run"}, "--from"),
    ],
)
def test_weights_that_cannot_be_read_are_refused_with_the_cause(geoapp, given, weights, cause):
    given(weights)
    result = geoapp(LAB)
    assert result.code == 2
    assert cause in result.err
