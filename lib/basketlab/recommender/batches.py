"""Score histories a batch at a time, so that memory does not grow with their number."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from basketlab._kernels.parallel import in_threads, one_blas_thread
from basketlab.data.times import Times
from basketlab.errors import InputError

#: The most histories x items in one batch.
BATCH_CELLS = 2**21
# Sparse scores seldom fill their cells, so their batches may be this many times as long.
_SPARSE_FACTOR = 4
#: The most cells in one dense array: 2 GB.
MOST_DENSE_CELLS = 250_000_000
# Histories that would fill only a few batches are cut finer, so that all threads get some.
_FEWEST_BATCHES, _SHORTEST_BATCH = 8, 256


def in_batches[Result](
    work: Callable[[sparse.csr_array, slice], Result],
    histories: sparse.csr_array,
    dense: bool = True,
) -> list[Result]:
    """Call ``work(batch, its rows)`` for each batch, on all threads."""
    height, width = histories.shape
    longest = max(BATCH_CELLS * (1 if dense else _SPARSE_FACTOR) // width, 1)
    step = min(longest, max(-(-height // _FEWEST_BATCHES), _SHORTEST_BATCH))
    if height <= step:
        return [work(histories, slice(0, height))]
    batches = [slice(start, start + step) for start in range(0, height, step)]
    with one_blas_thread():
        return in_threads(lambda rows: work(histories[rows], rows), batches, "Scoring")


def times_in(rows: slice, histories: sparse.csr_array, times: Times) -> Times:
    """The part of the ``times`` of all ``histories`` that belongs to a batch of their ``rows``."""
    start, stop, _ = rows.indices(histories.shape[0])
    return times.take(np.arange(histories.indptr[start], histories.indptr[stop]))


def check_dense_size(height: int, width: int, advice: str) -> None:
    """Refuse a dense array past the limit, with ``advice`` on what to do instead."""
    if height * width > MOST_DENSE_CELLS:
        raise InputError(
            f"A dense array of {height:,} x {width:,} would take "
            f"{height * width * 8e-9:.1f} GB, past the limit of 2 GB. {advice}"
        )
