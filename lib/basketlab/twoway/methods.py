"""The two-way methods by name, each a small function of some one-way fits."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

import numpy as np

from basketlab.errors import InputError, check_choice, check_count
from basketlab.twoway import blends
from basketlab.twoway.blocks import Blocks, Side
from basketlab.twoway.correlation import DECIMALS, pearson
from basketlab.twoway.forests import ForestSide, forest
from basketlab.twoway.logistic import LogisticSide, check_settings, pca_logistic
from basketlab.twoway.stacking import Estimates, Stacked, stack, stack_inputs


class TwoWay:
    """Every method on one set of blocks. A side is fitted when it is first needed, and kept.

    Parameters
    ----------
    blocks : Blocks
    n_trees, seed : int
        See :func:`forest`.
    n_components, ridge : float
        See :func:`pca_logistic`.

    Examples
    --------
    >>> fits = TwoWay(Blocks(ac=[[1, 0, 0], [0, 1, 1]], ad=[[1], [0]], bc=[[1, 0, 0]]))
    >>> fits.predict("pearson_score").round(3)
    array([[0.4]])
    >>> fits.pearson_user.weight.round(3), fits.pearson_item.weight.round(3)
    (array([[2.]]), array([[3.]]))
    """

    def __init__(
        self,
        blocks: Blocks,
        n_trees: int = 500,
        n_components: float = 0.8,
        ridge: float = 0.01,
        seed: int = 0,
    ) -> None:
        if not isinstance(blocks, Blocks):
            raise InputError("Pass the three known blocks as Blocks(ac, ad, bc).")
        check_settings(n_components, ridge)
        self.blocks, self.n_components, self.ridge = blocks, n_components, ridge
        self.n_trees, self.seed = check_count("n_trees", n_trees), check_count("seed", seed, 0)

    def predict(self, method: str) -> np.ndarray:
        """The scores, of shape (B, D), of one of ``METHODS``."""
        return _METHODS[check_choice("method", method, METHODS)](self)

    @cached_property
    def pearson_user(self) -> Side:
        """User-based Pearson CF, with a weight for each active user."""
        return pearson(self.blocks)

    @cached_property
    def pearson_item(self) -> Side:
        """Item-based Pearson CF, with a weight for each active item."""
        return pearson(self.blocks.T).T

    @cached_property
    def pcalr_item(self) -> LogisticSide:
        """A logistic regression for each active item."""
        return pca_logistic(self.blocks, self.n_components, self.ridge)

    @cached_property
    def pcalr_user(self) -> LogisticSide:
        """A logistic regression for each active user."""
        return pca_logistic(self.blocks.T, self.n_components, self.ridge).T

    @cached_property
    def rf_item(self) -> ForestSide:
        """A forest for each active item."""
        return forest(self.blocks, self.n_trees, self.seed)

    @cached_property
    def rf_user(self) -> ForestSide:
        """A forest for each active user."""
        return forest(self.blocks.T, self.n_trees, self.seed).T

    @cached_property
    def stack_inputs(self) -> dict[str, Estimates]:
        """What the stacked method combines, by name."""
        return stack_inputs(self.blocks, self.rf_item, self.rf_user)

    @cached_property
    def stacked(self) -> Stacked:
        """Our own method, with the weights that it learnt."""
        return stack(self.blocks, self.stack_inputs)

    @property
    def twoway2_undecided(self) -> np.ndarray:
        """The B x D cells where two-way 2 is 0/0 in the paper, and we take the plain mean."""
        return ~(self.pcalr_item.weight > 0) & ~(self.pcalr_user.weight > 0)


def _blend(rule: Callable[..., np.ndarray], first: Side, second: Side) -> np.ndarray:
    return rule(first.prediction, second.prediction, first.weight, second.weight)


def _pearson_score(fits: TwoWay) -> np.ndarray:
    return _blend(blends.weighted_mean, fits.pearson_user, fits.pearson_item).round(DECIMALS)


def _rf_pearson_score(fits: TwoWay) -> np.ndarray:
    # Item modelling and user-based Pearson both learn from the existing users, so they pair up.
    weights = fits.pearson_user.weight, fits.pearson_item.weight
    return blends.weighted_mean(fits.rf_item.prediction, fits.rf_user.prediction, *weights)


# Copies, so that a caller who masks a result in place does not change the blends.
_METHODS: dict[str, Callable[[TwoWay], np.ndarray]] = {
    "pearson_user": lambda f: f.pearson_user.prediction.copy(),
    "pearson_item": lambda f: f.pearson_item.prediction.copy(),
    "pearson_score": _pearson_score,
    "pcalr_item": lambda f: f.pcalr_item.prediction.copy(),
    "pcalr_user": lambda f: f.pcalr_user.prediction.copy(),
    "pcalr_twoway1": lambda f: _blend(blends.twoway1, f.pcalr_item, f.pcalr_user),
    "pcalr_twoway2": lambda f: _blend(blends.twoway2, f.pcalr_item, f.pcalr_user),
    "rf_item": lambda f: f.rf_item.prediction.copy(),
    "rf_user": lambda f: f.rf_user.prediction.copy(),
    "rf_rsq_score": lambda f: _blend(blends.rsq_score, f.rf_item, f.rf_user),
    "rf_pearson_score": _rf_pearson_score,
    "rf_rsq_scheme": lambda f: _blend(blends.rsq_scheme, f.rf_item, f.rf_user),
    "stacked": lambda f: f.stacked.prediction.copy(),
}
#: The names of all methods, and of the twelve that the paper defines.
METHODS = tuple(_METHODS)
PAPER_METHODS = METHODS[:12]


def predict(
    blocks: Blocks, methods: str | Iterable[str] = METHODS, **settings: Any
) -> dict[str, np.ndarray]:
    """Score B x D by several methods. Those that share a learner share one fit.

    Parameters
    ----------
    blocks : Blocks
    methods : str or list of str
        Names from ``METHODS``.
    **settings
        ``n_trees=500``, ``n_components=0.8``, ``ridge=0.01`` and ``seed=0``: see :class:`TwoWay`.

    Returns
    -------
    dict of ndarray of shape (B, D)
        Only ``pcalr_twoway1`` can hold NaN.

    Examples
    --------
    >>> blocks = Blocks(ac=[[1, 0, 0], [0, 1, 1]], ad=[[1], [0]], bc=[[1, 0, 0]])
    >>> predict(blocks, ["pearson_user"])
    {'pearson_user': array([[0.5]])}
    """
    names = methods if isinstance(methods, Iterable) and not isinstance(methods, str) else [methods]
    checked = [check_choice("method", name, METHODS) for name in names]
    fits = TwoWay(blocks, **settings)
    return {name: fits.predict(name) for name in checked}
