import pytest

from tests.support.folders import copy_example


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    """Holds the tutorial's lesson under another name."""
    return copy_example(tmp_path_factory.mktemp("my lessons"))
