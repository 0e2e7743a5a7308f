"""What a page is given of the JavaScript."""

import re
from urllib.request import urlopen

import pytest

from geoapp.shell.script import FOLDER, import_map, modules, standalone

PAGES = ("backends/component.js", "gallery/gallery.js", "backends/player.js", "site/site.js")
WORKERS = ("site/worker.js", "site/service-worker.js")
IMPORTED = re.compile(r"""^(?:import|export|\}) .*?from ["'](.+)["']""", re.MULTILINE)


@pytest.mark.parametrize("entry", PAGES)
def test_a_page_gets_just_the_modules_that_it_imports_and_each_unchanged(entry):
    imports, wanted = import_map(entry)["imports"], {f"geoapp/{entry}"}
    for name, address in imports.items():
        source = (FOLDER / name.removeprefix("geoapp/")).read_text(encoding="utf-8")
        assert address.startswith("data:")
        with urlopen(address) as response:
            assert response.read().decode().startswith(source)
        wanted |= set(IMPORTED.findall(source))
    assert imports.keys() == wanted


def test_the_workers_need_no_import_map():
    addresses = IMPORTED.findall(standalone("site/worker.js"))
    for address, name in zip(addresses, ("assets", "pictures"), strict=True):
        with urlopen(address) as response:
            imported = response.read().decode()
        assert imported.startswith((FOLDER / f"site/{name}.js").read_text(encoding="utf-8"))
        assert not IMPORTED.search(imported)
    assert modules("site/service-worker.js").keys() == {"site/service-worker.js"}


def test_every_module_is_used():
    used = {name for entry in (*PAGES, *WORKERS) for name in modules(entry)}
    assert used == {path.relative_to(FOLDER).as_posix() for path in FOLDER.rglob("*.js")}
