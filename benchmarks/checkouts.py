"""Another checkout of this project, such as the last release, to measure in the same run."""

import subprocess
from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)


def commit_of(checkout):
    command = ["git", "rev-parse", "--short", "HEAD"]
    return subprocess.check_output(command, cwd=checkout, text=True).strip()


def has_page(checkout, path):
    return (checkout / "apps" / f"{path.partition('?')[0]}.py").exists()


def in_all(checkouts, paths):
    return [path for path in paths if all(has_page(each, path) for each in checkouts)]
