"""The network as a script to take away."""

from geoapp.analysis.code import numpy_script, torch_script
from geoapp.shell.card import Card, Message, action
from geoapp.shell.page import Page


@action()
def code(page: Page, message: Message) -> None:
    library = "torch" if message.get("value") == "torch" else "numpy"
    write = torch_script if library == "torch" else numpy_script
    page.download(f"{page.lesson.slug}_{library}.py", write(page.lesson).encode())


CODE = Card("code", "Code", "cards/code", actions=(code,), needs_python=True)
