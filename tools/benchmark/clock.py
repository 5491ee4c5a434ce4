"""Times on the host's clock, taken alike for every method."""
from __future__ import annotations

import statistics
import time
from typing import Callable

WARM_UP_SECONDS = 0.2
#: A method that has been timed for this long, and at least three times, gets no more runs.
ENOUGH_SECONDS = 0.5


def median_ms(work: Callable[[], object], runs: int) -> float:
    def run() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    run()  # Compiles and allocates.
    warm = time.perf_counter() + WARM_UP_SECONDS
    while time.perf_counter() < warm:
        run()
    seconds: list[float] = []
    while len(seconds) < runs and (len(seconds) < 3 or sum(seconds) < ENOUGH_SECONDS):
        seconds.append(run())
    return 1000 * statistics.median(seconds)
