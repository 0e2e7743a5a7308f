"""Rules about the source as a whole that import-linter cannot express."""

import ast
from collections import defaultdict
from pathlib import Path

import geoapp

PACKAGE = Path(geoapp.__file__).parent


def test_no_class_name_has_two_meanings():
    homes = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(path.relative_to(PACKAGE).as_posix())
    assert homes["Lesson"] == ["model/lesson.py"]
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
