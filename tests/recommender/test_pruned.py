import numpy as np
import pytest

import basketlab as bl
from basketlab.baselines import item_knn
from basketlab.recommender import pruned


@pytest.mark.parametrize("ratings", [False, True])
@pytest.mark.parametrize("allow_repeats", [False, True])
@pytest.mark.parametrize("n", [1, 5, 200])
def test_pruning_changes_no_list(monkeypatch, ratings, allow_repeats, n):
    rng = np.random.default_rng(0)
    held = rng.random((600, 200)) < 0.7 / np.arange(1, 201)
    data = bl.Interactions.from_matrix(held * rng.integers(1, 6 if ratings else 2, held.shape))
    request = data.matrix, n, allow_repeats, rng.random(200) < 0.9
    expected = bl.ItemKNN(20).fit(data).rank(*request)
    monkeypatch.setattr(pruned, "STRONG", 15)
    monkeypatch.setattr(item_knn, "_WORTH_PRUNING", 0)
    model = bl.ItemKNN(20).fit(data)
    for found, wanted in zip(model.rank(*request), expected, strict=True):
        np.testing.assert_array_equal(found, wanted)
    unit = model.catalogue_.to_unit(data.matrix)
    _, sure = model._pruned.lists(unit, n, model.catalogue_, request[3], allow_repeats)
    assert 0 < sure.mean() < 1


def test_a_subclass_is_ranked_by_its_own_scores(monkeypatch, random_data):
    class Contrary(bl.ItemKNN):
        def _score(self, batch):
            return -super()._score(batch)

    data = random_data()
    expected = Contrary().fit(data).recommend(data)
    monkeypatch.setattr(item_knn, "_WORTH_PRUNING", 0)
    assert Contrary().fit(data).recommend(data).equals(expected)
