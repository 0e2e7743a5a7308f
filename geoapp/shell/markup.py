"""The templates, styles and fonts of the pages."""

import base64
import math
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined

from geoapp.data.expressions import PRESETS
from geoapp.model.editing import parts
from geoapp.model.folders import file_of
from geoapp.model.settings import as_text
from geoapp.plots import palette
from geoapp.shell.typeset import phrase, prose

HERE = Path(__file__).parent


def _load(name: str) -> tuple[str, str, None] | None:
    """Load a template for Jinja. A name such as rows:legend.html is in that lesson's folder."""
    slug, _, own = name.rpartition(":")
    path = file_of(slug, f"templates/{own}") if slug else HERE / "templates" / own
    return (path.read_text(encoding="utf-8"), str(path), None) if path and path.is_file() else None


def template_name(template: str, slug: str) -> str:
    return f"{template.replace('./', f'{slug}:')}.html"


templates = Environment(
    loader=FunctionLoader(_load),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters.update(phrase=phrase, prose=prose, as_text=as_text, log10=math.log10)


def render(template: str, **values: Any) -> str:
    """Return a template, filled in with the values.

    A name that begins with ./ is a template of the lesson that the value `slug` or `lesson` gives.
    """
    slug = (values.get("slug") or values["lesson"].slug) if template.startswith("./") else ""
    return templates.get_template(template_name(template, slug)).render(values)


render_once = lru_cache(maxsize=64)(render)  # For values that can be hashed.


def read(name: str) -> str:
    return (HERE / name).read_text(encoding="utf-8")


def read_own(slug: str, name: str) -> str:
    """Return the text of a file in a lesson's folder, or "" if there is no such file."""
    return path.read_text(encoding="utf-8-sig") if (path := file_of(slug, name)) else ""


def data_url(path: Path, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(path.read_bytes()).decode()}"


@cache
def fonts() -> dict[str, str]:
    return {
        "Geoapp Sans": data_url(HERE / "fonts/sans.woff2", "font/woff2"),
        "Geoapp Math": data_url(HERE / "fonts/math.woff2", "font/woff2"),
    }


@cache
def colour_variables() -> str:
    def block(colours: dict[str, str]) -> str:
        return "".join(f"--{name}:{colour};" for name, colour in colours.items())

    light, dark = (f"{block(palette.THEMES[t])}color-scheme:{t};" for t in ("light", "dark"))
    return (
        f":where(html.geoapp,.app){{{block(palette.NAMED)}--unit:{palette.UNITS[0]};{light}}}"
        f"@media(prefers-color-scheme:dark){{:where(html.geoapp,.app){{{dark}}}}}"
        f"[data-theme=light]{{{light}}}[data-theme=dark]{{{dark}}}"
    )


@cache
def stylesheet(*names: str) -> str:
    return colour_variables() + "".join(read(f"styles/{name}.css") for name in names)


templates.globals.update(
    parts=parts,
    presets=PRESETS,
    template_name=template_name,
    colour=palette.unit_colour,
    classes=palette.CLASSES,
    marker=palette.class_marker,
    stylesheet=stylesheet,
)
