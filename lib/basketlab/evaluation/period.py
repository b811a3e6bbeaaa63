"""Data cut at a date: what was known before it, and what was bought after."""

from typing import Any

import numpy as np
from scipy import sparse

from basketlab.data.interactions import Interactions
from basketlab.data.matrices import cell_rows, from_cells, keep_cells
from basketlab.evaluation.held_out import relevance_threshold


class Period:
    """The past before ``start``, and what its users bought from then until ``stop``.

    Attributes
    ----------
    past, histories : Interactions
        All users' purchases before the period, and those of the users who came back in it.
    bought, repeats, new : scipy.sparse.csr_array
        What each of those bought in the period, and its two parts. The columns are the past's
        items, and then those that were first sold in the period.
    """

    def __init__(
        self, data: Interactions, start: Any, stop: Any, relevant: float | None = None
    ) -> None:
        self.past = data.between(end=start)
        later = data.between(start, stop)
        if data.has_ratings:
            later = later.binary(at_least=relevance_threshold(self.past, relevant)).frequent()
        later = later.without_times().select(later.users.isin(self.past.users))
        self.histories = self.past.select(later.users)
        items = self.past.items.append(later.items.difference(self.past.items))
        rows = cell_rows(later.matrix)
        columns = items.get_indexer(later.items)[later.matrix.indices]
        self.bought = from_cells(rows, columns, (len(later), len(items)), None)
        held = self.histories.matrix
        marks = sparse.csr_array((np.ones(held.nnz), held.indices, held.indptr), self.bought.shape)
        is_repeat = (self.bought + marks).multiply(self.bought).sorted_indices().data > 1
        self.repeats = keep_cells(self.bought, is_repeat)
        self.new = keep_cells(self.bought, ~is_repeat)
