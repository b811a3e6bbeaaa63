from itertools import permutations

import numpy as np
import pytest

from basketlab import InputError
from basketlab.twoway import top_n_accuracy


def test_by_hand_with_nan_below_every_number():
    scores = [[0.2, 0.9, 0.5], [np.nan, -np.inf, -3]]
    accuracy = top_n_accuracy(scores, [[1, 1, 0], [1, 0, 0]], n=3)
    np.testing.assert_allclose(accuracy, [1 / 2, 1 / 4, 1 / 2])


def test_a_tie_scores_the_mean_over_all_its_orders():
    rng = np.random.default_rng(0)
    scores, truth = rng.choice([0, 1, np.nan], (20, 5)), rng.random((20, 5)) < 0.4
    hits = []
    for order in map(list, permutations(range(5))):
        ranks = np.argsort(-scores[:, order], axis=1, kind="stable")
        hits.append(np.take_along_axis(truth[:, order], ranks, 1).cumsum(axis=1))
    expected = np.mean(hits, axis=(0, 1)) / np.arange(1, 6)
    np.testing.assert_allclose(top_n_accuracy(scores, truth, n=5), expected)


@pytest.mark.parametrize(("truth", "n"), [([[1]], 1), ([[1, 2]], 1), ([[1, 0]], 3), ([[1, 0]], 0)])
def test_bad_input_is_refused(truth, n):
    with pytest.raises(InputError):
        top_n_accuracy([[0.1, 0.2]], truth, n)
