"""Compiling the site's Python ahead of time, which more than halves a visitor's wait.

Bytecode fits one version of Python. Unless that is the one running, Pyodide does it, in Node.js.
"""

import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile

from geoapp.errors import InputError
from geoapp.hosts.site.archives import Files, read_zip, write_zip
from geoapp.hosts.site.downloads import BYTECODE_MAGIC, PYODIDE_VERSION
from geoapp.model.storage.files import write_file

KEPT = (
    f"bytecode-{PYODIDE_VERSION}.zip"  # The last build's, so that the next compiles only changes.
)
COMPILER = Path(__file__).with_name("compiler.py")
IN_PYODIDE = """
import { readFileSync, writeFileSync } from "node:fs";
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide();
pyodide.FS.writeFile("sources.zip", readFileSync("sources.zip"));
pyodide.runPython(readFileSync("compiler.py", "utf8"));
writeFileSync("bytecode.zip", pyodide.FS.readFile("bytecode.zip"));
"""


def compiled(
    groups: dict[str, Files], pyodide: Files, cache: Path, note: Callable[[str], None]
) -> dict[str, Files]:
    """Return the groups of files, with a .pyc in place of each .py that could be compiled."""
    sources = {
        _key(group, name, content): content
        for group, files in groups.items()
        for name, content in files.items()
        if name.endswith(".py")
    }
    known = {key: code for key, code in _read_kept(cache / KEPT).items() if key in sources}
    if missing := {key: source for key, source in sources.items() if key not in known}:
        try:
            known |= _compile(missing, pyodide)
        except InputError as error:
            note(f"{error} The site will work, but it will be slower to start.")
        else:
            with suppress(InputError, OSError):  # A folder of packages may be read-only.
                write_file(cache / KEPT, write_zip(known))

    def swap(group: str, name: str, content: bytes) -> tuple[str, bytes]:
        code = known.get(_key(group, name, content))
        return (f"{name}c", code) if code else (name, content)

    return {
        group: dict(swap(group, *file) for file in files.items()) for group, files in groups.items()
    }


def _key(group: str, name: str, source: bytes) -> str:
    """Return a source's key in the bytecode cache: its hash, optimisation level and name.

    Python's library and numpy get the level that drops their docstrings, which are large.
    """
    optimisation = 2 if group == "stdlib" or name.startswith("numpy/") else 0
    return f"{sha256(source).hexdigest()}/{optimisation}/{name}"


def _read_kept(path: Path) -> Files:
    try:
        return read_zip(path.read_bytes())
    except (OSError, BadZipFile):
        return {}


def _compile(sources: Files, pyodide: Files) -> Files:
    files = {COMPILER.name: COMPILER.read_bytes(), "sources.zip": write_zip(sources)}
    if MAGIC_NUMBER == BYTECODE_MAGIC:
        command = [sys.executable, COMPILER.name]
    elif node := shutil.which("node"):
        command = [node, "compile.mjs"]
        files |= pyodide | {"compile.mjs": IN_PYODIDE.encode()}
    else:
        raise InputError("There is no Node.js to compile the site's Python.")
    with TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        if subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode:
            raise InputError(f"{command[0]} could not compile the site's Python. Is it too old?")
        return read_zip(Path(folder, "bytecode.zip").read_bytes())
