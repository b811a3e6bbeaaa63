"""Stack: learn how far to trust each kind of evidence, by hiding items from training users."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import optimize, sparse
from sklearn.base import clone

from basketlab.baselines.item_knn import ItemKNN
from basketlab.baselines.popular import Popular
from basketlab.baselines.user_knn import UserKNN
from basketlab.data.interactions import Interactions
from basketlab.evaluation.splits import assign_folds, reveal
from basketlab.implicative.iir import IIR
from basketlab.recommender import Recommender

SOURCES = {
    "implications": IIR(knn=200),
    "similar items": ItemKNN(),
    "similar users": UserKNN(200),
    "popularity": Popular(),
}


@dataclass(eq=False, repr=False)
class Stack(Recommender):
    """Combine several kinds of evidence, with weights learnt on held-out users."""

    seed: int = 0

    def _fit(self, data: Interactions) -> None:
        self.weights_ = np.full(len(SOURCES), 1 / len(SOURCES))
        held_out = np.flatnonzero(assign_folds(data, 1, 5, self.seed) == 0)
        held_out = held_out[: 2**20 // data.shape[1]]
        if len(held_out) >= 10:
            train = data.select(np.setdiff1d(np.arange(len(data)), held_out))
            self.sources_ = [clone(model).fit(train) for model in SOURCES.values()]
            test = data.select(held_out)
            known, hidden = reveal(test, np.minimum(3, test.user_counts - 1), self.seed)
            free = known.matrix.toarray() == 0
            hits = hidden.matrix.toarray()[free] >= self.catalogue_.relevant
            self.weights_ = optimize.nnls(self._features(known.matrix)[free], hits)[0] + 1e-6
        self.sources_ = [clone(model).fit(data) for model in SOURCES.values()]

    def _features(self, batch: sparse.csr_array) -> np.ndarray:
        scored = [source._score(batch) for source in self.sources_]
        dense = [each.toarray() if sparse.issparse(each) else each for each in scored]
        return np.stack([each / (each.max(1, keepdims=True) + 1e-12) for each in dense], axis=-1)

    def _score(self, batch: sparse.csr_array) -> np.ndarray:
        return (self._features(batch) @ self.weights_).round(9)

    def _explain(self, history: sparse.csr_array, item: int) -> pd.DataFrame:
        values = self._features(history)[0, item]
        columns = {"evidence": list(SOURCES), "value": values}
        table = pd.DataFrame(columns | {"contribution": values * self.weights_})
        return table.sort_values("contribution", ascending=False, ignore_index=True)
