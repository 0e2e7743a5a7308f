"""A student's own model gets the mark that its own library gives it on the test rows."""

import base64
import io
import json
from functools import partial
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from geoapp import from_model
from geoapp.course.course import PackedCourse, pack_course
from geoapp.course.files.reading import read_exercise
from geoapp.course.files.writing import write_exercise
from geoapp.grading.assignment import Assignment
from geoapp.grading.marking import Marker
from geoapp.hosts.autograder import write_autograder
from geoapp.interop.imported import Scaler
from geoapp.interop.point_set import PointSet
from geoapp.lessons.model.lesson import ModelLesson
from geoapp.lessons.model.marking.preparation import find_scale
from geoapp.model.storage import saved
from geoapp.shell.host import Host
from tests.support.sample_exercises import toml
from tests.support.visitors import Visitor

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
KINDS = np.array(["ash", "elm", "oak"])
BLOBS, CODES = make_blobs(300, 3, cluster_std=1.5, center_box=(-4, 4), random_state=4)
TREES = pd.DataFrame(BLOBS * [100, 1, 0.01] + [900, 0, 5], columns=["height", "lean", "bark"])
TREES["kind"], TREES["price"] = KINDS[CODES], 5000 + 300 * BLOBS[:, 0] + 40 * BLOBS[:, 1] ** 2
TREES["sign"] = np.where(CODES == 0, "no", "yes")


class Homework:
    """An exercise on the table, with its download. The rows that this lacks are the test rows."""

    def __init__(self, folder, target="kind", measure="test_accuracy"):
        TREES.to_csv(folder / "trees.csv", index=False)
        top = 'version = 3\ntable = "trees.csv"\npoints = 4\ntraining = false'
        settings = f'target = "{target}"\ninputs = ["height", "lean", "bark"]'
        goals = (
            f'measure = "{measure}"\nat_least = 0.7\n[[goals]]\nmeasure = "weights"\nat_most = 99'
        )
        (folder / "trees.toml").write_text(toml("model", top, settings, goals))
        self.exercise = read_exercise(folder / "trees.toml")
        data = np.load(io.BytesIO(self.exercise.begin().handouts("trees")["data"][1]))
        self.X, self.y, self.columns = data["X"], data["y"], data["columns"]
        test = TREES[~np.isin(TREES["height"].round(6), self.X[:, 0].round(6))]
        self.X_test, self.y_test = test[self.columns].to_numpy(), test[target].to_numpy()

    def mark(self, lesson):
        return Marker(self.exercise).mark("mine.json", json.loads(saved.write_run(lesson.run)))


@pytest.fixture
def trees(tmp_path):
    return Homework(tmp_path)


def net(kind=MLPClassifier):
    return kind(hidden_layer_sizes=5, activation="tanh", solver="lbfgs", alpha=1, random_state=0)


def scaled_net():
    return make_pipeline(StandardScaler(), net())


def test_the_download_has_the_training_rows_and_no_others(trees):
    assert (len(trees.X), len(trees.X_test)) == (240, 60)
    rows = TREES.set_index(TREES["height"].round(6)).loc[trees.X[:, 0].round(6)]
    assert list(KINDS[trees.y]) == list(rows["kind"])


@pytest.mark.parametrize("labels", [KINDS, [0, 1, 2], [2, 0, 1], ["z", "y", "x"]])
@pytest.mark.parametrize("outside", [StandardScaler(), MinMaxScaler(), None])
def test_scaling_and_numbering_of_the_students_own_cost_nothing(trees, outside, labels):
    """They also shuffle the rows, and keep a fifth of them to themselves."""
    some = np.random.default_rng(0).permutation(240)[:190]
    X, y, X_test = trees.X[some], np.array(labels)[trees.y[some]], trees.X_test
    if outside:
        X, X_test = outside.fit_transform(X), outside.transform(X_test)
    model = (net() if outside else scaled_net()).fit(X, y)
    right = model.score(X_test, np.array(labels)[KINDS.searchsorted(trees.y_test)])
    mark = trees.mark(from_model(model, X, y))
    assert mark.values == (pytest.approx(right), 3 * 5 + 5 + 5 * 3 + 3)
    assert mark.points == 4


