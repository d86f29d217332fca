"""Thread parallelism across batches, with single-threaded BLAS within each batch."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager

from threadpoolctl import threadpool_limits

# Each worker keeps a batch in memory; above 4, the memory cost outweighs the speed-up.
WORKER_COUNT = min(os.cpu_count() or 1, 4)


def limit_blas_threads() -> AbstractContextManager[object]:
    """Limit BLAS to 1 thread. Its threads busy-wait, which dominates CPU time under load."""
    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit


def map_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    with ThreadPoolExecutor(WORKER_COUNT) as pool:
        yield from pool.map(function, items)


def collect_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> list[Result]:
    with limit_blas_threads():
        return list(map_in_threads(function, items))
