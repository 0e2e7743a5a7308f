"""The filters lesson: its pictures against PyTorch, and what it claims beside a dense network."""

import numpy as np
import pytest
from pytest import approx

from geoapp.data.handwriting import prepare
from geoapp.data.images import ImageSet
from geoapp.errors import InputError
from geoapp.lessons.filters.band import MATRIX, band_of
from geoapp.lessons.filters.bank import BANK
from geoapp.lessons.filters.lesson import FilterLesson
from geoapp.lessons.filters.rival import SHIFTS, records
from geoapp.lessons.filters.sliding import SLIDING, slide_of
from geoapp.lessons.filters.stages import short
from geoapp.plots.view import View
from tests.support.handwriting import HANDS, WRITTEN, on_pad
from tests.support.lessons import trained
from tests.support.oracles import need_torch
from tests.support.visitors import Visitor, whole_frame


@pytest.fixture(scope="module")
def learned():
    return trained(FilterLesson(), 7)


def torch_stages(lesson):
    """Each layer's input and sums for the probe, and the probabilities, by PyTorch."""
    torch = need_torch()
    F, a, found = torch.nn.functional, torch.tensor(lesson.probe).float().view(1, 28, 28), []
    *sliding, (U, c) = ([torch.tensor(array) for array in each] for each in lesson.layers)
    for W, b in sliding:
        kernels = W.view(len(W), len(a), lesson.kernel, lesson.kernel)
        z = F.conv2d(a, kernels, b, lesson.stride, lesson.padding)
        found.append((a.numpy(), z.numpy()))
        a = F.max_pool2d(z.relu(), lesson.pool)
    return found, (U @ a.flatten() + c).softmax(0).numpy()


@pytest.mark.parametrize(
    ("settings", "n_weights"),
    [
        ({}, 3098),  # These two counts are PyTorch's.
        ({"filters": "8,16", "pool": 2}, 5994),
        ({"filters": "3,2", "kernel": 4, "stride": 2, "padding": 1, "pool": 2}, 51 + 98 + 30),
    ],
)
def test_the_window_under_the_pointer_gives_the_sum_that_pytorch_finds(settings, n_weights):
    lesson = FilterLesson(**settings)
    layers, chances = torch_stages(lesson)
    assert lesson.trace().A[-1][0] == approx(chances, abs=1e-6)
    assert lesson.facts()["n_weights"] == n_weights

    (inputs, sums), k = layers[-1], lesson.kernel
    lesson.selection = f"{len(layers)}:1:{len(inputs) * k * k - 1}:W"  # Of the last kernel.
    row, column = len(sums[1]) // 2, len(sums[1]) // 3
    slide = slide_of(lesson, View(hovered=("sums", f"0:{row}:{column}")))
    top, left = lesson.stride * row, lesson.stride * column
    assert slide.sums == approx(sums[1], abs=1e-5)
    assert slide.window == approx(
        np.pad(inputs[-1], lesson.padding)[top : top + k, left : left + k], abs=1e-5
    )
    said = SLIDING.describe(lesson, View(hovered=("sums", f"0:{row}:{column}")))
    assert said.endswith(f"= {sums[1, row, column]:z.2f}.".replace("-", "−"))