def test_a_data_frame_may_pick_and_reorder_the_columns(trees):
    X, X_test = (
        pd.DataFrame(each, columns=trees.columns)[["bark", "height"]]
        for each in (trees.X, trees.X_test)
    )
    model = scaled_net().fit(X, KINDS[trees.y])
    mark = trees.mark(from_model(model, X, KINDS[trees.y]))
    assert mark.values[0] == pytest.approx(model.score(X_test, trees.y_test))

    unnamed = scaled_net().fit(X.to_numpy(), trees.y)
    assert "takes 2 inputs" in trees.mark(from_model(unnamed, X.to_numpy(), trees.y)).fault


def test_one_output_may_stand_for_two_classes_in_either_order(tmp_path):
    signs = Homework(tmp_path, "sign")
    model = make_pipeline(StandardScaler(), net(MLPRegressor)).fit(signs.X, y := 1 - 2 * signs.y)
    right = ((model.predict(signs.X_test) > 0) == (signs.y_test == "no")).mean()
    assert signs.mark(from_model(model, signs.X, y)).values[0] == pytest.approx(right)


def test_a_rescaled_target_is_marked_in_the_tables_units(tmp_path):
    prices = Homework(tmp_path, "price", "test_r2")
    inputs, targets = StandardScaler().fit(prices.X), StandardScaler().fit(prices.y)
    X, y = inputs.transform(prices.X), targets.transform(prices.y)[:, 0]
    model = net(MLPRegressor).fit(X, y)
    y_test = targets.transform(prices.y_test[:, None])
    right = model.score(inputs.transform(prices.X_test), y_test)
    assert prices.mark(from_model(model, X, y)).values[0] == pytest.approx(right)


def test_a_preparation_that_is_no_scaling_is_named_to_the_student(trees):
    model = scaled_net().fit(X := np.exp(trees.X / [300, 3, 1]), trees.y)
    mark = trees.mark(from_model(model, X, trees.y))
    assert not mark.passed
    assert "do that inside the model" in mark.changes
    assert f"{model.score(X, trees.y):.0%} on the training points in its file" in mark.changes


@pytest.mark.parametrize("rows", [slice(None), slice(3)])
def test_points_and_labels_that_flatter_a_model_earn_nothing(trees, rows):
    model = scaled_net().fit(trees.X[:6], KINDS[[0, 1, 2] * 2])
    for X in trees.X[rows], np.random.default_rng(0).normal(size=(50, 3))[rows]:
        lesson = from_model(model, X, model.predict(X), X, model.predict(X))
        assert lesson.scores["test_accuracy"] == 1
        assert trees.mark(lesson).values[0] == pytest.approx(
            model.score(trees.X_test, trees.y_test)
        )


def test_the_page_its_hand_in_and_a_reload_agree_and_none_holds_a_test_row(trees, clock):
    def visit(**kept):
        host = Host(course=lambda: {"trees": trees.exercise})
        return Visitor(ModelLesson(), host, address="?exercise=trees", **kept)

    scaler, y = StandardScaler().fit(trees.X), (trees.y + 1) % 3
    model = net().fit(X := scaler.transform(trees.X), y)
    right = model.score(scaler.transform(trees.X_test), (KINDS.searchsorted(trees.y_test) + 1) % 3)
    content, visitor = saved.write_run(from_model(model, X, y).run).encode(), visit()
    visitor.do("open", name="a.json", size=len(content), content=base64.b64encode(content).decode())
    assert "“oak, ash, elm”" in visitor.shown["notice"]
    for each in visitor, visit(kept=visitor.works[-1]):
        assert each.shown["goal_values"] == [f"{right:.1%}", "38"]

    visitor.do("hand_in", value="Ada")
    fields = json.loads(visitor.shown["download"].tobytes())
    assert Marker(trees.exercise).mark("a.json", fields).values == (pytest.approx(right), 38)
    [kept] = (part for name, part in visitor.works[-1].items() if name.startswith("examples/"))
    for packed in kept, fields["examples"]:
        assert np.array_equal(PointSet.from_fields(packed).X, trees.X)


