from functools import partial

import pytest


@pytest.fixture
def visit(visit):
    """Here the cards jump to their places. tests/browser/test_tours.py watches them glide."""
    return partial(visit, reduced_motion="reduce")
