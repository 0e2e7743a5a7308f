"""Asks the package registries that the user's own pip and npm are set up for."""

import os
import re
import shutil
import subprocess
import sys
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path
from urllib.request import urlopen

from tqdm import tqdm

from geoapp.errors import InputError

TIMEOUT = 60  # Seconds of silence from a registry.
NPMRC_REGISTRY = re.compile(r"""^\s*registry\s*=\s*["']?([^\s"']+)""", re.MULTILINE)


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
    """npm itself is best, since it knows the user's proxies and logins. It is not needed."""
    name, version = filename.removesuffix(".tgz").split("-")
    if not registry and (npm := shutil.which("npm")):
        _run("npm", npm, "pack", f"{name}@{version}", "--pack-destination", str(folder))
    elif registry := registry or configured_npm_registry():
        _download(f"{registry.rstrip('/')}/{name}/-/{filename}", folder / filename)
    else:
        raise InputError(
            "There is no npm here, and no setting names an npm registry. Give --npm-registry URL, "
            "with the address that `npm config get registry` prints on any machine with Node.js."
        )


def configured_npm_registry() -> str | None:
    """Looks where npm would, in npm's order."""
    variables = {name.lower(): value for name, value in os.environ.items()}
    if registry := variables.get("npm_config_registry"):
        return registry
    for path in (Path(".npmrc"), Path(variables.get("npm_config_userconfig", "~/.npmrc"))):
        if (path := path.expanduser()).is_file() and (
            found := NPMRC_REGISTRY.findall(path.read_text(encoding="utf-8", errors="replace"))
        ):
            return found[-1]
    return None


def _run(tool: str, *command: str) -> None:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode:
        last_words = "\n".join(f"  {line}" for line in result.stderr.strip().splitlines()[-8:])
        raise InputError(f"{tool} failed:\n{last_words}")


def _download(url: str, path: Path) -> None:
    if not url.startswith(("https://", "http://")):
        raise InputError("The npm registry's address must start with https:// or http://.")
    try:
        with (
            urlopen(url, timeout=TIMEOUT) as response,
            tqdm.wrapattr(response, "read", response.length, leave=False, disable=None) as counted,
            path.open("wb") as file,
        ):
            shutil.copyfileobj(counted, file)
    except (OSError, ValueError, HTTPException) as error:
        raise InputError(f"The npm registry did not deliver it: {error}.") from None
