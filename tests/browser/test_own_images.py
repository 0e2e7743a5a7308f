"""A visitor brings their own images: by the upload button, by Open, or by dropping a file."""

import gzip

from playwright.sync_api import expect

from geoapp.shell.script import standalone
from tests.support.gestures import open_menu
from tests.support.images import as_csv, as_idx, as_picture, as_zip, bars, choose

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  return dataTransfer;
}"""
FIT = """async ([source, text, limit]) => {
  const { fitted } = await import(`data:text/javascript,${encodeURIComponent(source)}`);
  const { blobs, share } = await fitted([new File([text], "a.csv")], limit);
  return [[...new Uint8Array(await blobs[0].arrayBuffer())], share];
}"""


def test_own_images_are_loaded_described_and_kept(visit):
    tab, (pixels, labels) = visit("digits"), bars()
    statement = tab.shown("statement")
    open_menu(tab, "Your images")
    choose(tab, "Upload a file…", {"labels": as_idx(labels), "images": as_idx(pixels)})
    expect(statement).to_contain_text("60 images of 8 × 8, in 3 classes")

    names = ("<b>top", "middle", "low")
    pictures = {f"{names[k % 3]}/{k}.png": as_picture(255 - pixels[k]) for k in range(30)}
    choose(tab, "Open", {"mine.zip": as_zip(pictures)})
    expect(statement).to_contain_text("30 images were dark on light")
    tab.train_past(0)
    choose(tab, "Open", {"wrong.csv": b"1,2,3\n"})
    expect(tab.page.get_by_text("“wrong.csv” was not loaded. Its first line")).to_be_visible()
    tab.page.reload()
    assert tab.ready().epoch > 0
    expect(statement).to_contain_text("30 images of 8 × 8")
    tab.open_tab("mistakes")
    expect(tab.page.locator("[data-card=mistakes]")).to_contain_text("<b>top")

    dropped = tab.page.evaluate_handle(DROP, ["big.csv", as_csv(*bars(90, 5)).decode()])
    tab.page.locator(".app").dispatch_event("drop", {"dataTransfer": dropped})
    expect(statement).to_contain_text("90 images of 5 × 5")
    open_menu(tab, "Your images")
    tab.button("Use the built-in data").click()
    expect(statement).to_be_hidden()

    source = standalone("files/fitting.js")
    content = as_csv(*bars(6000, 5), head=["label", *range(25)])
    (whole, all_of_it), (thin, share) = (
        tab.page.evaluate(FIT, [source, content.decode(), n]) for n in (200_000, 40_000)
    )
    assert (gzip.decompress(bytes(whole)), all_of_it) == (content, 1)
    lines, sent = content.splitlines(), gzip.decompress(bytes(thin)).splitlines()
    assert set(sent) < set(lines) and sent[0] == lines[0] and lines.index(sent[-1]) > 5900
    assert 0.6 * share < len(sent) / 6000 <= share < 1
