"""The two ways to use several cores: threads inside a kernel, and joblib across whole jobs."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import joblib
import numba

# Several chunks a thread, so that one slow chunk does not leave the other threads idle.
_CHUNKS_PER_THREAD = 4
_blas_lock = threading.Lock()
_blas_limits: list[Any] = []
_large_job_lock = threading.RLock()


@dataclass
class _Caller:
    """Whoever handed out some work. Ctrl-C reaches only them, so their workers watch this."""

    waiting: bool = True


@dataclass(frozen=True)
class _Worker:
    """What a thread knows of the work that it is part of."""

    callers: tuple[_Caller, ...] = ()
    shares_cores: bool = False


_NOT_A_WORKER = _Worker()
_worker = ContextVar("worker", default=_NOT_A_WORKER)


def thread_count() -> int:
    """Threads for one kernel: set it with ``NUMBA_NUM_THREADS`` or ``numba.set_num_threads``."""
    return 1 if _worker.get().shares_cores else numba.get_num_threads()


@contextmanager
def progress_bar(description: str, total: int | None) -> Iterator[Callable[..., None]]:
    """Give a function to call after each step, with the number of steps if that is not 1.

    The bar appears after a second, unless this is part of a larger job, ``description`` is empty
    or ``TQDM_DISABLE`` is set. Each step is also a place at which abandoned work stops.
    """
    from tqdm.std import tqdm

    callers = _worker.get().callers
    silent = bool(callers or not description or os.environ.get("TQDM_DISABLE"))

    def advance(steps: int = 1) -> None:
        _stop_if_abandoned(callers)
        bar.update(steps)

    with tqdm(desc=description, total=total, leave=False, delay=1, disable=silent) as bar:
        yield advance


def in_threads[Result](
    work: Callable[[Any], Result], tasks: Sequence[Any], description: str = ""
) -> list[Result]:
    """Return ``[work(task) for task in tasks]``, computed on all threads.

    ``work`` should spend its time in NumPy or a ``nogil`` kernel. Unlike ``numba.prange``, plain
    threads are safe inside any joblib or Dask worker.
    """
    if len(tasks) < 2:
        _stop_if_abandoned(_worker.get().callers)
        return [work(task) for task in tasks]
    if thread_count() == 1:
        return _gather(map, work, tasks, description, shares_cores=False)
    with ThreadPoolExecutor(thread_count()) as pool:
        return _gather(pool.map, work, tasks, description, shares_cores=True)


def in_chunks[Result](
    work: Callable[[int, int], Result], size: int, least: int = 1
) -> list[Result]:
    """Call ``work(start, stop)`` on ranges that cover ``range(size)``, none below ``least``."""
    threads = thread_count() if size >= 2 * least else 1
    chunks = 1 if threads == 1 else min(threads * _CHUNKS_PER_THREAD, size // least)
    ranges = [(size * i // chunks, size * (i + 1) // chunks) for i in range(chunks)]
    return in_threads(lambda ends: work(*ends), ranges)


def run_jobs[Result](
    job: Callable[[Any], Result],
    tasks: Iterable[Any],
    *,
    n_jobs: int | None = -1,
    description: str = "",
    progress: bool = True,
) -> list[Result]:
    """Return ``[job(task) for task in tasks]``, computed through joblib.

    Workers are threads, which start at once, unless ``joblib.parallel_config`` names another
    backend such as Dask.
    """
    tasks = list(tasks)
    alone = _worker.get().shares_cores or len(tasks) < 2 or n_jobs == 1
    workers = joblib.Parallel(1 if alone else n_jobs, prefer="threads", return_as="generator")

    def run(task: Any) -> Result:
        with one_blas_thread():  # once more, for a worker in another process
            return job(task)

    def through_joblib(work: Callable[[Any], Result], tasks: Sequence[Any]) -> Iterable[Result]:
        return workers(joblib.delayed(work)(task) for task in tasks)

    with one_blas_thread():
        return _gather(through_joblib, run, tasks, description if progress else "", not alone)


def in_new_thread(work: Callable[[Callable[[], None]], None], description: str, steps: int) -> None:
    """Wait for ``work(advance)`` in a thread of its own; ``advance`` is :func:`progress_bar`'s."""
    caller = _Caller()
    with progress_bar(description, steps) as advance, ThreadPoolExecutor(1) as pool:

        def step() -> None:
            _stop_if_abandoned([caller])
            advance()

        try:
            pool.submit(work, step).result()
        finally:
            caller.waiting = False


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """For a job that needs much memory: wait for any other such job, then use all threads."""
    with _large_job_lock:
        token = _worker.set(replace(_worker.get(), shares_cores=False))
        try:
            yield
        finally:
            _worker.reset(token)


def _gather[Result](
    mapper: Callable[..., Iterable[Result]],
    work: Callable[[Any], Result],
    tasks: Sequence[Any],
    description: str,
    shares_cores: bool,
) -> list[Result]:
    outer, caller, results = _worker.get(), _Caller(), []
    worker = _Worker((*outer.callers, caller), outer.shares_cores or shares_cores)
    try:
        with progress_bar(description, len(tasks)) as advance:
            for result in mapper(partial(_work_as, worker, work), tasks):
                results.append(result)
                advance()
    finally:
        caller.waiting = False
    return results


def _work_as[Result](worker: _Worker, work: Callable[[Any], Result], task: Any) -> Result:
    _stop_if_abandoned(worker.callers)
    token = _worker.set(worker)
    try:
        return work(task)
    finally:
        _worker.reset(token)


def _stop_if_abandoned(callers: Iterable[_Caller]) -> None:
    if not all(caller.waiting for caller in callers):
        raise InterruptedError("Nobody waits for this work any more.")


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """A context in which matrix products use one thread, and so round the same way every time."""
    # The setting is the whole process's, so the last thread to leave restores what the first found.
    with _blas_lock:
        _blas_limits.append(None if _blas_limits else _blas().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _blas_lock:
            if (first := _blas_limits.pop()) is not None:
                first.restore_original_limits()


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that it is controlled too)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
