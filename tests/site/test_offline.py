"""Later visits: with a host that has not changed, with none, and with a new build."""

import re
import shutil

from playwright.sync_api import expect

from tests.support.gestures import downloaded, step
from tests.support.servers import free_port
from tests.support.sites import ADDRESS, SUB_PATH, SiteTab, hosting, kept_offline

KEPT = """async () => {
  const all = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
  const requests = await Promise.all(all.map((cache) => cache.keys()));
  return requests.flat().map((request) => request.url.split("/").pop());
}"""
NEIGHBOUR = "caches.open('other').then((cache) => cache.put('/theirs', new Response('')))"


def rebuild(folder):
    """What a new build does, without the wait: a file changes its name, and so do all pages."""
    [old] = folder.glob("assets/geoapp-*.bin")
    new = old.rename(old.with_name("geoapp-new.bin"))
    for page in folder.rglob("index.html"):
        text = page.read_text(encoding="utf-8").replace(old.name, new.name)
        text = re.sub(r'"build": "\w+"', '"build": "the-new-build"', text)
        page.write_text(text.replace("Rows \\u00b7", "New rows \\u00b7"), encoding="utf-8")
    return old.name, new.name


def test_a_site_is_downloaded_once_and_a_new_build_keeps_the_work(browser, host_root, tmp_path):
    folder, port = shutil.copytree(host_root / SUB_PATH, tmp_path / SUB_PATH), free_port()
    rows = f"http://localhost:{port}{ADDRESS}rows/"
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        tab = SiteTab(context.new_page())
        with hosting(tmp_path, port) as host:
            step(tab.go(rows), 2)
            kept_offline(tab.page).evaluate(NEIGHBOUR)
            first_visit = host.log.read_text()
            assert tab.go(rows).epoch == 2
            kept_offline(tab.page)
            assert '" 200 ' not in host.log.read_text().removeprefix(first_visit)

            old, new = rebuild(folder)
            assert tab.go(rows).epoch == 2
            expect(tab.page).to_have_title(re.compile("^New rows"))
            kept = kept_offline(tab.page).evaluate(KEPT)
            assert (old in kept, new in kept, "theirs" in kept) == (False, True, True)

        context.set_offline(True)
        step(tab.go(rows.replace("rows/", "logic?seed=3")))
        assert downloaded(tab, tab.button("Export")).suggested_filename.endswith(".html")
        assert tab.switch("rows").epoch == 2
        expect(tab.page).to_have_title(re.compile("^New rows"))
        assert not tab.faults