@pytest.mark.parametrize(("kernel", "stride", "padding"), [(5, 1, 0), (3, 2, 1), (2, 4, 3)])
def test_the_drawn_matrix_does_what_a_convolution_does(kernel, stride, padding):
    torch, lesson = need_torch(), FilterLesson(kernel=kernel, stride=stride, padding=padding)
    x = np.random.default_rng(0).random(28, np.float32)
    w = torch.tensor(lesson.layers[0].W[0].reshape(kernel, kernel)[None, [kernel // 2]])
    z = torch.conv1d(torch.tensor(x[None]), w, stride=stride, padding=padding)
    assert band_of(lesson).matrix @ x == approx(z[0].numpy(), abs=1e-6)


def test_an_entry_outside_the_band_says_why_it_has_no_weight():
    with pytest.raises(InputError, match="always 0"):
        MATRIX.marks["entries"].tap(FilterLesson(), View(), "0:0:20")


def test_the_filters_beat_a_dense_network_until_the_pixels_are_scrambled(learned):
    dense, filters = records.found(learned, View())
    still, moved = (list(SHIFTS).index(shift) for shift in (0, 2))
    assert filters.accuracies[still] == approx(100 * learned.scores["test_accuracy"])
    assert dense.n_weights == 50_890 > 16 * filters.n_weights
    assert 91 < dense.accuracies[still] < 95 <= filters.accuracies[still]
    assert filters.accuracies[moved] > 82 > 72 > dense.accuracies[moved]

    dense, filters = records.found(trained(FilterLesson(scramble=True), 4), View())
    assert filters.accuracies[still] < 92 < dense.accuracies[still]


def test_it_reads_handwriting_of_any_size_and_place(learned):
    cases = [(digit, on_pad(strokes, hand)) for digit, strokes in WRITTEN for hand in HANDS]
    read = learned.network(np.array([prepare(strokes, 28).ravel() for _, strokes in cases]))
    assert np.mean(read.argmax(axis=1) == [digit for digit, _ in cases]) >= 0.9


def test_a_kernel_that_was_set_by_hand_stays_when_it_is_slid_in_another_way():
    lesson = FilterLesson()
    lesson.edit("1:0:3:W", 2)
    lesson.change(stride=2, padding=1, pool=2)
    assert lesson.value_of("1:0:3:W") == 2
    assert FilterLesson(stride=2).layers[1].W.shape == (10, 8 * 3 * 3)


def test_a_large_layer_is_shown_in_part_and_says_so():
    lesson = FilterLesson(filters="4,20", pool=2, selection="2:17:b")
    drawn = BANK.drawn(lesson, View())
    assert drawn["kernels"]["tip"] == [f"Filter {k}" for k in range(17, 21)]
    assert drawn["lines"]["text"][0].startswith("kernels 17–20 of 20")


def test_a_network_that_is_too_large_is_refused_and_nothing_is_lost():
    lesson = FilterLesson()
    with pytest.raises(InputError, match="the most is 100,000"):
        lesson.change(filters=32, pool=1)
    assert lesson.filters == (8,)


@pytest.mark.parametrize("side", [2, 9, 64])
def test_every_card_can_show_images_of_another_size(side):
    pixels = np.random.default_rng(0).integers(256, size=(60, side, side), dtype=np.uint8)
    images = ImageSet(pixels, np.arange(60, dtype=np.uint8) % 3, ("cat", "dog", "elephant"), 42, 9)
    lesson = FilterLesson(images=images, filters="2,3")
    assert whole_frame(lesson)["plane/image/image"].shape == (1, side, side)
    assert any("no more would fit" in note for note in lesson.notes()) == (side < 64)


def test_a_stroke_keeps_the_points_that_it_passed_while_python_was_behind(clock):
    visitor = Visitor(FilterLesson())
    path = {"from": [0.2, 0.8], "via": [[0.8, 0.8], [0.6, 0.5]], "to": [0.4, 0.1]}
    visitor.do("drag", picture="pad", gesture=1, **path)
    assert visitor.shown["pad/ink/xs"][0, 1:-1] == approx([0.2, 0.8, 0.6, 0.4])
    visitor.do("drag", picture="pad", gesture=1, **path | {"via": [[0, 0]] * 51})
    assert "at most 50 points" in visitor.shown["notice"]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (-0.001, "0"),
        (-0.25, "−.25"),
        (0.999, "1"),
        (1.5, "1.5"),
        (10, "10"),
        (-100.4, "−100"),
    ],
)
def test_a_cell_holds_a_short_number(value, text):
    assert short(value) == text
