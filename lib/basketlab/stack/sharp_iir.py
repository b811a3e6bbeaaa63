"""IIR, with one strong implication counting for more than many weak ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from basketlab._kernels.sparse_rows import Parts, in_row_blocks
from basketlab.data.interactions import Interactions
from basketlab.data.matrices import cell_rows, with_values
from basketlab.errors import check_share
from basketlab.implicative.iir import IIR
from basketlab.implicative.pairs import Pairs
from basketlab.recommender.neighbourhood import ItemWeights, strongest_products


@dataclass(eq=False, repr=False)
class SharpIIR(ItemWeights):
    """Add the fourth powers of IIR's weights from the held items, and take the sum's fourth root.

    That lies between IIR's plain sum and the single strongest rule.

    Parameters
    ----------
    keep : int or None
        Each held item keeps rules only to the ``keep`` items that it meets most. None keeps as
        many as fit in 10 million in all.
    damping : float
        As in :class:`~basketlab.IIR`.

    Examples
    --------
    >>> data = Interactions.from_baskets([["tea", "rye", "jam"]] * 9 + [["egg"]] * 9)
    >>> scores = SharpIIR().fit(data).scores([["tea"], ["tea", "rye"]])
    >>> one, two = scores[:, data.items.get_loc("jam")]
    >>> print(round((two / one) ** 4, 6))
    2.0
    """

    keep: int | None = None
    damping: float = 0.5

    def _fit(self, data: Interactions) -> None:
        catalogue, damping = self.catalogue_, check_share("damping", self.damping)
        pairs = Pairs(data, catalogue.to_unit(data.matrix), "direct", damping)
        met = strongest_products(pairs.by_item, pairs.by_user, self.keep, catalogue.tie_rank)

        def block(rows: slice) -> Parts:
            both = met[rows]
            counts = pairs.counts(rows.start + cell_rows(both), both.indices, both.data)
            return both.indptr, both.indices, IIR()._weigh(counts) ** 4

        self.weights_ = in_row_blocks(block, np.diff(met.indptr), met.shape[1], "Rules")

    def _score(self, batch: sparse.csr_array) -> sparse.csr_array:
        sums = super()._score(batch)
        return with_values(sums, np.sqrt(np.sqrt(sums.data)))

    def _explain(self, history: sparse.csr_array, item: int) -> pd.DataFrame:
        """The score is shared out in proportion to the fourth powers."""
        table = super()._explain(history, item)
        table[["weight", "contribution"]] /= table["contribution"].sum() ** 0.75 or 1.0
        return table
