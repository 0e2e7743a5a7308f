"""The page of a model that was brought in: its pictures, its pad, its file and its diagnoses."""

import json
from functools import cache

import numpy as np
import pytest

import geoapp
from geoapp.analysis.diagnoses import diagnose
from geoapp.errors import InputError
from geoapp.lessons.model.layers import n_rows, row_part
from geoapp.model.storage.saved import MAX_FILE_BYTES
from geoapp.plots.view import View
from tests.support.handwriting import WRITTEN, on_pad
from tests.support.visitors import whole_frame

torch = pytest.importorskip("torch")
nn = torch.nn

from tests.interop.test_from_torch import case  # noqa: E402 (it needs PyTorch)
from tests.support.own_models import handwriting, perceptron, recorded  # noqa: E402


def shown(lesson):
    return whole_frame(lesson, View(shown=frozenset(geoapp.cards(lesson))))


# Pictures ----------------------------------------------------------------------------------------


@pytest.mark.parametrize(
    ("n_inputs", "n_classes", "title"),
    [
        (1, 0, "Output"),
        (1, 3, "Output"),
        (2, 0, "Output"),
        (2, 3, "Output"),
        (64, 0, "Predicted against actual"),  # As many as an image of 8 × 8 has.
        (64, 3, "How sure it is of each right class"),
    ],
)
def test_points_that_are_no_images_get_a_curve_a_plane_or_results(n_inputs, n_classes, title):
    model, X = perceptron(n_inputs, 20, n_classes or 1), torch.randn(60, n_inputs)
    lesson = geoapp.from_model(model, X, torch.arange(60) % n_classes if n_classes else X[:, :1])
    assert lesson.main_picture == {1: "curve", 2: "plane"}.get(n_inputs, "results")
    assert shown(lesson)["title/plane"] == title
    assert "pad" not in geoapp.cards(lesson)


@pytest.mark.parametrize(
    "name",
    [
        *("residual", "lenet", "colour", "channels last", "a signal", "an autoencoder"),
        *("letters, encoded", "attention on rows"),
    ],
)
def test_the_last_row_of_every_kind_of_layer_can_be_shown_and_edited(name):
    model, X, y = case(name)
    lesson = geoapp.from_model(model.eval(), X, y)
    for layer in range(1, len(lesson.layers) + 1):
        part = row_part(lesson.architecture, layer, n_rows(lesson.architecture, layer) - 1)
        lesson.change(selection=part)
        assert lesson.notation.name(part) in str(shown(lesson))


def test_images_may_be_pooled_before_the_first_weights():
    model = nn.Sequential(nn.AvgPool2d(2), nn.Flatten(), nn.Linear(196, 10))
    X, y = handwriting(100)
    lesson = geoapp.from_model(model, X.reshape(-1, 1, 28, 28), y)
    assert shown(lesson)["title/plane"] == "Layer 1: 10 rows"
    assert lesson.plane.folded_rows(1, lesson.layers[0].W).shape == (10, 1, 14, 14)


def test_a_picture_of_part_of_a_layer_says_which():
    lesson = geoapp.from_model(perceptron(784, 512, 256, 10), *handwriting(200))
    assert shown(lesson)["title/plane"] == "Layer 1: rows 1 to 16 of 512"
    lesson.change(selection=row_part(lesson.architecture, 2, 255))
    assert shown(lesson)["title/plane"] == "Layer 2: rows 241 to 256 of 256"


# The pad -----------------------------------------------------------------------------------------


@cache
def reader():
    return recorded(perceptron(784, 64, 10), *handwriting(4000), epochs=6, rate=0.005)


def n_read_rightly(lesson, read):
    images = [lesson.image_form.written(on_pad(strokes)) for _, strokes in WRITTEN]
    return (np.asarray(read(np.array(images))) == [digit for digit, _ in WRITTEN]).sum()


@pytest.mark.parametrize("shape", [(784,), (28, 28), (1, 28, 28)])
@pytest.mark.parametrize(
    ("paper", "ink"), [(0, 1), (0, 255), (-0.1307 / 0.3081, 0.8693 / 0.3081), (-1, 1), (255, 0)]
)
def test_the_pad_prepares_a_drawing_as_the_models_images_were_prepared(shape, paper, ink):
    X, y = handwriting(300)
    model = nn.Sequential(nn.Flatten(), nn.Linear(784, 10))
    lesson = geoapp.from_model(model, (paper + (ink - paper) * X).reshape(-1, *shape), y)
    assert lesson.image_form.written(()) == pytest.approx(paper, abs=1e-5)

    def read(images):
        shades = (images - paper) / (ink - paper)
        assert (shades.min(), shades.max()) == pytest.approx((0, 1), abs=1e-4)
        return reader().predict(shades).argmax(axis=1)

    assert n_read_rightly(lesson, read) >= len(WRITTEN) - 1


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
@pytest.mark.parametrize("scaled", [False, True])
def test_the_pad_writes_scikit_learns_small_digits(scaled):
    pytest.importorskip("sklearn")
    from sklearn import datasets, neural_network, preprocessing  # noqa: PLC0415

    X, y = datasets.load_digits(return_X_y=True)
    X = preprocessing.StandardScaler().fit_transform(X) if scaled else X
    model = neural_network.MLPClassifier(max_iter=40, random_state=0).fit(X, y)
    assert n_read_rightly(geoapp.from_model(model, X, y), model.predict) >= len(WRITTEN) - 3


# Its file ----------------------------------------------------------------------------------------


