"""Worker processes, for work that would wait on the interpreter's lock.

Those of `multiprocessing` run the caller's script again, and outlive a caller that is killed. These read their tasks
from a pipe, and end when it closes.
"""

import logging
import os
import pickle
import pkgutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from queue import SimpleQueue
from typing import Any, cast

from aspectra.base.parallel import Result, cores, in_order
from aspectra.errors import AspectraError

MOST = 4  # each takes about 600 MB, and the caller could not feed many more
_CHARACTERS_EACH = 5_000_000  # with less, a worker would take longer to start than it saves
# Ctrl-C reaches them too, but it is the caller that ends them.
_PROGRAM = f"import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); from {__name__} import serve; serve()"
_ENVIRONMENT = dict.fromkeys(("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1") | {
    # Else glibc gives each large array back to the system, and takes a page fault for every page of the next.
    "MALLOC_TRIM_THRESHOLD_": str(1 << 28),
    "MALLOC_MMAP_THRESHOLD_": str(1 << 25),
}
_running: ContextVar[list[subprocess.Popen[bytes]]] = ContextVar("workers")


@contextmanager
def running(characters: int, prepare: str) -> Iterator[None]:
    """Have as many as so much text is worth, or none. Those that an outer block has started are taken over.

    Each first calls `prepare`, which is "module:function" so that they can start before the caller has imported it.
    """
    wanted = min(cores(), MOST, characters // _CHARACTERS_EACH)
    token = _running.set(processes := _running.get([]))
    try:
        _resize(processes, wanted if wanted > 1 else 0, prepare)
        yield
    finally:
        _running.reset(token)
        _resize(processes, 0, prepare)


def count() -> int:
    return len(_running.get([]))


def results(tasks: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    """In order. The tasks are pickled for the workers, or run here if there are none."""
    if not count():
        return (task() for task in tasks)
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
    for process in _running.get():
        idle.put(process)

    def run(task: bytes) -> Result:
        process = idle.get()
        assert process.stdin
        assert process.stdout
        try:
            process.stdin.write(task)
            process.stdin.flush()
            result, error = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise AspectraError(
                "A worker process has ended, perhaps for want of memory. The same command goes on from where it was, "
                "and with OMP_NUM_THREADS=1 it needs no workers."
            ) from None
        finally:
            idle.put(process)
        if error:
            raise error
        return cast(Result, result)

    # Each has a second task waiting, so none idles while a slow one holds up the line.
    return in_order((partial(run, pickle.dumps(task)) for task in tasks), 2 * count(), 2 * count())


def serve() -> None:
    """The life of a worker. It keeps silent, since the caller has already given the warnings about a model."""
    answers = os.fdopen(os.dup(1), "wb")  # buffered whatever PYTHONUNBUFFERED says, or a write could stop half way
    os.dup2(2, 1)
    logging.disable()
    pkgutil.resolve_name(sys.argv[1])()
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            answers.write(pickle.dumps(_outcome(pickle.load(sys.stdin.buffer))))
            answers.flush()
    os._exit(0)  # nobody reads what is left in the buffer


def _outcome(task: Callable[[], Any]) -> tuple[Any, Exception | None]:
    try:
        return task(), None
    except Exception as error:
        return None, error


def _resize(processes: list[subprocess.Popen[bytes]], wanted: int, prepare: str) -> None:
    while len(processes) < wanted:
        environment = os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        command = [sys.executable, "-P", "-c", _PROGRAM, prepare]  # -P: no module comes from the current folder
        processes.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment))
    while len(processes) > wanted:
        with suppress(OSError), processes.pop() as process:
            process.kill()
