"""What the lookalikes would like, and not only what they happen to hold."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from basketlab._kernels.parallel import one_blas_thread
from basketlab._kernels.sparse_rows import scaled
from basketlab.baselines.graph_filter import dampers
from basketlab.baselines.linear import Linear
from basketlab.baselines.spectrum import leading_eigenvectors
from basketlab.data.interactions import Interactions


@dataclass(eq=False, repr=False)
class Tastes(Linear):
    """Keep of a history only what fits the main patterns of taste.

    In Stack, that history is the lookalikes' mean one. The patterns are the leading eigenvectors
    of the matrix that :class:`~basketlab.GraphFilter` uses. One with the eigenvalue w passes with
    the weight 1 - w' / w, where w' is the last one's.

    Parameters
    ----------
    factors : int
        How many patterns there are.
    damping : float
        As in :class:`~basketlab.GraphFilter`.
    """

    factors: int = 64
    damping: float = 0.3

    def _fit(self, data: Interactions) -> None:
        by_user, by_item = dampers(data, self.damping)
        matrix = scaled(self.catalogue_.to_unit(data.matrix), by_user, by_item)
        with one_blas_thread():
            values, vectors = leading_eigenvectors(matrix.T.tocsr(), self.factors, self.catalogue_)
        values, vectors = values[-self.factors :].clip(1e-9), vectors[:, -self.factors :]
        passing = 1 - values[0] / values
        self.to_patterns_ = np.ascontiguousarray(vectors * by_item[:, None] * passing)
        self.to_items_ = np.ascontiguousarray(vectors.T / by_item)

    def _multiply(self, unit: sparse.csr_array, targets: slice) -> np.ndarray:
        return unit @ self.to_patterns_ @ self.to_items_[:, targets]
