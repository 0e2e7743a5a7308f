"""Gathering and packing the Python files that the browser runs."""

import gzip
import json
import re
import tarfile
from importlib.metadata import distribution
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from geoapp.errors import InputError
from geoapp.model.folders import added, folders
from geoapp.model.lesson import Lesson

Files = dict[str, bytes]  # By path, with forward slashes.

# All that a page imports besides the wheels. They are pure Python, or fall back on it, so they
# are copied from this environment, and the site runs the versions that the server would.
LIBRARIES = (
    "charset-normalizer", "jinja2", "lark", "latex2mathml", "markdown-it-py", "markupsafe",
    "mdit-py-plugins", "mdurl", "param", "tomli-w",
)  # fmt: skip
WORKBOOK_LIBRARIES = ("et-xmlfile", "openpyxl")  # Fetched once the page is live.
NEEDLESS = re.compile(r"(^|/)(\.\.|__pycache__|tests|f2py)/|\.(pyi|pyc|pxd|pyx|a|c|h|cpp)$")
EXERCISES = re.compile(r"geoapp/lessons/[^/]+/exercises/", re.IGNORECASE)
# With an editor's copies, such as week1.toml~ and week1.toml.bak.
TOML = re.compile(r"\.toml(\W[^/]*)?$", re.IGNORECASE)
# Within a lesson's folder an exercise need not name its lesson, but then it has one of these lists.
EXERCISE_KEY = re.compile(
    rb"""^\W*(lesson["']?\s*=|(goals|questions|steps)["']?\s*(=\s*\[|\]\]))""", re.MULTILINE
)
NATIVE = (".so", ".pyd")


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
    """Return a library's files, less those compiled for this machine or that name its paths."""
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


def read_geoapp(*private: Path | None) -> Files:
    """Return the files of the geoapp package, with an instructor's lessons among its own.

    The files of exercises hold their answers, so they are left out wherever they lie. So is all
    of a `private` folder that lies within a lesson's, since it may hold solutions and hand-ins.
    """
    apart = [folder.resolve() for folder in private if folder]
    files = _read_folder(Path(__file__).parents[2], "geoapp", apart)
    for slug in added():
        files |= _read_folder(folders()[slug], f"geoapp/lessons/{slug}", apart)
    return {name: content for name, content in files.items() if not _is_exercise(name, content)}


def data_files(kind: type[Lesson]) -> dict[str, Path]:
    """Return a lesson's files of data, by their names among those of `read_geoapp`."""
    homes = {
        f"geoapp/lessons/{kind.slug}": folders()[kind.slug],
        "geoapp": Path(__file__).parents[2],
    }
    return {
        f"{place}/{path.resolve().relative_to(home.resolve()).as_posix()}": path
        for path in kind.data_files
        for place, home in homes.items()
        if path.resolve().is_relative_to(home.resolve())
    }


def _is_exercise(name: str, content: bytes) -> bool:
    text = content.replace(b"\0", b"") if TOML.search(name) else b""  # Notepad may write UTF-16.
    return bool(EXERCISES.match(name) or EXERCISE_KEY.search(text))


def _read_folder(folder: Path, place: str, private: list[Path]) -> Files:
    within = {each for each in private if folder.resolve() in each.parents}
    paths = {
        f"/{path.relative_to(folder).as_posix()}": path
        for path in folder.rglob("*")
        if path.is_file() and within.isdisjoint(path.resolve().parents)
    }
    wanted = (name for name in paths if "/." not in name and not NEEDLESS.search(name))
    return {place + name: paths[name].read_bytes() for name in wanted}


def write_zip(files: Files) -> bytes:
    """Return an uncompressed zip, sorted and undated so that equal files give equal bytes."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(ZipInfo(name), content)
    return buffer.getvalue()


def write_bundle(files: Files) -> bytes:
    """Return the files in gzip: a line of JSON with the names and sizes, then the contents.

    A browser inflates this as it arrives. A zip file would wait for Python, which is far slower.
    """
    names = sorted(files)
    index = json.dumps([[name, len(files[name])] for name in names]).encode()
    return gzip.compress(b"".join([index, b"\n", *map(files.__getitem__, names)]), 6, mtime=0)
