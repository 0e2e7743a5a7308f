import pytest

from geoapp.course.catalogue import load_course
from geoapp.course.files.reading import read_exercise
from tests.cli.test_commands import geoapp  # noqa: F401 (a fixture)


@pytest.fixture(scope="session")
def course():
    return load_course()


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes as week1.toml, and reads it as an exercise."""

    def save_and_read(content):
        path = tmp_path / "week1.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_exercise(path)

    return save_and_read
