"""Compare recommenders as a shop would meet them: fit on the past, test on what followed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from basketlab._kernels.parallel import run_jobs
from basketlab.data.interactions import Interactions
from basketlab.data.times import checked_moment, checked_span
from basketlab.errors import InputError, check_count
from basketlab.evaluation.metrics import (
    Metric,
    catalogue_metrics,
    custom_metrics,
    over_users,
    ranking_metrics,
)
from basketlab.evaluation.period import Period
from basketlab.evaluation.runs import (
    APART,
    checked_metrics,
    checked_models,
    checked_n,
    flat,
    joined,
    room_for,
)
from basketlab.recommender.base import Recommender


def backtest(
    models: Mapping[str, Recommender] | Recommender,
    data: Interactions,
    horizon: Any = "30D",
    periods: int = 3,
    n: int | Iterable[int] = 10,
    *,
    end: Any = None,
    metrics: Mapping[str, Metric] | None = None,
    relevant: float | None = None,
    per_user: bool = False,
    n_jobs: int | None = -1,
    progress: bool = True,
) -> pd.DataFrame:
    """For each of the last periods, fit on all that came before, and test on what was bought in it.

    The users tested are those who bought both before and during the period. A model sees no
    purchase, user, item or name from the period or after it, so a product that was first sold in
    the period is one that every model misses.

    Parameters
    ----------
    models : dict of name to recommender
        They are cloned, never changed.
    data : Interactions
        With times.
    horizon : str, int or timedelta
        The length of a period, such as "30D", "2W" or a number of days.
    periods : int
        How many periods to test, each starting where the one before it stops.
    n : int or list of int
        The lengths of list to judge.
    end : date, optional
        Where the last period stops. By default, at the midnight after the last purchase. Choose
        settings with an earlier ``end``, and keep the last periods for the test.
    metrics, relevant, n_jobs, progress
        As in :func:`~basketlab.evaluate`. A period is one job.
    per_user : bool
        Give a row for each user and period, for paired tests, in place of each period's mean.

    Returns
    -------
    DataFrame
        ``model``, ``n``, the start of the ``period``, and how many ``users`` were tested (or the
        ``user``). ``precision``, ``recall``, ``f1``, ``fpr``, ``ndcg``, ``coverage`` and
        ``popularity`` judge a list that may hold repeats against all that the user bought.
        ``repeat_precision``, ``repeat_recall`` and ``repeat_ndcg`` judge that list against the
        repeats alone. ``new_precision``, ``new_recall`` and ``new_ndcg`` judge a second list, with
        no repeats, against the items that were new to the user. Each leaves out the users who
        bought nothing of its kind.

    Examples
    --------
    >>> import basketlab as bl
    >>> models = {"Rebuy": bl.Rebuy(), "Recent": bl.Popular(days=30)}
    >>> table = backtest(models, bl.datasets.online_retail(), periods=1).set_index("model")
    >>> table["precision"].idxmax(), table["new_precision"].idxmax()
    ('Rebuy', 'Recent')
    """
    unfitted = checked_models(models)
    if not isinstance(data, Interactions) or data.times is None or not data.matrix.nnz:
        raise InputError("backtest needs data with times, from read_long(..., time=...).")
    span = checked_span("horizon", horizon)
    stop = data.times.end if end is None else checked_moment("end", end)
    first = data.times.moments.min()
    if stop - span > data.times.moments.max() or (stop - first) / span <= check_count(
        "periods", periods
    ):
        raise InputError(
            f"{periods} period(s) of {horizon} that end on {_day(stop)} do not fit the data, which "
            f"run from {_day(first)} to {_day(data.times.moments.max())} and must leave a past to "
            "learn from. Pass a shorter horizon, fewer periods or another end."
        )
    starts = stop - span * np.arange(periods, 0, -1)
    # The order of the rows and columns, and a product's name, may come from later lines.
    data = replace(data, names=None).select(data.users.argsort(), data.items.argsort())
    run = _PeriodRun(
        unfitted, data, span, checked_n(n), checked_metrics(metrics), relevant, per_user
    )
    done = run_jobs(run, starts, n_jobs=n_jobs, description="Periods", progress=progress)
    return joined([block for blocks in zip(*done, strict=True) for block in blocks])


@dataclass(frozen=True)
class _PeriodRun:
    """All that one period needs, in a form that can be sent to another machine."""

    models: dict[str, Recommender]
    data: Interactions
    span: np.timedelta64
    n: list[int]
    metrics: dict[str, Metric]
    relevant: float | None
    per_user: bool

    def __call__(self, start: np.datetime64) -> list[dict[str, np.ndarray]]:
        """A block of the table's columns for each model."""
        with room_for(self.data):
            period = Period(self.data, start, start + self.span, self.relevant)
            if not len(period.histories):
                raise InputError(
                    f"Nobody who bought before {_day(start)} came back in the period after it. "
                    "The users must be customers, not receipts; if they are, try a longer horizon."
                )
            blocks = []
            for name, model in self.models.items():
                values = self._judge(clone(model).fit(period.past), period)
                n = np.array(self.n)
                block = {"model": name, "n": n, "period": start.astype("datetime64[s]")}
                if self.per_user:
                    block |= {"n": n[:, None], "user": period.histories.users, **values}
                else:
                    block |= {"users": len(period.histories), **over_users(values)}
                blocks.append(flat(block))
            return blocks

    def _judge(self, model: Recommender, period: Period) -> dict[str, np.ndarray]:
        n = self.n
        width = period.past.shape[1]
        lists = model.rank(period.histories, max(n), allow_repeats=True).items
        new_lists = model.rank(period.histories, max(n)).items
        values = ranking_metrics(lists, period.bought, n, width)
        values |= custom_metrics(self.metrics, lists, period.bought, n)
        values |= catalogue_metrics(lists, period.past.item_counts / len(period.past), n)
        parts = {"repeat": (lists, period.repeats), "new": (new_lists, period.new)}
        for kind, (listed, wanted) in parts.items():
            apart = ranking_metrics(listed, wanted, n, width)
            values |= {column: apart[metric] for column, metric in APART[kind].items()}
        return values


def _day(moment: np.datetime64) -> str:
    return str(moment.astype("datetime64[D]"))
