"""The models that Stack consults.

Here the columns run from the most to the least popular item, so a model that could not afford
the whole catalogue is given only the first columns.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from basketlab._kernels.parallel import in_threads, one_blas_thread
from basketlab.baselines.association import AssociationRules
from basketlab.baselines.ease import EASE
from basketlab.baselines.graph_filter import GraphFilter
from basketlab.baselines.popular import Popular
from basketlab.data.interactions import Interactions
from basketlab.recommender.base import Recommender
from basketlab.recommender.neighbourhood import WEIGHT_BUDGET
from basketlab.stack.lookalikes import Lookalikes
from basketlab.stack.sharp_iir import SharpIIR
from basketlab.stack.tastes import Tastes

#: The members that give each kind of evidence.
KINDS = {
    "implicative": ("IIR",),
    "graph": ("GraphFilter",),
    "neighbour": ("Lookalikes", "Tastes"),
    "linear": ("EASE", "Loose EASE"),
    "popularity": ("Popular",),
    "association": ("AssociationRules",),
}
#: Rules add next to nothing to the others.
DEFAULT_KINDS = tuple(kind for kind in KINDS if kind != "association")
_NOT_FOR_LONG_TAILS = ("Lookalikes", "Tastes", "EASE", "Loose EASE")
# The weights that an item keeps, and the items that a dense member can afford among many users.
_KEEP, _DENSE_ITEMS = 300, 4000
# With few users it can afford more: this many users x items.
_DENSE_CELLS = 6_250_000


class Member(NamedTuple):
    """A model, and how many of the most popular items it sees; None is all."""

    model: Recommender
    items: int | None = None


def fit_members(
    names: Sequence[str], data: Interactions, dense_items: int | None = None
) -> dict[str, Recommender]:
    """Fit the named members, with settings that suit the size of ``data``."""
    table = _members_for(data, _head(data, dense_items or _DENSE_ITEMS))

    def fit(name: str) -> Recommender:
        model, items = table[name]
        return model.fit(data.select(items=slice(items)))

    # A member of the whole catalogue uses all threads itself, and the dense ones take one each.
    dense = [name for name in names if table[name].items]
    with one_blas_thread():
        fitted = dict(zip(dense, in_threads(fit, dense, "Members"), strict=True))
        return {name: fitted[name] if name in dense else fit(name) for name in names}


def worth_fitting(names: list[str], data: Interactions) -> list[str]:
    """The ``names``, less the costly ones if most of the data lie beyond a dense member's items.

    They add under 1% there.
    """
    if 2 * data.item_counts[: _head(data, _DENSE_ITEMS)].sum() >= data.matrix.nnz:
        return names
    return [name for name in names if name not in _NOT_FOR_LONG_TAILS] or names


def _head(data: Interactions, dense_items: int) -> int:
    # Holding users out can empty the first columns, so the most held item always stays.
    return max(dense_items, _DENSE_CELLS // len(data), int(data.item_counts.argmax()) + 1)


def _members_for(data: Interactions, head: int) -> dict[str, Member]:
    keep = int(np.clip(WEIGHT_BUDGET // data.shape[1], 10, _KEEP))
    ridge = 45 * np.sqrt(data.item_counts[:head].mean())
    return {
        "IIR": Member(SharpIIR(keep)),
        "GraphFilter": Member(GraphFilter(keep=keep)),
        "Lookalikes": Member(Lookalikes()),
        "Tastes": Member(Tastes(), head),
        "EASE": Member(EASE(ridge), head),
        "Loose EASE": Member(EASE(ridge / 9), head),
        "Popular": Member(Popular(), head),
        "AssociationRules": Member(AssociationRules()),
    }
