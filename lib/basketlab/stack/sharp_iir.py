"""IIR, with one strong implication counting for more than many weak ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from basketlab.data.interactions import Interactions
from basketlab.data.matrices import with_values
from basketlab.implicative.iir import IIR
from basketlab.recommender.neighbourhood import ItemWeights


@dataclass(eq=False, repr=False)
class SharpIIR(ItemWeights):
    """Add the fourth powers of IIR's weights from the held items, and take the sum's fourth root.

    That lies between IIR's plain sum and the single strongest rule.

    Parameters
    ----------
    keep, damping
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
        self.weights_ = IIR(keep=self.keep, damping=self.damping).fit(data).weights_.power(4)

    def _score(self, batch: sparse.csr_array) -> sparse.csr_array:
        sums = super()._score(batch)
        return with_values(sums, np.sqrt(np.sqrt(sums.data)))

    def _explain(self, history: sparse.csr_array, item: int) -> pd.DataFrame:
        """The score is shared out in proportion to the fourth powers."""
        table = super()._explain(history, item)
        table[["weight", "contribution"]] /= table["contribution"].sum() ** 0.75 or 1.0
        return table
