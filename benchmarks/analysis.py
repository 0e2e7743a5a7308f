"""Measures the figures in docs/analysis.md."""

import timeit
import tracemalloc
from collections.abc import Callable
from itertools import islice
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from geoapp import LabLesson, LogicLesson, read_table
from geoapp.analysis.diagnoses import diagnose
from geoapp.analysis.many_runs.survey import conduct
from geoapp.analysis.seeds import Seeds
from geoapp.analysis.separability import verdict
from geoapp.analysis.sweep import Sweep
from geoapp.data.expressions import TruthTable, all_rows

DEEP = (32,) * 8
WIDTHS = (1, 2, 4, 8, 16, 32)


def ms(work: Callable[[], object]) -> float:
    return 1000 * min(timeit.repeat(work, number=1, repeat=3, timer=process_time))


def slowest_verdict(random: np.random.Generator) -> float:
    sums = (2 * all_rows(8) - 1) @ random.normal(size=(8, 100)) + random.normal(size=100)
    tables = [TruthTable("ABCDEFGH", "".join(map(str, row))) for row in (sums.T > 0).astype(int)]
    return max(ms(lambda table=table: verdict.__wrapped__(table)) for table in tables)


def slices(lesson: LabLesson) -> str:
    gaps, last = [], None
    for _ in islice(Seeds(lesson, 100, 1000).work(), 1000):
        gaps += [process_time() - last] if last else []
        last = process_time()
    tracemalloc.start()
    list(islice(Seeds(lesson, 100, 1000).work(), 500))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    typical, longest = 1000 * np.percentile(gaps, [50, 100])
    return f"yields after {typical:.0f} ms, at most {longest:.0f}; {peak >> 20} MB"


def sweep_of_widths() -> None:
    lesson = LabLesson()
    alone = ms(lambda: [LabLesson(hidden=w, seed=s).train(100) for w in WIDTHS for s in (1, 2, 3)])
    swept = ms(lambda: list(Sweep(lesson, "hidden", WIDTHS, 3, 100).work()))
    print(f"6 widths, 3 seeds, 100 epochs: {swept:.0f} ms as a sweep, {alone:.0f} ms one by one")
    job = conduct(lesson, Sweep(lesson, "hidden", WIDTHS, 3, 100), lambda survey: None)
    typical, longest = 1000 * np.percentile(np.diff([process_time() for _ in job]), [50, 100])
    print(f"With a page's pictures, it yields after {typical:.0f} ms, at most {longest:.0f}")


def main() -> None:
    random = np.random.default_rng(0)
    print(f"Slowest of 100 verdicts on 8 inputs: {slowest_verdict(random):.1f} ms")
    alone = ms(lambda: LogicLesson().train(1000))
    hundred = ms(lambda: list(Seeds(LogicLesson(), 100, 1000).work()))
    print(f"1,000 epochs of XOR: {alone:.0f} ms alone, {hundred:.0f} ms for 100 seeds")
    print("100 seeds of 8 × 32:", slices(LabLesson(hidden=DEEP, optimizer="adam")))
    sweep_of_widths()

    rows = (",".join(map(str, row)) for row in random.normal(size=(100_000, 9)).round(2))
    table = read_table("\n".join([",".join("abcdefghy"), *rows]))
    large = LabLesson(table=table, hidden=DEEP, train_fraction=0.99)
    print("The same on 100,000 rows:", slices(large))
    large.change(learning_rate=1e-5, batch_size=1000)
    large.train(30)
    print(f"Diagnosing a stall on them: {ms(lambda: diagnose(large)):.1f} ms")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
