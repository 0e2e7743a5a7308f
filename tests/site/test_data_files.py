"""A lesson's data are downloaded only by those who open it, and are then there offline."""

import gzip

from playwright.sync_api import expect

from geoapp import DigitLesson
from geoapp.data.images.mnist import DIGITS_FILE
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from tests.support.gestures import downloaded
from tests.support.images import as_csv, as_picture, as_zip, bars, choose
from tests.support.sites import ADDRESS, SUB_PATH, SiteTab, hosting, kept_offline, read_bundle


def test_the_digits_come_with_their_lesson_and_own_images_work(browser, host_root):
    site = host_root / SUB_PATH
    [asset] = (
        path for path in site.glob("assets/*") if path.read_bytes() == DIGITS_FILE.read_bytes()
    )
    assert not [name for name in read_bundle(site, "geoapp") if name.endswith(".npz")]
    lesson = DigitLesson(hidden=())
    lesson.train(2)
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        tab = SiteTab(context.new_page())
        with hosting(host_root) as host:
            kept_offline(tab.go(f"{host.url}{ADDRESS}rows/").page)
            assert asset.name not in host.log.read_text()
            choose(
                tab, "Open", {"run.json": write_run(lesson.run).encode()}
            )  # Python asks for them.
            tab.page.wait_for_url("**/digits/**")
            expect(tab.shown("epoch")).to_have_text("2")
            kept_offline(tab.ready().page)

        context.set_offline(True)
        tab.page.reload()
        tab.ready().train_past(2)
        choose(tab, "Open", {"bad.zip": as_zip({"a/1.png": b"no picture"})})
        expect(tab.page.get_by_text("“a/1.png”: It is damaged")).to_be_visible()
        pixels, labels = bars(240)
        pictures = {f"{labels[k]}/{k}.png": as_picture(255 - pixels[k]) for k in range(240)}
        choose(tab, "Open", {"mine.zip": as_zip(pictures)})
        expect(tab.shown("statement")).to_contain_text("240 images of 8 × 8, in 3 classes")
        images = read_run(downloaded(tab, tab.button("Save")).path().read_bytes()).own["images"]
        assert sorted(map(bytes, images.pixels)) == sorted(map(bytes, pixels))
        choose(tab, "Open", {"mine.csv.gz": gzip.compress(as_csv(*bars()))})
        expect(tab.shown("statement")).to_contain_text("60 images of 8 × 8")
        assert not tab.faults
