"""Writes docs/settings.md from the lessons' declarations: `python -m docs.settings`."""

from pathlib import Path

from geoapp.model.folders import lessons
from geoapp.model.settings import as_text

PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """\
# Settings

A setting has one name in a link (`/logic?hidden=4,2`), after `--set`, in a saved run and in Python.
Changing one starts the run again from the same seed, unless it keeps the weights. In a page, Reset
and the controls for layers and activation also draw a new seed.

`python -m docs.settings` writes this page from the declarations in `geoapp/lessons/`.
"""


def reference():
    lines = [INTRODUCTION]
    for slug, kind in lessons().items():
        lines += [
            f"## {slug}\n",
            "| Name | Default | Values | Keeps the weights | Meaning |",
            "|---" * 5 + "|",
        ]
        for name, setting in kind.declared().items():
            default = f"`{text}`" if (text := as_text(setting.default)) else ""
            keeps = "yes" * (name in kind.with_role("steering", "display"))
            lines.append(
                f"| `{name}` | {default} | {setting.allowed()} | {keeps} | {setting.doc} |"
            )
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
