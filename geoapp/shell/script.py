"""The page's ES modules, packed for a browser unchanged and with no request of their own."""

from functools import cache
from pathlib import Path
from typing import Literal
from urllib.parse import quote

FOLDER = Path(__file__).parent / "js"
# Harmless in a data: URL and in an HTML script. The less is escaped, the smaller a page.
UNESCAPED = " !$()*+,/:;=?@[]^`{|}"


def modules(entry: str) -> dict[str, str]:
    """Return the source of a module and of all that it imports, by their paths."""
    sources = {
        p.relative_to(FOLDER).as_posix(): p.read_text("utf-8") for p in sorted(FOLDER.rglob("*.js"))
    }
    needed = [entry]
    for user in needed:  # The list grows as it is read.
        needed += [n for n in sources if n not in needed and f'/{n}";' in sources[user]]
    return {name: sources[name] for name in needed}


@cache
def import_map(entry: str) -> dict[Literal["imports", "scopes"], dict[str, str]]:
    """Return the import map that lets a page import "geoapp/ENTRY".

    A snapshot or a notebook has no server to ask for files, so each module's address is a data: URL
    that holds its source.
    """
    return {"imports": {f"geoapp/{n}": _data_url(n, text) for n, text in modules(entry).items()}}


def standalone(entry: str) -> str:
    """Return a module's source with data: URLs in its imports, as a worker has no import map."""
    source = modules(entry)[entry]
    for name, address in import_map(entry)["imports"].items():
        source = source.replace(f'"{name}";', f'"{address}";')
    return source


def _data_url(name: str, source: str) -> str:
    label = f"//# sourceURL=geoapp:///{name}"  # Its name in stack traces and developer tools.
    return f"data:text/javascript,{quote(source + label, safe=UNESCAPED)}"
