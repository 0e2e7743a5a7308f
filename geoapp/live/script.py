"""The page's JavaScript as one import-free module, which is what every host can load."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent / "js"
IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.]+)";\n', re.MULTILINE)


@cache
def bundle(entry: str) -> str:
    """A file and all that it imports, each once, with what is imported first."""
    texts: dict[str, str] = {}

    def visit(name: str) -> None:
        text = (FOLDER / name).read_text(encoding="utf-8")
        for needed in IMPORT.findall(text):
            visit(needed)
        texts.setdefault(name, IMPORT.sub("", text))

    visit(entry)
    return "\n".join(texts.values())
