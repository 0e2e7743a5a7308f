"""scikit-learn's networks, against what they predict."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    RobustScaler,
    StandardScaler,
)

import geoapp

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

X = np.random.default_rng(0).normal([1000, 0, 5], [300, 0.01, 0], (90, 3))
SCORE = (X[:, 0] - 1000) / 300 + 100 * X[:, 1]
TWO, THREE = np.where(SCORE > 0, "pass", "fail"), np.digitize(SCORE, [-1, 1]) * 2 + 3


def classifier(*hidden, **options):
    return MLPClassifier(hidden, learning_rate_init=0.05, max_iter=20, random_state=0, **options)


def regressor(*hidden, **options):
    return MLPRegressor(hidden_layer_sizes=hidden, max_iter=20, random_state=0, **options)


def scaled(model, **options):
    return make_pipeline(StandardScaler(**options), model)


MODELS = {
    "two classes": (scaled(classifier(5)), TWO),
    "three classes": (scaled(classifier(5, 4, activation="tanh")), THREE),
    "unscaled": (classifier(100), THREE),
    "true and false": (scaled(classifier(activation="identity"), with_mean=False), SCORE > 0),
    "several labels": (scaled(classifier(4, activation="logistic")), np.c_[SCORE > 0, SCORE > 1]),
    "a number": (scaled(regressor(6), with_std=False), SCORE),
    "two numbers": (make_pipeline(MinMaxScaler((-1, 2)), scaled(regressor(6))), X[:, :2]),
    "other scalers": (
        make_pipeline(RobustScaler(), MaxAbsScaler(), regressor(3)), SCORE.astype(object)
    ),
    "a search": (GridSearchCV(scaled(classifier(3)), {"mlpclassifier__alpha": [0, 1]}, cv=2), TWO),
}  # fmt: skip


@pytest.mark.parametrize("name", MODELS)
def test_it_predicts_and_scores_as_the_model_does(name):
    model, y = MODELS[name]
    model.fit(X[:60], y[:60])
    lesson = geoapp.from_model(model, X[:60], y[:60], X[60:], y[60:])
    expected = getattr(model, "predict_proba", model.predict)(X[60:])
    np.testing.assert_allclose(lesson.predict(X[60:]), expected, atol=1e-10, strict=True)
    if y.ndim == 1:
        score = lesson.scores.get("test_accuracy", lesson.scores.get("test_r2"))
        assert score == pytest.approx(model.score(X[60:], y[60:]))


def test_a_data_frames_columns_are_named_and_are_matched_by_name():
    frame = pd.DataFrame(X, columns=["income", "risk", "year"])
    model = scaled(classifier(4)).fit(frame, pd.Series(TWO, dtype="category"))
    lesson = geoapp.from_model(model, frame.iloc[:, ::-1], pd.Series(TWO))
    assert (lesson.notation.inputs, lesson.class_names()) == (tuple(frame), ("fail", "pass"))
    np.testing.assert_allclose(lesson.predict(frame.iloc[:, ::-1]), model.predict_proba(frame))
    with pytest.raises(geoapp.InputError, match="no column “risk”"):
        lesson.predict(frame.drop(columns="risk"))


def test_a_pipeline_takes_rows_in_float32():
    model, rows = scaled(classifier(4)).fit(X, TWO), X.astype(np.float32)
    lesson = geoapp.from_model(model, rows, TWO)
    np.testing.assert_allclose(lesson.predict(rows), model.predict_proba(rows), atol=1e-5)


def test_the_advice_for_a_pipeline_that_encodes_words_works():
    frame = pd.DataFrame({"score": SCORE, "town": ["Ayr", "Ely", "Rye"] * 30})
    columns = make_column_transformer((StandardScaler(), ["score"]), (OneHotEncoder(), ["town"]))
    model = make_pipeline(columns, classifier(4)).fit(frame, TWO)
    with pytest.raises(geoapp.InputError, match=r"model\[-1\], with model\[:-1\].transform"):
        geoapp.from_model(model, frame, TWO)
    lesson = geoapp.from_model(model[-1], model[:-1].transform(frame), TWO)
    assert lesson.scores["accuracy"] == pytest.approx(model.score(frame, TWO))


def test_record_follows_partial_fit():
    model, rows = classifier(4), StandardScaler().fit_transform(X)
    lesson, losses = (
        geoapp.from_model(model.partial_fit(rows, TWO, classes=["fail", "pass"]), rows, TWO),
        [],
    )
    for _ in range(3):
        lesson.record(model.partial_fit(rows, TWO))
        losses.append(-np.log(model.predict_proba(rows)[range(90), (TWO == "pass") * 1]).mean())
    np.testing.assert_allclose(lesson.curve[1:, 1], losses)


@pytest.mark.parametrize(("inputs", "targets"), [(2 * X, TWO), (X, np.where(SCORE > 0, "a", "b"))])
def test_record_refuses_a_model_that_was_fitted_to_other_scales_or_classes(inputs, targets):
    lesson = geoapp.from_model(model := scaled(classifier(4)).fit(X, TWO), X, TWO)
    lesson.record(model.fit(X, TWO))
    with pytest.raises(geoapp.InputError, match="Make a new lesson"):
        lesson.record(model.fit(inputs, targets))
    assert lesson.epoch == 1


@pytest.mark.parametrize(
    ("model", "inputs", "targets", "message"),
    [
        (lambda: make_pipeline(PCA(2), classifier(3)).fit(X, TWO), X, TWO, "no PCA"),
        (lambda: LogisticRegression().fit(X, TWO), X, TWO, "not LogisticRegression"),
        (lambda: classifier(3), X, TWO, "no weights yet"),
        (lambda: classifier(3).fit(X, TWO), X, THREE, "unknown to the model"),
        (lambda: classifier(3).fit(X, TWO), X[:, :2], TWO, "takes 3 inputs, but a point has 2"),
        (lambda: classifier(3).fit(X, TWO), X * [1, np.nan, 1], TWO, "X has a gap"),
        (lambda: classifier(3).fit(X, TWO), X, TWO[1:], "a row for each point"),
        (lambda: classifier(3).fit(X, TWO), np.c_[X[:, :2], TWO], TWO, "only numbers"),
    ],
)
def test_a_mistake_is_named(model, inputs, targets, message):
    with pytest.raises(geoapp.InputError, match=message):
        geoapp.from_model(model(), inputs, targets)
