"""The WebAssembly builds that the site needs: pinned, checked, and downloaded only once."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from platformdirs import user_cache_path

from geoapp.errors import InputError
from geoapp.hosts.site.registries import fetch_tarball, fetch_wheel


class Pin(NamedTuple):
    filename: str
    sha256: str


# These change together: a wheel fits one platform, and bytecode one version of Python.
PYODIDE_VERSION = "314.0.8"
BYTECODE_MAGIC = b"+\x0e\r\n"  # Its `importlib.util.MAGIC_NUMBER`: that of any Python 3.14.
PYODIDE = Pin(
    f"pyodide-{PYODIDE_VERSION}.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
WHEELS = (
    Pin(
        "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    ),
    Pin(
        "contourpy-1.4.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
        "fa1b787362a3856e63dd2b89449f6c384d55ee1beb8f94f4bcc871b40f02462c",
    ),
)
CACHE = user_cache_path("geoapp", appauthor=False)


def obtain(pin: Pin, folder: Path, npm_registry: str | None, note: Callable[[str], None]) -> bytes:
    """Return a pinned file from a folder. If it is not there, it is downloaded into it first."""
    path = folder / pin.filename
    try:
        if path.exists():
            return _checked(pin, path, f"{path} is not the file that geoapp expects. Remove it.")
        note(f"Downloading {pin.filename}")
        return _download(pin, folder, npm_registry)
    except OSError as error:
        raise InputError(
            f"Cannot keep {path}: {error.strerror}. Name another folder with --packages."
        ) from None


def _download(pin: Pin, folder: Path, npm_registry: str | None) -> bytes:
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as drafts:
        draft = Path(drafts, pin.filename)
        try:
            if draft.suffix == ".whl":
                fetch_wheel(pin.filename, draft.parent)
            else:
                fetch_tarball(pin.filename, draft.parent, npm_registry)
            if not draft.exists():
                raise InputError("The registry sent a file of another name.")
            content = _checked(pin, draft, "The registry sent a damaged or different file.")
        except InputError as error:
            raise InputError(
                f"{pin.filename} could not be downloaded. {error}\n"
                "If you have the file, name its folder with --packages."
            ) from None
        draft.replace(folder / pin.filename)
    return content


def _checked(pin: Pin, path: Path, complaint: str) -> bytes:
    content = path.read_bytes()
    if (found := sha256(content).hexdigest()) != pin.sha256:
        raise InputError(f"{complaint} Its SHA-256 is {found}, and should be {pin.sha256}.")
    return content
