"""The bar and the Cancel of a long action."""

import numpy as np
from playwright.sync_api import expect

from tests.support.gestures import enter, field, open_menu, settled
from tests.support.servers import slow_line

SLOW, FAST = 2e5, 1e9  # Bytes a second.


def upload_rows(tab, n):
    rows = np.random.default_rng(0).normal(size=(n, 3)).round(12).tolist()
    text = "\n".join(",".join(map(str, row)) for row in ["abc", *rows])
    open_menu(tab, "Your table")
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode()}
    tab.page.locator("input[name=table]").set_input_files(file)


def cancel(tab, words):
    """Once the bar has moved."""
    expect(tab.shown("working")).to_contain_text(words)
    bar = field(tab, "Done so far").element_handle()
    tab.page.wait_for_function("(bar) => bar.value > 0", arg=bar)
    tab.shown("working").get_by_role("button", name="Cancel").click()
    expect(tab.shown("working")).to_be_hidden()


def test_an_upload_a_long_epoch_and_the_return_of_kept_work_can_each_be_cancelled(new_tab, server):
    tab, speed = new_tab(), np.array(FAST)  # The line reads it afresh for each chunk.
    with slow_line(server.port, speed) as port:
        tab.go(f"http://localhost:{port}/lab?hidden=32,32,32,32,32,32,32,32")
        speed[...] = SLOW
        upload_rows(tab, 100_000)
        cancel(tab, "Sending mine.csv")
        speed[...] = FAST
        expect(field(settled(tab), "Data")).to_have_value("circle")
        upload_rows(tab, 100_000)
        expect(tab.shown("statement")).to_contain_text("80,000 rows", timeout=60_000)
        tab.button("Done").click()

        open_menu(tab, "Training")
        enter(tab, "Batch", 1)  # An epoch is now 80,000 updates.
        tab.button("Step").click()
        cancel(tab, "Training one epoch")
        assert settled(tab).epoch == 0

        speed[...] = SLOW
        tab.page.reload()
        cancel(tab, "Bringing your work back")
        speed[...] = FAST
        expect(tab.shown("refusal")).to_contain_text("You cancelled that.")
        tab.button("Try again").click()
        expect(tab.shown("statement")).to_contain_text("80,000 rows", timeout=60_000)
        tab.page.close()
