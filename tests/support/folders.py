"""An instructor's folder of lessons, made from the tutorial's."""

import os
import shutil
import subprocess

from tests.support.servers import GEOAPP, ROOT

EXAMPLE = ROOT / "examples/lessons/study"
NAME = "exam-odds"


def copy_example(parent, name=NAME):
    shutil.copytree(EXAMPLE, parent / name, ignore=shutil.ignore_patterns("__pycache__"))
    return parent


def geoapp(*arguments, cwd=ROOT, **variables):
    command, env = [*GEOAPP, *map(str, arguments)], os.environ | variables
    return subprocess.run(
        command, cwd=cwd, env=env, capture_output=True, text=True, check=False, timeout=120
    )
