import os
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from geoapp import MixedLesson
from tests.support.gestures import enter, field, kept_epoch, outage, saved, step, tap
from tests.support.lessons import state, trained
from tests.support.servers import FEW_EXERCISES, geoapp_server, wait_until


def cpu_share(process, window=0.5):
    """The share of one core that a process uses over the next moment."""

    def used():
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    before = used()
    time.sleep(window)
    return (used() - before) / window


def test_a_server_restart_is_shown_and_brings_back_the_weights_paused(new_tab):
    tab = new_tab()
    with outage(tab):
        with geoapp_server(*FEW_EXERCISES) as first:
            tab.go(f"{first.url}/rows?hidden=3")
            step(tab, 3)
            tap(tab, "network", "neurons", "1:0")
            enter(tab, "bias", 2)
            before = state(saved(tab))
        expect(tab.shown("lost")).to_be_visible()
        with geoapp_server(*FEW_EXERCISES, port=first.port):
            expect(tab.shown("lost")).to_be_hidden()
            assert state(saved(tab.ready())) == before
            tab.train_past(5)
            tab.page.goto("about:blank")


def test_a_connection_that_goes_silent_in_training_is_noticed_and_the_run_comes_back(
    new_tab, server
):
    """After a laptop's sleep, the socket carries nothing and is never closed."""
    tab, sockets, dead = new_tab(), [], []

    def relay(socket):
        sockets.append(socket)
        far = socket.connect_to_server()
        far.on_message(lambda message: socket in dead or socket.send(message))

    tab.page.route_web_socket("**/ws*", relay)
    tab.go(f"{server.url}/mixed")
    tab.button("Train").click()
    wait_until(lambda: kept_epoch(tab) > 0, "the run to be kept")
    with outage(tab):
        dead.extend(sockets)
        tab.page.context.set_offline(True)
        expect(tab.shown("lost")).to_be_visible()
        kept = kept_epoch(tab)
        tab.page.context.set_offline(False)
        expect(tab.button("Train")).to_be_visible()
    assert state(saved(tab.ready())) == state(trained(MixedLesson(), kept))


def test_on_a_slow_line_a_late_frame_does_not_pull_a_slider_back(new_tab, server):
    tab, stuck = new_tab(), []

    def relay(socket):
        far = socket.connect_to_server()
        socket.on_message(lambda m: stuck.append(m) if stuck or "2.05" in str(m) else far.send(m))

    tab.page.route_web_socket("**/ws*", relay)
    tab.go(f"{server.url}/rows")
    tap(tab, "network", "neurons", "1:0")
    enter(tab, "bias", 2)
    # Two steps go out at once. The newest waits for their answer, and then never arrives.
    field(tab, "bias slider").evaluate("""(slider) => {
      for (let k = 0; k < 5; k++) {
        slider.stepUp();
        slider.dispatchEvent(new Event("input", { bubbles: true }));
      }
    }""")
    expect(field(tab, "bias")).to_have_value("2.02")
    expect(field(tab, "bias slider")).to_have_value("2.05")


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="Reads CPU time from /proc.")
def test_a_closed_tab_stops_costing_cpu_and_another_visitor_is_untouched(visit, server):
    idle, busy = visit("rows"), visit("rows?speed=max")
    busy.button("Train").click()
    assert wait_until(lambda: cpu_share(server.process) > 0.15, "training to use the CPU")
    busy.page.close()
    assert wait_until(lambda: cpu_share(server.process) < 0.03, "the server to rest", seconds=10)
    step(idle)
    assert idle.epoch == 1
