import numpy as np
import pytest

from geoapp.nn.randomness import GOLDEN, mix, normal, shuffled, uniform


def test_the_hash_gives_splitmix64s_outputs_for_seed_zero():
    outputs = mix(GOLDEN * np.arange(1, 4, dtype=np.uint64))
    assert outputs.tolist() == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]


def test_numbers_have_the_moments_of_their_distributions():
    flat, bell = uniform(1, "a", 50_000, low=-1, high=3), normal(1, "a", 50_000)
    assert (flat.min(), flat.max(), flat.mean()) == pytest.approx((-1, 3, 1), abs=0.02)
    assert (bell.mean(), bell.var(), (bell**4).mean() / 3) == pytest.approx((0, 1, 1), abs=0.04)


def test_other_seeds_and_purposes_give_unrelated_numbers():
    streams = [uniform(seed, purpose, 20_000) for seed in (0, 1, 2**32 - 1) for purpose in "ab"]
    np.testing.assert_allclose(np.corrcoef(streams), np.eye(6), atol=0.03)


def test_each_epoch_has_its_own_order_whatever_ran_before():
    orders = [tuple(shuffled(3, epoch, 16)) for epoch in range(50)]
    assert len(set(orders)) == 50
    assert all(sorted(order) == list(range(16)) for order in orders)
    assert tuple(shuffled(3, 20, 16)) == orders[20]
