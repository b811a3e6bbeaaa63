"""The members' scores on one scale, from 0 to 1."""

from collections.abc import Iterable, Iterator
from typing import cast

import numpy as np
from scipy import sparse

from basketlab._kernels.blending import add_strengths, best_new_scores, pick_strengths
from basketlab._kernels.sparse_rows import from_parts, parts
from basketlab._kernels.ties import round_signed
from basketlab.data.matrices import keep_cells
from basketlab.recommender.base import Recommender
from basketlab.recommender.ranking import Scores
from basketlab.stack.tastes import Tastes


class Strengths:
    """What each member says of each item, for a batch of histories.

    A strength is the item's score as a share of the best score for an item that the history
    lacks, cut to the range from 0 to 1.

    Attributes
    ----------
    peaks : ndarray of shape (n_members, n_histories)
        Those best scores.
    """

    def __init__(self, members: Iterable[Recommender], histories: sparse.csr_array) -> None:
        self.shape, self.lengths = histories.shape, np.diff(histories.indptr)
        self.scores = [scores.cells() for scores in _scores_of(members, histories)]
        self.peaks = np.array(
            [best_new_scores(*each, parts(histories), self.shape[1]) for each in self.scores]
        )

    def blend(self, weights: np.ndarray, rarities: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Dense weighted sums, with each item moved to its place in ``columns``.

        ``weights`` has the shape (n_histories, 2, n_members), for the ``rarities`` 0 and 1.
        """
        sums = np.zeros(self.shape)
        by_member = np.moveaxis(weights, 2, 0).copy()
        for scores, peaks, weight in zip(self.scores, self.peaks, by_member, strict=True):
            add_strengths(*scores, peaks, weight, rarities, columns, sums)
        return sums

    def mean(self) -> np.ndarray:
        """The members' mean strength for each history and item."""
        (height, width), n_members = self.shape, len(self.scores)
        equal = np.full((height, 2, n_members), 1 / n_members)
        return self.blend(equal, np.zeros(width), np.arange(width, dtype=np.int32))

    def of(self, items: np.ndarray) -> np.ndarray:
        """The strengths of a few items a history, of shape (n_histories, n_few, n_members)."""
        wanted, width = np.ascontiguousarray(items, np.int32), self.shape[1]
        members = zip(self.scores, self.peaks, strict=True)
        return np.stack([pick_strengths(*each, peaks, wanted, width) for each, peaks in members], 2)


def _scores_of(members: Iterable[Recommender], histories: sparse.csr_array) -> Iterator[Scores]:
    """Each member is asked about the histories, but Tastes about the answer of the one before."""
    scores = Scores(histories)
    for model in members:
        if isinstance(model, Tastes):
            lookalikes = seen_by(model, cast(sparse.csr_array, scores.values))
            scores = Scores(round_signed(model._multiply(lookalikes, slice(None))))
        else:
            scores = model._scores(seen_by(model, histories))
        yield scores


def seen_by(model: Recommender, histories: sparse.csr_array) -> sparse.csr_array:
    """The first columns of ``histories``, as many as ``model`` was fitted on."""
    width = len(model.catalogue_.counts)
    if width == histories.shape[1]:
        return histories
    return from_parts(parts(keep_cells(histories, histories.indices < width)), width)
