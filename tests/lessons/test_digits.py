"""The digits lesson and its cards, against PyTorch and the published figures."""

from functools import cache

import numpy as np
import pytest
from pytest import approx

from geoapp import DigitLesson, LabLesson
from geoapp.analysis.diagnoses import diagnose
from geoapp.data.images import ImageSet, digits
from geoapp.nn.activations import SOFTMAX
from geoapp.nn.network import Architecture
from geoapp.plots.pictures.softmax import MIDDLE, SOFTMAX_TABLE, add_to_sum, exponential
from geoapp.plots.view import View
from geoapp.shell.cards.images.push import pushed, uphill
from tests.support.lessons import LAYOUTS, trained
from tests.support.oracles import need_torch

PICTURES = LAYOUTS["digits"].pictures


@cache
def usual_run():
    return trained(DigitLesson(), 10).run


@pytest.fixture
def lesson():
    return DigitLesson.holding(usual_run())


def sums_in_torch(torch, lesson, x):
    for k, (W, b) in enumerate(lesson.layers):
        x = torch.nn.functional.linear(x.relu() if k else x, torch.tensor(W), torch.tensor(b))
    return x


def held_back():
    """The test digits and their labels, straight from the shipped file."""
    return digits().pixels[4500:].reshape(500, -1) / np.float32(255), digits().labels[4500:]


def test_the_defaults_read_91_in_100_and_a_shift_but_not_a_scramble_spoils_that(lesson):
    torch, (X, labels) = need_torch(), held_back()
    accuracy = (sums_in_torch(torch, lesson, torch.tensor(X)).argmax(1).numpy() == labels).mean()
    assert lesson.scores["test_accuracy"] == approx(accuracy)
    assert accuracy >= 0.91
    lesson.shift = 2
    assert lesson.scores["test_accuracy"] == approx(0.65, abs=0.08)
    assert trained(DigitLesson(scramble=True, seed=2), 10).scores["test_accuracy"] >= 0.91


def test_with_no_hidden_layer_each_row_is_most_like_its_own_digit():
    lesson = trained(DigitLesson(hidden=()), 2)
    means = [digits().pixels[digits().labels == k].mean(axis=0).ravel() for k in range(10)]
    drawn = PICTURES["plane"].drawn(lesson, View())["rows"]["image"].reshape(10, -1)
    assert np.corrcoef(drawn, means)[:10, 10:].argmax(axis=1).tolist() == [*range(10)]


def test_few_examples_overfit_and_the_diagnosis_offers_the_dropout_that_helps():
    lesson = trained(DigitLesson(examples=1000), 60)
    before, found = lesson.scores["validation_loss"], diagnose(lesson)
    assert found.kind == "overfitting"
    found.fix(lesson)
    assert trained(lesson, 60).scores["validation_loss"] < before - 0.05


def test_the_push_follows_pytorchs_gradient_and_fools_most_digits(lesson):
    torch, (X, labels) = need_torch(), held_back()
    x = torch.tensor(X, requires_grad=True)
    z = sums_in_torch(torch, lesson, x).double()
    torch.nn.functional.cross_entropy(z, torch.tensor(labels).long()).backward()
    direction = uphill(lesson.network, X, np.eye(10)[labels])
    assert (direction == x.grad.sign().numpy()).mean() > 0.999
    after = pushed(X, direction, 0.1)
    assert (after.min(), after.max(), np.abs(after - X).max()) == approx((0, 1, 0.1), abs=1e-6)
    assert (lesson.network(after).argmax(axis=1) == labels).mean() < 0.5


@pytest.mark.parametrize("settings", [{}, {"scramble": True, "shift": -2}])
def test_a_cells_images_are_of_its_class_and_are_misread_as_it_says(settings):
    lesson = trained(DigitLesson(hidden=(), **settings), 1)
    errors = lesson.confusion() * (1 - np.eye(10))
    true, said = divmod(int(errors.argmax()), 10)
    view = View(picked=(lesson.data, 10 * true + said))
    rows = PICTURES["mistakes"].drawn(lesson, view)["targets"]["part"]
    assert len(rows) == min(errors.max(), 12)
    for row in rows:
        PICTURES["mistakes"].marks["targets"].tap(lesson, view, row)
        assert held_back()[1][int(row)] == lesson.probe_class() == true
        assert lesson.trace().A[-1].argmax() == said
    lesson.probe = lesson.probe[::-1]
    assert lesson.probe_class() is None


