"""Takes the README's screenshot and the gallery's thumbnails: `python -m docs.pictures`."""

import io

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

from geoapp.cli.lesson_sources import start_lesson
from geoapp.model.storage.links import write_link, write_query
from tests.support import chromium
from tests.support.gestures import step
from tests.support.servers import ROOT, geoapp_server
from tests.support.tabs import Tab

# The lesson, its settings and epochs, and the picture to take.
THUMBNAILS = (
    ("rows", ["learning_rate=0.15", "regularization_rate=0.2"], 300, "plane"),
    ("matrix", ["show_target=false"], 0, "plane"),
    ("curves", ["activation=tanh", "hidden=4", "dataset=ripples", "noise=0.05"], 1000, "plane"),
    ("columns", [], 200, "plane"),
    ("mixed", [], 400, "plane"),
    ("descent", ["learning_rate=0.85"], 0, "plane"),
    ("logic", ["hidden=2", "seed=2"], 5000, "plane"),
    ("backprop", [], 0, "network"),
    ("lab", ["dataset=pinwheel", "classes=5", "hidden=8,8"], 200, "plane"),
    ("depth", ["depth=11", "gain=1.15"], 0, "clouds"),
    ("digits", ["hidden=", "learning_rate=0.05"], 4, "plane"),
    ("autoencoder", [], 4, "plane"),
    ("filters", ["filters=3", "kernel=3", "pool=8", "seed=2"], 2, "plane"),
    ("letters", ["dimensions=2"], 15, "plane"),
    ("attention", [], 20, "plane"),
)
AXES = (24, 6, 6, 24)  # Pixels to cut from the left, top, right and bottom.


def opened(browser, server, slug, settings, epochs, **options):
    lesson = start_lesson(slug, settings, None, (), None, print)
    lesson.train(epochs)
    page = browser.new_page(viewport={"width": 1440, "height": 900}, **options)
    if link := write_link(lesson.run):
        return Tab(page).go(f"{server.url}/{slug}{link}")
    tab = Tab(page).go(f"{server.url}/{slug}{write_query(lesson.settings)}")
    step(tab, epochs)  # Its weights are too many for a link.
    return tab


def main():
    with geoapp_server() as server, sync_playwright() as playwright:
        browser = chromium.launch(playwright)
        for slug, settings, epochs, name in THUMBNAILS:
            tab = opened(browser, server, slug, settings, epochs, device_scale_factor=2)
            tab.page.locator(".axis").evaluate_all("(all) => all.forEach((name) => name.remove())")
            image = Image.open(io.BytesIO(tab.picture(name).screenshot())).convert("RGB")
            has_axes = name != "network" and slug not in ("depth", "digits", "filters", "letters")
            left, top, right, bottom = (2 * (side + 1) * has_axes for side in AXES)
            left += 24 * (slug == "curves")  # A picture that is not square has a wider axis.
            image = image.crop((left, top, image.width - right, image.height - bottom))
            square = ImageOps.pad(image, (480, 480), color=image.getpixel((0, 0)))
            square.save(ROOT / f"geoapp/lessons/{slug}/thumbnail.webp", quality=82)

        tab = opened(browser, server, "mixed", [], 0)
        tab.train_past(300)
        tab.button("h₄").first.click()
        tab.shown("editor").get_by_label("bias", exact=True).wait_for()
        tab.page.mouse.move(0, 0)
        tab.page.screenshot(path=ROOT / "docs/screenshot.png")


if __name__ == "__main__":
    main()
