"""The rules between two single items, which IIR weighs."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from basketlab._kernels.implication import absence, rating_variance
from basketlab._kernels.pair_counts import distinct_counts
from basketlab._kernels.sparse_rows import Parts, parts, product, reach, scaled
from basketlab.data.interactions import Interactions
from basketlab.data.matrices import cell_rows
from basketlab.implicative.any_measure import Counts
from basketlab.implicative.indirect import through_mlxtend


class Pairs:
    """Counts the rules a -> b in ``data``, whose values in [0, 1] are ``unit``.

    Attributes
    ----------
    reach : ndarray of shape (n_items,)
        The most partners that each item can have.
    """

    def __init__(
        self, data: Interactions, unit: sparse.csr_array, route: str, damping: float
    ) -> None:
        self.n, self.has_ratings = len(data), data.has_ratings
        self.whole_counts = not data.has_ratings and not damping
        say = data.user_counts.clip(1) ** -float(damping)
        say /= say.mean()
        self.by_user, self.by_item = scaled(unit, rows=say), unit.T.tocsr()
        self.totals, self.squares = self.by_item @ say, self.by_item.power(2) @ say
        self.absences = absence(self.n, self.totals, self.squares)
        self.reach = reach(self.by_item, unit)
        self.mined = _mined_pairs(data) if route == "indirect" else None
        levels, level_of = np.unique(data.item_counts, return_inverse=True)
        edges = np.append(0, np.cumsum(levels + 1))
        self.slots = edges[level_of], edges[-1]

    def weigh(
        self, formula: Callable[[Counts], np.ndarray], items: np.ndarray, as_targets: bool
    ) -> Parts:
        """``formula`` for each rule from, or to, one of ``items``: a sparse row for each.

        Items that never meet have no rule. It is quickest if equally held items are adjacent.
        """
        together = self._together(items)
        own, other = items.repeat(np.diff(together.indptr)), together.indices
        a, b = (other, own) if as_targets else (own, other)
        if not self.whole_counts:
            weights = formula(self.counts(a, b, together.data))
        else:  # most rules share their counts with others, so each set is measured once
            numbers, cells = distinct_counts(parts(together), self.totals[items], *self.slots)
            weights = formula(self.counts(a[cells], b[cells], together.data[cells])).take(numbers)
        weights[own == other] = 0
        return together.indptr, other, weights

    def _together(self, items: np.ndarray) -> sparse.csr_array:
        if self.mined is not None:
            return self.mined[items]
        return product(self.by_item[items], self.by_user)

    def counts(self, a: np.ndarray, b: np.ndarray, both: np.ndarray) -> Counts:
        """Those of the rules from the columns ``a`` to ``b``, which ``both`` hold together."""
        counts = Counts(self.n, self.totals[a], self.totals[b], (self.totals[a] - both).clip(0))
        if not self.has_ratings:
            return counts
        return counts._replace(variance=rating_variance(self.n, self.squares[a], self.absences[b]))


def _mined_pairs(data: Interactions) -> sparse.csr_array:
    rules = through_mlxtend(data.matrix, least=1, min_confidence=0, max_length=2)
    counts = rules.counts(data)
    cells = rules.premises[cell_rows(rules.examples), 0], rules.examples.indices
    both = (counts.n_a - counts.n_counter).astype(float)
    return sparse.csr_array((both, cells), shape=(data.shape[1], data.shape[1]))
