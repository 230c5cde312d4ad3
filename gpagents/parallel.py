"""One map for independent runs: in this process, in local processes, or on a Dask cluster."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import psutil

from gpagents.errors import InputError
from gpagents.game_transfer import Shipment, ship

T = TypeVar("T")
R = TypeVar("R")
Work = Callable[[T, int], R]
"""A function at the top of a module, which is given a task and the number of threads that it may use."""

_CONNECT_SECONDS = 10
_PARENT_CHECK_SECONDS = 0.5
_WAKE_SECONDS = 0.1

log = logging.getLogger("gpagents")


@contextmanager
def spread(
    work: Work[T, R],
    tasks: Sequence[T],
    games: Iterable[str],
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Iterator[tuple[int, R]]]:
    """Gives each task's index and result as it finishes. Leaving the block drops the unfinished ones.

    `games` names those that the tasks play, so that workers get their code.
    """
    # Imported here so that a new worker reaches `_serve` before it loads anything slow.
    from gpagents.engine.arena import default_jobs

    jobs = jobs or default_jobs()
    shipments = [ship(name, with_files=bool(scheduler)) for name in sorted(set(games))]
    workers = min(jobs, len(tasks))
    if scheduler and tasks:
        with _client(scheduler) as client:
            yield _on_cluster(client, partial(_perform, shipments, work, 1), tasks)
    elif workers > 1 and all(shipment.source for shipment in shipments):
        with _processes(workers) as pool:
            perform = partial(_perform, shipments, work, jobs // workers)
            yield _as_they_finish([pool.submit(perform, task) for task in tasks])
    else:
        yield ((index, work(task, jobs)) for index, task in enumerate(tasks))


def _as_they_finish(futures: Sequence[Future[R]]) -> Iterator[tuple[int, R]]:
    """On Windows, Ctrl-C doesn't end a wait for a lock, so this waits only a moment at a time."""
    indices = {future: index for index, future in enumerate(futures)}
    finished: SimpleQueue[Future[R]] = SimpleQueue()
    for future in futures:
        future.add_done_callback(finished.put)
    while indices:
        try:
            future = finished.get(timeout=_WAKE_SECONDS)
        except Empty:
            continue
        yield indices.pop(future), future.result()


def _perform(shipments: Sequence[Shipment], work: Work[T, R], threads: int, task: T) -> R:
    for shipment in shipments:
        shipment.unpack()
    return work(task, threads)


def _serve(parent: int, log_level: int) -> None:
    """Sets up a local worker: its parent alone answers Ctrl-C, and it doesn't outlive a killed parent."""

    def follow_parent() -> None:
        # `os.getppid` wouldn't do: on Windows it goes on naming a parent that has died.
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(_PARENT_CHECK_SECONDS)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log.setLevel(log_level)
    threading.Thread(target=follow_parent, daemon=True).start()


def open_processes(count: int) -> Any:
    """Unlike those of `multiprocessing`, loky's workers don't run the user's script again."""
    import loky

    return loky.ProcessPoolExecutor(
        count, initializer=_serve, initargs=(os.getpid(), log.getEffectiveLevel())
    )


@contextmanager
def _processes(count: int) -> Iterator[Any]:
    pool = open_processes(count)
    try:
        yield pool
    except BrokenExecutor:
        cause = "a worker process died, perhaps for lack of memory"
        raise InputError("--jobs", cause, "Run the command again with fewer --jobs.") from None
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _client(address: str) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        remedy = 'Install it with: pip install "gpagents[cluster]"'
        raise InputError("--scheduler", "a cluster needs Dask, which isn't installed", remedy) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        remedy = "Start one with `dask scheduler --host 127.0.0.1`, and give the address that it prints."
        raise InputError("--scheduler", f"no Dask scheduler answers at {address} ({error})", remedy) from None
    with client:
        try:
            if not client.nthreads():
                log.warning("Waiting for a worker; start one with: dask worker %s --host 127.0.0.1", address)
            yield client
        except (KilledWorker, CancelledError, OSError, ImportError) as error:
            remedy = "See that it is up and has gpagents on every machine, then run the command again."
            raise InputError("--scheduler", f"the cluster failed ({error!r})", remedy) from None


def _on_cluster(client: Any, perform: Callable[[T], R], tasks: Sequence[T]) -> Iterator[tuple[int, R]]:
    """Dask hands the tasks of a worker that dies to another."""
    import distributed

    # Inside a `partial`, a task is safe from Dask, which would search tuples for functions to call.
    futures = {client.submit(partial(perform, task), pure=False): index for index, task in enumerate(tasks)}
    for future in distributed.as_completed(futures, loop=client.loop):
        yield futures[future], future.result()
