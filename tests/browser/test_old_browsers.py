"""Chromium, made to lack what an older browser lacks."""

import pytest
from playwright.sync_api import expect

from geoapp import LogicLesson
from geoapp.hosts.snapshot import snapshot
from tests.support.gestures import selected, tap

TOO_OLD = "This browser is too old"
UNSUPPORTED = """{
  const { supports } = CSS;
  CSS.supports = (...parts) => !parts.join().includes("%s") && supports(...parts);
}"""
LACKS = {
    "Chrome 110": UNSUPPORTED % "color-mix(",
    "Firefox 120": UNSUPPORTED % ":has(",
    "Safari 16.3": "HTMLScriptElement.supports = (type) => type !== 'importmap'",
    "Internet Explorer": "delete window.CSS",
}
# Each of these is missing from at least one of the oldest browsers that docs/running.md names.
WITHOUT_THE_NEWER = """{
  const iterators = Iterator.prototype;
  for (const [owner, names] of [
    [window, "Iterator navigation requestIdleCallback scheduler CloseWatcher Float16Array"],
    [Map, "groupBy"], [Object, "groupBy"], [Array, "fromAsync"], [Promise, "withResolvers try"],
    [URL, "canParse parse"], [AbortSignal, "any"], [RegExp, "escape"], [Uint8Array, "fromBase64"],
    [Uint8Array.prototype, "toBase64"], [Blob.prototype, "bytes"], [Response.prototype, "bytes"],
    [ArrayBuffer.prototype, "transfer resize"], [Document.prototype, "startViewTransition"],
    [Element.prototype, "checkVisibility moveBefore setHTMLUnsafe computedStyleMap"],
    [HTMLElement.prototype, "showPopover hidePopover"],
    [Set.prototype, "union intersection difference isSubsetOf isSupersetOf isDisjointFrom"],
    [iterators, "map filter flatMap forEach some every find reduce take drop toArray"],
  ]) for (const name of names.split(" ")) delete owner[name];
}"""


def told_and_nothing_else(page):
    expect(page.get_by_role("alert")).to_contain_text(TOO_OLD)
    page.wait_for_function("document.readyState === 'complete'")
    assert page.locator("body > :not(script)").count() == 1


@pytest.mark.parametrize("lack", LACKS.values(), ids=LACKS)
def test_a_snapshot_tells_each_older_browser_so(new_tab, tmp_path, lack):
    (file := tmp_path / "logic.html").write_bytes(snapshot(LogicLesson()))
    tab = new_tab()
    tab.page.add_init_script(lack)
    tab.go(file.as_uri(), lesson=False, wait_until="commit")
    told_and_nothing_else(tab.page)


@pytest.mark.parametrize("path", ["", "logic"])
def test_a_served_page_does_too(new_tab, server, path):
    tab = new_tab()
    tab.page.add_init_script(LACKS["Firefox 120"])
    tab.go(f"{server.url}/{path}", lesson=False, wait_until="commit")
    told_and_nothing_else(tab.page)


def test_a_lesson_needs_nothing_that_the_oldest_browsers_lack(new_tab, server):
    tab = new_tab()
    tab.page.add_init_script(WITHOUT_THE_NEWER)
    tab.go(f"{server.url}/mixed").train_past(2)
    expect(tab.page.get_by_text(TOO_OLD)).to_be_hidden()
    tap(tab, "network", "neurons", "1:0")
    expect(selected(tab)).to_have_text("Unit h₁")
    with tab.page.expect_download():
        tab.button("Save").click()
    tab.page.reload()
    assert tab.ready().epoch > 2
