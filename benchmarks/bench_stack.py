"""Stack: fit, recommend and explain, beside a stack put together from scikit-learn."""

import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Self

import numpy as np
import peers
from harness import Case, Timed
from scipy import sparse

import basketlab as bl
from basketlab.evaluation.splits import reveal
from basketlab.stack.rehearsal import GIVEN, held_out_groups

CANDIDATES = 50
PEER = "scikit-learn boosting over four models"


class BoostedStack:
    """Boosted trees re-rank a shortlist by user kNN, SVD, EASE and popularity.

    It holds out the same users as Stack, and consults four models to Stack's seven.
    """

    def fit(self, data: bl.Interactions) -> Self:
        from sklearn.ensemble import HistGradientBoostingClassifier

        inputs, answers = [], []
        for held_out, _ in held_out_groups(data, 0):
            self.fit_models(data.select(~held_out))
            for given in GIVEN:
                users = data.select(held_out & (data.user_counts > given))
                known, hidden = reveal(users, given)
                items, features = self.features(sparse.csr_matrix(known.matrix))
                inputs.append(features)
                answers.append(np.take_along_axis(hidden.matrix.toarray(), items, 1).ravel() > 0)
        self.trees = HistGradientBoostingClassifier(random_state=0)
        self.trees.fit(np.vstack(inputs), np.concatenate(answers))
        self.fit_models(data)
        return self

    def fit_models(self, data: bl.Interactions) -> None:
        matrix, self.counts = sparse.csr_matrix(data.matrix), data.item_counts
        kinds = peers.NearestUsers, peers.TruncatedSvd, peers.NumpyEase
        self.models = [kind().fit(matrix) for kind in kinds]

    def features(self, histories: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
        scores = [model.score(histories) for model in self.models]
        scores.append(np.broadcast_to(self.counts, histories.shape))
        votes = sum(each / (each.max(axis=1, keepdims=True) + 1e-9) for each in scores)
        votes[histories.nonzero()] = -np.inf
        items = np.argpartition(-votes, CANDIDATES)[:, :CANDIDATES]
        columns = [np.take_along_axis(each, items, 1).ravel() for each in scores]
        return items, np.column_stack([*columns, histories.getnnz(axis=1).repeat(CANDIDATES)])

    def recommend(self, histories: sparse.csr_matrix) -> np.ndarray:
        items, features = self.features(histories)
        merits = self.trees.decision_function(features).reshape(items.shape)
        return np.take_along_axis(items, np.argsort(-merits)[:, : peers.N], 1)


def cases() -> Iterator[Case]:
    yield from data_cases("Groceries", bl.datasets.groceries(), with_peer=True)
    yield from data_cases("Courses", bl.datasets.courses(), with_peer=True)
    yield from data_cases("MSWeb", bl.datasets.msweb(), with_peer=True)
    # The peer's EASE would invert a matrix of all items by all items, in every fold.
    yield from data_cases("MovieLens", bl.datasets.movielens(), with_peer=False)


def data_cases(source: str, data: bl.Interactions, with_peer: bool) -> Iterator[Case]:
    count = min(len(data), 2000)
    histories = data.select(np.random.default_rng(0).choice(len(data), count, replace=False))
    rows, baskets = sparse.csr_matrix(histories.matrix), histories.baskets()[:20]
    ours, theirs = cache(lambda: bl.Stack().fit(data)), cache(lambda: BoostedStack().fit(data))

    def case(job: str, size: str, our_call: Callable, their_call: Callable | None = None) -> Case:
        rivals = {PEER: their_call} if with_peer and their_call else {}
        return Case(f"Stack: {job}", source + size, our_call, rivals)

    def refit(model: Callable) -> None:
        model.cache_clear()
        model()

    def timed(model: Callable, call: Callable, inputs: list) -> Timed:
        fitted, start = model(), time.perf_counter()
        for one in inputs:
            call(fitted, one)
        return Timed((time.perf_counter() - start) / len(inputs))

    def recommending(our_inputs: list, their_inputs: list) -> tuple[Callable, Callable]:
        return (
            partial(timed, ours, bl.Stack.recommend, our_inputs),
            partial(timed, theirs, BoostedStack.recommend, their_inputs),
        )

    yield case("fit", "", partial(refit, ours), partial(refit, theirs))
    yield case("recommend", f", {count:,} histories", *recommending([histories], [rows]))
    one_each = [[basket] for basket in baskets], list(rows[:20])
    yield case("recommend for one basket", "", *recommending(*one_each))
    label = data.items[data.item_counts.argmax()]
    yield case("explain", "", partial(timed, ours, lambda m, one: m.explain(one, label), baskets))
