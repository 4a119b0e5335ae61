"""Runs tasks on several threads, and gives their results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

from threadpoolctl import threadpool_limits

Result = TypeVar("Result")


def cores() -> int:
    """The cores that this process may use; OMP_NUM_THREADS lowers the number, as it does for numpy."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(available, int(asked))) if asked.isdigit() else available


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The sums of a matrix product differ with the number of threads, and small products gain nothing from more."""
    with threadpool_limits(1, "blas"):
        yield


def in_order(tasks: Iterable[Callable[[], Result]], workers: int, ahead: int) -> Iterator[Result]:
    """At most `ahead` tasks are under way or waiting. Each reports its warnings and progress as the caller would."""
    waiting: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(workers)
    try:
        for task in tasks:
            waiting.append(pool.submit(copy_context().run, task))
            if len(waiting) >= ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
