import numpy as np
import pytest

from basketlab.twoway import Blocks, pearson


@pytest.mark.parametrize("sizes", [(60, 15, 25, 8), (7, 300, 130, 70), (200, 3, 2, 1)])
def test_agrees_with_corrcoef(make_problem, sizes):
    blocks, _ = make_problem(0, *sizes, level=-2)
    b = len(blocks.bc)
    with np.errstate(invalid="ignore"):
        w = np.nan_to_num(np.corrcoef(blocks.bc, blocks.ac)[:b, b:]).round(14)
        weight = np.abs(w).sum(axis=1, keepdims=True)
        expected = np.nan_to_num(w @ blocks.ad / weight)
    side = pearson(blocks)
    np.testing.assert_allclose(side.weight, weight, atol=1e-10)
    np.testing.assert_allclose(side.prediction, expected, atol=1e-10)


def test_an_empty_or_full_row_has_no_weight_and_scores_zero():
    side = pearson(Blocks(np.eye(3), np.ones((3, 1)), [[0, 0, 0], [1, 1, 1]]))
    assert side.prediction.tolist() == side.weight.tolist() == [[0], [0]]
