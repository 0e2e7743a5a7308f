"""The browser keeps work until its owner discards it."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from geoapp import LabLesson, MixedLesson
from geoapp.model.storage.links import write_link
from geoapp.model.storage.loading import read_run
from geoapp.model.storage.saved import write_run
from tests.support import chromium
from tests.support.gestures import (
    downloaded,
    enter,
    field,
    open_file,
    open_menu,
    outage,
    saved,
    settled,
    step,
    tap,
    to_gallery,
)
from tests.support.lessons import state, trained, weights
from tests.support.servers import geoapp_server, slow_line
from tests.support.tabs import Tab

AND = "logic?exercise=and-by-hand"
XOR = """title = "XOR"
lesson = "logic"
prompt = "Solve it."
question = "Why?"
{}
[[goals]]
measure = "accuracy"
at_least = 1.0
"""
NO_DATABASE = "IDBFactory.prototype.open = () => { throw new DOMException('', 'SecurityError'); }"
FULL_DISK = (
    "IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); }; 0"
)


def solve_and(tab):
    tap(tab, "network", "neurons", "1:0")
    for k, value in enumerate((-12, 8, 8)):
        tab.shown("editor").get_by_role("spinbutton").nth(k).fill(str(value))
        tab.page.keyboard.press("Enter")
    expect(tab.shown("passed")).to_be_visible()


def rewind(tab, times):
    for _ in range(times):
        tab.page.keyboard.press("ArrowLeft")
    return settled(tab)


def test_a_solved_exercise_and_its_answer_outlast_the_browser(browser, server, tmp_path):
    def start():
        context = chromium.launch_with_profile(browser.browser_type, tmp_path)
        return Tab(context.new_page()).go(f"{server.url}/{AND}")

    tab = start()
    expect(tab.shown("continued")).to_have_text("")
    solve_and(tab)
    tab.page.locator("#answer").fill("The bias.")
    field(tab, "Your name").fill("Student 1")
    expect(to_gallery(tab)).to_contain_text(["AND by hand"])
    tab.page.context.close()

    again = start()
    expect(again.shown("passed")).to_be_visible()
    expect(again.page.locator("#answer")).to_have_value("The bias.")
    expect(field(again, "Your name")).to_have_value("Student 1")
    expect(again.page.locator(".exercise")).to_contain_text("Continuing your work from today at")
    again.page.context.close()
    assert not tab.faults + again.faults


def test_back_forward_and_other_lessons_lose_nothing(visit):
    tab = visit("lab")
    tab.lesson_link("Lab").click()  # A second place in the history.
    tab.ready().button("Paint +1").click()
    tab.drag("plane", (4.5, 5), (5.5, 5))
    enter(tab, "Learning rate", 0.1)
    step(tab, 3)
    work = state(saved(tab))
    tab.lesson_link("Rows").click()
    step(tab.ready(), 2)
    tab.page.go_back()
    assert state(saved(tab.ready())) == work
    tab.page.go_back()
    step(tab.ready())
    tab.page.go_forward()
    assert state(saved(tab.ready())) == work
    tab.page.go_forward()
    assert tab.ready().epoch == 2


def test_after_a_reload_the_later_epochs_the_replay_and_the_pin_are_there(visit, new_tab, tmp_path):
    tab = visit("mixed")
    step(tab, 2)
    tab.button("Compare").click()
    tab.button("Pin this run").click()
    step(tab, 4)
    rewind(tab, 3).page.reload()
    assert tab.ready().epoch == 3
    tab.button("Compare").click()
    expect(tab.shown("differences").get_by_role("row", name="Epoch")).to_have_text(
        re.compile(r"2\s*3")
    )
    tab.drag("loss", (3, 0.1), (40, 0.1))
    expect(tab.shown("epoch")).to_have_text("6")
    assert weights(saved(rewind(tab, 5))) == weights(trained(MixedLesson(), 1))

    tab.page.keyboard.press("Control+z")
    downloaded(tab, settled(tab).button("Export")).save_as(tmp_path / "page.html")
    replay = new_tab().go((tmp_path / "page.html").as_uri())
    field(replay, "Time").fill("0")
    expect(replay.shown("epoch")).to_have_text("0")


def test_a_run_from_a_file_says_that_it_has_no_past(visit):
    tab = visit("mixed" + write_link(trained(MixedLesson(), 9).run))
    expect(rewind(tab, 1).shown("notice")).to_contain_text("opened at epoch 9")
    downloaded(tab, tab.button("Export"))
    expect(tab.shown("notice")).to_contain_text("no earlier epochs to replay")


def test_what_a_link_a_file_or_starting_over_replaces_stays_in_the_gallery(visit, server):
    tab = visit("mixed")
    step(tab, 1)
    tab.go(f"{server.url}/mixed?hidden=3")
    expect(tab.shown("replaced")).to_contain_text("in the gallery’s list")
    step(tab, 2)
    open_file(tab, state(trained(MixedLesson(hidden=5), 3)))
    expect(tab.shown("epoch")).to_have_text("3")
    tab.page.reload()
    expect(tab.ready().shown("continued")).to_contain_text("Continuing your work from today at")
    tab.button("Start over").click()
    expect(tab.shown("epoch")).to_have_text("0")
    assert tab.go(f"{server.url}/mixed").epoch == 0

    works = to_gallery(tab)
    expect(works).to_contain_text(["2-5-2 · epoch 3", "2-3-2 · epoch 2", "2-8-2 · epoch 1"])
    file = downloaded(tab, works.nth(1).get_by_role("button", name="Download")).path()
    assert json.loads(file.read_text()) == state(trained(MixedLesson(hidden=3), 2))
    works.nth(0).get_by_role("button", name="Discard").click()
    tab.button("Discard it").click()
    expect(works).to_have_count(2)
    works.nth(1).get_by_role("link").click()
    assert state(saved(tab.ready())) == state(trained(MixedLesson(), 1))


def test_two_tabs_never_overwrite_each_other(visit, new_tab, server):
    first = visit("mixed")
    step(first, 2)
    second = new_tab(first.page.context).go(f"{server.url}/mixed")
    step(second, 3)
    enter(first, "Learning rate", 0.5)
    step(first, 1)
    before = [state(saved(tab)) for tab in (first, second)]
    assert [each["epoch"] for each in before] == [3, 5]
    for tab, work in zip((first, second), before, strict=True):
        tab.page.reload()
        assert state(saved(tab.ready())) == work
    expect(to_gallery(first)).to_have_count(2)


def test_forgetting_clears_runs_answers_ticks_and_the_name_in_open_tabs_too(visit, new_tab, server):
    tab = visit(AND)
    solve_and(tab)
    field(tab, "Your name").fill("Student 1")
    gallery = new_tab(tab.page.context).go(server.url, lesson=False)
    expect(gallery.page.locator("a.passed")).to_have_count(1)
    gallery.button("Forget my work").click()
    gallery.button("Keep it").click()
    expect(gallery.page.locator(".recent li")).to_have_count(1)
    gallery.button("Forget my work").click()
    gallery.button("Forget it all").click()
    expect(gallery.page.locator(".recent")).to_be_hidden()
    expect(gallery.page.locator("a.passed")).to_have_count(0)
    expect(tab.shown("passed")).to_be_hidden()
    expect(field(tab.go(f"{server.url}/{AND}"), "Your name")).to_have_value("")
    expect(tab.shown("passed")).to_be_hidden()


def test_two_sites_on_one_host_share_nothing(new_tab):
    tab = new_tab()
    with geoapp_server("--prefix", "/one") as one:
        solve_and(tab.go(f"{one.url}/one/{AND}"))
        field(tab, "Your name").fill("Student 1")
        to_gallery(tab)
    with geoapp_server("--prefix", "/two", port=one.port) as two:
        expect(field(tab.go(f"{two.url}/two/{AND}"), "Your name")).to_have_value("")
        expect(to_gallery(tab)).to_have_count(0)
        expect(tab.page.locator("a.passed")).to_have_count(0)


@pytest.mark.parametrize("fault", [NO_DATABASE, FULL_DISK], ids=["no database", "full disk"])
def test_a_browser_that_refuses_to_store_is_said_to_and_can_save_with_no_server(
    new_tab, server, fault
):
    tab, sockets = new_tab(), []
    tab.page.add_init_script(fault)
    tab.page.route_web_socket("**/ws*", lambda socket: sockets.append(socket.connect_to_server()))
    step(tab.go(f"{server.url}/mixed"), 2)
    expect(tab.shown("unkept")).to_contain_text("refuses to keep your work")
    sockets[0].close()
    expect(tab.shown("lost")).to_have_text(
        "The connection is lost. Save your work now. Then reload, and open the file.",
        use_inner_text=True,
    )
    file = downloaded(tab, tab.button("Save to a file")).path()
    assert json.loads(file.read_text()) == state(trained(MixedLesson(), 2))
    tab.faults[:] = [fault for fault in tab.faults if "onnection" not in fault]


def test_an_answer_typed_with_the_server_down_is_kept_and_work_against_a_new_lock_is_offered(
    new_tab, tmp_path
):
    tab, exercise = new_tab(), tmp_path / "xor.toml"
    exercise.write_text(XOR.format(""))
    with geoapp_server("--exercises", tmp_path) as first:
        enter(tab.go(f"{first.url}/logic?exercise=xor"), "Learning rate", 1.5)
        step(tab, 2)
        work = state(saved(tab))
    expect(tab.shown("lost")).to_be_visible()
    tab.page.locator("#answer").click()
    tab.page.keyboard.type("Because.")
    exercise.write_text(XOR.format('locked = ["learning_rate"]'))
    with geoapp_server("--exercises", tmp_path, port=first.port):
        with outage(tab):
            expect(tab.shown("refusal")).to_contain_text("learning_rate is locked")
        expect(tab.page.locator("#answer")).to_have_value("Because.")
        hand_in = downloaded(tab, tab.button("Download it")).path().read_bytes()
        assert json.loads(hand_in)["answer"] == "Because."
        assert json.loads(write_run(read_run(hand_in))) == work
        step(tab, 5)
        expect(to_gallery(tab)).to_contain_text(["epoch 5", "epoch 2"])


def test_a_hand_in_opens_in_its_exercise_with_its_answer(visit):
    tab = visit(AND)
    tab.page.locator("#answer").fill("The bias.")
    field(tab, "Your name").fill("Student 1")
    tab.button("Hand in").click()
    expect(tab.shown("notice")).to_contain_text("Not met yet: Accuracy at least 100%")
    content = downloaded(tab, tab.button("Hand in anyway")).path().read_bytes()
    for address in (AND, "rows"):
        other = visit(address)
        open_file(other, content)
        expect(other.page.locator("#answer")).to_have_value("The bias.")
        expect(field(other, "Your name")).to_have_value("Student 1")


def test_a_large_table_on_a_slow_line_shows_progress_arrives_and_waits_while_others_are_tried(
    new_tab, server
):
    tab = new_tab()
    with slow_line(server.port, bytes_a_second=500_000) as port:
        tab.go(f"http://localhost:{port}/lab?features=sinX&shuffle=false")
        rows = np.random.default_rng(0).normal(size=(30_000, 10)).round(7)
        text = "\n".join(",".join(map(str, row)) for row in ["abcdefghij", *rows.tolist()])
        open_menu(tab, "Your table")
        file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": text.encode()}
        tab.page.evaluate("window.neverReloaded = true")
        tab.page.locator("input[name=table]").set_input_files(file)
        expect(tab.page.get_by_text("Sending mine.csv")).to_be_visible()
        tab.page.wait_for_function(
            "(bar) => bar.value > 0.3", arg=field(tab, "Done so far").element_handle()
        )
        expect(tab.shown("statement")).to_contain_text("24,000 rows for training", timeout=60_000)
        expect(tab.shown("notice")).to_contain_text("defaults: Features, Shuffle.")
        assert tab.page.evaluate("window.neverReloaded")
        field(tab, "Data").select_option("xor")
        settled(tab).page.reload()
        expect(tab.shown("epoch")).to_be_visible(timeout=60_000)
        field(tab, "Data").select_option("table")
        expect(tab.page.get_by_text("of 24,000 training points")).to_be_visible()
        tab.page.close()


def test_what_the_first_release_kept_in_a_tab_is_taken_over(new_tab, server):
    tab, lesson = new_tab().go(server.url, lesson=False), trained(LabLesson(seed=4), 3)
    tab.page.evaluate(
        """(run) => {
          sessionStorage["geoapp/lab"] = run;
          localStorage["geoapp/passed/overfit"] = "yes";
        }""",
        write_run(lesson.run),
    )
    assert state(saved(tab.go(f"{server.url}/lab"))) == state(lesson)
    to_gallery(tab)
    expect(tab.page.locator("a.passed")).to_contain_text("Overfit")
