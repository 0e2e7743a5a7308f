"""The templates, styles and fonts of the pages."""

import base64
import math
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from geoapp.lessons import parts
from geoapp.lessons.settings import as_text
from geoapp.pages.typeset import phrase, prose
from geoapp.plots import palette

HERE = Path(__file__).parent

templates = Environment(
    loader=FileSystemLoader(HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters.update(phrase=phrase, prose=prose, as_text=as_text, log10=math.log10)


def render(template: str, **values: Any) -> str:
    return templates.get_template(f"{template}.html").render(values)


render_once = lru_cache(maxsize=64)(render)  # For values that can be hashed.


def read(name: str) -> str:
    return (HERE / name).read_text(encoding="utf-8")


def data_url(name: str, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode((HERE / name).read_bytes()).decode()}"


@cache
def fonts() -> dict[str, str]:
    return {
        "Geoapp Sans": data_url("fonts/sans.woff2", "font/woff2"),
        "Geoapp Math": data_url("fonts/math.woff2", "font/woff2"),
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
    colour=palette.unit_colour,
    classes=palette.CLASSES,
    markers=palette.MARKERS,
    stylesheet=stylesheet,
)
