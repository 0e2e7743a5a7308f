"""Rules for the pages' source that Chromium alone would never enforce."""

import re

import pytest

from geoapp.shell import markup
from tests.support.servers import ROOT

STYLES = "".join(path.read_text("utf-8") for path in sorted((ROOT / "geoapp").rglob("*.css")))


def modules_with(pattern):
    modules = (ROOT / "geoapp/shell/js").rglob("*.js")
    return {path.name for path in modules if re.search(pattern, path.read_text("utf-8"))}


def test_one_module_writes_the_history_and_one_copies():
    assert modules_with(r"history\.(replace|push)State") == {"tab-history.js"}
    assert modules_with("execCommand") == {"clipboard.js"}


@pytest.mark.parametrize("name", ["user-select", "backdrop-filter"])
def test_a_property_that_safari_prefixes_comes_with_its_prefix(name):
    assert STYLES.count(f"{name}:") == 2 * STYLES.count(f"-webkit-{name}:") > 0


def test_the_styles_have_no_syntax_that_the_oldest_browsers_would_drop():
    newer = r"&|@scope|@starting-style|light-dark\(|subgrid|@container style|:popover-open"
    newer += r"|(?<!gradient)\(from "  # A relative colour.
    assert not re.findall(newer, STYLES)


def test_no_style_divides_by_a_length():
    sums = re.findall(r"(?:calc|min|max|clamp)\([^;]*", STYLES)
    assert sums and not [each for each in sums if re.search(r"/ [\d.]+[a-z]", each)]


def test_the_manual_names_the_browsers_that_the_page_asks_for():
    versions = re.findall(
        r"(?:Edge|Firefox|Safari) [\d.]*\d", markup.read("templates/documents/too_old.html")
    )
    manual = (ROOT / "docs/running.md").read_text("utf-8")
    assert len(versions) == 3 and all(version in manual for version in versions)
