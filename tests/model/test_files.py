import errno
from pathlib import Path

import pytest

from geoapp.errors import InputError, NoRoomError, at
from geoapp.model.storage.files import write_file


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "run.json").write_bytes(b"old")
    return path


def test_a_save_that_fills_the_disk_leaves_the_old_file_whole(old, monkeypatch):
    def write_half(path, content):
        path.write_text("ne")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(InputError, match=r"run\.json: No space left"):
        write_file(old, b"new")
    assert {path: path.read_bytes() for path in old.parent.iterdir()} == {old: b"old"}


def test_a_save_follows_a_symbolic_link_and_keeps_the_permissions(old):
    old.chmod(0o600)
    (link := old.with_name("latest.json")).symlink_to(old)
    write_file(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o600)


def test_naming_the_place_of_a_lack_of_room_leaves_it_a_lack_of_room():
    with pytest.raises(NoRoomError, match=r"^run\.json: Full\.$"), at("run.json"):
        raise NoRoomError("Full.")
