import numpy as np
import pytest

from geoapp.nn.tape import Tape, recording


def broadcasts(A, v, out):
    out[...] = np.maximum(A @ A.mT + v[:, None], 0.1) * 2 - v


def sums(A, v, out):
    out += A.sum(axis=-1, keepdims=True) * A.sum(axis=-2) + A.sum() + A.max(axis=0)


def copies(A, v, out):
    out[...] = (
        A.mT.reshape(9).reshape(3, 3) + A[[2, 0, 1]] + np.where(v > 0, v, 0).astype(np.float32)
    )


def fills_a_blank(A, v, out):
    blank, used_again = np.empty_like(A), v * v
    blank[0][...], blank[1][...], blank[2][...] = v + 1, used_again, 0
    out[...] = blank + used_again


def repeats_a_formula(A, v, out):
    first = np.tanh(A)
    second = np.tanh(first.mT @ A)
    third = np.tanh(second @ v)
    slopes = [1 - each * each for each in (third, second.mT, first)]
    out[...] = slopes[0] + slopes[1] * slopes[2] + (first * second - second * first.mT)


def adds_biases(A, v, out):
    hidden = np.tanh(A @ A.mT + v[:, None])
    other = np.tanh(A[:2] @ hidden + v[:2, None])
    slopes = 1 - hidden * hidden, 1 - other * other
    delta = A @ slopes[0] + v[:, None]
    out[...] = delta @ hidden.mT + delta.sum(axis=-1) + (slopes[1] @ A).sum(axis=-2)


def changes_what_a_product_took(A, v, out):
    first = A @ A.mT + v[:, None]
    A *= 2
    by_W = first @ A
    first += 1
    out[...] = A @ A.mT + v[:, None] + by_W + first.sum(axis=-1)


def copies_in_pieces(A, v, out):
    flat, twice = np.empty_like(v), v * 2
    flat[:1], flat[1:] = twice[2:], twice[:2]
    flat[:1][...], flat[2:][...] = v[1:2], v[:1]
    other = np.empty_like(v)
    other[1:][...], other[:1][...] = flat[:2], flat[2:]
    out[...] = other


def looks_at_the_numbers(A, v, out):
    out[...] = A if v[0] > 0 else -A


def leaves_the_stand_ins(A, v, out):
    out[...] = np.asarray(A) * 2


def adds_to_an_array_of_its_own(A, v, out):
    total = np.zeros((3, 3))
    total += A
    out[...] = total


def writes_into_an_array_of_its_own(A, v, out):
    total = np.zeros((3, 3))
    total[0] = v
    out[...] = total


STEPS = [
    broadcasts, sums, copies, fills_a_blank, repeats_a_formula,
    adds_biases, changes_what_a_product_took, copies_in_pieces,
    looks_at_the_numbers, leaves_the_stand_ins,
    adds_to_an_array_of_its_own, writes_into_an_array_of_its_own,
]  # fmt: skip


@pytest.mark.parametrize("most_bytes", [0, recording.MOST_BYTES])
@pytest.mark.parametrize("step", STEPS)
def test_playing_a_tape_does_what_numpy_does(step, most_bytes, monkeypatch):
    monkeypatch.setattr(recording, "MOST_BYTES", most_bytes)
    random, arrays = np.random.default_rng(0), [np.zeros((3, 3)), np.zeros(3), np.zeros((3, 3))]
    recorded = Tape(step, arrays)
    for _ in range(8):
        plain = [random.normal(size=array.shape) for array in arrays]
        for array, values in zip(arrays, plain, strict=True):
            array[...] = values
        recorded.play()
        step(*plain)
        np.testing.assert_allclose(arrays[-1], plain[-1], atol=1e-12)


@pytest.mark.parametrize("step", STEPS[:8])
def test_a_step_that_does_not_look_at_its_numbers_is_run_only_once(step):
    runs = []
    recorded = Tape(lambda *arrays: runs.append(step(*arrays)), [np.eye(3), np.ones(3), np.eye(3)])
    recorded.play()
    assert len(runs) == 1


def copies_large_results(A, v, out):
    once, read_later, written_over = A * 2, A + 1, A - 1
    whole = np.empty_like(out)
    whole[0][...] = once
    whole[1][...] = read_later
    whole[1] *= 3
    whole[2][...] = whole[0] * whole[1]
    whole[2][...] = written_over + whole[2]
    whole[3][...] = A.mT * 2
    early = v * A
    out[0] *= 2
    whole[4][...] = out[0] + read_later
    out[0][...] = early
    out += whole


def test_a_large_result_is_made_in_place_only_where_that_changes_nothing():
    random, shapes = np.random.default_rng(0), [(70, 70), 70, (5, 70, 70)]
    arrays = [np.zeros(shape) for shape in shapes]
    recorded = Tape(copies_large_results, arrays)
    for _ in range(2):
        plain = [random.normal(size=shape) for shape in shapes]
        for array, values in zip(arrays, plain, strict=True):
            array[...] = values
        recorded.play()
        copies_large_results(*plain)
        np.testing.assert_array_equal(arrays[-1], plain[-1])
