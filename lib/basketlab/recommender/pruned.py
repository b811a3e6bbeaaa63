"""Exact lists from item weights, without adding up a best seller's thousands of tiny ones."""

from typing import Any, NamedTuple, Self

import numpy as np
from scipy import sparse

from basketlab._kernels.sparse_rows import from_parts, parts, product, product_at
from basketlab._kernels.top_n import largest_in_rows
from basketlab.data.matrices import cell_rows, keep_cells
from basketlab.recommender.catalogue import Catalogue
from basketlab.recommender.ranking import Scores, top_lists

#: How many of each held item's weights are added up at first.
STRONG = 512
# How many more candidates than places get their full score.
_SPARE = 10


class PrunedWeights(NamedTuple):
    """Positive weights: the ``strong`` of each held item, and all of them ``by_target``.

    No weight that a held item leaves out is above its ``ceiling``.
    """

    strong: sparse.csr_array
    ceiling: np.ndarray
    by_target: sparse.csr_array

    @classmethod
    def of(cls, weights: sparse.csr_array, tie_rank: np.ndarray) -> Self:
        """Prune ``weights``, which lead from a row's item to a column's."""
        strong = from_parts(largest_in_rows(parts(weights), STRONG, tie_rank), len(tie_rank))
        weakest = np.full(len(tie_rank), np.inf)
        np.minimum.at(weakest, cell_rows(strong), strong.data)
        ceiling = np.where(np.diff(weights.indptr) > STRONG, weakest, 0)
        return cls(strong, ceiling, weights.T.tocsr())

    def lists(
        self, unit: sparse.csr_array, n: int, catalogue: Catalogue, *rules: Any
    ) -> tuple[tuple[np.ndarray, ...], np.ndarray]:
        """What ``top_lists`` gives under the same ``rules``, and the rows for which it is sure."""
        height, width = unit.shape
        rough = Scores(product(unit, self.strong))
        items, lower, filled = top_lists(rough, unit, n + _SPARE, catalogue, *rules)
        found = (items >= 0) & ~filled
        full = product_at(parts(unit), parts(self.by_target), items.clip(0), width)
        edges = np.arange(height + 1, dtype=np.int32) * np.int32(items.shape[1])
        scores = keep_cells(from_parts((edges, items.ravel(), full.ravel()), width), found.ravel())
        lists = top_lists(Scores(scores), unit, n, catalogue, *rules)
        # An item that was passed over has at most the last rough score, and what was left out.
        left_out = unit.astype(bool) @ self.ceiling
        return lists, (left_out == 0) | (lists[1][:, -1] > (lower[:, -1] + left_out) * (1 + 1e-9))
