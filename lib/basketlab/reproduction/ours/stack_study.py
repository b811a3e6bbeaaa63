"""Stack against tuned rivals, against plainer blends, and without each of its members."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid

from basketlab._kernels.parallel import run_jobs
from basketlab.data.interactions import Interactions
from basketlab.evaluation.held_out import HeldOut, Protocol, relevance_threshold
from basketlab.evaluation.metrics import ranking_metrics
from basketlab.evaluation.splits import assign_folds
from basketlab.recommender.base import Recommender
from basketlab.recommender.catalogue import Catalogue
from basketlab.recommender.ranking import Scores, top_lists
from basketlab.reproduction.common import DATA_SETS, SEED
from basketlab.reproduction.ours.grids import MODELS, grids
from basketlab.stack.members import DEFAULT_KINDS, KINDS, fit_members
from basketlab.stack.rehearsal import rehearse
from basketlab.stack.strengths import Strengths
from basketlab.stack.trust import Answers, learn_trust, merits_of_members, rarities_of, weights_at

#: The shipped data on which Stack was developed.
DEVELOPED_ON = ("Groceries", "MSWeb", "MovieLens", "Courses", "Households", "Retail baskets")
GIVEN, N, FOLDS = (1, 3, 5, 0.8), 10, 5
#: The first two have more than five items. The last are strangers with two to five.
USERS = ("Strangers", "Known", "Short")
MEMBERS = [name for kind in DEFAULT_KINDS for name in KINDS[kind]]
CONTROLS = ["Equal weights", "Best member"]
#: To keep the study quick: the most users tested in a fold, and the rivals kept for each given.
MOST_TESTED, FINALISTS = 600, 2
_LEAST_HOLDERS = 5


def load(name: str) -> Interactions:
    """One of ``DEVELOPED_ON``. Of Retail's baskets, that is every third."""
    data = DATA_SETS[name].load()
    return data.select(slice(None, None, 3)) if name == "Retail baskets" else data


def study(data: Interactions, users: Sequence[str] = USERS, seed: int = SEED) -> pd.DataFrame:
    """nDCG in five folds, on the items of ``data`` that at least five users hold.

    There is a row for each kind of ``users``, ``given`` and ``user``. The columns are "Stack", its
    ``CONTROLS``, "Without rarity", "Without" and "Only" each member, and the finalists among the
    rivals, as in "EASE, ridge=500.0". Short users reveal only a share, and are left out if they
    are few.
    """
    data = data.frequent(min_per_item=_LEAST_HOLDERS)
    strangers = Protocol(GIVEN, [N], seed, relevance_threshold(data, None))
    protocols = {
        "Strangers": strangers,
        "Known": replace(strangers, known_users=True),
        "Short": replace(strangers, given=GIVEN[-1:]),
    }
    kinds = [kind for kind in users if kind != "Short" or _is_short(data).sum() >= MOST_TESTED]

    @cache
    def rivals_for(given: Sequence[float]) -> dict[str, Recommender]:
        """Known users meet the rivals that were tuned on strangers."""
        protocol = replace(strangers, given=given)
        training = data.select(~_test_users(data, 0, protocol))
        return finalists(training, replace(protocol, seed=seed + 1))

    rivals = {kind: rivals_for(protocols[kind].given) for kind in kinds}

    def run(task: tuple[str, int]) -> pd.DataFrame:
        kind, fold = task
        is_test = _test_users(data, fold, protocols[kind])
        return _test(HeldOut(data, is_test, protocols[kind]), rivals[kind])

    tasks = list(product(kinds, range(FOLDS)))
    tests = run_jobs(run, tasks, description="Folds")
    return pd.concat(tests, keys=[kind for kind, _ in tasks], names=["users"])


