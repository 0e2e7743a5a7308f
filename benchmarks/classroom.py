"""A whole class at once: seats that train, acknowledge frames and tap, on one server.

They are spread over the lessons given, or else over the whole course.
In a rush, thirty students do one heavy thing at the same moment, while five others train and tap.
"""

import asyncio
import json
import os
import random
import threading
import time
from functools import partial
from itertools import cycle, islice, product

import click
import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.checkouts import FOLDER, commit_of, in_all
from benchmarks.pages import ENDLESS, measure_training
from benchmarks.rushes import BYSTANDERS, RUSHES, STUDENTS, processes_of
from tests.support import chromium
from tests.support.seats import Seat
from tests.support.servers import ROOT, geoapp_server, wait_until
from tests.support.tabs import Tab

HEAVIEST = "lab?dataset=pinwheel&classes=8&hidden=32,32,32,32,32,32,32,32&batch_size=1&speed=max"
TAP_EVERY = 3  # Seconds, on average.


async def sit_down(url):
    seat = Seat(url)
    assert await seat.join(), "The server was full."
    await seat.do("toggle")
    return seat


async def tap(seat, waits, draw):
    while True:
        await asyncio.sleep(draw.uniform(0, 2 * TAP_EVERY))
        began = time.perf_counter()
        await seat.do("select", value=f"1:{draw.randrange(2)}")
        waits.append(time.perf_counter() - began)


def watch(url, seconds, started, results):
    """A real browser among the seats."""
    with sync_playwright() as playwright:
        tab = Tab(chromium.launch(playwright).new_page(viewport={"width": 1440, "height": 900}))
        tab.go(url)
        started.wait()
        results["browser_fps"] = round(measure_training(tab, seconds).fps, 1)


async def hold_class(server, paths, seconds, unruly, browser):
    results, draw, started = {}, random.Random(0), threading.Event()
    if browser:
        arguments = (f"{server.url}/mixed", seconds - 2, started, results)
        watcher = threading.Thread(target=watch, args=arguments)
        watcher.start()
    processes = processes_of(server)

    def memory():
        return sum(process.memory_info().rss for process in processes) / 1e6

    began, empty = time.perf_counter(), memory()
    seats = await asyncio.gather(*(sit_down(f"{server.url}/{path}") for path in paths))
    joined = time.perf_counter() - began
    if unruly:  # One asks for all that there is, and one stops reading.
        greedy, deaf = [await sit_down(f"{server.url}/{HEAVIEST}") for _ in range(2)]
        await greedy.do("tab", value="seeds")
        await greedy.do("seeds", value=100, inputs=[1000])
        deaf.stop_reading()

    await asyncio.sleep(2)

    def counts():
        return np.array([(seat.frames, seat.values["epoch"]) for seat in seats])

    def clocks():
        server_time = sum(sum(process.cpu_times()[:2]) for process in processes)
        return np.array([time.perf_counter(), time.process_time(), server_time])

    waits, before, clocks_before = [], counts(), clocks()
    tapping = [asyncio.create_task(tap(seat, waits, draw)) for seat in seats]
    started.set()
    await asyncio.sleep(seconds)
    elapsed, own_time, server_time = clocks() - clocks_before
    fps, speeds = ((counts() - before) / elapsed).T
    full = memory()
    if browser:
        await asyncio.to_thread(watcher.join)
    for task in tapping:
        task.cancel()
    for seat in seats:
        seat.leave()
    return {
        "seats": len(seats),
        "join_s": round(joined, 1),
        "generator_cpu": round(own_time / elapsed, 2),
        "server_cpu": round(server_time / elapsed, 2),
        "fps_min": round(fps.min(), 1),
        "fps_mean": round(fps.mean(), 1),
        "epochs_per_s_min": round(speeds.min(), 2),
        "epochs_per_s_mean": round(speeds.mean(), 2),
        "tap_p95_ms": round(1000 * np.percentile(waits, 95)),
        "tap_max_ms": round(1000 * max(waits)),
        "rss_mb": round(full),
        "mb_a_seat": round((full - empty) / len(seats), 1),  # A copy of the digits has 16.
        **results,
    }


@click.command(help=__doc__)
@click.option("--seats", type=click.IntRange(1, 500), default=100)
@click.option("--seconds", type=click.IntRange(10, 600), default=20)
@click.option("--workers", type=int, default=min(os.cpu_count() or 1, 2))
@click.option("--unruly", is_flag=True, help="Add the heaviest seat, and one that stops reading.")
@click.option("--browser", is_flag=True, help="Add a real browser, which takes CPU of its own.")
@click.option("--one-core", is_flag=True, help="Pin all of the server's workers to one core.")
@click.option("--beside", type=FOLDER, help="First hold the class on this other checkout.")
@click.option("--rush", "rushes", type=click.Choice(list(RUSHES)), multiple=True, help="Then this.")
@click.argument("slugs", nargs=-1, type=click.Choice(list(ENDLESS)))
def main(seats, seconds, workers, unruly, browser, one_core, beside, rushes, slugs):
    checkouts = [beside, ROOT] if beside else [ROOT]
    paths = [*islice(cycle(in_all(checkouts, map(ENDLESS.get, slugs or ENDLESS))), seats)]
    hold = partial(hold_class, paths=paths, seconds=seconds, unruly=unruly, browser=browser)
    for (name, trial), checkout in product(
        [("class", hold), *((name, RUSHES[name]) for name in rushes)], checkouts
    ):
        options = "--workers", str(workers), "--seats", str(max(seats + 3, STUDENTS + BYSTANDERS))
        with geoapp_server(*options, checkout=checkout) as server:  # Memory is seldom given back.
            wait_until(lambda s=server: len(processes_of(s)) > workers or workers == 1, "workers")
            for process in processes_of(server) if one_core else ():
                process.cpu_affinity([0])
            results = asyncio.run(trial(server))
        print(json.dumps({"trial": name, "commit": commit_of(checkout), **results}), flush=True)


if __name__ == "__main__":
    main()
