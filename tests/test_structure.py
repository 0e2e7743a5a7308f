"""Rules about the source as a whole that import-linter cannot express."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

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


def test_no_modules_import_one_another():
    """Imports for annotations count too, except those of the classes that own their helpers."""
    owners = {
        "geoapp.model.lesson",
        "geoapp.shell.page",
        "geoapp.shell.layout",
        "geoapp.lessons.lab.lesson",
        "geoapp.lessons.model.lesson",
    }
    typed = grimp.build_graph("geoapp", cache_dir=None)
    running = grimp.build_graph("geoapp", cache_dir=None, exclude_type_checking_imports=True)
    imports = {
        name: (typed.find_modules_directly_imported_by(name) - owners)
        | running.find_modules_directly_imported_by(name)
        for name in typed.modules
    }
    order = list(TopologicalSorter(imports).static_order())  # Its CycleError names the circle.
    assert order.index("geoapp.course.exercise") < order.index("geoapp.course.judging")
