"""The three known blocks of a cold-start problem, and what a learner makes of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from basketlab.data.interactions import Interactions
from basketlab.errors import InputError

#: The most cells in one block, B x D included. Blocks are dense, at one byte a known cell.
MOST_CELLS = 200_000_000


class Blocks:
    """What is known about existing users A, active users B, existing items C and active items D.

    Parameters
    ----------
    ac, ad, bc : array, DataFrame or sparse matrix of zeros and ones
        Of shapes (A, C), (A, D) and (B, C). Each is copied into a read-only boolean array
        of the same name. DataFrames must agree on the labels that they share.

    Examples
    --------
    >>> blocks = Blocks(ac=[[1, 0, 1], [0, 1, 1]], ad=[[1], [0]], bc=[[1, 0, 0]])
    >>> blocks
    Blocks(A=2, B=1, C=3, D=1)
    >>> blocks.T
    Blocks(A=3, B=1, C=2, D=1)
    """

    def __init__(self, ac: Any, ad: Any, bc: Any) -> None:
        self.ac, self.ad, self.bc = as_binary("ac", ac), as_binary("ad", ad), as_binary("bc", bc)
        for axis, name, block, given in ((0, "ad", self.ad, ad), (1, "bc", self.bc, bc)):
            shared = ("rows (the existing users)", "columns (the existing items)")[axis]
            if block.shape[axis] != self.ac.shape[axis]:
                raise InputError(
                    f"ac and {name} must have the same {shared}, "
                    f"but their shapes are {self.ac.shape} and {block.shape}."
                )
            if _labels_differ(ac, given, axis):
                raise InputError(
                    f"ac and {name} label their {shared} differently. Put them in the same "
                    "order, or pass arrays to match them by position."
                )
        _check_size("B x D", (len(self.bc), self.ad.shape[1]))

    @cached_property
    def T(self) -> "Blocks":
        """The same problem with users and items swapped, whose answer is D x B."""
        return Blocks(self.ac.T, self.bc.T, self.ad.T)

    @cached_property
    def existing_users(self) -> Interactions:
        """The A rows as a recommender's training data: the items of C, and then those of D."""
        return Interactions.from_matrix(np.hstack([self.ac, self.ad]))

    def __repr__(self) -> str:
        (a, c), b, d = self.ac.shape, len(self.bc), self.ad.shape[1]
        return f"Blocks(A={a}, B={b}, C={c}, D={d})"


@dataclass(frozen=True, eq=False)
class Side:
    """One learner's answer.

    Attributes
    ----------
    prediction : ndarray of shape (B, D)
    weight : ndarray of shape (B, 1) or (1, D)
        The statistic by which the paper weights this side: one for each active user or item.
    """

    prediction: np.ndarray
    weight: np.ndarray

    @property
    def T(self) -> Self:
        """Turn an answer for ``blocks.T`` into one for ``blocks``."""
        return replace(self, prediction=self.prediction.T, weight=self.weight.T)


def cut(data: Interactions, a: Any, b: Any, c: Any, d: Any) -> tuple[Blocks, np.ndarray]:
    """Cut a cold-start problem out of a data set. A rating of any value counts as a one.

    Parameters
    ----------
    data : Interactions
    a, b, c, d : slice, or sequence of positions, labels or booleans
        The existing users, active users, existing items and active items.

    Returns
    -------
    blocks : Blocks
    truth : boolean ndarray of shape (B, D)
        The hidden block, kept apart so that no method can see it.

    Examples
    --------
    >>> data = Interactions.from_baskets([["tea", "jam"], ["rye"], ["tea", "rye"]])
    >>> cut(data, a=[0, 1], b=[2], c=["jam", "rye"], d=["tea"])
    (Blocks(A=2, B=1, C=2, D=1), array([[ True]]))
    """
    if not isinstance(data, Interactions):
        raise InputError("data must be an Interactions. For a table use Interactions.from_matrix.")
    a, b = _apart(data.users, a=a, b=b)
    c, d = _apart(data.items, c=c, d=d)
    ones = data.binary().matrix
    existing, active = ones[a], ones[b]
    return Blocks(existing[:, c], existing[:, d], active[:, c]), as_binary("B x D", active[:, d])


def as_binary(name: str, table: Any) -> np.ndarray:
    """A read-only boolean copy of a table of zeros and ones."""
    if isinstance(table, Interactions):
        table = table.matrix
    if sparse.issparse(table):
        _check_size(name, table.shape)
        table = sparse.csr_array(table)
        values, ones = table.data, table.astype(bool).toarray()
    else:
        values = as_numbers(name, table)
        _check_size(name, values.shape)
        ones = values.astype(bool, order="C")
    if values.dtype != bool and (wrong := (values != 0) & (values != 1)).any():
        raise InputError(
            f"{name} must hold only 0 and 1, but holds {values[wrong][0]}. "
            f"Turn counts or ratings into ones first, as in {name} > 0."
        )
    ones.flags.writeable = False
    return ones


def as_numbers(name: str, table: Any) -> np.ndarray:
    """``table`` as an array of real numbers or booleans, with no copy if it is one."""
    try:
        values = np.asarray(table)
        return values if values.dtype.kind in "biuf" else values.astype(float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a table of numbers: {error}") from None


def _check_size(name: str, shape: tuple[int, ...]) -> None:
    if len(shape) != 2 or 0 in shape:
        raise InputError(
            f"{name} must be a table with at least one row and one column, not of shape {shape}."
        )
    if shape[0] * shape[1] > MOST_CELLS:
        raise InputError(
            f"{name} is {shape[0]:,} x {shape[1]:,}, and a block may have at most "
            f"{MOST_CELLS:,} cells. Keep fewer users or items."
        )


def _labels_differ(first: Any, second: Any, axis: int) -> bool:
    if not (isinstance(first, pd.DataFrame) and isinstance(second, pd.DataFrame)):
        return False
    return not first.axes[axis].equals(second.axes[axis])


def _apart(labels: pd.Index, **groups: Any) -> list[np.ndarray]:
    """The positions of each group among ``labels``. No position may be taken twice."""
    found = []
    for name, group in groups.items():
        try:
            if not isinstance(group, slice):
                group = np.atleast_1d(group)
                if group.dtype.kind in "OU":
                    group = [labels.get_loc(str(label)) for label in group]
            found.append(np.arange(len(labels))[group])
        except (IndexError, KeyError, TypeError) as error:
            raise InputError(f"{name} must pick labels or positions of the data: {error}") from None
    repeats = np.bincount(np.concatenate(found), minlength=1) > 1
    if repeats.any():
        raise InputError(
            f"{labels[repeats.argmax()]!r} is picked twice in {' and '.join(groups)}. "
            "Keep them apart, or the hidden block would be known."
        )
    return found
