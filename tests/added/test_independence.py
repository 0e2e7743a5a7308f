"""All that is about a shipped lesson is in its folder."""

import ast
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.lessons import LESSONS
from tests.support.servers import ROOT

PACKAGE = ROOT / "geoapp"
TRY_THE_REST = """
import sys
from pathlib import Path
import geoapp
from geoapp.cli.command import geoapp as command
from geoapp.course.catalogue import load_course
from geoapp.hosts.unattended import unattended_page
from geoapp.model.folders import lessons
from geoapp.shell.gallery import gallery
from geoapp.shell.host import Host
from geoapp.shell.scene import page_markup

assert Path(geoapp.__file__).parent == Path.cwd() / "geoapp"
host = Host(course=load_course)
for slug, kind in lessons().items():
    command(["train", slug, "--epochs", "1"], standalone_mode=False)
    page = unattended_page(kind(), host, geoapp.cards(kind()))
    assert page.channel.feed.changes()["epoch"] == 0
    markup = page_markup(kind, host)
    assert not [gone for gone in sys.argv[1:] if f'href="{gone}"' in markup]
print(gallery(host))
"""


@pytest.mark.parametrize("half", [0, 1])
def test_the_rest_works_without_every_other_lesson(half, tmp_path):
    """That no lesson imports another is import-linter's to check."""
    gone, copy = list(LESSONS)[half::2], shutil.copytree(PACKAGE, tmp_path / "geoapp")
    lines = (copy / "__init__.py").read_text(encoding="utf-8").splitlines(keepends=True)
    for slug in gone:
        shutil.rmtree(copy / "lessons" / slug)
        lines = [line for line in lines if LESSONS[slug].__name__ not in line]
    (copy / "__init__.py").write_text("".join(lines), encoding="utf-8")

    command = [sys.executable, "-X", "utf8", "-c", TRY_THE_REST, *gone]
    result = subprocess.run(
        command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=False
    )
    assert result.returncode == 0, result.stderr
    rest = [name for name in LESSONS if name not in gone]
    assert re.findall(r"^(\w+), epoch 1", result.stdout, re.MULTILINE) == rest
    assert set(re.findall(r'data-lesson="(\w+)"', result.stdout)) == set(rest)


def outside_lessons(*suffixes):
    paths = (path for path in PACKAGE.rglob("*") if path.suffix in suffixes)
    outside = (path for path in paths if not path.is_relative_to(PACKAGE / "lessons"))
    return {p: p.read_text(encoding="utf-8") for p in outside if p != PACKAGE / "__init__.py"}


def test_no_other_source_names_a_lessons_class():
    names = re.compile("|".join(kind.__name__ for kind in LESSONS.values()))
    assert not [
        path for path, text in outside_lessons(".py", ".html").items() if names.search(text)
    ]


def test_no_other_python_compares_anything_with_a_lessons_name():
    found = [
        f"{path}, line {node.lineno}"
        for path, text in outside_lessons(".py").items()
        for test in ast.walk(ast.parse(text))
        if isinstance(test, ast.Compare | ast.MatchValue) or "lesson_named(" in _called(test)
        for node in ast.walk(test)
        if isinstance(node, ast.Constant) and node.value in LESSONS
    ]
    assert not found


def _called(node):
    return f"{ast.unparse(node.func)}(" if isinstance(node, ast.Call) else ""


def test_no_script_or_template_does():
    comparison = re.compile(rf"""(==|!=|\bin)\s*[(\[]?["']({"|".join(LESSONS)})["']""")
    sources = outside_lessons(".js", ".html")
    assert not [path for path, text in sources.items() if comparison.search(text)]
