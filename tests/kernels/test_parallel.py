import subprocess
import sys
import threading
import time

import pytest
from threadpoolctl import threadpool_info

import basketlab as bl
from basketlab._kernels.parallel import in_chunks, in_threads, one_blas_thread, run_jobs


@pytest.mark.parametrize(("size", "least"), [(0, 1), (1, 1), (7, 1), (1000, 30)])
def test_chunks_cover_the_range_in_order(size, least):
    chunks = in_chunks(range, size, least)
    assert [number for chunk in chunks for number in chunk] == list(range(size))


def test_overlapping_blas_limits_restore_the_original():
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    before, first, second = threads(), one_blas_thread(), one_blas_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert threads() == {1}
    second.__exit__(None, None, None)
    assert threads() == before


def test_a_long_run_shows_progress_unless_told_not_to(capsys, monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    run_jobs(time.sleep, [1.05], description="Draws")
    assert "Draws" in capsys.readouterr().err
    monkeypatch.setenv("TQDM_DISABLE", "1")
    run_jobs(time.sleep, [1.05], description="Draws")
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    ("model", "step"), [(bl.SIR(), "Mining"), (bl.ALS(), "Iterations"), (bl.Stack(), "Members")]
)
def test_a_long_fit_shows_progress(model, step, random_data, capsys, monkeypatch):
    from tqdm import auto, std  # noqa: F401  (implicit's bar must not derive from the one below)

    class Impatient(std.tqdm):
        def __init__(self, **options):
            super().__init__(**options | {"delay": 0})

    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr(std, "tqdm", Impatient)
    model.fit(random_data())
    assert step in capsys.readouterr().err


def test_ctrl_c_stops_the_workers_at_their_next_step():
    started, interrupted, stopped = threading.Event(), threading.Event(), threading.Event()
    steps = []

    def step(number):
        steps.append(number)
        started.set()
        interrupted.wait(30)

    def job(task):
        if task == "interrupt":
            started.wait(30)
            raise KeyboardInterrupt
        try:
            in_threads(step, range(100))
        finally:
            stopped.set()

    with pytest.raises(KeyboardInterrupt):
        run_jobs(job, ["interrupt", "work"], n_jobs=2)
    interrupted.set()
    assert stopped.wait(30)
    assert steps == [0]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_als_fits_in_a_process_that_was_forked_after_a_fit():
    script = """
import multiprocessing, basketlab as bl
data = bl.datasets.groceries()
bl.ALS().fit(data)
child = multiprocessing.get_context("fork").Process(target=bl.ALS().fit, args=[data], daemon=True)
child.start()
child.join(60)
assert child.exitcode == 0, child
"""
    subprocess.run([sys.executable, "-c", script], check=True)
