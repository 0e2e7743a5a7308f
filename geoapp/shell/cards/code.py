"""The network as a script to take away."""

from geoapp.analysis.code import numpy_script, torch_download
from geoapp.shell.card import Card, Message, action
from geoapp.shell.page import Page
from geoapp.slices import Slices


@action(doing="Writing the script")
def code(page: Page, message: Message) -> Slices[None]:
    if message.get("value") == "torch":
        page.download(*(yield from torch_download(page.lesson)))
    else:
        page.download(f"{page.lesson.slug}_numpy.py", numpy_script(page.lesson).encode())


CODE = Card("code", "Code", "cards/code", actions=(code,), needs_python=True)
