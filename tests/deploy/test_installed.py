"""Installed outside the checkout, the command works. The dependencies are this environment's."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.deploy.helpers import program, train_from_the_gallery
from tests.support.servers import ROOT, free_port, running

ENVIRONMENT = {k: v for k, v in os.environ.items() if not k.startswith(("PYTHONPATH", "GIT_"))}
OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", *OFFLINE, ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository with the files as they are now, but for those that git ignores."""
    git = [program("git"), "--git-dir", folder / "repository", "--work-tree", ROOT]
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    run(git[0], "init", "--bare", "repository", cwd=folder)
    run(*git, "add", "--all", cwd=ROOT)
    run(*git, *identity, "commit", "--no-gpg-sign", "--message", "Test", cwd=ROOT)
    return f"git+{(folder / 'repository').as_uri()}"


def install(source, folder):
    """Install into a new environment, and return its `geoapp` command."""
    venv.create(folder / "env")
    paths = sysconfig.get_paths("venv", vars={"base": folder / "env", "platbase": folder / "env"})
    Path(paths["purelib"], "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python = shutil.which("python", path=paths["scripts"])
    run(python, "-m", "pip", "install", *OFFLINE, "--ignore-installed", source, cwd=folder)
    found = run(python, "-c", "import geoapp; print(geoapp.__file__)", cwd=folder)
    assert Path(found.strip()).is_relative_to(folder)
    return shutil.which("geoapp", path=paths["scripts"])


def shipped_files(package):
    paths = (path for path in package.rglob("[!.]*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(package) for path in paths}


def test_an_installation_from_git_has_every_file(tmp_path):
    geoapp = install(git_url(tmp_path), tmp_path)
    [package] = tmp_path.glob("env/**/site-packages/geoapp")
    assert shipped_files(package) == shipped_files(ROOT / "geoapp")
    assert json.loads(run(geoapp, "train", "logic", "--json", cwd=tmp_path))["status"] == "solved"


def test_a_wheel_trains_exports_and_serves(new_tab, tmp_path):
    geoapp = install(wheel(tmp_path), tmp_path)

    assert json.loads(run(geoapp, "train", "logic", "--json", cwd=tmp_path))["status"] == "solved"
    digits = run(geoapp, "train", "digits", "--epochs", "0", "--json", cwd=tmp_path)
    assert json.loads(digits)["n_train"] == 4000
    letters = run(geoapp, "train", "letters", "--epochs", "0", "--json", cwd=tmp_path)
    assert json.loads(letters)["n_train"] == 4647

    run(geoapp, "export", "snapshot", "mixed", "--epochs", "3", "-o", "mixed.html", cwd=tmp_path)
    assert new_tab(offline=True).go((tmp_path / "mixed.html").as_uri()).epoch == 3

    port = free_port()
    command = [geoapp, "serve", "--no-browser", "--port", str(port)]
    with running(command, port, cwd=tmp_path, env=ENVIRONMENT) as server:
        train_from_the_gallery(tab := new_tab(), server.url)
        tab.page.close()


def test_the_lock_pins_every_dependency():
    lines = (ROOT / "requirements.lock").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for needed in map(Requirement, project["dependencies"]):
        pin = pins.get(canonicalize_name(needed.name))
        assert pin and pin in needed.specifier, f"{needed} is not in the lock. Run `make lock`."
