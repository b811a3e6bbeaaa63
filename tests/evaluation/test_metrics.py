import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats
from sklearn import metrics

import basketlab as bl
from basketlab.evaluation import mean_intervals, paired, ranking_metrics, reveal
from basketlab.evaluation.metrics import catalogue_metrics, over_users, rating_errors


def test_short_and_empty_lists_count_in_full():
    hidden = sparse.csr_array([[1.0, 0, 1, 1], [1, 0, 0, 0]])
    values = over_users(ranking_metrics(np.array([[0, 1], [-1, -1]]), hidden, [5], 4))
    assert_allclose([values["precision"], values["recall"]], [[0.1], [1 / 6]])


def test_ranking_metrics_match_scikit_learn():
    rng = np.random.default_rng(0)
    scores, truth = rng.random((30, 20)), rng.random((30, 20)) < 0.4
    lists = np.argsort(-scores)
    ours = over_users(ranking_metrics(lists, sparse.csr_array(truth * 1.0), [1, 7], 20))
    for place, n in enumerate([1, 7]):
        chosen = lists.argsort() < n
        expected = metrics.precision_recall_fscore_support(truth, chosen, average="samples")[:3]
        expected += (metrics.recall_score(~truth, chosen, average="samples"),)
        expected += (metrics.ndcg_score(truth, scores, k=n),)
        assert_allclose([value[place] for value in ours.values()], expected)


def test_coverage_and_popularity_by_hand():
    values = catalogue_metrics(np.array([[0, 1], [0, -1]]), np.array([0.5, 0.3, 0.1, 0.1]), [1, 2])
    assert_allclose(values["coverage"], [[0.25], [0.5]])
    assert_allclose(values["popularity"], [[0.5, 0.5], [0.4, 0.5]])


def test_rating_errors_match_scikit_learn(random_data):
    model = bl.IIR(knn=4).fit(random_data(1, ratings=True))
    known, hidden = reveal(random_data(2, ratings=True), 2)
    cells, truth = hidden.matrix.nonzero(), hidden.matrix.data
    predicted, founded = model.predict(known)[cells], ~np.isnan(model.predict(known, False)[cells])
    ours = over_users(rating_errors(model, known, hidden.matrix))
    assert 0 < ours["no_evidence"] == pytest.approx(1 - founded.mean())
    for suffix, kept in (("", slice(None)), ("_evidence", founded)):
        pair = truth[kept], predicted[kept]
        assert ours["mae" + suffix] == pytest.approx(metrics.mean_absolute_error(*pair))
        assert ours["rmse" + suffix] == pytest.approx(metrics.root_mean_squared_error(*pair))


def test_paired_matches_scipy():
    values = pd.DataFrame(np.random.default_rng(0).normal([0.6, 0, 0], 1, (40, 3)), None, [*"abc"])
    ours = paired(values, [("a", "b"), ("a", "c")]).iloc[0]
    test = stats.ttest_rel(values["a"], values["b"])
    assert_allclose([ours["low"], ours["high"]], test.confidence_interval(0.975))
    assert ours["p"] == pytest.approx(2 * test.pvalue)


def test_constant_or_missing_values_have_no_false_precision():
    table = mean_intervals(pd.DataFrame({"same": [0.0, 0, 0], "one": [2, np.nan, np.nan]}))
    assert table["p"].tolist() == [1, 1]
    assert np.isnan(table.loc["one", "low"])
