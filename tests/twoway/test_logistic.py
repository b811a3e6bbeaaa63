import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from basketlab import datasets
from basketlab.twoway import Blocks, Sizes, compare, hosmer_lemeshow, pca_logistic


def components(blocks, n_components):
    pca = PCA(n_components, svd_solver="full").fit(blocks.ac)
    return pca.transform(blocks.ac), pca.transform(blocks.bc)


@pytest.mark.parametrize(("a", "c", "n_components"), [(300, 25, 0.8), (80, 120, 3)])
def test_without_a_penalty_it_agrees_with_statsmodels(make_problem, a, c, n_components):
    blocks, _ = make_problem(1, a=a, c=c)
    known, new = (sm.add_constant(x) for x in components(blocks, n_components))
    side = pca_logistic(blocks, n_components, ridge=0)
    assert side.k == known.shape[1] - 1
    assert not side.diverged.any()
    for j, y in enumerate(blocks.ad.T):
        fit = sm.GLM(y, known, sm.families.Binomial()).fit()
        np.testing.assert_allclose(side.prediction[:, j], fit.predict(new), atol=1e-6)
        # A component's sign is arbitrary.
        np.testing.assert_allclose(abs(side.coefficients[j]), abs(fit.params), atol=1e-5)
        assert side.weight[0, j] == pytest.approx(hosmer_lemeshow(y, fit.predict()), rel=1e-3)


@pytest.mark.parametrize("ridge", [1e-4, 0.01, 5])
def test_with_a_penalty_it_agrees_with_scikit_learn_on_separable_data(make_problem, ridge):
    blocks, _ = make_problem(2, a=30, c=80)
    known, new = components(blocks, 0.8)
    side = pca_logistic(blocks, 0.8, ridge=ridge)
    assert not side.diverged.any()
    assert pca_logistic(blocks, 0.8, ridge=0).diverged.mean() > 0.5
    # The default penalty on rescaled inputs is the same, and every scikit-learn spells it alike.
    known, new = known / np.sqrt(ridge), new / np.sqrt(ridge)
    for j, y in enumerate(blocks.ad.T):
        fit = LogisticRegression(solver="newton-cholesky", tol=1e-12).fit(known, y)
        np.testing.assert_allclose(side.prediction[:, j], fit.predict_proba(new)[:, 1], atol=1e-5)


def test_components_stop_at_the_rank(make_problem):
    blocks, _ = make_problem(3, a=6)
    assert [pca_logistic(blocks, k).k for k in (1, 100, 1.0)] == [1, 5, 5]


@pytest.mark.parametrize("ridge", [0, 0.01])
def test_with_nothing_to_learn_it_predicts_each_targets_mean(ridge):
    ad = [[0, 1, 1], [0, 1, 0], [0, 1, 0], [0, 1, 0]]
    side = pca_logistic(Blocks(np.zeros((4, 3)), ad, [[1, 0, 1]]), ridge=ridge)
    np.testing.assert_allclose(side.prediction, [[0, 1, 0.25]], atol=1e-8)
    assert side.k == 0 and np.isnan(side.weight).all() and not side.diverged.any()


def test_equal_rows_get_exactly_equal_probabilities(make_problem):
    blocks, _ = make_problem(4, a=37)
    side = pca_logistic(Blocks(blocks.ac, blocks.ad, np.tile(blocks.ac, (3, 1))))
    np.testing.assert_array_equal(side.prediction, np.tile(side.fitted.T, (3, 1)))


@pytest.mark.parametrize("seed", range(3))
def test_the_default_takes_the_count_that_refitting_without_each_user_prefers(make_problem, seed):
    blocks, _ = make_problem(seed, a=30, c=8, d=12)
    known, _ = components(blocks, 8)
    errors = {}
    for k in (1, 2, 3, 4, 6, 8):
        left_out = cross_val_predict(Ridge(0.05), known[:, :k], blocks.ad * 1.0, cv=LeaveOneOut())
        errors[k] = ((left_out.clip(0, 1) - blocks.ad) ** 2).sum()
    assert pca_logistic(blocks).k == min(errors, key=errors.get)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["groceries", "msweb", "movielens", "courses", "households"])
def test_the_default_is_within_three_per_cent_of_the_best_fixed_count(name):
    data, sizes = getattr(datasets, name)(), Sizes(a=300, c=110, b=100, d=50)
    accuracy = {
        k: compare(["pcalr_item"], data, sizes, draws=10, n_components=k).mean().item()
        for k in ("auto", 1, 2, 5, 10, 20, 40)
    }
    assert accuracy["auto"] >= 0.97 * max(accuracy.values())
