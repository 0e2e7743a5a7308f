"""Markdown with maths, as HTML and MathML. The browser typesets it with no script."""

import html
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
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
    try:
        root = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # Its errors share no base class. A slip in a prompt shows as it was typed.
        return str(Markup("<code>{}</code>").format(latex))
    # The library's own writer would let markup in \text{} through, and an exercise's is a user's.
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib = {
            k: v for k, v in element.attrib.items() if k not in ("href", "style", "xmlns")
        }
        if element.tag == "mo" and element.text in ("|", "/", "."):  # As TeX sets them.
            element.attrib |= {"lspace": "0", "rspace": "0"}
    return tostring(root, encoding="unicode", short_empty_elements=False)


def new_markdown() -> MarkdownIt:
    plain = MarkdownIt("js-default").disable("image")
    return plain.use(dollarmath_plugin, renderer=mathml, allow_labels=False)


_markdown = new_markdown()


@lru_cache(maxsize=64)
def prose(text: str) -> Markup:
    return Markup(_markdown.render(text))


@lru_cache(maxsize=1024)
def phrase(text: str) -> Markup:
    return Markup(_markdown.renderInline(text))
