"""EASE's weights without its dense inverse, from the leading eigenvectors of G = R'R.

The ridge regression's hat matrix is G with each eigenvalue w replaced by w / (w + ridge). Past
the leading ones, we replace it by a straight line, w times a constant slope. What is left is
``slope * G``, which is sparse, and a correction along the leading eigenvectors.
"""

import numpy as np
from scipy import linalg, sparse

from basketlab._kernels.parallel import in_threads, one_blas_thread, progress_bar
from basketlab._kernels.sparse_rows import row_sums, scaled
from basketlab.recommender.batches import check_dense_size
from basketlab.recommender.catalogue import Catalogue
from basketlab.recommender.neighbourhood import strongest_products

#: How many eigenvectors are enough.
RANK = 192
_ITERATIONS = 3
_VECTORS_AT_ONCE = 32


def sparse_ease(
    matrix: sparse.csr_array, ridge: float, rank: int, keep: int | None, catalogue: Catalogue
) -> sparse.csr_array:
    """The weights from each item to the ``keep`` items that it meets most in ``matrix``."""
    check_dense_size(matrix.shape[1], 2 * rank, "Keep fewer items, or use fewer factors.")
    by_item = matrix.T.tocsr()
    weights = strongest_products(by_item, matrix, keep, catalogue.tie_rank)
    with one_blas_thread():
        values, vectors = leading_eigenvectors(by_item, rank, catalogue)
        slope = 1 / (values.min() + ridge)
        corrections = vectors * (values / (values + ridge) - slope * values).astype(vectors.dtype)
        weights.data *= slope
        for item, correction in enumerate(corrections):
            cells = slice(weights.indptr[item], weights.indptr[item + 1])
            weights.data[cells] += vectors[weights.indices[cells]] @ correction
    squares = row_sums(by_item, 2)
    leverages = slope * squares + np.einsum("ij,ij->i", corrections, vectors)
    # The line can overshoot, which must not take a leverage past what the item alone would give.
    return scaled(weights, columns=1 / (1 - leverages.clip(0, squares / (squares + ridge))))


def leading_eigenvectors(
    by_item: sparse.csr_array, rank: int, catalogue: Catalogue
) -> tuple[np.ndarray, np.ndarray]:
    """G's, by rising eigenvalue: all of them for few items, and otherwise ``rank``, roughly."""
    # The random start follows the rows, so they are put in an order of their own.
    values, vectors = _eigenvectors(by_item[catalogue.by_popularity], rank)
    return values, vectors[catalogue.tie_rank]


def _eigenvectors(by_item: sparse.csr_array, rank: int) -> tuple[np.ndarray, np.ndarray]:
    width = by_item.shape[0]
    if width <= 2 * rank:
        values, vectors = linalg.eigh((by_item @ by_item.T).toarray())
        return values.clip(0), vectors
    by_item = by_item.astype(np.float32)

    def times_gram(basis: np.ndarray) -> np.ndarray:
        groups = np.array_split(basis, -(-basis.shape[1] // _VECTORS_AT_ONCE), axis=1)
        return np.hstack(in_threads(lambda some: by_item @ (by_item.T @ some), groups))

    basis = np.random.default_rng(0).standard_normal((width, rank + rank // 4), np.float32)
    with progress_bar("Eigenvectors", _ITERATIONS) as advance:
        for _ in range(_ITERATIONS):
            basis, _ = linalg.qr(times_gram(basis), overwrite_a=True, mode="economic")
            advance()
    values, rotation = linalg.eigh(basis.T @ times_gram(basis))
    return values[-rank:].clip(0).astype(float), basis @ rotation[:, -rank:]
