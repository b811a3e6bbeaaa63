"""Top-N accuracy: equation 11 of the paper."""

from typing import Any

import numpy as np

from basketlab.errors import InputError, check_count
from basketlab.twoway.blocks import as_binary, as_numbers


def top_n_accuracy(scores: Any, truth: Any, n: int = 10) -> np.ndarray:
    """The share of hits among each user's N best-scored items, averaged over users.

    NaN ranks last. Tied items share their hits equally, which gives the exact mean over all the
    ways to break the tie, so neither luck nor the order of the columns helps a method.

    Parameters
    ----------
    scores, truth : array of shape (B, D)
    n : int
        The longest list, at most D.

    Returns
    -------
    ndarray of shape (n,)
        The accuracy for N = 1, ..., n.

    Examples
    --------
    >>> top_n_accuracy([[0.9, 0.4, 0.4, np.nan]], [[1, 0, 1, 0]], n=2)
    array([1.  , 0.75])
    """
    scores, truth = as_numbers("scores", scores).astype(float), as_binary("truth", truth)
    if scores.shape != truth.shape:
        raise InputError(f"scores of shape {scores.shape} do not fit truth of shape {truth.shape}.")
    if check_count("n", n) > truth.shape[1]:
        raise InputError(f"n is {n}, but there are only {truth.shape[1]} items to rank.")
    order = np.argsort(-scores, axis=1)
    ranked, hits = np.take_along_axis(scores, order, 1), np.take_along_axis(truth, order, 1)
    starts_tie = np.ones(truth.shape, bool)
    starts_tie[:, 1:] = (ranked[:, 1:] != ranked[:, :-1]) & ~np.isnan(ranked[:, :-1])
    tie = starts_tie.cumsum() - 1
    shared = np.bincount(tie, hits.ravel()) / np.bincount(tie)
    return shared[tie.reshape(truth.shape)[:, :n]].mean(axis=0).cumsum() / np.arange(1, n + 1)
