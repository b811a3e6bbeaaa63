"""Who holds, or rated, what: the one data type that every model takes."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from basketlab.errors import InputError

_BASKETS_HINT = "Give one list of item labels a user, as in [['tea', 'jam'], ['rye']]."


@dataclass(frozen=True, eq=False, repr=False)
class Interactions:
    """A sparse users x items matrix with its labels.

    Build one with a file reader, :meth:`from_baskets` or :meth:`from_matrix`.

    Attributes
    ----------
    matrix : scipy.sparse.csr_array of shape (n_users, n_items)
        A stored cell is an interaction: 1 in binary data, otherwise the rating, which may be 0.
    users, items : pandas.Index of str
    has_ratings : bool
    notes : tuple of str
        What the reader left out or changed.

    Examples
    --------
    >>> data = Interactions.from_baskets([["tea", "jam"], ["rye"]])
    >>> list(data.items)
    ['jam', 'rye', 'tea']
    >>> data.matrix.toarray()
    array([[1., 0., 1.],
           [0., 1., 0.]])
    """

    matrix: sparse.csr_array
    users: pd.Index
    items: pd.Index
    has_ratings: bool = False
    notes: tuple[str, ...] = ()

    @classmethod
    def from_baskets(cls, baskets: Iterable[Any] | Mapping[Any, Any]) -> Self:
        """Build from lists of labels, or from ``{item: rating}`` dictionaries.

        ``baskets`` may itself be a dictionary or a Series, whose keys name the users.
        """
        users, lengths = [], []
        labels: list[str] = []
        ratings: list[float] = []
        for user, basket in keyed_baskets(baskets):
            held, rated = basket_contents(basket)
            users.append(user)
            lengths.append(len(held))
            labels += held
            ratings += rated or ()
        if ratings and len(ratings) != len(labels):
            raise InputError("Give a rating for every item, as in {'tea': 4}, or for none.")
        columns, items = pd.factorize(pd.Index(labels, dtype=str), sort=True)
        rows = np.repeat(np.arange(len(lengths)), lengths)
        return cls.from_codes(rows, columns, users, items, ratings or None)

    @classmethod
    def from_codes(
        cls, rows: Any, columns: Any, users: Any, items: Any, ratings: Any = None
    ) -> Self:
        """Build from the row and column number of each interaction. The last repeat counts."""
        users, items = _labels("user", users), _labels("item", items)
        shape = (len(users), len(items))
        if ratings is None:
            held = sparse.csr_array((np.ones(len(rows), bool), (rows, columns)), shape=shape)
            return cls(with_values(held, np.ones(held.nnz)), users, items)
        # Converting the positions 1, 2, ... keeps ratings of 0, and shows whether a cell repeats.
        matrix = sparse.csr_array((np.arange(1, len(rows) + 1), (rows, columns)), shape=shape)
        if matrix.nnz < len(rows):
            cells = np.asarray(rows, np.int64) * len(items) + columns
            matrix.data = len(cells) - np.unique(cells[::-1], return_index=True)[1]
        values = np.asarray(ratings, float)[matrix.data - 1]
        if not np.isfinite(values).all():
            raise InputError("Ratings must be finite numbers. Leave unrated items out.")
        return cls(with_values(matrix, values), users, items, has_ratings=True)

    @classmethod
    def from_matrix(cls, matrix: Any, users: Any = None, items: Any = None) -> Self:
        """Build from a dense array, a DataFrame or a sparse matrix, with users as rows.

        A matrix of zeros and ones is binary; any other holds ratings. In a dense matrix of
        ratings, NaN means unrated; if it has no NaN, 0 does. Labels default to "0", "1", ...
        """
        if isinstance(matrix, pd.DataFrame):
            users = matrix.index if users is None else users
            items = matrix.columns if items is None else items
        if not sparse.issparse(matrix):
            try:
                matrix = np.asarray(matrix, dtype=float)
            except (TypeError, ValueError) as error:
                raise InputError(f"The matrix must be a table of numbers: {error}") from None
        if matrix.ndim != 2:
            raise InputError(f"The matrix must be users x items, not of shape {matrix.shape}.")
        if sparse.issparse(matrix):
            cells = sparse.coo_array(matrix)
            rows, columns, values = cells.row, cells.col, cells.data
        else:
            missing = np.isnan(matrix)
            rows, columns = np.nonzero(~missing if missing.any() else matrix)
            values = matrix[rows, columns]
        users = range(matrix.shape[0]) if users is None else users
        items = range(matrix.shape[1]) if items is None else items
        if (len(users), len(items)) != matrix.shape:
            raise InputError(
                f"{len(users)} user and {len(items)} item labels do not fit a matrix "
                f"of shape {matrix.shape}."
            )
        if ((values == 0) | (values == 1)).all():
            return cls.from_codes(rows[values == 1], columns[values == 1], users, items)
        return cls.from_codes(rows, columns, users, items, values)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of users and of items."""
        return self.matrix.shape

    @property
    def user_counts(self) -> np.ndarray:
        """How many items each user holds."""
        return np.diff(self.matrix.indptr)

    @property
    def item_counts(self) -> np.ndarray:
        """How many users hold each item."""
        return np.bincount(self.matrix.indices, minlength=self.shape[1])

    def binary(self, at_least: float | None = None) -> Self:
        """Turn every rating, or every rating of ``at_least`` or more, into a one."""
        matrix = self.matrix
        if at_least is not None:
            matrix = keep_cells(matrix, matrix.data >= at_least)
        return type(self)(with_values(matrix, np.ones(matrix.nnz)), self.users, self.items)

    def select(self, users: Any = slice(None), items: Any = slice(None)) -> Self:
        """Keep some rows and columns, each given as positions, a slice or a boolean mask."""
        matrix = self.matrix[users]
        if not isinstance(items, slice) or items != slice(None):
            matrix = matrix[:, items].sorted_indices()
        return type(self)(
            with_values(matrix, matrix.data), self.users[users], self.items[items], self.has_ratings
        )

    def frequent(self, min_per_user: int = 1, min_per_item: int = 1) -> Self:
        """Keep the users and items with enough interactions, both counted before any is cut."""
        return self.select(self.user_counts >= min_per_user, self.item_counts >= min_per_item)

    def baskets(self) -> list[list[str]]:
        """Each user's item labels."""
        labels = self.items.to_numpy()[self.matrix.indices].tolist()
        edges = self.matrix.indptr.tolist()
        return [labels[start:stop] for start, stop in zip(edges, edges[1:], strict=False)]

    def to_frame(self) -> pd.DataFrame:
        """One row an interaction, with the columns user, item and, if there is one, rating."""
        users, items = self.users[cell_rows(self.matrix)], self.items[self.matrix.indices]
        frame = pd.DataFrame({"user": users, "item": items})
        return frame.assign(rating=self.matrix.data) if self.has_ratings else frame

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return "\n  ".join(self._summary())

    def _repr_html_(self) -> str:
        # Notebooks typeset whatever stands between two dollar signs, even in escaped text.
        head, *rest = (escape(line).replace("$", "<span>$</span>") for line in self._summary())
        return f'<p class="mathjax_ignore"><strong>{head}</strong><br>{"<br>".join(rest)}</p>'

    def _summary(self) -> list[str]:
        (n_users, n_items), values, counts = self.shape, self.matrix.data, self.item_counts
        kind = "ones"
        if self.has_ratings and len(values):
            kind = f"ratings from {values.min():g} to {values.max():g}"
        share = len(values) / max(n_users * n_items, 1)
        top = np.argsort(-counts, kind="stable")[:3]
        return [
            f"{n_users:,} users x {n_items:,} items, {len(values):,} {kind} ({share:.2%} of cells)",
            "Most held: " + ", ".join(f"{self.items[i][:60]} ({counts[i]:,})" for i in top),
            *self.notes,
        ]


