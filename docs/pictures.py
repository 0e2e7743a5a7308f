"""Takes the gallery's thumbnails and the manual's pictures: `python -m docs.pictures [LESSON...]`.

Naming lessons retakes only their thumbnails.
"""

import io
import sys
from typing import NamedTuple

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

from geoapp.cli.lesson_sources import start_lesson
from geoapp.model.storage.links import write_link, write_query
from tests.support import chromium
from tests.support.gestures import step
from tests.support.servers import ROOT, geoapp_server
from tests.support.tabs import Tab

SIDE = 480
INSIDE_AXES = (0.08, 0.025, 0.975, 0.92)
WHOLE = (-0.04, -0.04, 1.04, 1.04)


class Shot(NamedTuple):
    settings: str = ""
    epochs: int = 0
    cards: str = "plane"  # Those to show. The first is the one to take.
    box: tuple[float, ...] = INSIDE_AXES  # The left, top, right and bottom to keep, from 0 to 1.
    width: int = 400  # Of the window. In a small one, lines and labels stay legible when shrunk.


SHOTS = {
    "matrix": Shot("show_target=false", box=(0.4, 0.09, 0.94, 0.63), width=560),
    "columns": Shot("", 200),
    "curves": Shot(
        "activation=tanh hidden=4 dataset=ripples noise=0.05", 1000, box=(0.11, 0.02, 1, 0.92)
    ),
    "rows": Shot("learning_rate=0.15 regularization_rate=0.2", 300),
    "mixed": Shot("", 400),
    "descent": Shot("learning_rate=0.85"),
    "logic": Shot("hidden=2 seed=2", 5000),
    "backprop": Shot("", 0, "network,arithmetic", WHOLE, 1000),
    "lab": Shot("dataset=pinwheel classes=5 hidden=8,8", 200),
    "depth": Shot("depth=17 gain=1.25", 0, "clouds", (0, 0.28, 0.504, 0.72), 480),
    "digits": Shot("hidden= learning_rate=0.05", 4, box=WHOLE),
    "autoencoder": Shot("", 4),
    "filters": Shot("filters=3 kernel=3 pool=8 seed=2", 2, box=WHOLE, width=480),
    "letters": Shot("dimensions=2", 15, box=(0.01, 0.01, 0.99, 0.99)),
    "attention": Shot("", 12),
    "model": Shot("", 40, box=(0.1, 0.1, 0.9, 0.9)),
}
# What is left of the gallery for the README.
ONLY_LESSONS = """
.gallery :is(.apart, .to-tour, .lessons p) { display: none !important; }
.parts { padding: 20px; row-gap: 26px; }
"""


def opened(page, server, slug, shot, cards=""):
    lesson = start_lesson(slug, shot.settings.split(), None, (), None, print)
    lesson.train(shot.epochs)
    link = write_link(lesson.run)
    query, _, weights = (link or write_query(lesson.settings)).partition("#")
    query = f"{query or '?'}&cards={cards}" if cards else query
    tab = Tab(page).go(f"{server.url}/{slug}{query}#{weights}")
    if not link:  # Its weights are too many for a link.
        step(tab, shot.epochs)
    return tab


def take_thumbnails(browser, server, slug):
    shot = SHOTS[slug]
    window = {"width": shot.width, "height": min(shot.width + 180, 700)}
    page = browser.new_page(viewport=window, device_scale_factor=2)
    tab = opened(page, server, slug, shot, f"{shot.cards},bar")
    picture = tab.picture(shot.cards.partition(",")[0])
    page.locator(".axis").evaluate_all("(all) => all.forEach((name) => name.remove())")
    for theme, name in (("light", "thumbnail"), ("dark", "thumbnail-dark")):
        page.emulate_media(color_scheme=theme)
        page.locator(f".app[data-theme={theme}]").wait_for()
        image = Image.open(io.BytesIO(picture.screenshot())).convert("RGB")
        path = ROOT / f"geoapp/lessons/{slug}/{name}.webp"
        squared(image, shot.box).save(path, quality=75, method=6)
    page.close()


def squared(image, box):
    """Return a part of an image, padded with the colour of its corner to a thumbnail's shape."""
    ground = image.getpixel((0, 0))
    left, top, right, bottom = (round(k * n) for k, n in zip(box, image.size * 2, strict=True))
    part = Image.new("RGB", (right - left, bottom - top), ground)
    part.paste(image, (-left, -top))
    return ImageOps.pad(part, (SIDE, SIDE), color=ground)


def take_page(browser, server):
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    tab = opened(page, server, "mixed", Shot())
    tab.train_past(300)  # A link would bring the weights, but not the loss curve.
    tab.button("h₄").first.click()
    tab.shown("editor").get_by_label("bias", exact=True).wait_for()
    page.mouse.move(0, 0)
    page.screenshot(path=ROOT / "docs/screenshot.png")


def take_course(browser, server):
    page = browser.new_page(viewport={"width": 1320, "height": 900})
    page.goto(server.url)
    page.add_style_tag(content=ONLY_LESSONS)
    Image.open(io.BytesIO(page.locator(".parts").screenshot())).save(
        ROOT / "docs/course.webp", quality=88
    )


def main(slugs):
    with sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        with geoapp_server() as server:
            for slug in slugs or SHOTS:
                take_thumbnails(browser, server, slug)
        with geoapp_server() as server:  # A server reads the thumbnails only once.
            take_course(browser, server)
            if not slugs:
                take_page(browser, server)


if __name__ == "__main__":
    main(sys.argv[1:])
