"""A server's memory after many visits, a crawl and a long run, against where it began."""

import asyncio
from itertools import cycle, islice

import psutil
from tornado.httpclient import AsyncHTTPClient

from benchmarks.classroom import sit_down
from benchmarks.pages import ENDLESS
from tests.support.servers import geoapp_server

SETTLE = 12  # Seconds for the sessions to expire, and for Panel to collect its garbage.


async def visits(server, n):
    async def visit(path):
        seat = await sit_down(f"{server.url}/{path}")
        await seat.do("step")
        seat.leave()

    for _ in range(n // 10):
        await asyncio.gather(*map(visit, islice(cycle(ENDLESS.values()), 10)))


async def crawl(server, n):
    for _ in range(n // 10):
        await asyncio.gather(*(AsyncHTTPClient().fetch(f"{server.url}/lab") for _ in range(10)))


async def long_run(server, epochs):
    seat = await sit_down(f"{server.url}/columns?speed=max")
    while seat.values["epoch"] < epochs:
        await asyncio.sleep(0.1)
    seat.leave()


async def measure(server):
    process, start = psutil.Process(server.process.pid), None
    for label, work in (
        ("100 visits, to warm up", visits(server, 100)),
        ("500 more", visits(server, 500)),
        ("1,000 plain requests", crawl(server, 1000)),
        ("1,000,000 epochs", long_run(server, 10**6)),
    ):
        await work
        await asyncio.sleep(SETTLE)
        memory = process.memory_info().rss / 1e6
        start = start or memory
        print(f"| {label} | {memory:.0f} MB ({memory / start:.2f}) |", flush=True)


if __name__ == "__main__":
    with geoapp_server() as started:
        print("| After | Memory (against the first row) |\n|---|---|")
        asyncio.run(measure(started))