def test_the_scores_after_a_record_are_those_of_all_the_points():
    X, y = map(torch.as_tensor, handwriting(600))
    model = perceptron(784, 512, 10)
    lesson, watched = geoapp.from_model(model, X, y), []
    lesson.param.watch(lambda event: watched.append(event.new), "estimated")
    for _ in range(2):
        next(model.parameters()).data *= 3
        lesson.record(model)
    assert watched == [True]  # So far, only a sample has been scored.
    theirs = nn.functional.cross_entropy(model(X), y.long()).item()
    assert lesson.scores["loss"] == pytest.approx(theirs, rel=1e-5) != lesson.curve[-1, 1]


def test_a_saved_model_can_be_rewound_through_its_recorded_epochs(tmp_path):
    lesson = recorded(perceptron(784, 8, 10), *handwriting(100), epochs=4)
    lesson.save(tmp_path / "mine.json")
    opened = geoapp.open_lesson(tmp_path / "mine.json")
    for epoch in 1, 3, 0, 4:
        lesson.rewind(epoch), opened.rewind(epoch)
        assert opened.epoch == epoch
        np.testing.assert_array_equal(opened.network.theta, lesson.network.theta)
        np.testing.assert_array_equal(opened.curve, lesson.curve)


@pytest.mark.parametrize(
    "damage", [7, {"epoch": 2}, {"epoch": 0}, {"weights": "AAAA"}, {"weights": None}]
)
def test_damaged_earlier_epochs_are_refused(damage, tmp_path):
    fields = json.loads(recorded(perceptron(784, 10), *handwriting(20), epochs=2).as_file())
    fields["earlier"][1] = fields["earlier"][1] | damage if isinstance(damage, dict) else damage
    (tmp_path / "mine.json").write_text(json.dumps(fields))
    with pytest.raises(InputError, match=r"mine.json.*(damaged|earlier epoch)"):
        geoapp.open_lesson(tmp_path / "mine.json")


@pytest.mark.parametrize("kind", [torch.float32, torch.float64])
def test_two_million_weights_are_saved_with_as_many_points_as_fit(kind, tmp_path):
    model, X = perceptron(2000, 1000, 2).to(kind), torch.randn(1100, 2000, dtype=kind)
    lesson = geoapp.from_model(model, X, torch.arange(1100) % 2)
    lesson.record(model)
    lesson.save(path := tmp_path / "mine.json")
    assert path.stat().st_size <= MAX_FILE_BYTES
    opened = geoapp.open_lesson(path)
    np.testing.assert_allclose(opened.predict(X[:5]), model(X[:5]).detach(), atol=1e-5)
    assert "a sample of" in shown(opened)["statement"]

    whole, lesson.optimizer = path.read_bytes(), "adam"
    with pytest.raises(InputError, match=r"may take 24 MB\. Choose plain descent"):
        lesson.save(path)
    assert path.read_bytes() == whole


# Diagnoses ---------------------------------------------------------------------------------------


def run_of(sizes, rate, optimizer=torch.optim.Adam, scale=1):
    X, y = handwriting(600)
    return recorded(perceptron(784, *sizes, 10), scale * X, y, 8, rate, optimizer)


@pytest.mark.parametrize(
    ("sizes", "rate", "optimizer"),
    [((64, 32), 1e-3, "Adam"), ((64,), 1e-2, "Adam"), ((64,), 0.1, "SGD"), ((), 0.05, "SGD")],
)
def test_a_healthy_run_gets_no_alarm_at_any_epoch(sizes, rate, optimizer):
    lesson = run_of(sizes, rate, getattr(torch.optim, optimizer))
    for epoch in range(9):
        lesson.rewind(epoch)
        assert diagnose(lesson) is None


@pytest.mark.parametrize(("name", "sizes"), [("circles", (2, 8, 2)), ("iris", (4, 16, 3))])
def test_a_slow_start_or_a_few_lost_units_are_no_fault(name, sizes):
    datasets = pytest.importorskip("sklearn.datasets")
    X, y = datasets.load_iris(return_X_y=True)
    if name == "circles":
        X, y = datasets.make_circles(300, noise=0.08, factor=0.5, random_state=0)
    order = np.random.default_rng(0).permutation(len(X))
    lesson = recorded(
        perceptron(*sizes), torch.tensor(X[order]).float(), torch.tensor(y[order]), 60
    )
    assert lesson.scores["accuracy"] > 0.95
    for epoch in range(61):
        lesson.rewind(epoch)
        assert diagnose(lesson) is None, epoch


@pytest.mark.parametrize(
    ("run", "kind", "words"),
    [
        ({"sizes": (64, 32), "rate": 0.5}, "dead", "learning rate is probably too high"),
        ({"sizes": (), "rate": 300, "optimizer": torch.optim.SGD}, "rate", "probably too high"),
        ({"sizes": (32,), "rate": 1e-4, "optimizer": torch.optim.SGD}, "slow", "too low"),
        ({"sizes": (32,), "rate": 0}, "slow", "Does your loop call"),
        ({"sizes": (32,), "rate": 0.1, "scale": 255}, "dead", "The inputs reach 255"),
    ],
)
def test_a_faulty_run_is_diagnosed_also_from_its_file(run, kind, words, tmp_path):
    (lesson := run_of(**run)).save(tmp_path / "mine.json")
    for found in map(diagnose, (lesson, geoapp.open_lesson(tmp_path / "mine.json"))):
        assert found.kind == kind
        assert words in found.sentence


def test_the_dead_units_that_it_counts_are_those_that_pytorch_finds():
    model, (X, y) = perceptron(784, 40, 10), handwriting(200)
    model[0].bias.data[:34] = -50
    lesson = geoapp.from_model(model, X, y)
    dead = (model[:2](X) == 0).all(dim=0)
    found = diagnose(lesson)
    assert found.sentence.startswith(f"{dead.sum()} of the 40 units in layer")
    found.fix(lesson)
    assert dead[lesson.selection.unit]
