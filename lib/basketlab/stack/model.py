"""Stack: learn how far to trust each kind of evidence, by hiding items from training users."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from basketlab._kernels.parallel import one_blas_thread
from basketlab.data.interactions import Interactions
from basketlab.data.matrices import with_values
from basketlab.data.times import Times
from basketlab.errors import InputError, check_choice, check_count
from basketlab.evaluation.splits import checked_given
from basketlab.recommender.base import Recommender
from basketlab.recommender.catalogue import check_scale
from basketlab.stack import format_1
from basketlab.stack.forecast import (
    HEAD,
    Outlook,
    Regression,
    latest_period,
    learn_forecast,
    outlook_on,
)
from basketlab.stack.members import DEFAULT_KINDS, KINDS, fit_members, worth_fitting
from basketlab.stack.reasons import forecast_reasons, reason_of
from basketlab.stack.rehearsal import GIVEN, rehearse
from basketlab.stack.signs import Market
from basketlab.stack.strengths import Strengths
from basketlab.stack.trust import equal_weights, learn_trust, rarities_of, weights_at


@dataclass(eq=False, repr=False)
class Stack(Recommender):
    """Blend rules, neighbours, regressions and popularity, with no tuning.

    A score, from 0 to 1, is a weighted sum of up to seven members' rescaled scores. The weights
    depend on the length of the history and on how rare the item is, and none is negative. They are
    learnt by hiding items from some training users and asking for them back. Where the blend then
    does no better than its best member, that member is used alone. With fewer than 20 users of
    two items or more, the weights are equal. If the 4,000 most popular items make up less than
    half of the data, the "neighbour" and "linear" members sit out, unless there are no others.

    ``explain`` gives a row for each member that speaks for the item: its name as ``evidence``,
    its reason in ``because``, the rescaled score as ``value``, the ``weight``, and the
    ``contribution`` to the score.

    **With times** it rehearses on the latest period instead, if at least 50 users came back in
    it. That is the last 30 days, or a quarter of the data's span if that is shorter. A score is
    then the chance of a purchase in the next such period, and ``explain`` gives the terms of its
    ``log_odds``. For an item of the history it rests on how often and how lately the user bought
    it, and on what sells now. For a new item it rests on the members and on what sells now. The
    members know only the 5,000 most popular items, of which a user's 300 likeliest are scored.
    A history with no times gets the members' plain mean, so for lists that go with one basket,
    fit on ``data.without_times()``.

    Parameters
    ----------
    evidence : list of str
        The kinds of member to consult: "implicative" (IIR), "graph" (GraphFilter), "neighbour"
        (Lookalikes and Tastes), "linear" (EASE, with two penalties), "popularity" and, not by
        default, "association" (AssociationRules).
    seed : int
        Decides which users and items are held out.
    given : int, float or list of them
        What held-out users reveal, as in :func:`~basketlab.evaluate`. The default takes a short
        history for the start of a longer one. To complete baskets that are nearly whole, pass
        0.8 or -1. The rehearsal on times does not use it.

    Attributes
    ----------
    sources_ : dict of name to recommender
        The members in use, fitted on all users, with the items in order of popularity.
    weights_, rare_weights_ : ndarray of shape (4, n_members)
        Their weights for histories of 1, 3, 10 and 50 items: for the most popular item, and for
        one with a single holder. In between, both are interpolated on logarithmic scales.

    Examples
    --------
    >>> data = Interactions.from_baskets([["tea", "jam"], ["tea", "jam"], ["rye", "egg"]] * 10)
    >>> model = Stack().fit(data)
    >>> model.recommend([["tea"], ["rye"]], n=1)["item"].tolist()
    ['jam', 'egg']
    >>> model.explain(["tea"], "jam").set_index("evidence").loc["IIR", "because"]
    'goes with tea'
    """

    evidence: Sequence[str] = DEFAULT_KINDS
    seed: int = 0
    given: float | Sequence[float] = GIVEN

    def _fit(self, data: Interactions) -> None:
        names, seed = self._member_names(), check_count("seed", self.seed, least=0)
        given = checked_given(self.given)
        check_scale(data, self.catalogue_)
        if latest := latest_period(data):
            period, days = latest
            with one_blas_thread():
                regressions = learn_forecast(period, outlook_on(period.past, names, days), seed)
            market, members, _ = outlook_on(data, names, days)
            self.regressions_: list[tuple[Any, ...]] = [tuple(each) for each in regressions]
            self.market_: tuple[Any, ...] = tuple(market)
            self.sources_ = dict(members)
            self.weights_, self.rare_weights_ = equal_weights(len(names)).swapaxes(0, 1)
            return
        # One order of the columns, whatever the input's, makes every sum come out the same.
        data = data.without_times().select(items=self.catalogue_.by_popularity)
        names = worth_fitting(names, data)
        weights = equal_weights(len(names))
        if len(names) > 1 and (answers := rehearse(names, data, seed, given)):
            with one_blas_thread():
                weights = learn_trust(answers)
        # Tastes works on what Lookalikes says, so that stays even with no weight.
        trusted = weights.any(axis=(0, 1)) | (np.array(names) == "Lookalikes")
        self.weights_, self.rare_weights_ = weights[:, :, trusted].swapaxes(0, 1)
        self.sources_ = fit_members(np.array(names)[trusted].tolist(), data)

    def _member_names(self) -> list[str]:
        kinds = [self.evidence] if isinstance(self.evidence, str) else self.evidence
        if not isinstance(kinds, list | tuple) or not kinds:
            raise InputError(f"evidence must list one or more of: {', '.join(KINDS)}.")
        kinds = [check_choice("kind of evidence", kind, KINDS) for kind in kinds]
        return [name for kind, names in KINDS.items() if kind in kinds for name in names]

    def _consult(self, histories: sparse.csr_array) -> tuple[Strengths, np.ndarray]:
        """The members' strengths, and for each history their weights at both ends of rarity."""
        strengths, learned = Strengths(self.sources_.values(), histories), vars(self)
        if "trust_" in learned:
            return strengths, np.stack([format_1.weigh(strengths, learned["trust_"])] * 2, axis=1)
        # Format 2 has one weight for all items.
        rare = self.rare_weights_ if "rare_weights_" in learned else self.weights_
        return strengths, weights_at(strengths.lengths, np.stack([self.weights_, rare], axis=1))

    @cached_property
    def _rarities(self) -> np.ndarray:
        """Those of the items, in order of popularity."""
        return rarities_of(self.catalogue_.counts[self.catalogue_.by_popularity])

    def _reordered(self, batch: sparse.csr_array) -> sparse.csr_array:
        """The batch with its columns in order of popularity."""
        cells = batch.data.copy(), self.catalogue_.tie_rank[batch.indices], batch.indptr
        moved = sparse.csr_array(cells, shape=batch.shape)
        moved.sort_indices()
        return moved

    def _score(self, batch: sparse.csr_array) -> np.ndarray:
        strengths, weights = self._consult(self._reordered(batch))
        return strengths.blend(weights, self._rarities, self.catalogue_.by_popularity)

    def _explain(self, history: sparse.csr_array, item: int) -> pd.DataFrame:
        history, column = self._reordered(history), self.catalogue_.tie_rank[item]
        strengths, ((common, rare),) = self._consult(history)
        weights = common + (rare - common) * self._rarities[column]
        values = strengths.of(np.array([[column]]))[0, 0]
        table = pd.DataFrame({"evidence": list(self.sources_), "value": values, "weight": weights})
        table = table.assign(contribution=values * weights)[values * weights != 0]
        members = [self.sources_[name] for name in table["evidence"]]
        reasons = [reason_of(model, history, column) for model in members]
        table.insert(1, "because", reasons)
        return table.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)

    def _reads_times(self) -> bool:
        return "market_" in vars(self)

    def _forecast(self) -> tuple[Outlook, list[Regression]]:
        head = self.catalogue_.by_popularity[:HEAD]
        outlook = Outlook(Market(*self.market_), self.sources_, head)
        return outlook, [Regression(*each) for each in self.regressions_]

    def _score_timed(self, batch: sparse.csr_array, times: Times) -> sparse.csr_array:
        outlook, regressions = self._forecast()
        repeats, new = (
            sparse.csr_array((regression.chances(signs), (rows, items)), batch.shape)
            for regression, (rows, items, signs) in zip(
                regressions, outlook.candidates(batch, times), strict=True
            )
        )
        chances = repeats + new
        return with_values(chances, chances.data)

    def _explain_timed(self, history: sparse.csr_array, times: Times, item: int) -> pd.DataFrame:
        return forecast_reasons(*self._forecast(), history, times, item)
