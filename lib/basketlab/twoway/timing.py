"""Fitting time apart from prediction time, for section 3.5 of the paper."""

import time
from collections.abc import Callable

import numpy as np

from basketlab.errors import check_count
from basketlab.twoway.blocks import Blocks, Side


def time_learner(
    learner: Callable[[Blocks], Side], blocks: Blocks, users: int = 5000, repeats: int = 3
) -> tuple[float, float]:
    """The processor seconds to fit all of D, and then to predict one cell of B x D.

    A learner fits and predicts in one pass, and a forest keeps no trees. So it is timed with one
    active user and with ``users`` more, who hold each item as often as B does. The difference is
    the cost of predicting within a large batch, not the delay of a lone request. Raise ``users``
    if it is small beside the fitting time. Each time is the best of ``repeats``.

    Examples
    --------
    >>> from basketlab.twoway import pearson
    >>> fit, per_cell = time_learner(pearson, Blocks(np.eye(50), np.eye(50), np.eye(50)))
    >>> per_cell < fit
    True
    """

    def seconds(rows: int) -> float:
        # Made-up users, since a forest would predict copies of the real ones only once.
        chance = np.random.default_rng(0).random((rows, blocks.bc.shape[1]))
        problem = Blocks(blocks.ac, blocks.ad, chance < blocks.bc.mean(axis=0))
        times = []
        for _ in range(check_count("repeats", repeats)):
            start = time.process_time()
            learner(problem)
            times.append(time.process_time() - start)
        return min(times)

    many, one = seconds(1 + check_count("users", users)), seconds(1)
    return one, max(many - one, 0.0) / (users * blocks.ad.shape[1])
