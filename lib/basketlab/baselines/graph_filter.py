"""A graph filter: EASE on a matrix in which long histories and popular items count for less."""

from dataclasses import dataclass

import numpy as np

from basketlab._kernels.sparse_rows import scaled
from basketlab.baselines.spectrum import RANK, sparse_ease
from basketlab.data.interactions import Interactions
from basketlab.errors import check_count, check_positive, check_share
from basketlab.recommender.neighbourhood import ItemWeights

_LEAST_RIDGE, _RIDGE_PER_ITEM = 150.0, 3


@dataclass(eq=False, repr=False)
class GraphFilter(ItemWeights):
    """Spread a history over the graph of users and items, and keep what spreads smoothly.

    Each cell is divided by (L n)^``damping``, with L its user's items and n its item's holders.
    The eigenvectors of that matrix's R'R are patterns of taste, and one with the eigenvalue w
    passes the filter with the weight w / (w + ridge). The scaling of the targets is then undone.
    This choice of filter is ours; with no damping it is EASE's.

    Parameters
    ----------
    ridge : float or None
        EASE's, on the scale of the data before the damping. None takes three times the mean
        length of a history, and at least 150. With less, the filter would learn long histories by
        heart, gaps and all, and serve its own training users worse than strangers.
    damping : float
        From 0 to 1.
    factors : int
        How many eigenvectors are filtered exactly. The rest pass in proportion to w.
    keep : int or None
        Each held item keeps weights only to the ``keep`` items that it meets most. None keeps as
        many as fit in 10 million weights in all.

    Examples
    --------
    >>> data = Interactions.from_baskets([["tea", "jam"], ["tea", "jam"], ["rye"]])
    >>> GraphFilter(ridge=2, damping=0).fit(data).scores([["tea"]]).round(3)
    array([[0.5, 0. , 0. ]])
    """

    ridge: float | None = None
    damping: float = 0.3
    factors: int = RANK
    keep: int | None = None

    def _fit(self, data: Interactions) -> None:
        catalogue, (by_user, by_item) = self.catalogue_, dampers(data, self.damping)
        shrinkage = scaled(data.binary().matrix, by_user, by_item).power(2).data.mean()
        usual = max(_LEAST_RIDGE, _RIDGE_PER_ITEM * data.user_counts.mean())
        ridge = check_positive("ridge", usual if self.ridge is None else self.ridge) * shrinkage
        matrix = scaled(catalogue.to_unit(data.matrix), by_user, by_item)
        weights = sparse_ease(
            matrix, ridge, check_count("factors", self.factors), self.keep, catalogue
        )
        self.weights_ = scaled(weights, rows=by_item, columns=1 / by_item)


def dampers(data: Interactions, damping: float) -> tuple[np.ndarray, np.ndarray]:
    """The factors for the rows and for the columns: their counts to the power of -``damping``."""
    power = -check_share("damping", damping)
    return data.user_counts.clip(1) ** power, data.item_counts.clip(1) ** power
