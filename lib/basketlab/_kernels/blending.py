"""The loops by which Stack puts its members' scores on one scale and adds them up.

``cells`` are a CSR matrix's parts or, if ``dense``, those of full rows with one list of columns.
"""

import numpy as np

from basketlab._kernels.compiled import kernel
from basketlab._kernels.sparse_rows import Parts


@kernel
def best_new_scores(cells: Parts, dense: bool, histories: Parts, width: int) -> np.ndarray:
    """Each row's best score for an item that its history lacks, or 0 if none is above that."""
    indptr, items, scores = cells
    peaks, held_by = np.zeros(len(indptr) - 1), np.full(width, -1, np.int32)
    for row in range(len(peaks)):
        for item in histories[1][histories[0][row] : histories[0][row + 1]]:
            held_by[item] = row
        peak, shift = 0.0, indptr[row] if dense else 0
        for cell in range(np.uint32(indptr[row]), np.uint32(indptr[row + 1])):
            if scores[cell] > peak and held_by[items[cell - shift]] != row:
                peak = scores[cell]
        peaks[row] = peak
    return peaks


@kernel
def _strength(score: float, scale: float) -> float:
    return min(max(score * scale, 0.0), 1.0)


@kernel
def add_strengths(
    cells: Parts,
    dense: bool,
    peaks: np.ndarray,
    weights: np.ndarray,
    rarities: np.ndarray,
    columns: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add each score's weighted share of its row's peak to ``sums``, moved by ``columns``.

    A row of ``weights`` holds those for the ``rarities`` 0 and 1.
    """
    indptr, items, scores = cells
    for row, peak in enumerate(peaks):
        common, rare = weights[row, 0], weights[row, 1]
        if peak == 0 or common == rare == 0:
            continue
        scale, shift = 1 / peak, indptr[row] if dense else 0
        for cell in range(np.uint32(indptr[row]), np.uint32(indptr[row + 1])):
            item = np.uint32(items[np.uint32(cell - shift)])
            weight = common + (rare - common) * rarities[item]
            sums[row, np.uint32(columns[item])] += weight * _strength(scores[cell], scale)


@kernel
def pick_strengths(
    cells: Parts, dense: bool, peaks: np.ndarray, wanted: np.ndarray, width: int
) -> np.ndarray:
    """The strengths of each row's ``wanted`` items, which differ. The item -1 has none."""
    indptr, items, scores = cells
    found, place_of = np.zeros(wanted.shape), np.full(width + 1, -1, np.int32)
    for row, peak in enumerate(peaks):
        if peak == 0:
            continue
        start, stop = indptr[row], indptr[row + 1]
        for place, item in enumerate(wanted[row]):
            if not dense:
                place_of[item] = place
            elif 0 <= item < stop - start:
                found[row, place] = _strength(scores[start + item], 1 / peak)
        for cell in range(start, start if dense else stop):
            if place_of[items[cell]] >= 0:
                found[row, place_of[items[cell]]] = _strength(scores[cell], 1 / peak)
        for item in wanted[row]:
            place_of[item] = -1
    return found
