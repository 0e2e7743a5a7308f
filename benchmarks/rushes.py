"""A whole class does one heavy thing at the same moment, while bystanders train and tap.

benchmarks/classroom.py runs these, each on a fresh server.
"""

import asyncio
import io
import json
import random
import time
from functools import cache
from itertools import cycle, islice

import numpy as np
import psutil
from openpyxl import Workbook

from benchmarks.features import DEEP, upload
from benchmarks.pages import ENDLESS
from geoapp import LabLesson, read_table
from geoapp.model.storage.saved import write_run
from tests.support.seats import Seat
from tests.support.visitors import kept

STUDENTS, BYSTANDERS = 30, 5
TAP_EVERY = 0.5  # Seconds, on average: often enough to meet the worst moment.
PATIENCE = 150  # Seconds, after which a student counts as not served.
PIECE, PIECES_UNDER_WAY, MOST_GROWTH, PIECE_SECONDS = 64_000, 4, 8, 0.25  # As in live-backend.js.
# The lessons of the bystanders, which every release has.
WATCHED = [ENDLESS[slug] for slug in ("rows", "columns", "mixed", "logic", "lab")]
TARGET = "quadrant"


@cache
def table(seed=0):
    """5 MB: 100,000 rows of seven numbers and a class."""
    X = np.random.default_rng(seed).normal(size=(100_000, 7))
    rows = (",".join(f"{x:.4f}" for x in row) + "," + "ab"[int(row[0] * row[1] > 0)] for row in X)
    return "\n".join([",".join([*"abcdefg", TARGET]), *rows]).encode()


def as_workbook(content):
    book, file = Workbook(), io.BytesIO()
    header, *rows = (line.split(",") for line in content.decode().split("\n"))
    for row in (header, *([*map(float, row[:-1]), row[-1]] for row in rows)):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def processes_of(server):
    first = psutil.Process(server.process.pid)
    return [first, *first.children(recursive=True)]


async def send_long(seat, text):
    """As a page sends it: in pieces when its turn comes, or whole to a server that takes none."""
    await seat.do("piece", text="", at=0, of=len(text))
    if "turn_in" not in seat.values:
        seat.values["notice"] = ""
        seat.send(json.loads(text))
        return

    async def wait_for_turn(at):
        while seconds := seat.values.pop("turn_in", 0):
            await asyncio.sleep(seconds)
            await seat.do("piece", text="", at=at, of=len(text))

    await wait_for_turn(0)
    began, sent, done = time.perf_counter(), 0, 0

    async def send_pieces():
        nonlocal sent, done
        while (at := sent) < len(text):
            growth = int(PIECE_SECONDS * done / (time.perf_counter() - began) / PIECE)
            end = sent = at + PIECE * min(max(growth, 1), MOST_GROWTH)
            await seat.do("piece", text=text[at:end], at=at, of=len(text))
            done = end

    await asyncio.gather(*(send_pieces() for _ in range(PIECES_UNDER_WAY)))
    await wait_for_turn(len(text))


async def until(seat, is_served):
    """Whether the student got what they asked for, and not a refusal."""
    while not is_served(seat.values):
        if seat.values.get("notice") and seat.values.get("mood") != "news":
            return False
        await asyncio.sleep(0.05)
    return True


def has_table(values):
    return TARGET in values.get("statement", values.get("columns", ""))


async def rush(server, path, act, students, bystanders, prepare=None):
    """`act(seat, k)` returns whether student k was served."""

    async def sit_down(path):
        seat = Seat(f"{server.url}/{path}")
        assert await seat.join(), "The server was full."
        return seat

    async def tap(seat, draw):
        while not is_over:
            await asyncio.sleep(draw.uniform(0, 2 * TAP_EVERY))
            began = time.perf_counter()
            await asyncio.gather(seat.do("select", value="1:0"), return_exceptions=True)
            waits.append(time.perf_counter() - began)

    async def watch_memory():
        while not is_over:
            memory.append(sum(process.memory_info().rss for process in processes))
            await asyncio.sleep(0.02)

    async def serve(seat, k):
        try:
            return await asyncio.wait_for(act(seat, k), PATIENCE) and time.perf_counter()
        except TimeoutError:
            return False

    # One by one, since a lesson's first visitor waits for its figures to be built.
    others = [await sit_down(each) for each in islice(cycle(WATCHED), bystanders)]
    seats = [await sit_down(path) for _ in range(students)]
    for seat in seats if prepare else ():
        await prepare(seat)
    await asyncio.gather(*(seat.do("toggle") for seat in others))
    processes = processes_of(server)
    waits, memory, is_over = [], [], False
    watching = [watch_memory(), *(tap(seat, random.Random(k)) for k, seat in enumerate(others))]
    watching = asyncio.gather(*watching)
    await asyncio.sleep(0.5)
    began = time.perf_counter()
    ends = [*filter(None, await asyncio.gather(*map(serve, seats, range(students))))]
    is_over = True
    await watching
    for seat in (*seats, *others):
        seat.leave()
    return {
        "students": students,
        "served": len(ends),
        "first_s": round(min(ends, default=began) - began, 1),
        "last_s": round(max(ends, default=began) - began, 1),
        "tap_worst_ms": round(1000 * max(waits)),
        "tap_p95_ms": round(1000 * np.percentile(waits, 95)),
        "rss_before_mb": round(memory[0] / 1e6),
        "rss_peak_mb": round(max(memory) / 1e6),
    }


async def table_rush(server, messages, students, bystanders):
    """The students send these messages in turn, each of which brings the table."""
    texts = [json.dumps(message) for message in messages]

    async def act(seat, k):
        await send_long(seat, texts[k % len(texts)])
        return await until(seat, has_table)

    return await rush(server, "lab", act, students, bystanders)


async def upload_rush(server, students=STUDENTS, bystanders=BYSTANDERS, content=None):
    """Everybody uploads the same table."""
    message = {"do": "table", **upload(content or table())}
    return await table_rush(server, [message], students, bystanders)


async def workbook_rush(server, students=STUDENTS, bystanders=BYSTANDERS):
    """The same table, as .xlsx."""
    return await upload_rush(server, students, bystanders, as_workbook(table()))


def lessons_with_the_table(n):
    own = read_table(table())
    return (LabLesson(table=own, seed=k + 1) for k in range(n))


async def open_rush(server, students=STUDENTS, bystanders=BYSTANDERS):
    """Everybody opens a saved run of their own, with the same table in it."""
    files = (write_run(lesson.run).encode() for lesson in lessons_with_the_table(students))
    messages = ({"do": "open", **upload(file)} for file in files)
    return await table_rush(server, messages, students, bystanders)


async def reload_rush(server, students=STUDENTS, bystanders=BYSTANDERS):
    """Everybody's browser brings back work of their own, with the same table in it."""
    works = map(kept, lessons_with_the_table(students))
    messages = ({"do": "hello", "address": "/lab", "kept": work} for work in works)
    return await table_rush(server, messages, students, bystanders)


async def export_rush(server, students=STUDENTS, bystanders=BYSTANDERS):
    """Everybody exports ten epochs of a network with eight layers of 32."""

    async def train(seat):
        for _ in range(10):
            await seat.do("step")

    async def act(seat, k):
        await seat.do("export")
        return await until(seat, lambda values: "download_name" in values)

    return await rush(server, f"lab?{DEEP}", act, students, bystanders, train)


RUSHES = {
    "upload": upload_rush,
    "export": export_rush,
    "reload": reload_rush,
    "open": open_rush,
    "workbook": workbook_rush,
}
