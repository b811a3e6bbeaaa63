"""Principal components of a block of zeros and ones: centred, and not scaled."""

from numbers import Integral

import numpy as np

from basketlab.twoway.bits import distinct_rows

# A component with less than this share of the variance is rounding error.
_NEGLIGIBLE = 1e-10


def principal_components(
    known: np.ndarray, new: np.ndarray, n_components: float
) -> tuple[np.ndarray, np.ndarray]:
    """The scores of the ``known`` and the ``new`` rows on the leading components of ``known``.

    ``n_components`` is a count, or the share of the variance to reach. The components come from
    the smaller of the two Gram matrices, so a long or a wide block costs little.
    """
    mean = known.mean(axis=0)
    centred = known - mean
    tall = len(known) >= known.shape[1]
    variances, vectors = np.linalg.eigh(centred.T @ centred if tall else centred @ centred.T)
    variances, vectors = variances[::-1], vectors[:, ::-1]
    total = variances.sum()
    if isinstance(n_components, Integral):
        k = int(n_components)
    else:
        k = 1 + np.count_nonzero(variances.cumsum() < (n_components - _NEGLIGIBLE) * total)
    k = min(k, np.count_nonzero(variances > _NEGLIGIBLE * total))
    axes = np.ascontiguousarray(vectors[:, :k])
    if not tall:
        axes = centred.T @ (axes / np.sqrt(variances[:k]))
    # Equal rows are projected once, so that rounding cannot part them.
    patterns, place = distinct_rows(np.vstack([known, new]))
    scores = ((patterns - mean) @ axes)[place]
    return scores[: len(known)], scores[len(known) :]