def keyed_baskets(baskets: Any) -> Iterable[tuple[Any, Any]]:
    """Each user with their basket. The users of a list are its positions."""
    if type(baskets) is not list:
        if isinstance(baskets, Mapping | pd.Series):
            return baskets.items()
        # An array of numbers could be a matrix or lists of numbered items, so it is refused too.
        numbers = isinstance(baskets, np.ndarray) and baskets.dtype.kind in "biuf"
        table = numbers or isinstance(baskets, pd.DataFrame) or sparse.issparse(baskets)
        if table or isinstance(baskets, str) or not isinstance(baskets, Iterable):
            raise InputError(
                f"This {type(baskets).__name__} is not a list of baskets. {_BASKETS_HINT} "
                "For a table use read_long, read_onehot or Interactions.from_matrix."
            )
    return enumerate(baskets)


def basket_contents(basket: Any) -> tuple[list[str], list[float] | None]:
    """One basket's labels and, if it is a dictionary, their ratings."""
    ratings = None
    if type(basket) is not list:
        if isinstance(basket, str | bytes) or not isinstance(basket, Iterable):
            raise InputError(f"The basket {basket!r} is not a list. {_BASKETS_HINT}")
        if isinstance(basket, Mapping):
            ratings = [_rating(rating) for rating in basket.values()]
            return [str(label).strip() for label in basket], ratings
        basket = list(basket)
    try:
        return list(map(str.strip, basket)), ratings
    except TypeError:  # numbers, or the None and NaN that pad the short rows of a table
        if any(isinstance(label, list | set | dict) for label in basket):
            raise InputError(f"A basket holds another basket: {basket!r}.") from None
        return [str(label).strip() for label in basket if pd.isna(label) is not True], ratings


def _rating(value: Any) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"A rating must be a number, not {value!r}. Leave unrated items out.")
    return float(value)


def with_values(matrix: Any, values: np.ndarray) -> sparse.csr_array:
    """The cells of a CSR matrix with other values, and 32-bit indices, which all kernels take."""
    indices, indptr = (a.astype(np.int32, copy=False) for a in (matrix.indices, matrix.indptr))
    return sparse.csr_array((values, indices, indptr), shape=matrix.shape)


def keep_cells(matrix: sparse.csr_array, keep: np.ndarray) -> sparse.csr_array:
    """The stored cells that the mask ``keep`` marks, stored zeros among them."""
    kept_before = np.zeros(len(keep) + 1, np.int32)
    np.cumsum(keep, out=kept_before[1:])
    parts = matrix.data[keep], matrix.indices[keep], kept_before[matrix.indptr]
    return sparse.csr_array(parts, shape=matrix.shape)


def cell_rows(matrix: sparse.csr_array) -> np.ndarray:
    """The row of each stored cell."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def _labels(kind: str, labels: Any) -> pd.Index:
    index = pd.Index(labels, tupleize_cols=False).astype(str).rename(None)
    if index.hasnans:
        raise InputError(f"A {kind} label is missing. Give every {kind} a name.")
    if len(index.array.unique()) < len(index):  # is_unique would make Python strings
        repeated = index[index.duplicated()][0]
        raise InputError(f"The {kind} label {repeated!r} appears twice. Make the labels unique.")
    return index
