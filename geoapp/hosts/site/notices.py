"""The licences of all that the site bundles, as one text."""

import re
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from geoapp.data.shipped import licence_of
from geoapp.hosts import snapshot
from geoapp.hosts.site.archives import Files
from geoapp.hosts.site.downloads import PYODIDE_VERSION

LICENCE = re.compile(r"\.dist-info/(licenses/.*[^/]|LICEN[CS]E.*|COPYING.*)$")
CREDIT = re.compile(r"(Author|License|License-Expression|Home-page|Project-URL): ")
PYODIDE = f"""\
Pyodide is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide/tree/{PYODIDE_VERSION}
It is built with Emscripten (MIT licence): https://github.com/emscripten-core/emscripten
It holds CPython, with the software that CPython includes: https://docs.python.org/3/license.html
Here its scripts are renamed, and its standard library is repacked and may be compiled."""


def notices(libraries: Files, data: Iterable[Path]) -> str:
    texts = {f"Pyodide {PYODIDE_VERSION}": PYODIDE}
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):  # The second is Windows's.
        if (path := Path(folder, "LICENSE.txt")).is_file():
            texts["Python"] = path.read_text(encoding="utf-8")
    texts["BokehJS and the fonts"] = snapshot.notices()
    for path in data:
        if licence_of(path).is_file():
            texts[path.name] = licence_of(path).read_text(encoding="utf-8")
    for name in sorted(libraries, key=str.lower):
        if LICENCE.search(name):
            texts[name.replace(".dist-info/", ": ")] = libraries[name].decode(errors="replace")
        elif name.endswith(".dist-info/METADATA"):  # Some libraries only name their licence.
            lines = libraries[name].decode().splitlines()
            texts[name.split(".dist-info")[0]] = "\n".join(filter(CREDIT.match, lines))
    sections = (f"{title}\n{'=' * len(title)}\n\n{text.strip()}\n" for title, text in texts.items())
    return "\n\n".join(["This site was made with Neural Geometry. It bundles:\n", *sections])
