"""EASE: a ridge regression of every item on all the others, in closed form."""

from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from basketlab._kernels.parallel import one_blas_thread
from basketlab._kernels.sparse_rows import product
from basketlab.baselines.linear import Linear
from basketlab.baselines.spectrum import RANK, sparse_ease
from basketlab.data.interactions import Interactions
from basketlab.data.matrices import cell_rows
from basketlab.errors import check_positive
from basketlab.recommender.batches import MOST_DENSE_CELLS

_WORTH_THREADS = 1000


@dataclass(eq=False, repr=False)
class EASE(Linear):
    """Steck's embarrassingly shallow autoencoder.

    With the ridge regression's hat matrix H = (R'R + ridge I)^-1 R'R, the weight from item j to
    item i is H[j, i] / (1 - H[i, i]), and 0 from an item to itself.

    H is dense. If it would pass 250 million cells of items x min(users, items), it is approximated
    as in :class:`~basketlab.GraphFilter`, and only the weights between items that often meet are
    kept, in ``weights_``.

    Parameters
    ----------
    ridge : float
        The penalty on the squares of the weights.

    Attributes
    ----------
    hat_ : ndarray of shape (n_items, n_items) or (n_items, n_users)
        H itself or, with far fewer users than items, the smaller Z for which H = Z Z'.
    leverages_ : ndarray of shape (n_items,)
        The diagonal of H.

    Examples
    --------
    >>> data = Interactions.from_baskets([["tea", "jam"], ["tea", "jam"], ["rye"]])
    >>> EASE(ridge=2).fit(data).scores([["tea"]]).round(3)
    array([[0.5, 0. , 0. ]])
    """

    ridge: float = 200.0

    def _fit(self, data: Interactions) -> None:
        ridge = check_positive("ridge", self.ridge)
        height, width = data.shape
        if width * min(height, width) > MOST_DENSE_CELLS:
            unit = self.catalogue_.to_unit(data.matrix)
            self.weights_ = sparse_ease(unit, ridge, RANK, None, self.catalogue_)
            return
        with one_blas_thread() if min(height, width) < _WORTH_THREADS else nullcontext():
            self._solve(self.catalogue_.to_unit(data.matrix), ridge)

    def _solve(self, unit: sparse.csr_array, ridge: float) -> None:
        height, width = unit.shape
        # H itself costs more to find than Z, but far less to use.
        square = width <= 2 * height and width * width <= MOST_DENSE_CELLS
        gram = (unit.T @ unit if square else unit @ unit.T).toarray(order="F")
        gram.flat[:: len(gram) + 1] += ridge
        if square:
            self.hat_ = linalg.inv(gram, overwrite_a=True, check_finite=False, assume_a="pos").T
            self.hat_ *= -ridge
            self.hat_.flat[:: width + 1] += 1
            self.leverages_ = self.hat_.diagonal().copy()
        else:
            root = linalg.cholesky(gram, overwrite_a=True, check_finite=False)
            self.hat_ = unit.T @ linalg.inv(root, overwrite_a=True, assume_a="upper triangular")
            self.leverages_ = np.einsum("ij,ij->i", self.hat_, self.hat_)

    def _multiply(self, unit: sparse.csr_array, targets: slice) -> np.ndarray:
        if "weights_" in vars(self):
            weights = self.weights_ if targets == slice(None) else self.weights_[:, targets]
            return product(unit, weights).toarray()
        sums = unit @ self.hat_
        square = self.hat_.shape[0] == self.hat_.shape[1]
        sums = sums[:, targets] if square else sums @ self.hat_[targets].T
        own = unit if targets == slice(None) else unit[:, targets]
        sums[cell_rows(own), own.indices] -= own.data * self.leverages_[targets][own.indices]
        sums /= 1 - self.leverages_[targets]
        return sums
