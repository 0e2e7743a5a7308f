"""The folder that the build writes, and what it leaves alone."""

import gzip
import re

import pytest

from geoapp.errors import InputError
from geoapp.hosts.site.archives import LIBRARIES, WORKBOOK_LIBRARIES
from geoapp.hosts.site.bytecode import compiled
from geoapp.hosts.site.downloads import PYODIDE
from geoapp.hosts.site.folder import RECORD, write_site
from tests.support.sites import SUB_PATH, export_site, read_bundle


@pytest.fixture
def built(host_root):
    return host_root / SUB_PATH


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_whole_site_is_under_24_mb_compressed_and_geoapp_itself_under_3(built):
    """Every visitor waits for geoapp's own bundle, so no lesson's data or weights belong in it."""
    sizes = {name: len(gzip.compress(content, 1)) for name, content in contents(built).items()}
    [own] = (size for name, size in sizes.items() if name.startswith("assets/geoapp-"))
    assert own < 3e6
    assert sum(sizes.values()) < 24e6


def test_it_carries_the_notice_of_all_that_it_bundles(built):
    titles = re.findall(r"^(.+)\n=+$", (built / "notices.txt").read_text("utf-8"), re.MULTILINE)
    titles = [title.lower().replace("_", "-") for title in titles]
    for name in (
        "pyodide",
        "bokehjs",
        "numpy",
        "contourpy",
        "digits",
        "names",
        *LIBRARIES,
        *WORKBOOK_LIBRARIES,
    ):
        assert any(title.startswith(name) for title in titles), name


def test_nothing_compiled_for_this_machine_goes_to_the_browser(built):
    native = [name for name in read_bundle(built, "libraries") if name.endswith((".so", ".pyd"))]
    assert native
    assert all("wasm32" in name for name in native)


@pytest.mark.parametrize("name", ["libraries", "geoapp", "workbooks"])
def test_a_visitor_has_nothing_to_compile(built, name):
    suffixes = {file.rpartition(".")[2] for file in read_bundle(built, name)}
    assert ("pyc" in suffixes, "py" in suffixes) == (True, False)


def test_with_nothing_to_compile_it_the_source_is_shipped_with_a_note(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("geoapp.hosts.site.bytecode.MAGIC_NUMBER", b"other")
    groups, notes = {"geoapp": {"a.py": b"a = 1", "a.txt": b"a"}}, []
    assert compiled(groups, {}, tmp_path, notes.append) == groups
    [note] = notes
    assert "no Node.js" in note


def test_a_second_build_removes_only_what_the_first_wrote(tmp_path):
    write_site(tmp_path, {"index.html": b"1", "old/index.html": b"1", "assets/a.js": b"1"})
    for name in ("CNAME", "assets/mine.js"):
        (tmp_path / name).write_bytes(b"mine")
    write_site(tmp_path, {"index.html": b"2"})
    assert contents(tmp_path) == {"index.html": b"2", "CNAME": b"mine", "assets/mine.js": b"mine"}
    assert not (tmp_path / "old").exists()


def test_a_record_cannot_remove_a_file_outside_its_folder(tmp_path):
    (tmp_path / "mine").write_bytes(b"mine")
    write_site(tmp_path / "site", {})
    (tmp_path / "site" / RECORD).write_text(f"../mine\n{tmp_path / 'mine'}\n\n")
    write_site(tmp_path / "site", {})
    assert contents(tmp_path) == {"mine": b"mine"}


@pytest.mark.parametrize("name", ["index.html", "rows"])
def test_a_users_file_in_the_way_stops_the_build_before_it_writes(name, tmp_path):
    (tmp_path / name).write_bytes(b"mine")
    with pytest.raises(InputError, match=f"{name} is in the way"):
        write_site(tmp_path, {"assets/a.js": b"", "index.html": b"", "rows/index.html": b""})
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_the_command_names_a_package_that_is_not_the_pinned_one(tmp_path):
    (tmp_path / PYODIDE.filename).write_bytes(b"mine")
    result = export_site(tmp_path / "site", "--packages", tmp_path)
    assert result.returncode == 2
    assert result.stderr.startswith(f"Error: {tmp_path / PYODIDE.filename} is not the file")
    assert contents(tmp_path) == {PYODIDE.filename: b"mine"}
