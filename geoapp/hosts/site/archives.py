"""Gathers the Python that the browser runs, and packs it into zip files."""

import marshal
import re
import struct
import tarfile
import warnings
from importlib.metadata import distribution
from importlib.util import MAGIC_NUMBER
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from geoapp.errors import InputError
from geoapp.hosts.site.downloads import BYTECODE_MAGIC
from geoapp.model.folders import added, folders

Files = dict[str, bytes]  # By path, with forward slashes.

# All that a page imports besides the wheels. They are pure Python, or fall back on it, so they
# are copied from this environment, and the site runs the versions that the server would.
LIBRARIES = (
    "charset-normalizer", "jinja2", "lark", "latex2mathml", "markdown-it-py", "markupsafe",
    "mdit-py-plugins", "mdurl", "param", "tomli-w",
)  # fmt: skip
WORKBOOK_LIBRARIES = ("et-xmlfile", "openpyxl")  # Fetched only when a workbook is uploaded.
NEEDLESS = re.compile(r"(^|/)(\.\.|__pycache__|tests|f2py)/|\.(pyi|pyc|pxd|pyx|a|c|h|cpp)$")
EXERCISES = re.compile(r"geoapp/lessons/[^/]+/exercises/", re.IGNORECASE)
NATIVE = (".so", ".pyd")
CAN_COMPILE = MAGIC_NUMBER == BYTECODE_MAGIC


def read_zip(content: bytes) -> Files:
    with ZipFile(BytesIO(content)) as archive:
        return {
            name: archive.read(name) for name in archive.namelist() if not NEEDLESS.search(name)
        }


def read_npm_package(content: bytes) -> Files:
    with tarfile.open(fileobj=BytesIO(content)) as archive:
        return {
            member.name.removeprefix("package/"): file.read()
            for member in archive
            if (file := archive.extractfile(member))
        }


def read_installed(name: str) -> Files:
    """A library's files, less those compiled for this machine and those that name its paths."""
    paths = distribution(name).files
    if not paths:
        raise InputError(f"{name} was installed without a list of its files. Install it with pip.")
    return {
        path.as_posix(): path.read_binary()
        for path in paths
        if not NEEDLESS.search(path.as_posix())
        and path.suffix not in NATIVE
        and path.name not in ("RECORD", "direct_url.json")
    }


def read_geoapp() -> Files:
    """The package, with an instructor's lessons among its own.

    The files of exercises hold their answers, so the site has only the packed course.
    """
    files = _read_folder(Path(__file__).parents[2], "geoapp")
    for slug in added():
        files |= _read_folder(folders()[slug], f"geoapp/lessons/{slug}")
    return {name: content for name, content in files.items() if not EXERCISES.match(name)}


def _read_folder(folder: Path, place: str) -> Files:
    paths = {f"/{path.relative_to(folder).as_posix()}": path for path in folder.rglob("*")}
    wanted = (name for name in paths if "/." not in name and not NEEDLESS.search(name))
    return {place + name: paths[name].read_bytes() for name in wanted if paths[name].is_file()}


def write_zip(files: Files) -> bytes:
    """Sorted and undated, so that equal files give an equal archive, which browsers have cached."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            if CAN_COMPILE and name.endswith(".py"):
                name, content = f"{name}c", _bytecode(name, content)
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
    return buffer.getvalue()


def _bytecode(name: str, source: bytes) -> bytes:
    """A .pyc file that stands in for its source (PEP 552), and spares each visitor compiling it."""
    with warnings.catch_warnings(action="ignore"):
        code = compile(source, name, "exec", dont_inherit=True, optimize=0)
    return MAGIC_NUMBER + struct.pack("<I8x", 0b01) + marshal.dumps(code)
