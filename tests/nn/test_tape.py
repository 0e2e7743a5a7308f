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


@pytest.mark.parametrize("step", STEPS[:5])
def test_a_step_that_does_not_look_at_its_numbers_is_run_only_once(step):
    runs = []
    recorded = Tape(lambda *arrays: runs.append(step(*arrays)), [np.eye(3), np.ones(3), np.eye(3)])
    recorded.play()
    assert len(runs) == 1
