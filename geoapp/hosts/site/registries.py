"""Downloads from the package registries that the user's own pip and npm are set up for."""

import shutil
import subprocess
import sys
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path
from urllib.request import urlopen

from geoapp.errors import InputError

TIMEOUT = 60  # Seconds of silence from a registry.


def fetch_wheel(filename: str, folder: Path) -> None:
    name, version, _, abi, platform = filename.removesuffix(".whl").split("-")
    pip = [sys.executable, "-m", "pip"] if find_spec("pip") else [shutil.which("pip") or ""]
    if not pip[0]:
        raise InputError("There is no pip. Install it with: python -m ensurepip")
    _run(
        "pip", *pip, "download", f"{name}=={version}", "--dest", str(folder), "--quiet",
        "--no-deps", "--no-input", "--only-binary", ":all:", "--platform", platform,
        "--python-version", abi.removeprefix("cp"),
    )  # fmt: skip


def fetch_tarball(filename: str, folder: Path, registry: str | None) -> None:
    """Download a package of npm into a folder.

    The npm program knows the user's registry, proxies and logins. Without it, the user names a
    registry.
    """
    name, version = filename.removesuffix(".tgz").split("-")
    if registry:
        _download(f"{registry.rstrip('/')}/{name}/-/{filename}", folder / filename)
    elif npm := shutil.which("npm"):
        _run("npm", npm, "pack", f"{name}@{version}", "--pack-destination", str(folder))
    else:
        raise InputError(
            "That takes npm, and there is none here. Install Node.js, which brings it, "
            "or give --npm-registry URL."
        )


def _run(tool: str, *command: str) -> None:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        last_words = "\n".join(f"  {line}" for line in result.stderr.strip().splitlines()[-8:])
        raise InputError(f"{tool} failed:\n{last_words}")


def _download(url: str, path: Path) -> None:
    if not url.startswith(("https://", "http://")):
        raise InputError("The npm registry's address must start with https:// or http://.")
    try:
        with urlopen(url, timeout=TIMEOUT) as response:
            path.write_bytes(response.read())
    except (OSError, ValueError, HTTPException) as error:
        raise InputError(f"The npm registry did not deliver it: {error}.") from None
