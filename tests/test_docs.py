import os
import pkgutil
import re
import shutil
import subprocess
import sys

import pytest

from docs import settings
from tests.support.folders import EXAMPLE
from tests.support.servers import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These look like paths, but are the reader's own, an export's, or no path at all.
NOT_OURS = re.compile(
    r"""[/~#]|"?\d+/\d|\./|\.venv|\.github|(mine|public|assets)/|.*(index\.html|://|[A-Z…])"""
)
OUTCOMES = {"programmers.md": 'assert lesson.status == "solved"'}


def read(path):
    return path.read_text(encoding="utf-8")


def blocks(text, language=r"\w+"):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def test_the_reference_of_settings_is_up_to_date():
    assert read(settings.PAGE) == settings.reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_page_is_listed_and_its_links_lead_somewhere(page):
    assert page == PAGES[0] or f"(docs/{page.name})" in read(PAGES[0])
    for target in re.findall(r"\]\((?!\w+:|#)([^)#]+)", read(page)):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_path_and_module_that_a_page_names_exists(page):
    words = set(re.findall(r"`([^`\s]+)`", read(page)))
    paths = {word for word in words if re.search(r"/|\w\.(py|js|css|html|md|toml|webp)$", word)}
    homes = (ROOT, ROOT / "geoapp", EXAMPLE, ROOT / "geoapp/lessons/columns")
    missing = {
        path
        for path in paths
        if not NOT_OURS.match(path) and not any(any(home.glob(path)) for home in homes)
    }
    assert not missing
    for name in re.findall(r"`(geoapp(?:\.\w+)+)[`(]", read(page)):
        pkgutil.resolve_name(name)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(read(page), "python")], ids=lambda page: page.name
)
def test_the_python_examples_run(page, tmp_path):
    """Those of one page run in turn, as the cells of a notebook would."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    source = "\n".join([*blocks(read(page), "python"), OUTCOMES.get(page.name, "")])
    (tmp_path / "cells.py").write_text(source, encoding="utf-8")
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "cells.py"], cwd=tmp_path, env=env, check=True, timeout=120)


def test_the_tutorial_shows_every_file_of_its_lesson_as_it_is():
    steps = re.findall(
        r"^## \d\. [^\n]*`(\S+)`\n(.*?)(?=^## \d|^## Using it)",
        read(ROOT / "docs/lessons.md"),
        re.DOTALL | re.MULTILINE,
    )
    shown = {name: "\n\n".join(blocks(step, r"(?!sh)\w+")) for name, step in steps}
    files = [path for path in EXAMPLE.rglob("*.*") if path.suffix not in (".pyc", ".webp")]
    assert shown == {path.relative_to(EXAMPLE).as_posix(): read(path) for path in files}
    assert sum(read(path).count("\n") for path in EXAMPLE.glob("*.py")) < 100
