"""Stack's relative gains in the study, with their intervals, and the record of all data sets."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from basketlab.data.datasets import FOLDER
from basketlab.evaluation.compare import mean_intervals
from basketlab.reproduction.ours.grids import MODELS
from basketlab.reproduction.ours.stack_study import CONTROLS, DEVELOPED_ON

#: What ``benchmarks/stack_trial.py`` writes: a :func:`summary` of each data set.
RECORD = FOLDER / "stack_trial.csv"
#: The best of the tuned rivals, and the best of them and of Stack's own members.
BEST_RIVAL, BEST_SINGLE = "Best tuned rival", "Best single model"
#: Stands for the mean over all tests of strangers and known users.
MEAN = ("Mean", 0.0)
_SETTING = ["users", "given"]


def summary(ndcg: pd.DataFrame) -> pd.DataFrame:
    """Stack's gains in one table of ``study``: ``against`` what, for which ``users`` and ``given``.

    The columns are ``mean``, ``low``, ``high``, the ``rival`` and Stack's own ``ndcg``.
    """
    tuned = [column for column in ndcg if column.split(",")[0] in MODELS]
    members = [column for column in ndcg if column.startswith("Only ")]
    variants = [*CONTROLS, *members, *(column for column in ndcg if column.startswith("Without "))]
    fields = {BEST_SINGLE: tuned + members, BEST_RIVAL: tuned} | {each: [each] for each in variants}
    tables = {against: gains(ndcg, rivals) for against, rivals in fields.items()}
    return pd.concat(tables, names=["against"])


def gains(ndcg: pd.DataFrame, rivals: Sequence[str]) -> pd.DataFrame:
    """Stack's relative gain in each setting over the best of ``rivals`` there, and their ``MEAN``.

    The best ``rival`` is picked on the test users, which favours the rivals.
    """
    settings = ndcg.groupby(_SETTING, sort=False)
    best = settings[list(rivals)].mean().idxmax(axis=1)
    leads = [(rows["Stack"] - rows[best[key]]) / rows[best[key]].mean() for key, rows in settings]
    by_user = pd.concat(leads).unstack(_SETTING)[best.index]
    # One user's settings are not independent, so they are averaged first.
    by_user[MEAN] = by_user.loc[:, best.index.get_level_values("users") != "Short"].mean(axis=1)
    table = mean_intervals(by_user)[["mean", "low", "high"]]
    return table.assign(rival=best, ndcg=settings["Stack"].mean())


def recorded() -> pd.DataFrame:
    """The record, by ``against``, ``data``, ``users`` and ``given``. ``new`` marks the test."""
    table = pd.read_csv(RECORD, dtype={"commit": str})
    table["new"] = ~table["data"].isin(DEVELOPED_ON)
    return table.set_index(["against", "data", *_SETTING])


def mean_gain(rows: pd.DataFrame) -> pd.Series:
    """The ``mean`` gain over the data sets in the record's ``rows``, from ``low`` to ``high``."""
    by_set = rows.xs(MEAN[0], level="users")
    mean = by_set["mean"].mean()
    margin = np.linalg.norm(by_set["high"] - by_set["mean"]) / len(by_set)
    return pd.Series({"mean": mean, "low": mean - margin, "high": mean + margin})
