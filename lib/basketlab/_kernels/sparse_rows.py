"""Sparse arithmetic one row at a time, which the neighbour models are built from.

Kernels take a CSR matrix as its ``parts``: the tuple (indptr, indices, data).
"""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from basketlab._kernels.compiled import kernel
from basketlab._kernels.parallel import in_threads
from basketlab._kernels.ties import rounded

Parts = tuple[np.ndarray, np.ndarray, np.ndarray]

# The products in one block of rows: few enough for the processor's cache.
_BLOCK_PRODUCTS = 2**18


def parts(matrix: sparse.csr_array) -> Parts:
    """The three arrays of a CSR matrix."""
    return matrix.indptr, matrix.indices, matrix.data


def from_parts(arrays: Parts, width: int) -> sparse.csr_array:
    """The inverse of :func:`parts`."""
    indptr, indices, data = arrays
    return sparse.csr_array((data, indices, indptr), shape=(len(indptr) - 1, width))


def row_sums(matrix: sparse.csr_array, power: int = 1) -> np.ndarray:
    """The sum of each row's values, each raised to ``power``."""
    width = matrix.shape[1]
    return from_parts((matrix.indptr, matrix.indices, matrix.data**power), width) @ np.ones(width)


def scaled(matrix: sparse.csr_array, rows: Any = 1.0, columns: Any = 1.0) -> sparse.csr_array:
    """``matrix`` with each row and each column multiplied by its factor."""
    height, width = matrix.shape
    values = matrix.data * np.broadcast_to(rows, height).repeat(np.diff(matrix.indptr))
    values *= np.broadcast_to(columns, width)[matrix.indices]
    return from_parts((matrix.indptr, matrix.indices, values), width)


def reach(left: sparse.csr_array, right: sparse.csr_array) -> np.ndarray:
    """For each row of ``left @ right``, the most cells that it can have."""
    return (left.astype(bool) @ np.diff(right.indptr).astype(np.int64)).clip(max=right.shape[1])


def in_row_blocks(
    work: Callable[[slice], Parts], costs: np.ndarray, width: int, description: str
) -> sparse.csr_array:
    """Stack ``work(rows)`` over blocks of rows of about equal ``costs``, on all threads."""
    starts = np.flatnonzero(np.diff(costs.cumsum() // _BLOCK_PRODUCTS, prepend=-1))
    blocks = [slice(*ends) for ends in pairwise([*starts, len(costs)])]
    done = in_threads(lambda rows: from_parts(work(rows), width), blocks, description)
    return sparse.vstack(done, format="csr")


def product(left: sparse.csr_array, right: sparse.csr_array) -> sparse.csr_array:
    """``left @ right``, keeping sums of 0, with columns in no order and sums ``rounded``."""
    return from_parts(_product(parts(left), parts(right), right.shape[1]), right.shape[1])


@kernel
def workspace(width: int) -> Parts:
    """Room for one row of a product: its sums, which columns it has met, and the list of them."""
    return np.empty(width), np.zeros(width, np.bool_), np.empty(width + 1, np.int32)


@kernel
def add_to(space: Parts, count: int, column: int, value: float) -> int:
    """Add ``value`` to a column of the workspace; return the new count of columns met."""
    sums, met, columns = space
    known = met[column]
    # Written without a branch, since whether a column is new cannot be predicted.
    sums[column] = value + (sums[column] if known else 0.0)
    met[column] = True
    columns[count] = column
    return count + 1 - known


@kernel
def multiply_row(left: Parts, row: int, right: Parts, space: Parts) -> np.ndarray:
    """Put ``left[row] @ right`` in the workspace and return its columns. Call ``clear`` after."""
    indptr, indices, data = right
    count = np.int64(0)
    for cell in range(left[0][row], left[0][row + 1]):
        inner, weight = left[1][cell], left[2][cell]
        for other in range(np.uint32(indptr[inner]), np.uint32(indptr[inner + 1])):
            count = add_to(space, count, np.uint32(indices[other]), weight * data[other])
    return space[2][:count]


@kernel
def clear(space: Parts, columns: np.ndarray) -> None:
    """Make the workspace ready for the next row."""
    for column in columns:
        space[1][column] = False


@kernel
def room_for(left: Parts, right: Parts, least: int, most: int) -> Parts:
    """Empty parts that hold ``left @ right``, with between ``least`` and ``most`` cells a row."""
    total = 0
    for row in range(len(left[0]) - 1):
        reach = 0
        for inner in left[1][left[0][row] : left[0][row + 1]]:
            reach += right[0][inner + 1] - right[0][inner]
        total += max(least, min(reach, most))
    return np.zeros(len(left[0]), np.int32), np.empty(total, np.int32), np.empty(total)


@kernel
def write_sums(space: Parts, columns: np.ndarray, out: Parts, row: int) -> None:
    """Move the workspace's sums into a row of ``out``."""
    end = out[0][row]
    for column in columns:
        out[1][end], out[2][end] = column, rounded(space[0][column])
        end += 1
    out[0][row + 1] = end
    clear(space, columns)


@kernel
def filled(out: Parts) -> Parts:
    """Cut off the room that was not needed."""
    return out[0], out[1][: out[0][-1]], out[2][: out[0][-1]]


@kernel
def _product(left: Parts, right: Parts, width: int) -> Parts:
    out, space = room_for(left, right, np.int64(0), width), workspace(width)
    for row in range(len(left[0]) - 1):
        write_sums(space, multiply_row(left, row, right, space), out, row)
    return filled(out)


@kernel
def product_at(left: Parts, by_column: Parts, columns: np.ndarray, depth: int) -> np.ndarray:
    """``left @ by_column.T`` in a few ``columns`` of each row. ``left`` has ``depth`` columns."""
    sums, dense = np.empty(columns.shape), np.zeros(depth)
    for row in range(len(columns)):
        for cell in range(left[0][row], left[0][row + 1]):
            dense[left[1][cell]] = left[2][cell]
        for place, column in enumerate(columns[row]):
            total = 0.0
            for cell in range(np.uint32(by_column[0][column]), np.uint32(by_column[0][column + 1])):
                total += dense[np.uint32(by_column[1][cell])] * by_column[2][cell]
            sums[row, place] = rounded(total)
        for cell in range(left[0][row], left[0][row + 1]):
            dense[left[1][cell]] = 0
    return sums
