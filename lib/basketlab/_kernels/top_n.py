"""The best few cells of each row of a matrix."""

import numpy as np

from basketlab._kernels.compiled import kernel
from basketlab._kernels.shortlist import bar, offer, shortlist, sort_best_first
from basketlab._kernels.sparse_rows import Parts, filled


@kernel
def top_n(
    cells: Parts,
    dense: bool,
    keys: np.ndarray,
    histories: Parts,
    n: int,
    tie_rank: np.ndarray,
    by_popularity: np.ndarray,
    allowed: np.ndarray,
    allow_repeats: bool,
) -> tuple[np.ndarray, ...]:
    """Each row's best available items: their columns, scores, fallback marks and keys."""
    indptr, indices, values = cells
    shape = len(indptr) - 1, n
    items, scores, fallback = np.empty(shape, np.int32), np.zeros(shape), np.zeros(shape, np.bool_)
    listed_keys = np.zeros(shape)
    available, heap = allowed.copy(), shortlist(n)
    for row in range(shape[0]):
        owned = histories[1][histories[0][row] : histories[0][row + 1]]
        for item in owned:
            available[item] &= allow_repeats
        size, least = np.int64(0), -np.inf
        start = indptr[row]
        for cell in range(start, indptr[row + 1] if len(owned) else start):
            if values[cell] >= least:
                item = indices[cell - start if dense else cell]
                if available[item]:
                    key = keys[cell] if len(keys) else 0.0
                    size = offer(heap, size, (values[cell], key, -1.0 * tie_rank[item], 1.0 * item))
                    least = bar(heap, size)
        sort_best_first(heap, size)
        for place in range(size):
            items[row, place], scores[row, place] = heap[place, 3], heap[place, 0]
            listed_keys[row, place] = heap[place, 1]
            available[items[row, place]] = False
        for item in by_popularity:
            if size == n:
                break
            if available[item]:
                items[row, size], fallback[row, size] = item, True
                size += 1
        for place in range(n):
            if place < size:
                available[items[row, place]] = True
            else:
                items[row, place] = -1
        for item in owned:
            available[item] = allowed[item]
    return items, scores, fallback, listed_keys


@kernel
def largest_in_rows(cells: Parts, count: int, tie_rank: np.ndarray) -> Parts:
    """Each row's ``count`` largest values other than 0. Ties go to the lower ``tie_rank``."""
    indptr, indices, values = cells
    room = min(len(values), count * (len(indptr) - 1))
    out = np.zeros(len(indptr), np.int32), np.empty(room, np.int32), np.empty(room)
    # With hundreds to keep, a list that is halved whenever it fills up is quicker than a heap.
    capacity = min(2 * count, len(values)) + 1
    kept, keys = np.empty(capacity), np.empty(capacity, np.int64)
    for row in range(len(indptr) - 1):
        size, least, last_key = 0, -np.inf, 0
        for cell in range(indptr[row], indptr[row + 1]):
            value, column = values[cell], indices[cell]
            if value >= least and value != 0:
                kept[size], keys[size] = value, np.int64(tie_rank[column]) << 32 | column
                size += (value > least) | (keys[size] < last_key)
                if size == capacity:
                    _best_to_front(kept, keys, size, count)
                    size, least, last_key = count, kept[count - 1], keys[count - 1]
        if size > count:
            _best_to_front(kept, keys, size, count)
        start = out[0][row]
        for place in range(min(size, count)):
            out[1][start + place], out[2][start + place] = keys[place] & 0xFFFFFFFF, kept[place]
        out[0][row + 1] = start + min(size, count)
    return filled(out)


@kernel
def _best_to_front(values: np.ndarray, keys: np.ndarray, size: int, count: int) -> None:
    """Quickselect: the ``count`` best come first, their worst last. Ties go to the lower key."""
    low, high = 0, size - 1
    while low < high:
        middle = (low + high) // 2
        pivot, pivot_key = values[middle], keys[middle]
        values[middle], keys[middle] = values[high], keys[high]
        edge = low
        for place in range(low, high):  # without a branch, which could not be predicted
            value, key = values[place], keys[place]
            values[place], keys[place] = values[edge], keys[edge]
            values[edge], keys[edge] = value, key
            edge += (value > pivot) | ((value == pivot) & (key < pivot_key))
        values[high], keys[high] = values[edge], keys[edge]
        values[edge], keys[edge] = pivot, pivot_key
        low = edge + 1 if edge < count else low
        high = edge - 1 if edge >= count - 1 else high