def test_a_site_and_an_autograder_have_the_test_rows(trees, tmp_path):
    model = scaled_net().fit(trees.X, KINDS[trees.y])
    lesson, right = (
        from_model(model, trees.X, KINDS[trees.y]),
        model.score(trees.X_test, trees.y_test),
    )
    archive = ZipFile(io.BytesIO(write_autograder(Assignment(tmp_path))))
    packed = read_exercise(archive.extract("exercises/trees.toml", tmp_path / "elsewhere"))
    site = PackedCourse(pack_course({"t": trees.exercise}))["t"]
    for exercise in packed, site:
        trees.exercise = exercise
        assert trees.mark(lesson).values[0] == pytest.approx(right)


def test_a_page_with_a_model_makes_an_exercise_on_its_points(trees, read):
    model = scaled_net().fit(trees.X, KINDS[trees.y])
    lesson = from_model(model, trees.X, KINDS[trees.y], trees.X_test, trees.y_test)
    start = read(write_exercise(lesson)).begin()
    assert start.scores["test_accuracy"] == pytest.approx(model.score(trees.X_test, trees.y_test))


def test_only_the_cross_entropy_of_chances_meets_a_goal_on_the_loss(tmp_path):
    trees = Homework(tmp_path, measure="test_loss")
    model = scaled_net().fit(trees.X, KINDS[trees.y])
    lesson = from_model(model, trees.X, KINDS[trees.y])
    chances = model.predict_proba(trees.X_test)[range(60), KINDS.searchsorted(trees.y_test)]
    assert trees.mark(lesson).values[0] == pytest.approx(-np.log(chances).mean())
    lesson.loss = "squared"
    assert np.isnan(trees.mark(lesson).values[0])


@pytest.mark.parametrize("has_a_mask", [False, True])
def test_the_budget_counts_what_pytorch_counts_and_pixels_may_be_rescaled(course, has_a_mask):
    torch = pytest.importorskip("torch")
    nn, exercise = torch.nn, course["digits-on-a-budget"]
    torch.manual_seed(0)

    class Net(nn.Sequential):
        def forward(self, x):
            return super().forward(x * self.mask if has_a_mask else x / 255)

    model = Net(
        nn.Conv2d(1, 2, 4, 4, bias=False), nn.BatchNorm2d(2), nn.Flatten(), nn.Linear(98, 10)
    )
    if has_a_mask:
        model.mask = torch.rand(28, 28) + 0.5
    digits = exercise.begin().point_set
    X, y, n = torch.tensor(digits.X * 255), torch.tensor(digits.y).long(), digits.n_train
    fields = saved.write_fields(from_model(model, X[:n:9], y[:n:9]).run)
    mark = Marker(exercise).mark("mine.json", json.loads(saved.dump(fields)))
    right = (model.eval()(X[n:]).argmax(1) == y[n:]).double().mean().item()
    n_weights = sum(w.numel() for w in model.parameters()) + 784 * has_a_mask
    assert mark.values == (pytest.approx(right), n_weights)


def test_a_scale_is_found_for_each_pixel_even_if_it_is_seldom_inked(course):
    digits = course["digits-on-a-budget"].begin().point_set
    X = digits.X.reshape(len(digits.X), -1)[:1500]
    scaler = StandardScaler().fit(X[::2])
    found = find_scale(scaler.transform(X[::2]), X)
    np.testing.assert_allclose(found.apply(X), scaler.transform(X), rtol=1e-3, atol=1e-3)


