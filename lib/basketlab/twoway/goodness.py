"""The Hosmer-Lemeshow statistic, by which equation 7 of the paper weights a logistic fit."""

from typing import Any

import numpy as np

from basketlab.errors import InputError
from basketlab.twoway.blocks import as_binary, as_numbers

_GROUPS = 10


def hosmer_lemeshow(outcomes: Any, probabilities: Any) -> float:
    """How far observed counts lie from expected ones, over the deciles of the probabilities.

    As in R's ResourceSelection, the bins lie between the distinct deciles and are closed on the
    right. The statistic is NaN if there is only one bin, or if a bin is empty.

    Parameters
    ----------
    outcomes : array of zeros and ones, of shape (n,)
    probabilities : array of shape (n,)

    Examples
    --------
    >>> round(hosmer_lemeshow([0, 1] * 10, np.linspace(0.2, 0.8, 20)), 3)
    3.489
    >>> hosmer_lemeshow([0, 0, 1], [0.3, 0.3, 0.3])
    nan
    """
    y, p = as_numbers("outcomes", outcomes), as_numbers("probabilities", probabilities)
    if y.ndim != 1 or y.shape != p.shape:
        raise InputError(f"Give one probability an outcome, not shapes {y.shape} and {p.shape}.")
    if not ((p >= 0) & (p <= 1)).all():
        raise InputError("Probabilities must lie between 0 and 1.")
    return float(hosmer_lemeshow_rows(as_binary("outcomes", y[None]), p[None].astype(float))[0])


def hosmer_lemeshow_rows(outcomes: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The statistic of each row of two arrays of shape (fits, n)."""
    fits, n = probabilities.shape
    ascending = np.sort(probabilities, axis=1)
    # R's own arithmetic, since rounding decides on which side of a decile a value falls.
    share, place = np.modf(1 + (n - 1) * (np.arange(_GROUPS + 1) * (1 / _GROUPS)))
    below = ascending[:, place.astype(int) - 1]
    above = ascending[:, np.minimum(place.astype(int), n - 1)]
    deciles = np.where(above == below, below, (1 - share) * below + share * above)
    is_bin = np.diff(deciles) > 0
    group = np.zeros((fits, n), np.int8)
    for edge in deciles.T[1:-1]:
        group += probabilities > edge[:, None]
    bins = np.maximum(group, is_bin.argmax(axis=1)[:, None]) + _GROUPS * np.arange(fits)[:, None]
    surplus, ones, zeros = (
        np.bincount(bins.ravel(), values.ravel(), fits * _GROUPS).reshape(fits, _GROUPS)
        for values in (outcomes - probabilities, probabilities, 1 - probabilities)
    )
    with np.errstate(invalid="ignore", divide="ignore"):
        statistics = np.sum(surplus**2 / ones + surplus**2 / zeros, axis=1, where=is_bin)
    return np.where(is_bin.sum(axis=1) < 2, np.nan, statistics)
