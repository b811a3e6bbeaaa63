import numpy as np
import pandas as pd
import pytest

import basketlab as bl
from basketlab.reproduction.ours import stack_gains, stack_study


@pytest.mark.filterwarnings("ignore::basketlab.Notice")
def test_the_studys_stack_is_the_one_that_users_get(random_data, monkeypatch):
    data = random_data(users=150, items=40).frequent(min_per_item=5)
    monkeypatch.setattr(stack_study, "grids", lambda data: {"SVD": {"factors": [1, 2, 30]}})
    ndcg = stack_study.study(data, seed=0).sort_index()
    models = {"Stack": bl.Stack(), "SVD, factors=1": bl.SVD(1)}
    table = bl.evaluate(models, data, stack_study.GIVEN, 10, per_user=True)
    expected = table.pivot(index=["given", "user"], columns="model", values="ndcg")
    np.testing.assert_allclose(ndcg.loc["Strangers", list(expected)], expected)
    assert "SVD, factors=30" not in ndcg
    assert set(ndcg.loc["Known"].index.unique("given")) == set(stack_study.GIVEN)


def test_short_users_are_tested_apart_if_there_are_enough(monkeypatch):
    rng = np.random.default_rng(0)
    data = bl.Interactions.from_matrix(rng.random((200, 15)) < 0.3)
    monkeypatch.setattr(stack_study, "grids", lambda data: {"SVD": {"factors": [1]}})
    monkeypatch.setattr(stack_study, "MOST_TESTED", 50)
    tested = stack_study.study(data, ["Short"]).index
    short = data.users[(data.user_counts >= 2) & (data.user_counts <= 5)]
    assert sorted(tested.get_level_values("user")) == sorted(short)
    assert set(tested.get_level_values("given")) == {0.8}


def test_gains_are_over_each_settings_best_rival():
    levels = {"users": ["Known", "Short"], "given": [1, 3], "user": list("uv")}
    index = pd.MultiIndex.from_product(levels.values(), names=list(levels))
    known = {"Stack": [0.5, 0.6, 0.1, 0.3], "A": [0.5, 0.5, 0.1, 0.1], "B": [0.2, 0.2, 0.2, 0.3]}
    short = {"Stack": [0.3] * 4, "A": [np.nan] * 4, "B": [0.1] * 4}
    ndcg = pd.DataFrame({name: known[name] + short[name] for name in known}, index)
    gains = stack_gains.gains(ndcg, ["A", "B"])
    assert gains["rival"].tolist()[:4] == ["A", "B", "B", "B"]
    np.testing.assert_allclose(gains["mean"], [0.1, -0.2, 2, 2, -0.05])
    # The known users' mean gains are -0.2 and 0.1, and t with one degree of freedom is 12.706.
    margin = 0.15 * 12.706 * np.array([0, -1, 1])
    np.testing.assert_allclose(stack_gains.mean_gain(gains), -0.05 + margin, atol=1e-3)
    four_sets = pd.concat(dict.fromkeys("wxyz", gains), names=["data"])
    np.testing.assert_allclose(stack_gains.mean_gain(four_sets), -0.05 + margin / 2, atol=1e-3)
