"""Spreading independent work over the processor's cores."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_WORKERS = 8
_BATCHES_PER_WORKER = 8


def map_batches(
    work: Callable[[Sequence[Item]], Result], items: Sequence[Item], items_per_worker: int, label: str
) -> Iterator[Result]:
    """`work` on consecutive batches of `items`, in order, with progress.

    A process is started only for each `items_per_worker`, which should repay its start.
    """
    workers = min(os.cpu_count() or 1, _MOST_WORKERS, len(items) // items_per_worker)
    # A fork beside other threads, as under a running server, can inherit a lock that is never released.
    if workers < 2 or threading.active_count() > 1:
        yield work(items)
        return
    from multiprocessing import Pool

    size = -(-len(items) // (workers * _BATCHES_PER_WORKER))
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    with Pool(workers) as pool:
        yield from with_progress(pool.imap(work, batches), len(batches), label)


def with_progress(steps: Iterable[Result], total: int, label: str) -> Iterator[Result]:
    """Once the work has taken long enough to notice, a terminal is shown how far it has got."""
    noticed, shown = time.monotonic() + 0.3, False
    for done, step in enumerate(steps):
        if time.monotonic() > noticed and sys.stderr.isatty():
            shown = sys.stderr.write(f"\r{label} {100 * done // total}%") > 0
        yield step
    sys.stderr.write("\r\x1b[K" * shown)
