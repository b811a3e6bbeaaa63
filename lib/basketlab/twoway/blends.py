"""The paper's ways to combine two sides. Each takes numbers, or arrays that broadcast.

``item`` is the prediction of item modelling, and ``user`` that of user modelling.
"""

from typing import Any

import numpy as np


def weighted_mean(first: Any, second: Any, first_weight: Any, second_weight: Any) -> np.ndarray:
    """Equations 8 and 10. Where the weights sum to 0, our choice is the plain mean.

    Examples
    --------
    >>> weighted_mean(0.2, 0.6, [3, 0], [1, 0])
    array([0.3, 0.4])
    """
    total = np.add(first_weight, second_weight, dtype=float)
    share = np.divide(first_weight, total, out=np.full(np.shape(total), 0.5), where=total != 0)
    return share * first + (1 - share) * second


def twoway1(item: Any, user: Any, item_statistic: Any, user_statistic: Any) -> np.ndarray:
    """Equation 7: each side is weighted by the other's Hosmer-Lemeshow statistic.

    Examples
    --------
    >>> twoway1(0.2, 0.6, [1, np.nan], [3, 3])
    array([0.3, nan])
    """
    return weighted_mean(item, user, user_statistic, item_statistic)


def twoway2(item: Any, user: Any, item_statistic: Any, user_statistic: Any) -> np.ndarray:
    """Section 3.1: equation 7, with an undefined statistic read as 0, a perfect fit.

    Examples
    --------
    >>> twoway2(0.2, 0.6, [1, np.nan, np.nan], [3, 3, np.nan])
    array([0.3, 0.2, 0.4])
    """
    return twoway1(item, user, np.nan_to_num(item_statistic), np.nan_to_num(user_statistic))


def rsq_score(item: Any, user: Any, item_rsq: Any, user_rsq: Any) -> np.ndarray:
    """Equation 9. We read an undefined R-square as 1, since the paper calls that fit perfect.

    Examples
    --------
    With R-squares of opposite signs, as in the paper's example, the score is no mean at all.

    >>> float(rsq_score(-0.3204994, -0.5009333, 0.251122, -0.3145476).round(4))
    -1.2153
    """
    return weighted_mean(item, user, np.nan_to_num(item_rsq, nan=1), np.nan_to_num(user_rsq, nan=1))


def rsq_scheme(item: Any, user: Any, item_rsq: Any, user_rsq: Any) -> np.ndarray:
    """Section 3.4: equation 9, mended so that it stays between the two predictions.

    We treat an R-square of 0 as negative. Where both are undefined the score is 0.5, which is
    the paper's 0 on its scale from -1 to 1.

    Examples
    --------
    >>> rsq_scheme(0.2, 0.6, [0.3, -0.1, 0.3, np.nan, np.nan], [0.1, -0.3, -0.1, -0.1, np.nan])
    array([0.3, 0.3, 0.2, 0.6, 0.5])
    """
    item_rsq, user_rsq = np.asarray(item_rsq), np.asarray(user_rsq)
    no_item, no_user = np.isnan(item_rsq), np.isnan(user_rsq)
    item_good, user_good = item_rsq > 0, user_rsq > 0
    return np.select(
        [no_item & no_user, no_user, no_item, item_good & user_good, item_good, user_good],
        [0.5, item, user, weighted_mean(item, user, item_rsq, user_rsq), item, user],
        default=weighted_mean(item, user, user_rsq, item_rsq),
    )
