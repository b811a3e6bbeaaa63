import numpy as np
import pytest
from scipy.optimize import lsq_linear

from basketlab import InputError
from basketlab.twoway import Blocks, Estimates, TwoWay, stack, top_n_accuracy


@pytest.mark.parametrize("block", ["ad", "bc"])
def test_no_cell_is_seen_by_its_own_prediction(make_problem, block):
    blocks, _ = make_problem(0)
    known = {name: getattr(blocks, name).copy() for name in ("ac", "ad", "bc")}
    known[block][3, 2] ^= True
    before, after = (TwoWay(b, n_trees=3000).stack_inputs for b in (blocks, Blocks(**known)))
    for name in before:
        if getattr(before[name], block) is not None:
            change = getattr(after[name], block)[3, 2] - getattr(before[name], block)[3, 2]
            # A changed target reseeds its forest. Had the cell been seen, it would move by 0.4.
            assert abs(change) < (0.05 if name.startswith("rf") else 1e-10)


def test_weights_solve_the_stated_problem_and_make_the_prediction(make_problem):
    fits = TwoWay(make_problem(1, a=400, b=80, d=20)[0], n_trees=30)
    inputs, (prediction, weights) = fits.stack_inputs, fits.stacked
    for block in ("ad", "bc"):
        ours = weights[block].dropna()
        tables = [getattr(inputs[name], block) for name in ours.index]
        tables.append(getattr(fits.blocks, block))
        *x, y = [(t - t.mean(axis=1, keepdims=True)).ravel() for t in tables]
        root = np.sqrt(150 * y.var())
        design, target = np.vstack([np.transpose(x), root * np.eye(5)]), [*y, *[root / 5] * 5]
        expected = lsq_linear(design, target, bounds=(0, np.inf), method="bvls").x
        np.testing.assert_allclose(ours, expected, atol=1e-8)
    overall = weights.fillna(0).mean(axis=1)
    np.testing.assert_allclose(prediction, sum(overall[name] * inputs[name].bd for name in inputs))


def test_it_ranks_better_than_either_forest(make_problem):
    names, accuracies = ["stacked", "rf_item", "rf_user"], []
    for seed in range(8):
        blocks, truth = make_problem(seed, a=40, b=60, c=40, d=30)
        fits = TwoWay(blocks, n_trees=100)
        accuracies.append([top_n_accuracy(fits.predict(name), truth).mean() for name in names])
    assert np.mean(accuracies, axis=0).argmax() == 0


def test_each_block_needs_an_input(make_problem):
    blocks, truth = make_problem(2)
    with pytest.raises(InputError, match="bc"):
        stack(blocks, {"only": Estimates(truth, blocks.ad, None)})
