"""Markdown with maths, as HTML and MathML. The browser typesets it with no script."""

from functools import lru_cache
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Each of these, as in \unit{w_j}, gives a symbol the colour that it has in the pictures.
COLOURS = ("unit", "one", "two", "positive", "negative", "accent")


def mathml(latex: str, options: dict[str, Any]) -> str:
    for colour in COLOURS:
        latex = latex.replace(f"\\{colour}{{", f"\\class{{{colour}}}{{")
    # As operators, these would stretch or be spaced like a relation.
    latex = (
        latex.replace("^*", r"^\ast")
        .replace(r"\lVert", r"\text{‖}")
        .replace(r"\rVert", r"\text{‖}")
    )
    return convert(latex, display="block" if options["display_mode"] else "inline")


_markdown = MarkdownIt("js-default").use(dollarmath_plugin, renderer=mathml, allow_labels=False)


@lru_cache(maxsize=64)
def prose(text: str) -> Markup:
    return Markup(_markdown.render(text))


@lru_cache(maxsize=1024)
def phrase(text: str) -> Markup:
    return Markup(_markdown.renderInline(text))
