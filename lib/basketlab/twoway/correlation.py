"""Pearson collaborative filtering: equations 1 and 2 of the paper."""

import numpy as np

from basketlab.compiled import kernel, popcount
from basketlab.parallel import in_chunks, one_blas_thread
from basketlab.twoway.bits import pack
from basketlab.twoway.blocks import Blocks, Side

# Active users are taken a fixed number at a time, so that memory does not grow with A x B, and
# the matrix products round the same way for any number of threads.
_BATCH = 128
_PAIRS_WORTH_A_THREAD = 250_000


def pearson(blocks: Blocks) -> Side:
    """User-based Pearson CF. The item-based form is ``pearson(blocks.T).T``.

    An undefined correlation counts as 0, and a user with no correlation at all scores 0.

    Returns
    -------
    Side
        ``weight``, of shape (B, 1), is each active user's sum of absolute correlations.

    Examples
    --------
    >>> side = pearson(Blocks(ac=[[1, 0, 0], [0, 1, 1]], ad=[[1], [0]], bc=[[1, 0, 0]]))
    >>> side.prediction.round(3), side.weight.round(3)
    (array([[0.5]]), array([[2.]]))
    """
    existing, active = np.ascontiguousarray(pack(blocks.ac).T), pack(blocks.bc)
    targets = blocks.ad.astype(float)
    prediction, weight = np.empty((len(active), targets.shape[1])), np.empty(len(active))

    def work(start: int, stop: int) -> None:
        rows = slice(start * _BATCH, stop * _BATCH)
        _vote(existing, active[rows], blocks.ac.shape[1], targets, prediction[rows], weight[rows])

    with one_blas_thread():
        batches = -(-len(active) // _BATCH)
        in_chunks(work, batches, least=1 + _PAIRS_WORTH_A_THREAD // (_BATCH * len(targets)))
    return Side(prediction, weight[:, None])


@kernel
def _vote(
    existing: np.ndarray,
    active: np.ndarray,
    m: int,
    targets: np.ndarray,
    prediction: np.ndarray,
    weight: np.ndarray,
) -> None:
    """For zeros and ones, a correlation needs only each row's count and the count they share."""
    n_words, n = existing.shape
    held, scale, shared = np.zeros(n), np.empty(n), np.empty(n, np.int32)
    for i in range(n):
        for word in range(n_words):
            held[i] += popcount(existing[word, i])
        scale[i] = _inverse_spread(held[i], m)
    correlations = np.empty((min(_BATCH, len(active)), n))
    ones = np.ones(n)
    for start in range(0, len(active), _BATCH):
        size = min(_BATCH, len(active) - start)
        for u in range(size):
            own = 0.0
            shared[:] = 0
            for word in range(n_words):
                bits = active[start + u, word]
                if bits:
                    own += popcount(bits)
                    for i in range(n):
                        shared[i] += popcount(bits & existing[word, i])
            own_scale = _inverse_spread(own, m)
            for i in range(n):
                correlations[u, i] = (float(m) * shared[i] - own * held[i]) * scale[i] * own_scale
        batch, sums = correlations[:size], prediction[start : start + size]
        np.dot(batch, targets, sums)
        np.dot(np.abs(batch, batch), ones, weight[start : start + size])
        for u in range(size):
            total = weight[start + u] if weight[start + u] > 0 else 1.0
            for j in range(sums.shape[1]):
                sums[u, j] /= total


@kernel
def _inverse_spread(count: float, m: int) -> float:
    return 1 / np.sqrt(count * (m - count)) if 0 < count < m else 0.0
