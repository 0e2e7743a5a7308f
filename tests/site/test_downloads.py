"""Downloads, from registries that these tests set up on this machine."""

import os
from hashlib import sha256
from zipfile import ZipFile

import pytest

from geoapp.errors import InputError
from geoapp.hosts.site.downloads import Pin, obtain
from tests.support.sites import hosting

TARBALL = Pin("runtime-1.0.tgz", sha256(b"genuine").hexdigest())
USUAL_PATH = os.environ["PATH"]


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    root = tmp_path_factory.mktemp("registry")
    for name, content in {"good": b"genuine", "bad": b"altered"}.items():
        (root / name / "runtime/-").mkdir(parents=True)
        (root / name / "runtime/-" / TARBALL.filename).write_bytes(content)
    with hosting(root) as host:
        yield host.url


@pytest.fixture(autouse=True)
def only_python(monkeypatch, tmp_path):
    """A user with no npm and no settings, whose pip looks only in the current folder."""
    for name in [name for name in os.environ if name.lower().startswith(("npm_", "pip_"))]:
        monkeypatch.delenv(name)
    for name in ("PATH", "HOME", "PIP_FIND_LINKS"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")


def test_a_file_is_downloaded_once_and_then_comes_from_the_folder(registry, tmp_path):
    notes = []
    for address in (f"{registry}/good/", None):
        assert obtain(TARBALL, tmp_path / "cache", address, notes.append) == b"genuine"
    assert notes == ["Downloading runtime-1.0.tgz"]


def test_npm_downloads_with_its_own_settings(tmp_path, monkeypatch):
    """Told to stay offline, with an empty cache, it has nothing to give."""
    monkeypatch.setenv("PATH", USUAL_PATH)
    (tmp_path / ".npmrc").write_text("offline=true\nupdate-notifier=false")
    with pytest.raises(InputError, match=r"(?s)npm failed.*ENOTCACHED"):
        obtain(TARBALL, tmp_path / "cache", None, print)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("", "Install Node.js"),
        ("{}/bad", "damaged or different file"),
        ("{}/empty", "404"),
        ("mirror", "must start with https://"),
    ],
)
def test_a_failure_names_its_cause_and_leaves_nothing(address, cause, registry, tmp_path):
    with pytest.raises(InputError, match=f"(?s){TARBALL.filename}.*{cause}.*--packages"):
        obtain(TARBALL, tmp_path / "cache", address.format(registry), print)
    assert not list((tmp_path / "cache").iterdir())


def test_a_wheel_comes_from_wherever_pip_is_set_up_to_look(tmp_path):
    wheel = tmp_path / "tiny-1.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
    with pytest.raises(InputError, match=r"(?s)pip failed.*No matching distribution"):
        obtain(Pin(wheel.name, ""), tmp_path / "cache", None, print)

    with ZipFile(wheel, "w") as archive:
        archive.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        metadata = "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n"
        archive.writestr("tiny-1.0.dist-info/METADATA", metadata)
    pin = Pin(wheel.name, sha256(wheel.read_bytes()).hexdigest())
    assert obtain(pin, tmp_path / "cache", None, print) == wheel.read_bytes()
