"""One piece of work counts: the tile opens it, the status describes it and Hand in all takes it."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect

from geoapp.course.files.reading import read_exercise
from geoapp.model.storage.links import write_link
from tests.support import chromium
from tests.support.gestures import downloaded, field, open_file, settled, step
from tests.support.homework import FILES, check_counts, hand_in_all, identify, tile
from tests.support.servers import geoapp_server
from tests.support.sites import hosting
from tests.support.tabs import Tab

PLAIN, VARIED = "logic?exercise=plain", "logic?exercise=varied"
SAFARI = "Object.defineProperty(Navigator.prototype, 'vendor', { value: 'Apple Computer, Inc.' });"
COUNT_REQUESTS = "StorageManager.prototype.persist = async () => { window.asked = true; };"
NOTE_CONNECTIONS = """{
  window.connections = new Set();
  const { transaction } = IDBDatabase.prototype;
  IDBDatabase.prototype.transaction = function (...given) {
    connections.add(this);
    return transaction.apply(this, given);
  };
}"""
COOKIES_BLOCKED = """{
  const refuse = function () { throw new DOMException("", "SecurityError"); };
  window.BroadcastChannel = IDBFactory.prototype.open = refuse;
  for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get: refuse });
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("homework")
    for name, text in FILES.items():
        (folder / f"{name}.toml").write_text(text)
    return folder


@pytest.fixture(scope="module")
def url(folder):
    with geoapp_server("--exercises", folder, "--only-exercises") as server:
        yield server.url
        assert "Traceback" not in server.log.read_text()


def test_an_idle_tab_and_a_posted_address_displace_nothing(url, folder, new_tab):
    idle = new_tab().go(f"{url}/{PLAIN}")
    posted = idle.page.url
    busy = new_tab(idle.page.context).go(posted)
    field(busy, "Learning rate").fill("0.25")
    step(busy, 3)
    field(busy, "Explain it.").fill("Because.")
    expect(idle.shown("superseded")).to_contain_text("This work does not")
    field(idle, "Your name").fill("Zoë")

    start = write_link(read_exercise(folder / "plain.toml").start, exercise="plain")
    for address in (posted, f"{url}/logic{start}"):
        assert busy.go(url, lesson=False).go(address).epoch == 3
    expect(busy.shown("passed_link")).to_be_visible()
    gallery = new_tab(idle.page.context).go(url, lesson=False)
    check_counts(gallery, 3, "Because.")
    expect(gallery.page.locator(".recent li")).to_have_count(1)

    idle.button("Show that work").click()
    expect(idle.shown("epoch")).to_have_text("3")
    expect(idle.shown("superseded")).to_be_hidden()
    busy.button("Open that instead").click()
    expect(busy.shown("epoch")).to_have_text("0")
    check_counts(gallery, 0, "Because.")


def test_a_new_identifier_has_no_name_or_text_and_the_file_brings_all_back(url, new_tab):
    tab = new_tab().go(f"{url}/{PLAIN}")
    step(tab, 1)
    identify(tab.go(f"{url}/{VARIED}"), "s1")
    step(tab, 2)
    field(tab, "Explain it.").fill("Mine.")
    field(tab, "Your name").fill("Ann")
    for identifier, name, answer in (("s2", "", ""), ("s1", "Ann", "Mine.")):
        tab.button("Change the identifier").click()
        identify(tab, identifier)
        expect(field(tab, "Your name")).to_have_value(name)
        expect(field(tab, "Explain it.")).to_have_value(answer)
    handed = hand_in_all(tab.go(url, lesson=False))

    elsewhere = new_tab().go(f"{url}/rows")
    lost = handed | {"hand_ins": [*handed["hand_ins"], {"exercise": "gone"}]}
    open_file(elsewhere, lost)
    expect(elsewhere.page.locator(".storage")).to_contain_text("now counts, in 2 exercises")
    expect(elsewhere.page.locator(".storage")).to_contain_text("gone")
    again = hand_in_all(elsewhere)
    for before, after in zip(handed["hand_ins"], again["hand_ins"], strict=True):
        assert before | {"made": ""} == after | {"made": ""}

    step(elsewhere.go(f"{url}/{VARIED}"), 1)
    open_file(elsewhere, handed)
    expect(elsewhere.shown("opened")).to_contain_text("now counts")
    expect(elsewhere.shown("epoch")).to_have_text("2")


@dataclass
class Shown:
    """A model of what a tab shows. Each change is a new object, so `is` tells which one counts."""

    epoch: int = 0
    answer: str = ""