@pytest.mark.parametrize("fitted_to", [4500, 1000])
@pytest.mark.parametrize(
    "kind", [StandardScaler, MinMaxScaler, partial(StandardScaler, with_std=False)]
)
def test_a_scaler_in_front_of_a_convolution_is_free_unless_it_has_learnt(course, kind, fitted_to):
    lesson = course["digits-on-a-budget"].begin()
    some = np.random.default_rng(0).permutation(lesson.train_points)[:fitted_to]
    scaler = kind().fit(some.astype(float))
    centre, top = scaler.inverse_transform(np.outer([0, 1], np.ones(784)))
    model = "float32, inputs 1 28 28, conv 2 4 4 4 0, reshape 98, dense 10"
    for mask, extra in (1, 0), (np.linspace(0.7, 1.3, 784), 784):
        lesson.change(model=model, scaler=Scaler.after(None, centre, (top - centre) * mask))
        assert lesson.measures["weights"].compute(lesson) == 34 + 990 + extra


def test_a_recorded_run_on_the_very_points_of_the_download_is_taken(trees):
    X, model = pd.DataFrame(trees.X, columns=trees.columns, copy=False), scaled_net()
    lesson = from_model(model.fit(X, KINDS[trees.y]), X, KINDS[trees.y])
    lesson.record(model)
    assert lesson.examples.digest == trees.exercise.start.own["examples"].digest
    right = model.score(pd.DataFrame(trees.X_test, columns=trees.columns), trees.y_test)
    assert trees.mark(lesson).values[0] == pytest.approx(right)


def test_classes_that_a_model_mixes_up_are_wrong_answers(trees):
    model = scaled_net().fit(trees.X, y := KINDS[(trees.y + 1) % 3])
    mark = trees.mark(from_model(model, trees.X, y))
    assert mark.values[0] == pytest.approx(model.score(trees.X_test, trees.y_test))
    assert not mark.passed


def test_what_a_file_claims_of_itself_earns_nothing(trees):
    model = scaled_net().fit(trees.X[:6], KINDS[[0, 1, 2] * 2])
    own_file = from_model(model, trees.X, KINDS[trees.y]).run
    (page := trees.exercise.begin()).restore(own_file)
    claims = {"status": "solved", "curve": [[0, 0, 0]], "scores": {"test_accuracy": 1}}
    for run in own_file, page.run:
        mark = Marker(trees.exercise).mark("a.json", json.loads(saved.write_run(run)) | claims)
        assert mark.values[0] == pytest.approx(model.score(trees.X_test, trees.y_test))
        assert not mark.passed


def test_too_many_weights_fail_and_none_can_hide_as_a_bias(trees):
    model = scaled_net().set_params(mlpclassifier__hidden_layer_sizes=14).fit(trees.X, trees.y)
    fields = json.loads(saved.write_run(from_model(model, trees.X, trees.y).run))
    assert Marker(trees.exercise).mark("a.json", fields).missed == [
        "Weights at most 99 (it is 101)"
    ]
    fields["settings"]["model"] = fields["settings"]["model"].replace("14", "14, no_bias")
    assert "must be zero" in Marker(trees.exercise).mark("a.json", fields).fault


def test_a_model_may_shrink_the_images_before_its_first_weights(course):
    torch = pytest.importorskip("torch")
    nn, exercise = torch.nn, course["digits-on-a-budget"]
    torch.manual_seed(0)
    model = nn.Sequential(nn.AvgPool2d(2), nn.Flatten(), nn.Linear(196, 10))
    digits = exercise.begin().point_set
    X, y, n = 2 * torch.tensor(digits.X) - 1, torch.tensor(digits.y), digits.n_train
    fields = json.loads(saved.write_run(from_model(model, X[:n:9], y[:n:9]).run))
    right = (model(X[n:]).argmax(1) == y[n:]).double().mean().item()
    assert Marker(exercise).mark("mine.json", fields).values == (pytest.approx(right), 1970)
