"""A model's layers in words, which come in files that anybody may have edited."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from geoapp import InputError
from geoapp.interop.blueprint import read_blueprint
from geoapp.interop.imported import model_outputs
from geoapp.interop.layers import Lookup
from geoapp.nn.layers.embedding import Embedding

ENTRIES = [
    "dense 4", "dense 1", "dense 16", "no_bias", "conv 2 3 3 1 1", "conv 1 1 9 2 0", "max_pool 2 2",
    "mean_pool 3 1", "relu", "leaky_relu 0.2", "leaky_relu", "softmax", "both_chances", "branch",
    "reshape 1 4 4", "reshape 2 8", "reshape", "batch_norm 1e-5", "layer_norm 1", "dropout 1",
    "embedding 3 2", "dense", "dense x", "relu 3", "", "add", "one_hot 2", "times 2 1",
    "permute 3 1 2", "positions", "token_dense 2", "token_norm 1", "with_one", "attention 2 2",
    "permute 2 1", "causal", "token 1", "dropout 0.5", "reshape 1",
]  # fmt: skip


@settings(max_examples=400)
@given(st.sampled_from(["1 4 4", "2 8", ""]), st.lists(st.sampled_from(ENTRIES), max_size=4))
@example("1 4 4", ["conv 2 3 3 1 1", "branch", "batch_norm 1e-5", "add", "dense 1", "both_chances"])
def test_any_text_is_refused_or_gives_a_network_that_runs(shape, entries):
    try:
        blueprint = read_blueprint(", ".join([f"inputs {shape}", *entries]))
    except InputError:
        return
    architecture = blueprint.architecture()
    Z = architecture.network(architecture.start(1))(np.ones((3, blueprint.n_inputs)))
    assert np.isfinite(model_outputs(blueprint, Z)).all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("inputs 2000, dense 2000", "4,002,000 weights"),
        ("inputs 1 1000 1000, conv 64 3 3 1 1", "numbers for each example"),
        ("inputs 2, " + "branch, " * 30, "inside one another"),
        ("inputs 2, desne 3", "Did you mean dense"),
    ],
)
def test_a_model_past_a_limit_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read_blueprint(text)


def test_a_stack_of_embeddings_learns_as_with_one_hot_vectors():
    rng = np.random.default_rng(0)
    E, indices = rng.normal(size=(4, 2, 5)), rng.integers(5, size=(4, 3, 6)).astype(float)
    delta = rng.normal(size=(4, 2 * 3, 6))
    for a in indices, indices[0]:  # Each network has its own batch, or all share one.
        (z, back), (expected, expected_back) = (
            kind(5, 2).forward((E,), a, None) for kind in (Lookup, Embedding)
        )
        np.testing.assert_array_equal(z, expected)
        np.testing.assert_allclose(back(delta)[1], expected_back(delta)[1])