def finalists(training: Interactions, protocol: Protocol) -> dict[str, Recommender]:
    """Try every model under every setting on some ``training`` users, and keep the best few."""
    held_out = HeldOut(training, _test_users(training, 0, protocol), protocol)
    field = {
        ", ".join([name, *(f"{key}={value}" for key, value in each.items())]): MODELS[name](**each)
        for name, grid in grids(training).items()
        for each in ParameterGrid(grid)
    }

    def merits(model: Recommender) -> list[float]:
        fitted = clone(model).fit(held_out.others)
        return [np.nanmean(held_out.ranking(fitted, given)["ndcg"]) for given in protocol.given]

    table = pd.DataFrame(run_jobs(merits, field.values(), description="Tuning"), list(field))
    best = {label for _, column in table.items() for label in column.nlargest(FINALISTS).index}
    return {label: model for label, model in field.items() if label in best}


def _is_short(data: Interactions) -> np.ndarray:
    return (data.user_counts > 1) & (data.user_counts <= max(GIVEN))


def _test_users(data: Interactions, fold: int, protocol: Protocol) -> np.ndarray:
    """One fold of the long users or, for a share alone, the short. Very many get finer folds."""
    testable = data.user_counts > max(GIVEN) if protocol.given == GIVEN else _is_short(data)
    folds = max(FOLDS, -(-int(testable.sum()) // MOST_TESTED))
    is_test = np.zeros(len(data), bool)
    is_test[testable] = assign_folds(data.select(testable), 1, folds, protocol.seed) == fold
    return is_test


def _test(held_out: HeldOut, rivals: dict[str, Recommender]) -> pd.DataFrame:
    tables = {}
    for training, served in held_out.trainings():
        fitted = {label: clone(model).fit(training) for label, model in rivals.items()}
        for given, columns in zip(served, _blends(held_out, training, served), strict=True):
            columns |= {k: held_out.ranking(model, given)["ndcg"][0] for k, model in fitted.items()}
            tables[given] = pd.DataFrame(columns, held_out.test.users)[held_out.scored]
    return pd.concat(tables, names=["given", "user"])


def _blends(
    held_out: HeldOut, training: Interactions, served: Sequence[float]
) -> Iterator[dict[str, np.ndarray]]:
    """Take Stack's steps once, and give the nDCG of each variant for each ``given``."""
    order = Catalogue.of(training).by_popularity
    training = training.select(items=order)
    catalogue, anything = Catalogue.of(training), np.ones(len(order), bool)
    variants = _variants(rehearse(MEMBERS, training, seed=0))
    members, rarities = fit_members(MEMBERS, training).values(), rarities_of(catalogue.counts)
    for given in served:
        histories = held_out.splits[given][0].select(items=order).matrix
        strengths, ndcg = Strengths(members, histories), {}
        for variant, weights in variants.items():
            own_weights = weights_at(strengths.lengths, weights)
            scores = Scores(strengths.blend(own_weights, rarities, catalogue.by_popularity))
            lists = order[top_lists(scores, histories, N, catalogue, anything, False)[0]]
            ndcg[variant] = ranking_metrics(lists, held_out.wanted[given], [N], 0)["ndcg"][0]
        yield ndcg


def _variants(answers: Answers | None) -> dict[str, np.ndarray]:
    assert answers is not None, "The study's data sets are large enough to rehearse on."
    weights, alone = learn_trust(answers), np.eye(len(MEMBERS))
    all_alike = np.full_like(answers.rarities, 0.5)
    variants = {
        "Stack": weights,
        "Equal weights": np.ones_like(weights),
        "Best member": alone[merits_of_members(answers).argmax(axis=1), None].repeat(2, axis=1),
        "Without rarity": learn_trust(answers._replace(rarities=all_alike)),
    }
    for place, name in enumerate(MEMBERS):
        others = answers._replace(strengths=np.delete(answers.strengths, place, axis=2))
        variants[f"Without {name}"] = np.insert(learn_trust(others), place, 0, axis=2)
        variants[f"Only {name}"] = np.broadcast_to(alone[place], weights.shape)
    return variants
