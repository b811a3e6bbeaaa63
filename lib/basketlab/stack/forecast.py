"""With times, Stack forecasts the chance that a user buys each item in the next period.

One logistic regression serves the items that the user has bought, and another a shortlist of new
ones. Both are learnt on the latest period, from what was known before it.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from basketlab.data.interactions import Interactions
from basketlab.data.matrices import cell_rows
from basketlab.data.times import DAY, Times
from basketlab.evaluation.period import Period
from basketlab.recommender.base import Recommender
from basketlab.recommender.batches import in_batches, times_in
from basketlab.recommender.catalogue import Catalogue
from basketlab.stack.members import fit_members
from basketlab.stack.signs import Market
from basketlab.stack.strengths import Strengths

#: A period is this long, or else a quarter of the time that the data span.
PERIOD_DAYS = 30
#: With fewer users than the first coming back in the latest period, times are not used.
FEWEST_RETURNING, ENOUGH_RETURNING = 50, 1500
#: New items come from this many of the most popular, and each user has a shortlist of them.
#: The dense members see the first half.
HEAD, SHORTLIST = 5000, 300
#: The weights for repeats are learnt on this many of each user's strongest habits.
HABITS = 60


class Candidates(NamedTuple):
    """Pairs of a history and an item, with a row of signs for each."""

    rows: np.ndarray
    items: np.ndarray
    signs: np.ndarray


class Regression(NamedTuple):
    """The log-odds are ``base``, plus the ``weights`` times the signs' distance from ``centre``."""

    base: float
    weights: np.ndarray
    centre: np.ndarray

    def terms(self, signs: np.ndarray) -> np.ndarray:
        """What each sign adds to the log-odds."""
        return (signs - self.centre) * self.weights

    def chances(self, signs: np.ndarray) -> np.ndarray:
        """The chance of a purchase, for each row of signs."""
        return special.expit(self.base + self.terms(signs).sum(axis=1))


class Outlook(NamedTuple):
    """All that is known at one moment. The ``members`` were fitted on the columns ``head``."""

    market: Market
    members: Mapping[str, Recommender]
    head: np.ndarray

    def candidates(
        self, histories: sparse.csr_array, times: Times
    ) -> tuple[Candidates, Candidates]:
        """The repeats and the new items.

        The signs are the item's, the user's, and then the habit's or the members' strengths.
        """
        of_users, of_habits = self.market.history_signs(histories, times)
        own = cell_rows(histories), histories.indices, of_habits
        repeats, new = (
            Candidates(
                rows, items, np.hstack([self.market.item_signs(items), of_users[rows], more])
            )
            for rows, items, more in (own, self._shortlist(histories))
        )
        return repeats, new

    def _shortlist(self, histories: sparse.csr_array) -> tuple[np.ndarray, ...]:
        """The new items with most support from the members and from recent sales."""
        seen = histories[:, self.head].sorted_indices()
        strengths = Strengths(self.members.values(), seen)
        recent = self.market.recent
        votes = strengths.mean() + recent[self.head] / recent.max()
        votes[cell_rows(seen), seen.indices] = -1
        size = min(SHORTLIST, len(self.head))
        best = np.argpartition(-votes, size - 1, axis=1)[:, :size]
        is_new = np.take_along_axis(votes, best, axis=1) >= 0
        return np.nonzero(is_new)[0], self.head[best[is_new]], np.sqrt(strengths.of(best)[is_new])


def outlook_on(data: Interactions, names: Sequence[str], period: float) -> Outlook:
    """Fit the named members on ``data``, and sum up its market."""
    assert data.times
    head = Catalogue.of(data).by_popularity[:HEAD]
    members = fit_members(names, data.without_times().select(items=head), HEAD // 2)
    return Outlook(Market.of(data.matrix, data.times, period), members, head)


def latest_period(data: Interactions) -> tuple[Period, float] | None:
    """The period to rehearse on and its length in days, if the data allow one."""
    if data.times is None:
        return None
    end = data.times.end
    days = min(PERIOD_DAYS, int((end - data.times.moments.min()) / DAY) // 4)
    if not days:
        return None
    period = Period(data, end - days * DAY, end)
    return (period, days) if len(period.histories) >= FEWEST_RETURNING else None


def learn_forecast(period: Period, outlook: Outlook, seed: int) -> list[Regression]:
    """The regressions for repeats and for new items, from the ``outlook`` before ``period``."""
    order = period.histories.users.argsort()
    users = np.random.default_rng(seed).permutation(order)[:ENOUGH_RETURNING]
    histories = period.histories.select(users)
    bought = period.bought[users]
    # A list has ten places, so a user who buys far more must not drown out the others.
    say = 10 / np.diff(bought.indptr).clip(10)

    def examples(batch: sparse.csr_array, rows: slice) -> list[tuple[np.ndarray, ...]]:
        assert histories.times
        repeats, new = outlook.candidates(batch, times_in(rows, histories.matrix, histories.times))
        hits = bought[rows].toarray() > 0
        return [
            (each.signs, hits[each.rows, each.items], say[rows][each.rows])
            for each in (_strongest_habits(repeats), new)
        ]

    kinds = zip(*in_batches(examples, histories.matrix), strict=True)
    return [_regress(*map(np.concatenate, zip(*batches, strict=True))) for batches in kinds]


def _strongest_habits(repeats: Candidates) -> Candidates:
    strength = pd.Series(repeats.signs[:, -2:].sum(axis=1))
    places = strength.groupby(repeats.rows).rank(method="min", ascending=False).to_numpy()
    return Candidates(*(array[places <= HABITS] for array in repeats))


def _regress(signs: np.ndarray, hits: np.ndarray, say: np.ndarray) -> Regression:
    from sklearn.linear_model import LogisticRegression

    centre = signs.sum(axis=0) / max(len(signs), 1)
    # A made-up hit and miss at the centre keep the fit finite where nobody buys twice.
    design = np.vstack([signs - centre, np.zeros((2, len(centre)))])
    model = LogisticRegression(solver="newton-cholesky")
    model.fit(design, np.append(hits, [False, True]), np.append(say, [1, 1]))
    return Regression(model.intercept_[0], model.coef_[0], centre)
