"""A visitor brings their own images: by the upload button, by Open, or by dropping a file."""

from playwright.sync_api import expect

from tests.support.gestures import open_menu
from tests.support.images import as_csv, as_idx, as_picture, as_zip, bars, choose

DROP = """([name, text, times]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text, " ".repeat(99).concat("\\n").repeat(times)], name));
  return dataTransfer;
}"""


def test_own_images_are_loaded_described_and_kept(visit):
    tab, (pixels, labels) = visit("digits"), bars()
    statement = tab.shown("statement")
    open_menu(tab, "Your images")
    choose(tab, "Upload a file…", {"labels": as_idx(labels), "images": as_idx(pixels)})
    expect(statement).to_contain_text("60 images of 8 × 8, in 3 classes")
    tab.page.keyboard.press("Escape")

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

    # Blank lines take it past the limit of an upload, so the browser has to compress it.
    dropped = tab.page.evaluate_handle(DROP, ["big.csv", as_csv(*bars(90, 5)).decode(), 250_000])
    tab.page.locator(".app").dispatch_event("drop", {"dataTransfer": dropped})
    expect(statement).to_contain_text("90 images of 5 × 5")
    open_menu(tab, "Your images")
    tab.button("Use the built-in data").click()
    expect(statement).to_be_hidden()
