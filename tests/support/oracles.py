"""PyTorch is an independent answer for the tests, and too large to ask of a newcomer."""

import importlib
import os

import pytest


def need_torch():
    """In CI a missing PyTorch fails the test. Elsewhere it skips it."""
    return (
        importlib.import_module("torch") if os.environ.get("CI") else pytest.importorskip("torch")
    )