def test_a_large_network_shows_the_rows_around_the_selection_and_says_so():
    lesson = DigitLesson(hidden=(512, 256), selection="2:40")
    drawn = PICTURES["plane"].drawn(lesson, View())
    assert drawn["rows"]["image"].shape == (16, 16, 32)
    assert len(drawn["cells"]["part"]) == 778
    assert "rows 33–48 of 256" in PICTURES["plane"].describe(lesson, View())
    PICTURES["plane"].marks["rows"].tap(lesson, View(), "1:2:3")
    assert str(lesson.selection) == "2:33:67"


def test_the_products_add_up_as_shown_to_the_units_sum(lesson):
    for unit, z in enumerate(lesson.trace().Z[0][0]):
        lesson.selection = (1, unit)
        (text,) = PICTURES["products"].drawn(lesson, View())["total"]["text"]
        parts, shown = text.replace("−", "-").replace("- ", "-").replace("+ ", "").split("=")[2:]
        assert sum(map(float, parts.split())) == approx(float(shown))
        assert float(shown) == approx(z, abs=0.0051)


def test_another_optimiser_brings_its_own_rate_unless_one_was_chosen():
    assert trained(DigitLesson(optimizer="adam"), 2).scores["test_accuracy"] > 0.85
    lesson = DigitLesson(learning_rate=0.01)
    lesson.optimizer = "adam"
    assert lesson.learning_rate == 0.01


# Softmax, in full ---------------------------------------------------------------------------------


def forty_classes():
    pixels = np.random.default_rng(0).integers(0, 256, (400, 3, 3), np.uint8)
    images = ImageSet(pixels, np.arange(400) % 40, tuple(f"c{k}" for k in range(40)), 320, 40)
    return DigitLesson(images=images, hidden=())


def test_the_softmax_card_prints_pytorchs_shares_and_loss(lesson):
    torch, lesson.probe = need_torch(), held_back()[0][0]
    z = sums_in_torch(torch, lesson, torch.tensor(held_back()[0][:1]))[0]
    drawn = SOFTMAX_TABLE.drawn(lesson, View())
    shares = [float(text[:-1]) for text in drawn["numbers"]["text"] if text.endswith("%")]
    assert shares == approx([*(100 * z.softmax(0)).tolist(), 100], abs=0.051)
    loss = -z.log_softmax(0)[int(held_back()[1][0])]
    assert float(*drawn["loss"]["text"]) == approx(float(loss), abs=0.0051)


@pytest.mark.parametrize("make", [forty_classes, lambda: LabLesson(dataset="blobs", classes=4)])
def test_dragging_a_sum_moves_it_alone_and_keeps_its_row_on_show(make):
    lesson, view = make(), View()
    before, handles = lesson.trace().Z[-1][0], SOFTMAX_TABLE.drawn(lesson, view)["handles"]
    part, y = handles["part"][1], handles["y"][1]
    for x in (MIDDLE + 0.05, MIDDLE - 0.09):
        SOFTMAX_TABLE.move(lesson, view, ("handles", part), np.array([[MIDDLE, y], [x, y]]), 1)
        now = SOFTMAX_TABLE.drawn(lesson, view)
        assert (now["handles"]["part"], now["handles"]["x"][1]) == (handles["part"], approx(x))
    assert np.flatnonzero(lesson.trace().Z[-1][0] != before).tolist() == [int(part.split(":")[1])]
    assert ("30 more" in now["numbers"]["text"]) == (len(before) == 40)
    lesson.undo()
    assert lesson.trace().Z[-1][0].tolist() == before.tolist()


def test_without_biases_a_dragged_sum_moves_its_row_along_the_input():
    class Unbiased(DigitLesson):
        def make_architecture(self):
            return Architecture((784, 10), output=SOFTMAX, biased=False)

    lesson = Unbiased(hidden=())
    (before, _), z = lesson.layers[0], lesson.trace().Z[0][0]
    add_to_sum(lesson, 4, 2.0, None)
    assert lesson.trace().Z[0][0] - z == approx(2 * np.eye(10)[4], abs=1e-5)
    assert np.corrcoef((lesson.layers[0].W - before)[4], lesson.probe)[0, 1] == approx(1)


def test_an_exponential_is_written_without_overflow():
    texts = [exponential(z) for z in (0, 1, -3, 10, -7, 13.8, 1000)]
    assert texts == ["1.00", "2.72", "0.050", "22,026", "9e−4", "1e6", "2e434"]


def test_a_runs_portrait_is_its_first_row_in_the_colours_of_weights(lesson):
    row, view = lesson.layers[0].W[0].reshape(28, 28), View(pinned=lesson)
    image = PICTURES["compare"].drawn(lesson, view)["weights"]["image"][1]
    nearest = np.arange(len(image)) * 28 // len(image)
    assert image[::-1] / 127 - 1 == approx(row[nearest][:, nearest] / abs(row).max(), abs=0.01)
