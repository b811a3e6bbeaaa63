"""Learn how far to trust each member, from its answers.

Weights have the shape (len(LENGTHS), 2, n_members). The middle axis holds those for the most
popular item and for an item with one holder.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize

from basketlab._kernels.parallel import in_threads

#: The lengths of history at which weights are learnt. Between them, they are interpolated.
LENGTHS = (1, 3, 10, 50)
#: The pull towards the weights of the next length and rarity, and towards equal ones, counted in
#: questions.
PENALTY = 1.0
# The place in a list that counts half as much as the first.
_HALF_ATTENTION = 5
_FULL_SAY = 5
# Few enough for the processor's cache.
_QUESTIONS_AT_ONCE = 256
_DISCOUNTS = 1 / np.log2(np.arange(10) + 2)


class Answers(NamedTuple):
    """Questions, each a history with a shortlist of candidates, and what the members said.

    Attributes
    ----------
    lengths : ndarray of shape (n_questions,)
        Of the histories.
    rarities : ndarray of shape (n_questions, n_candidates)
    strengths : ndarray of shape (n_questions, n_candidates, n_members)
    hits : ndarray of shape (n_questions, n_candidates)
        Which candidates were hidden.
    n_hidden : ndarray of shape (n_questions,)
        How many items were hidden in all.
    """

    lengths: np.ndarray
    rarities: np.ndarray
    strengths: np.ndarray
    hits: np.ndarray
    n_hidden: np.ndarray

    @property
    def say(self) -> np.ndarray:
        """How much each question counts: in full with five items to find, and less with fewer.

        Otherwise the many two-item baskets would decide what to make of one item.
        """
        return (self.n_hidden.clip(max=_FULL_SAY) / _FULL_SAY) ** (2 / self.lengths.clip(1))

    @property
    def gains(self) -> np.ndarray:
        """What each candidate would add to :meth:`merit` in the first place."""
        places = self.n_hidden.clip(max=len(_DISCOUNTS))
        return self.hits * (self.say / _DISCOUNTS.cumsum()[places - 1])[:, None]

    def blend(self, weights: np.ndarray) -> np.ndarray:
        """The candidates' scores under one length's ``weights``, or under each question's own."""
        common, rare = np.moveaxis(self.strengths @ weights.swapaxes(-1, -2), 2, 0)
        return common + (rare - common) * self.rarities

    def merit(self, scores: np.ndarray) -> np.ndarray:
        """Each question's nDCG@10 under ``scores``, times its :attr:`say`."""
        top = np.argsort(-scores, axis=1, kind="stable")[:, : len(_DISCOUNTS)]
        return np.take_along_axis(self.gains, top, axis=1) @ _DISCOUNTS[: top.shape[1]]


def nearness(lengths: np.ndarray) -> np.ndarray:
    """Each history's shares of the two nearest ``LENGTHS``, on a logarithmic scale."""
    places, knots = np.log(np.maximum(lengths, 1)), np.log(LENGTHS)
    return np.column_stack([np.interp(places, knots, alone) for alone in np.eye(len(LENGTHS))])


def equal_weights(n_members: int) -> np.ndarray:
    """The weights where nothing is learnt."""
    return np.full((len(LENGTHS), 2, n_members), 1 / n_members)


def weights_at(lengths: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The ``weights`` for each history, of shape (n_histories, 2, n_members)."""
    return np.einsum("hl,lrm->hrm", nearness(lengths), weights)


def rarities_of(counts: np.ndarray) -> np.ndarray:
    """From 0 for the item with most holders to 1 for one with a single holder, by logarithms."""
    return 1 - np.log(counts.clip(1)) / np.log(max(counts.max(), 2))


def learn_trust(answers: Answers) -> np.ndarray:
    """Weights of at least 0. Of each length's two rows, the larger adds up to 1.

    At a length where the blend ranks no better than its best member, that member takes all.
    """
    # The top of a list matters most, so a second fit attends to what the first one ranks high.
    first = least_squares(answers, np.ones(answers.hits.shape))
    scores = answers.blend(weights_at(answers.lengths, first))
    places = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
    weights = least_squares(answers, 1 / (1 + places / _HALF_ATTENTION))
    weights[~weights.any(axis=(1, 2))] = 1
    weights /= weights.sum(axis=2).max(axis=1)[:, None, None]
    near, of_members = nearness(answers.lengths), merits_of_members(answers)
    for place, merits in enumerate(of_members):
        if merits.max() > near[:, place] @ answers.merit(answers.blend(weights[place])):
            weights[place] = np.arange(len(merits)) == merits.argmax()
    return weights


def merits_of_members(answers: Answers) -> np.ndarray:
    """For each of ``LENGTHS``, each member's own merit, summed over the questions near it."""
    members = np.moveaxis(answers.strengths, 2, 0)
    return nearness(answers.lengths).T @ np.column_stack([answers.merit(each) for each in members])


def least_squares(answers: Answers, attention: np.ndarray) -> np.ndarray:
    """Regress the gains on the strengths, with no weight below 0.

    Each candidate counts by its ``attention``. A question's mean is removed, since it changes no
    ranking.
    """
    shape = len(LENGTHS), 2, answers.strengths.shape[2]

    def sums_over(start: int) -> tuple[np.ndarray, np.ndarray]:
        some = slice(start, start + _QUESTIONS_AT_ONCE)
        return _normal_equations(Answers(*(each[some] for each in answers)), attention[some])

    blocks = in_threads(sums_over, range(0, len(attention), _QUESTIONS_AT_ONCE))
    gram, moments = (np.sum(each, axis=0) for each in zip(*blocks, strict=True))
    if gram.max() < 1e-20:  # no member tells any two candidates apart
        return np.zeros(shape)
    one_question = gram.trace() / len(attention) / np.prod(shape[1:])
    root = linalg.cholesky(gram + PENALTY * one_question * _pull(shape))
    target = linalg.solve_triangular(root, moments, trans="T")
    return optimize.nnls(root, target)[0].reshape(shape)


def _normal_equations(answers: Answers, attention: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    near, rarities = nearness(answers.lengths), answers.rarities[:, :, None]
    inputs = np.concatenate([answers.strengths * (1 - rarities), answers.strengths * rarities], 2)
    inputs -= attention[:, None] @ inputs / attention.sum(axis=1)[:, None, None]
    weighted = inputs * attention[:, :, None]
    squares = weighted.transpose(0, 2, 1) @ inputs
    gram = np.tensordot(near[:, :, None] * near[:, None], squares, (0, 0)).swapaxes(1, 2)
    moments = (near.T @ (answers.gains[:, None] @ weighted)[:, 0]).ravel()
    return gram.reshape(len(moments), -1), moments


def _pull(shape: tuple[int, int, int]) -> np.ndarray:
    """The quadratic form that grows as the weights differ along any of their three axes."""
    size, n_members = math.prod(shape), shape[2]
    each_weight = np.eye(size).reshape(*shape, size)
    steps = np.vstack([np.diff(each_weight, axis=axis).reshape(-1, size) for axis in (0, 1)])
    # With 1 in place of 0.999, the system would be singular if a length had no questions.
    between_members = np.eye(n_members) - 0.999 / n_members
    return steps.T @ steps + np.kron(np.eye(size // n_members), between_members)
