"""Item-based k nearest neighbours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from basketlab._kernels.sparse_rows import Parts, in_row_blocks, reach, row_sums, scaled
from basketlab.baselines.similarity import SimilaritySearch, resolve
from basketlab.data.interactions import Interactions
from basketlab.data.matrices import with_values
from basketlab.recommender.neighbourhood import ItemNeighbourhood, checked_neighbours
from basketlab.recommender.pruned import STRONG, PrunedWeights

# Pruning pays once an item leads to this many times the weights that it would keep.
_WORTH_PRUNING = 16


@dataclass(eq=False, repr=False)
class ItemKNN(ItemNeighbourhood):
    """Score an item by the sum of its similarities to the held items among its neighbours.

    A predicted rating is the weighted mean of the neighbours' ratings; with Pearson, of their
    offsets from their own means.

    Parameters
    ----------
    knn : int or None
        How many neighbours each target keeps; None keeps all.
    similarity : {"jaccard", "cosine", "pearson"} or None
        None means Jaccard for binary data and cosine for ratings. Pearson's centres each item
        on the mean of all its ratings and divides by their whole spread, where the textbook's
        uses only the users who rated both items.
    normalise : bool
        Divide each target's weights by their sum, so that a score is the share of the target's
        neighbourhood that the history holds.

    Examples
    --------
    >>> data = Interactions.from_baskets([["tea", "jam"], ["tea"], ["rye"]])
    >>> ItemKNN().fit(data).explain(["tea"], "jam")
      item  value  weight  contribution
    0  tea    1.0     0.5           0.5
    """

    knn: int | None = 100
    similarity: str | None = None
    normalise: bool = False

    def _fit(self, data: Interactions) -> None:
        similarity = resolve(self.similarity, data.has_ratings)
        by_item = self.catalogue_.to_unit(data.matrix).T.tocsr()
        partners = reach(by_item, data.matrix)
        knn = checked_neighbours("knn", data.shape[1] if self.knn is None else self.knn, partners)
        search = SimilaritySearch(by_item, similarity, self.catalogue_.tie_rank)

        def neighbours_of(targets: slice) -> Parts:
            return search.nearest(by_item[targets], knn, first_own_row=targets.start)

        nearest = in_row_blocks(neighbours_of, partners, data.shape[1], "Items")
        if self.normalise:
            nearest = scaled(nearest, rows=1 / row_sums(nearest).clip(1e-12))
        self.weights_ = nearest.T.tocsr()

    @cached_property
    def _pruned(self) -> PrunedWeights | None:
        if np.diff(self.weights_.indptr).max() < _WORTH_PRUNING * STRONG:
            return None
        return PrunedWeights.of(self.weights_, self.catalogue_.tie_rank)

    def _lists(
        self, batch: sparse.csr_array, n: int, allowed: np.ndarray, allow_repeats: bool
    ) -> tuple[np.ndarray, ...]:
        is_plain = type(self)._score is ItemKNN._score  # a subclass may score otherwise
        if batch.shape[0] == 1 or not is_plain or self._pruned is None:
            return super()._lists(batch, n, allowed, allow_repeats)
        unit = self.catalogue_.to_unit(batch)
        lists, sure = self._pruned.lists(unit, n, self.catalogue_, allowed, allow_repeats)
        redone = super()._lists(batch[~sure], n, allowed, allow_repeats)
        for column, rows in zip(lists, redone, strict=True):
            column[~sure] = rows
        return lists

    def _predict(self, batch: sparse.csr_array) -> np.ndarray:
        if self.similarity != "pearson":
            return super()._predict(batch)
        means = self.catalogue_.means
        return means + super()._predict(with_values(batch, batch.data - means[batch.indices]))