def test_in_a_random_history_the_work_that_counts_is_what_the_tabs_said(url, new_tab):
    draw, first = random.Random(3), new_tab()
    gallery = new_tab(first.page.context).go(url, lesson=False)
    tabs = [first.go(f"{url}/{PLAIN}"), new_tab(first.page.context)]
    step(first, 1)
    tabs[1].go(f"{url}/{PLAIN}")
    counting = Shown(1)
    shown = [counting, counting]
    moves = ["step", "write", "name", "start over", "insist", "reload", "tile"] * 2 + ["step"] * 3
    draw.shuffle(moves)
    for turn, move in enumerate(moves):
        k = draw.randrange(2)
        tab, old = tabs[k], shown[k]
        counted = old is counting
        if move == "step":
            step(tab)
            shown[k] = Shown(old.epoch + 1, old.answer)
        elif move == "write":
            field(tab, "Explain it.").fill(f"Turn {turn}")
            shown[k] = Shown(old.epoch, f"Turn {turn}")
        elif move == "name":
            field(tab, "Your name").fill(f"Name {turn}")
        elif move == "start over":
            tab.button("Start over").click()
            shown[k] = Shown(0, old.answer)
        elif move == "insist" and not counted:
            tab.button("Make this count").click()
            counted = True
        elif move == "reload":
            tab.page.reload()
            # A tab that has only fallen behind has nothing of its own, and may catch up.
            typed = field(settled(tab.ready()), "Explain it.").input_value()
            if Shown(tab.epoch, typed) != old:
                shown[k] = counting
        elif move == "tile":
            tile(tab.go(url, lesson=False), "plain").click()
            tab.ready()
            shown[k] = counting
        counting = shown[k] if counted else counting
        for each, model in zip(tabs, shown, strict=True):
            expect(settled(each).shown("epoch")).to_have_text(str(model.epoch))
            expect(field(each, "Explain it.")).to_have_value(model.answer)
            expect(each.shown("superseded")).to_be_visible(visible=model is not counting)
        if turn % 3 == 1:
            check_counts(gallery, counting.epoch, counting.answer)


def test_what_the_second_release_kept_opens_whole_and_an_earlier_piece_can_count(url, new_tab):
    """The database was filled by that release: 2 epochs and an answer, Start over, 1 epoch."""
    tab = new_tab().go(url, lesson=False)
    expect(tab.button("Hand in all")).to_be_enabled()
    tab.page.evaluate(
        """(stores) => new Promise((done) => {
          indexedDB.open("geoapp /").onsuccess = ({ target: { result } }) => {
            const writing = result.transaction(Object.keys(stores), "readwrite");
            for (const [name, entries] of Object.entries(stores))
              for (const [key, value] of entries) writing.objectStore(name).put(value, key);
            writing.oncomplete = () => done();
          };
        })""",
        json.loads(Path(__file__).with_name("version-2-database.json").read_text()),
    )
    assert tab.go(f"{url}/{PLAIN}").epoch == 1
    check_counts(tab.go(url, lesson=False), 1, "")
    tab.page.locator(".recent a", has_text="epoch 2").click()
    expect(field(tab.ready(), "Explain it.")).to_have_value("From before.")
    check_counts(tab.go(url, lesson=False), 2, "From before.")
    expect(tab.page.locator(".recent a:has(em:visible)")).to_contain_text("epoch 2")
    tile(tab, "plain").click()
    assert tab.ready().epoch == 2


def test_work_goes_from_a_course_pages_frame_to_a_tab_of_its_own(browser, url, tmp_path):
    sandbox = "allow-scripts allow-same-origin allow-popups allow-popups-to-escape-sandbox"
    frame = f'<iframe src="{url}/" sandbox="{sandbox}" width="1240" height="700"></iframe>'
    (tmp_path / "index.html").write_text(frame)
    with hosting(tmp_path) as host, chromium.launch_partitioned(browser.browser_type) as own:
        page = own.new_context().new_page()
        page.goto(f"http://127.0.0.1:{host.port}")
        inside = page.frame_locator("iframe")
        inside.locator("[data-assigned=plain]").click()
        inside.get_by_role("button", name="Step", exact=True).click()
        expect(inside.get_by_test_id("epoch")).to_have_text("1")
        inside.get_by_label("Explain it.").fill("Framed.")
        inside.get_by_role("link", name="Neural Geometry").click()
        apart = Tab(page.context.new_page()).go(url, lesson=False)
        expect(apart.page.locator("[data-ready]")).to_contain_text("ready")
        expect(tile(apart, "plain")).to_contain_text("Not begun")

        for _ in range(2):
            with page.expect_popup() as popup:
                inside.get_by_role("button", name="Take my work to a tab of its own").click()
            expect(popup.value.locator(".storage")).to_contain_text("course page is here")
        check_counts(apart, 1, "Framed.")
        expect(apart.page.locator(".recent li")).to_have_count(1)


def test_safari_is_asked_to_keep_work_said_to_forget_and_may_close_the_database(url, new_tab):
    tab = new_tab()
    tab.page.add_init_script(SAFARI + COUNT_REQUESTS + NOTE_CONNECTIONS)
    step(tab.go(f"{url}/{PLAIN}"), 1)
    expect(tab.shown("forgetful")).to_contain_text("seven days")
    assert tab.page.evaluate("window.asked")
    assert (
        json.loads(downloaded(tab, tab.button("Save to a file")).path().read_text())["epoch"] == 1
    )
    tab.page.evaluate("for (const each of connections) each.close()")
    step(tab, 2)
    expect(tab.shown("unkept")).to_be_hidden()
    expect(tab.go(url, lesson=False).page.locator(".storage")).to_contain_text("seven days")
    check_counts(tab, 3, "")


def test_a_lesson_goes_live_with_cookies_blocked(url, new_tab):
    tab = new_tab()
    tab.page.add_init_script(COOKIES_BLOCKED)
    step(tab.go(f"{url}/{PLAIN}"), 1)
    assert tab.epoch == 1
    expect(tab.shown("unkept")).to_be_visible()
