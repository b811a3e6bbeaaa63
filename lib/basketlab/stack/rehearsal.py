"""How Stack hides items from training users, and asks its members to find them."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from basketlab._kernels.parallel import run_jobs, thread_count
from basketlab.data.interactions import Interactions
from basketlab.data.matrices import keep_cells
from basketlab.evaluation.metrics import hits_in
from basketlab.evaluation.splits import assign_folds, reveal_order, revealed_cells
from basketlab.recommender.base import Recommender
from basketlab.recommender.batches import in_batches
from basketlab.recommender.catalogue import Catalogue
from basketlab.recommender.ranking import Scores, top_lists
from basketlab.stack.members import fit_members
from basketlab.stack.strengths import Strengths
from basketlab.stack.trust import Answers, rarities_of

#: What a stranger reveals, in turn. A known user reveals the last.
GIVEN = (1, 2, 3, 5, 10, 0.8)
#: With fewer users than the first, there is too little to learn from. The second are enough.
FEWEST_USERS, ENOUGH_USERS = 20, 1500
#: The weights are learnt on this many candidates a question, and on more in a large catalogue.
SHORTLIST = 40


class Round(NamedTuple):
    """Data to fit the members on, and a row of the other two for each question."""

    training: Interactions
    histories: sparse.csr_array
    wanted: sparse.csr_array


def rehearse(
    names: Sequence[str], data: Interactions, seed: int, given: Sequence[float] = GIVEN
) -> Answers | None:
    """The named members' answers to the questions of all rounds, or None if there are none."""
    catalogue = Catalogue.of(data)

    def play(groups: tuple[np.ndarray, np.ndarray]) -> list[Answers]:
        training, histories, wanted = set_round(data, *groups, catalogue.relevant, seed, given)
        members = list(fit_members(names, training).values())
        rarities = rarities_of(training.item_counts)
        return in_batches(
            lambda batch, rows: ask(members, batch, wanted[rows], catalogue, rarities), histories
        )

    groups = list(held_out_groups(data, seed))
    rounds = run_jobs(play, groups, n_jobs=thread_count(), description="Rehearsal")
    batches = [batch for answers in rounds for batch in answers if len(batch.lengths)]
    return Answers(*map(np.concatenate, zip(*batches, strict=True))) if batches else None


def held_out_groups(data: Interactions, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each round, masks of the strangers and of the known users: at most a fifth each."""
    lengths = data.user_counts[data.user_counts > 1]
    if len(lengths) < FEWEST_USERS:
        return
    # Only the longer users can stand for long histories, unless nearly all users are short.
    users = max(int((lengths > 3).sum()), len(lengths) // 3)
    folds = max(5, users // ENOUGH_USERS)
    fold_of = assign_folds(data, 1, folds, seed)
    for fold in range(min(folds, max(1, round(folds * ENOUGH_USERS / users)))):
        yield fold_of == fold, fold_of == (fold + 1) % folds


def set_round(
    data: Interactions,
    strangers: np.ndarray,
    known: np.ndarray,
    relevant: float,
    seed: int,
    given: Sequence[float] = GIVEN,
) -> Round:
    """Strangers leave the training data. Known users stay in it, with only what they reveal."""
    asked = [(strangers, amount) for amount in given] + [(known, given[-1])]
    histories, wanted = [], []
    for draw, (group, amount) in enumerate(asked):
        users = data.select(group)
        shown = revealed_cells(users.matrix, reveal_order(users, seed + draw), amount)
        hidden = keep_cells(users.matrix, ~shown & (users.matrix.data >= relevant))
        answerable = np.diff(hidden.indptr) > 0
        histories.append(keep_cells(users.matrix, shown)[answerable])
        wanted.append(hidden[answerable])
    trained = np.ones(data.matrix.nnz, bool)
    trained[np.repeat(known, data.user_counts)] = shown
    training = Interactions(
        keep_cells(data.matrix, trained), data.users, data.items, data.has_ratings
    )
    return Round(
        training.select(~strangers), sparse.vstack(histories, "csr"), sparse.vstack(wanted, "csr")
    )


def ask(
    members: Sequence[Recommender],
    histories: sparse.csr_array,
    wanted: sparse.csr_array,
    catalogue: Catalogue,
    rarities: np.ndarray,
) -> Answers:
    """Shortlist the items with the greatest total strength, and note which were ``wanted``."""
    strengths, width = Strengths(members, histories), histories.shape[1]
    votes = Scores(strengths.mean())
    length, anything = min(max(SHORTLIST, math.isqrt(width) // 2), width), np.ones(width, bool)
    shortlists, *_ = top_lists(votes, histories, length, catalogue, anything, False)
    # Ties go to the more popular, as in real lists, and the -1 of an empty place comes last.
    order = np.argsort(shortlists % (width + 1), axis=1)
    items = np.take_along_axis(shortlists, order, axis=1)
    hits, n_hidden = hits_in(items, wanted), np.diff(wanted.indptr)
    return Answers(strengths.lengths, rarities[items], strengths.of(items), hits, n_hidden)
