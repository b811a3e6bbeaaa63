"""Stack's own parts. The contract that it shares with all models is in tests/recommender."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import LinearRegression
from sklearn.metrics import ndcg_score

import basketlab as bl
from basketlab.evaluation import reveal
from basketlab.stack import members, trust
from basketlab.stack.lookalikes import Lookalikes
from basketlab.stack.rehearsal import ask, held_out_groups, set_round
from basketlab.stack.sharp_iir import SharpIIR
from basketlab.stack.strengths import Strengths
from basketlab.stack.tastes import Tastes

baskets = bl.Interactions.from_baskets


def test_lookalikes_by_hand():
    data = baskets({"ann": ["a", "b"], "bo": ["a", "c", "d"], "cy": ["c", "e"], "di": ["a"]})
    # a is 3/8 of the cells. Priors are 1 : 2, and likelihoods 1 + 3 (8/3) / 2 : 1 + 3 (8/3) / 3.
    ann = 5 / (5 + 2 * 11 / 3)
    model = Lookalikes(sharpness=1, loyalty=3).fit(data)
    np.testing.assert_allclose(model.scores([["a"]])[0], [1, ann, 1 - ann, 1 - ann, 0])
    assert model.explain(["a"], "b")["neighbour"].tolist() == ["ann"]
    nearest = Lookalikes(knn=1, sharpness=1, loyalty=3).fit(data)
    np.testing.assert_allclose(nearest.scores([["a"]])[0], [1, 0, 1, 1, 0])


def test_sharp_iir_is_the_4_norm_of_iirs_weights(random_data):
    data = random_data()
    weights, history = bl.IIR(damping=0.5).fit(data).weights_.toarray(), data.select([0])
    model = SharpIIR().fit(data)
    expected = np.linalg.norm(weights[history.matrix.indices], 4, axis=0)
    np.testing.assert_allclose(model.scores(history)[0], expected)
    totals = [model.explain(history, item)["contribution"].sum() for item in data.items]
    np.testing.assert_allclose(totals, expected)


def test_tastes_shrink_the_lookalikes_mean_along_the_singular_vectors(random_data):
    data = random_data(users=60, items=12)
    by_item = data.item_counts.clip(1) ** -0.3
    damped = data.matrix.toarray() * np.outer(data.user_counts.clip(1) ** -0.3, by_item)
    _, singular, right = (part[:7] for part in np.linalg.svd(damped))
    smoother = right.T * (1 - (singular[-1] / singular) ** 2) @ right
    lookalikes, history = Lookalikes().fit(data), data.select([0])
    expected = (lookalikes.scores(history)[0] * by_item @ smoother / by_item).clip(0)
    new = np.flatnonzero(history.matrix.toarray()[0] == 0)
    found = Strengths([lookalikes, Tastes(7).fit(data)], history.matrix).of(new[None])
    np.testing.assert_allclose(found[0, :, 1], expected[new] / expected[new].max(), atol=1e-9)


def test_strengths_are_shares_of_the_best_new_item():
    data = baskets([["a", "b", "c"], ["a", "b"], ["a", "b"], ["a", "b"], ["a"]])
    models = [bl.Popular().fit(data), bl.AssociationRules().fit(data)]
    found = Strengths(models, data.matrix[[4]]).of(np.array([[0, 1, 2]]))
    np.testing.assert_allclose(found, [[[1, 0], [1, 1], [0.25, 0.25]]])


def made_up_answers(lengths, chances):
    """Three members, of which ``chances`` says how far each predicts the hits."""
    rng = np.random.default_rng(0)
    strengths = rng.random((len(lengths), 12, 3))
    hits = rng.random((len(lengths), 12)) < (strengths * np.array(chances)[:, None]).sum(axis=2)
    rarities = rng.random(hits.shape)
    return trust.Answers(np.array(lengths), rarities, strengths, hits, hits.sum(axis=1).clip(1))


def test_the_weights_of_one_length_are_a_non_negative_regression(monkeypatch):
    monkeypatch.setattr(trust, "PENALTY", 1e-6)
    answers = made_up_answers([3] * 500, [[0.5, 0.2, -0.1]] * 500)
    attention = np.tile(1 / np.arange(1, 13), (500, 1))
    shares = np.stack([1 - answers.rarities, answers.rarities], axis=2)
    inputs = (shares[..., None] * answers.strengths[:, :, None]).reshape(500, 12, 6)
    inputs -= np.average(inputs, 1, attention[0], keepdims=True)
    reference = LinearRegression(positive=True)
    reference.fit(inputs.reshape(-1, 6), answers.gains.ravel(), attention.ravel())
    assert reference.coef_[2] == 0
    found = trust.least_squares(answers, attention)[1]
    np.testing.assert_allclose(found.ravel(), reference.coef_, atol=1e-6)


def test_merit_is_scikit_learns_ndcg_times_the_questions_say():
    answers = made_up_answers([2] * 50, [[0.5, 0.2, 0]] * 50)
    scores = answers.strengths[:, :, 0]
    ndcg = answers.merit(scores) / np.minimum(answers.n_hidden / 5, 1)
    assert ndcg.mean() == pytest.approx(ndcg_score(answers.hits, scores, k=10))


def test_rarity_is_logarithmic_between_the_best_seller_and_one_holder():
    np.testing.assert_allclose(trust.rarities_of(np.array([100, 10, 1, 0])), [0, 0.5, 1, 1])


def test_trust_follows_the_rarity_of_the_item():
    answers, rng = made_up_answers([3] * 2000, [[0, 0, 0]] * 2000), np.random.default_rng(1)
    first, second, _ = np.moveaxis(answers.strengths, 2, 0)
    hits = rng.random(first.shape) < 0.8 * (1 - answers.rarities) * first + (
        0.4 * answers.rarities * second
    )
    weights = trust.learn_trust(answers._replace(hits=hits, n_hidden=np.full(2000, 10)))
    np.testing.assert_allclose(weights[1], [[1, 0, 0], [0, 0.5, 0]], atol=0.1)


def test_trust_follows_the_length_of_the_history():
    answers = made_up_answers([1, 50] * 2000, [[0.6, 0, 0], [0, 0.3, 0.3]] * 2000)
    shortest, *_, longest = trust.learn_trust(answers)
    means = [shortest.mean(axis=0), longest.mean(axis=0)]
    np.testing.assert_allclose(means, [[1, 0, 0], [0, 0.5, 0.5]], atol=0.1)


def test_a_member_that_the_blend_cannot_beat_takes_all():
    answers = made_up_answers([10] * 300, [[0.2, 0.2, 0]] * 300)
    # The third member ranks perfectly, but by so little that the others' noise drowns it.
    answers.strengths[:, :, 2] = 0.5 + 1e-4 * answers.hits
    assert trust.least_squares(answers, np.ones((300, 12)))[2].min() > 0.01
    assert trust.learn_trust(answers)[2].tolist() == [[0, 0, 1]] * 2


@pytest.mark.parametrize(("users", "rounds", "each"), [(19, 0, 0), (100, 5, 20), (15000, 1, 1500)])
def test_enough_users_are_held_out_and_no_more(users, rounds, each):
    groups = list(held_out_groups(baskets([list("abcd")] * users + [["a"]] * 5), seed=0))
    assert [(first.sum(), second.sum()) for first, second in groups] == [(each, each)] * rounds
    assert not any((strangers & known).any() for strangers, known in groups)


def test_no_member_is_fitted_on_an_answer():
    # Every user has items of their own, so a column says whose it is.
    data = baskets([{f"{user} {k}": 5 if k else 1 for k in range(20)} for user in range(30)])
    strangers, known = next(held_out_groups(data, seed=0))
    training, histories, wanted = set_round(data, strangers, known, relevant=4, seed=0)
    assert not training.item_counts[wanted.indices].any()
    assert set(wanted.data) == {5}
    assert set(np.diff(histories.indptr)) == {1, 2, 3, 5, 10, 16}
    is_trained = histories @ training.item_counts > 0
    assert is_trained.sum() == known.sum()
    assert (training.select(data.users[known]).matrix != histories[is_trained]).nnz == 0


def test_a_silent_member_gets_no_credit_for_the_others_order():
    data = baskets([["a", "b"]] * 5 + [["c", "d"]] * 2 + [["e"]])
    catalogue, silent = bl.Popular().fit(data).catalogue_, bl.SIR(min_support=1).fit(data)
    history, wanted = sparse.csr_array([[0, 0, 1.0, 0, 0]]), sparse.csr_array([[0, 0, 0, 1.0, 0]])
    models = [bl.IIR().fit(data), silent]
    answers = ask(models, catalogue.checked(history), wanted, catalogue, np.zeros(5))
    # IIR puts d first. By popularity it comes third.
    np.testing.assert_allclose(
        trust.merits_of_members(answers)[0] / answers.say, [1, 1 / np.log2(4)]
    )


def test_learning_beats_equal_weights():
    data = bl.datasets.courses()
    model = bl.Stack().fit(data.select(slice(0, None, 6)))
    known, hidden = reveal(data.select(slice(1, None, 6)).frequent(6, 0), given=3)

    def hits():
        lists = model.rank(known.matrix, 10).items
        return np.take_along_axis(hidden.matrix.toarray(), lists, axis=1).sum()

    learnt = hits()
    model.weights_ = model.rare_weights_ = np.ones_like(model.weights_)
    assert learnt > 1.01 * hits()


@pytest.mark.parametrize("ratings", [False, True])
def test_contributions_are_positive_and_add_up_after_loading(random_data, tmp_path, ratings):
    data = random_data(ratings=ratings)
    model, history = bl.Stack().fit(data), data.select([int(data.user_counts.argmax())])
    model.save(tmp_path / "stack.npz")
    loaded = bl.load(tmp_path / "stack.npz")
    terms = [loaded.explain(history, item)["contribution"] for item in data.items]
    assert (pd.concat(terms) > 0).all()
    np.testing.assert_allclose([each.sum() for each in terms], model.scores(history)[0], atol=1e-12)


def test_an_explanation_names_the_held_item():
    model = bl.Stack().fit(baskets([["tea", "jam"], ["tea", "jam"], ["rye", "egg"]] * 5))
    because = model.explain(["tea", "rye"], "egg").set_index("evidence")["because"]
    assert set(because[["IIR", "GraphFilter", "EASE", "Loose EASE"]]) == {"goes with rye"}
    assert because["Lookalikes"] == "held by 5 similar user(s)"
    assert because["Tastes"] == "suits the tastes of similar users"
    assert because["Popular"] == "popular with 5 user(s)"


@pytest.mark.parametrize("dense_items", [100, 400])
def test_a_rare_item_leads_to_its_rare_companion(monkeypatch, dense_items):
    monkeypatch.setattr(members, "_DENSE_ITEMS", dense_items)
    monkeypatch.setattr(members, "_DENSE_CELLS", 0)
    rng = np.random.default_rng(0)
    pairs = np.concatenate([np.arange(300), np.arange(290), rng.integers(290, size=300)])
    model = bl.Stack().fit(baskets([[f"left {pair}", f"right {pair}"] for pair in pairs]))
    assert model.recommend([["left 299"]], n=1)["item"].tolist() == ["right 299"]
    assert "EASE" not in set(model.explain(["left 299"], "right 299")["evidence"])
    assert ("Lookalikes" in model.sources_) == (dense_items == 400)


def test_the_costly_members_serve_a_long_tail_if_no_others_are_asked_for(monkeypatch):
    monkeypatch.setattr(members, "_DENSE_ITEMS", 2)
    monkeypatch.setattr(members, "_DENSE_CELLS", 0)
    data = baskets([["a", "b"], ["a", "b"], ["c", "d"], ["e", "f"], ["g", "h"]])
    assert list(bl.Stack().fit(data).sources_) == ["IIR", "GraphFilter", "Popular"]
    assert bl.Stack(["linear"]).fit(data).recommend([["a"]], n=1)["item"].tolist() == ["b"]


@pytest.mark.parametrize(
    "rows",
    [
        [["a", "b", "c"]] * 30,
        [["a"], ["b"]] * 15,
        [{"a": 0, "b": 0}] * 30,
        [{"a": -2, "b": -1, "c": -2}] * 30 + [{"d": 2}] * 3,
        [[f"a{i}" for i in range(700)]] * 10 + [[f"x{u}", f"y{u}"] for u in range(30)],
    ],
)
def test_awkward_data_give_finite_scores(rows):
    data = baskets(rows)
    assert np.isfinite(bl.Stack().fit(data).scores(data)).all()


def test_given_decides_whose_baskets_a_short_history_stands_for():
    fill = [f"item {k}" for k in range(6)]
    data = baskets([["tea", "jam"]] * 60 + [["tea", *fill]] * 150 + [fill] * 300)

    def first(**settings):
        return bl.Stack(**settings).fit(data).recommend([["tea"]], n=1)["item"].item()

    assert first() in fill
    assert first(given=-1) == "jam"


@pytest.mark.parametrize("given", [-30, 30, [0.5, 2]])
def test_any_given_gives_finite_scores(random_data, given):
    data = random_data()
    assert np.isfinite(bl.Stack(given=given).fit(data).scores(data)).all()


def test_evidence_chooses_the_members(random_data):
    tiny = random_data(users=15)
    assert list(bl.Stack(["implicative"]).fit(tiny).sources_) == ["IIR"]
    released = ["implicative", "association", "neighbour", "linear", "popularity"]
    assert "AssociationRules" in bl.Stack(released, seed=1).fit(tiny).sources_


def test_a_stack_of_format_1_explains_saves_and_refits(request, random_data, tmp_path):
    model = bl.load(request.config.rootpath / "tests/saved/v1/Stack.npz")
    history = {"007": 5, "tea": 4}
    totals = [model.explain(history, item)["contribution"].sum() for item in model.items_]
    np.testing.assert_allclose(totals, model.scores([history])[0], atol=1e-12)
    model.save(tmp_path / "again.npz")
    assert bl.load(tmp_path / "again.npz").recommend([history]).equals(model.recommend([history]))
    assert not hasattr(model.fit(random_data()), "trust_")


@pytest.mark.parametrize(
    "bad", [{"evidence": []}, {"evidence": ["luck"]}, {"evidence": 3}, {"seed": -1}, {"given": 0}]
)
def test_bad_settings_are_refused(bad):
    with pytest.raises(bl.InputError):
        bl.Stack(**bad).fit(bl.Interactions.from_matrix(sparse.eye_array(3)))
