"""Read a table with one row a user and one column an item."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from basketlab.data.interactions import Interactions
from basketlab.data.readers.columns import IDENTIFIER, TOTAL, Column, fold
from basketlab.data.readers.delimited import Delimited
from basketlab.data.readers.files import Source, open_table
from basketlab.data.readers.numbers import readings
from basketlab.data.readers.tables import Frame, Table, plural

_WORDS = dict.fromkeys("true t yes y x ✓ ✔ wahr vrai ja oui".split(), 1.0) | dict.fromkeys(
    ["", *"false f no n - ? falsch faux nein non".split()], 0.0
)
_UNNAMED = re.compile(r"(unnamed\d+)?")
# The rows (from the first row of data), columns and values of the cells that are not 0.
Marks = tuple[np.ndarray, np.ndarray, np.ndarray]


def read_onehot(
    source: Source | pd.DataFrame,
    sep: str | None = None,
    *,
    user: str | int | bool | None = None,
    ignore: Sequence[str | int] = (),
    sheet: str | None = None,
) -> Interactions:
    r"""Read a table with a row for each user and a named column for each item.

    A user holds an item if the cell is a number above 0, or a word such as True, yes or x.
    For a table of ratings, use :meth:`Interactions.from_matrix`.

    Parameters
    ----------
    source : path, open file or DataFrame
        Delimited text, a workbook or Parquet, plain or gzipped, of at most 2 GB unpacked.
        A DataFrame may be sparse, as from mlxtend's ``TransactionEncoder``.
    sep : str, optional
        The separator, if it cannot be told from the text.
    user : str, int or False, optional
        The column that names the users, or False for none. By default, a column with a name such
        as "customer" or "id", else a first column that is unnamed or holds text, else the index.
    ignore : list of str or int
        Other columns that are no items.
    sheet : str, optional
        The workbook's sheet, if there are several.

    Returns
    -------
    Interactions of shape (n_rows, n_item_columns)
        Binary, in the table's order.

    Examples
    --------
    >>> from io import StringIO
    >>> data = read_onehot(StringIO(",tea,jam\nann,3,0\nbob,1,2"))
    >>> list(data.users), data.baskets()
    (['ann', 'bob'], [['tea'], ['tea', 'jam']])
    """
    table = open_table(source, sep, sheet)
    top = _header(table)
    names, start = table.head[top], top + 1
    folded = list(map(fold, names))
    if isinstance(table, Delimited):
        table.check_lengths(len(names), start)
    ignore = [ignore] if isinstance(ignore, str | int) else ignore
    ignored = {_position(table, column, top) for column in ignore}
    if user is None or user is False:
        keys = [] if user is False else _identifiers(table, start, folded, ignored)
    else:
        keys = [_position(table, user, top)]
    totals = [k for k, name in enumerate(folded) if TOTAL.fullmatch(name) and k not in keys]
    for k in sorted({*keys[1:], *totals} - ignored):
        table.notes.append(f"Left out column {k}, {names[k]!r}, which is no item.")
    is_item = np.ones(len(names), bool)
    is_item[[*ignored, *keys, *totals]] = False

    if isinstance(table, Frame):
        keep = np.ones(len(table.frame), bool)
        users = table.columns(keys[:1])[0] if keys else table.encode(table.frame.index)
        rows, columns, values = _frame_marks(table, is_item)
    else:
        rows, columns, values, keep = _text_marks(table, start, is_item)
        numbers = pa.array(np.cumsum(keep) - 1).cast(pa.string())
        users = table.columns(keys[:1], start)[0] if keys else Column.from_text(numbers)
    table.leave_out(keep, users.holds(""), "with no user", start)
    if (
        names[-1] == "All" and keep[-1:].any() and users[-1] == "All"
    ):  # the margins of pandas.crosstab
        keep[-1] = is_item[-1] = False
        table.notes.append("Left out the row and the column of totals, 'All'.")
    table.leave_out(
        keep, users.total(keep) | _sums((rows, columns, values), keep), "of totals", start
    )
    for k in np.flatnonzero(is_item & [bool(_UNNAMED.fullmatch(name)) for name in folded]):
        if (columns == k).any():
            raise table.error(f"column {k} has no name. Name it, or pass ignore=[{k}].", top)
        is_item[k] = False
    if user is None and not keys:
        _refuse_identifiers(table, names, (rows, columns, values), keep)
    if negative := np.count_nonzero(keep[rows] & (values < 0)):
        table.notes.append(f"Read {plural(negative, 'negative cell')} as not held.")

    who = users.keep(keep)
    if len(who.labels) < len(who.codes):
        row = int(np.flatnonzero(keep)[pd.Index(who.codes).duplicated().argmax()])
        fault = (
            f"the user {users[row]!r} has a second row. Give each user one row, with its own name."
        )
        raise table.error(fault, start + row)
    held = keep[rows] & is_item[columns] & (values > 0)
    rows, columns = (np.cumsum(keep) - 1)[rows[held]], (np.cumsum(is_item) - 1)[columns[held]]
    items = pa.array(names, pa.string()).filter(is_item)
    return table.finish(rows, columns, who.labels.take(who.codes), items)


def _position(table: Table, column: Any, top: int) -> int:
    position = table.find(column, top)
    if position is None or position >= len(table.head[top]):
        raise table.no_column(column, top)
    return position


def _header(table: Table) -> int:
    """The first row that is no title: it names most columns, and no fuller row of names follows."""
    filled = [(k, [cell for cell in row if cell]) for k, row in enumerate(table.head) if any(row)]
    if not filled or (isinstance(table, Frame) and table.frame.empty):
        raise table.error("it holds no interactions. Check the file.")
    widest = max(len(cells) for _, cells in filled)
    for (top, names), (_, below) in zip(filled, [*filled[1:], (0, [])], strict=True):
        is_title = len(below) > len(names) and np.isnan(_values(pa.array(below))).all()
        if 2 * (len(names) + (not table.head[top][0] and widest == 2)) > widest and not is_title:
            break
    marks = [name.lower() for name in table.head[top][1:]]
    if len(set(names)) < len(names) and set(marks) <= {"0", "1", "true", "false"}:
        raise table.error("the table has no header. Add a first row that names the items.", top)
    table.skip_above(top, "the table")
    return top


def _identifiers(table: Table, start: int, folded: list[str], ignored: set[int]) -> list[int]:
    """The columns that name rows and not items, the likeliest first."""
    in_use = (k for k in range(len(folded)) if any(k < len(row) and row[k] for row in table.head))
    first = 0 if isinstance(table, Frame) else next(in_use, 0)
    named = [k for k, name in enumerate(folded) if IDENTIFIER.fullmatch(name)]
    found = []
    for k in dict.fromkeys([*named, first] if folded else []):
        if k in ignored:
            continue
        (column,) = table.columns([k], start)
        column = column.keep(~column.holds(""))
        distinct = len(column.labels) == len(column.codes) > 0
        values = _values(column.labels[:100])
        if k in named:  # "basket" may be a product
            is_key = (distinct and folded[k] != "basket") or not np.isin(values, (0, 1)).all()
        else:
            is_key = _UNNAMED.fullmatch(folded[k]) or (
                2 * np.isnan(values).sum() > len(values)
                and 2 * len(column.labels) > len(column.codes)
            )
        if is_key and len(values):
            found.append(k)
    return found


def _values(labels: pa.Array) -> np.ndarray:
    """What each label says: a number, 1 or 0 for a word, and NaN if it cannot be read."""
    values = np.array([_WORDS.get(label.lower(), np.nan) for label in labels.to_pylist()])
    if (others := np.isnan(values)).any():
        point, comma = readings(labels.filter(others))
        values[others] = np.where(np.isnan(point), comma, point)
    return values


def _unreadable(table: Table, label: object, name: str, row: int) -> Exception:
    return table.error(
        f"{str(label)[:40]!r} in column {name!r} is neither a number nor a yes or no. Correct it, "
        f"or pass user={name!r} or ignore=[{name!r}] if that column is no item.",
        row,
    )


def _text_marks(table: Table, start: int, is_item: np.ndarray) -> tuple[Any, Any, Any, np.ndarray]:
    """The marks of a file, and a mask of its rows of data."""
    text, edges = table.grid
    names, text, edges = table.head[start - 1], text[edges[start] :], edges[start:] - edges[start]
    # Most cells are one spelling of 0. Setting those aside first saves most of the work.
    zeros = [c for c in text[:200].to_pylist() if c.strip().lower() in ("0", "0.0", "false")]
    at = (
        pc.indices_nonzero(pc.not_equal(text, zeros[0] if zeros else "0")).to_numpy().view(np.int64)
    )
    cells = Column.from_text(text.take(at))
    per_row = np.diff(np.searchsorted(at, edges))
    rows = np.repeat(np.arange(len(per_row)), per_row)
    columns, keep, empty = at - edges[rows], np.ones(len(per_row), bool), cells.holds("")

    blank = np.bincount(rows[empty], minlength=len(keep)) == np.diff(edges)
    table.leave_out(keep, blank, "with no cells", start)
    is_name = pc.index_in(cells.labels, pa.array(names, cells.labels.type)).fill_null(-1).to_numpy()
    same = np.bincount(rows[(is_name[cells.codes] == columns) & ~empty], minlength=len(keep))
    table.leave_out(keep, same == len(names) - names.count(""), "repeating the header", start)

    wanted = keep[rows] & ~empty & is_item[np.minimum(columns, len(names) - 1)]
    cells, rows, columns = cells.keep(wanted), rows[wanted], columns[wanted]
    values = _values(cells.labels)[cells.codes]
    for k in np.flatnonzero(np.isnan(values))[:1]:
        raise _unreadable(table, cells[k], names[columns[k]], start + rows[k])
    return rows[values != 0], columns[values != 0], values[values != 0], keep


def _frame_marks(table: Frame, is_item: np.ndarray) -> Marks:
    none = (np.empty(0, int),) * 3
    rows, columns, values = map(
        np.concatenate, zip(none, *_frame_parts(table, is_item), strict=True)
    )
    marked = (values != 0) & ~np.isnan(values)
    return rows[marked], columns[marked], values[marked]


def _frame_parts(table: Frame, is_item: np.ndarray) -> Iterator[Marks]:
    by_type = defaultdict(list)
    for k, dtype in enumerate(table.frame.dtypes):
        if is_item[k]:
            by_type[dtype].append(k)
    for dtype, positions in by_type.items():
        block = table.frame if len(positions) == len(is_item) else table.frame.iloc[:, positions]
        if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
            cells = block.to_numpy()
            marked = cells != 0 if dtype.kind != "f" else abs(cells) > 0
            order: Any = "F" if marked.flags.f_contiguous else "C"
            at = np.unravel_index(np.flatnonzero(marked.ravel(order)), marked.shape, order)
            yield at[0], np.array(positions)[at[1]], cells[at]
            continue
        is_sparse = isinstance(dtype, pd.SparseDtype) and dtype.kind in "biuf"
        for k, (_, series) in zip(positions, block.items(), strict=True):
            if is_sparse and (pd.isna(dtype.fill_value) or not dtype.fill_value):
                rows, values = series.array.sp_index.indices, series.array.sp_values
            else:
                column = table.encode(series)
                values = _values(column.labels)[column.codes]
                for row in np.flatnonzero(np.isnan(values))[:1]:
                    raise _unreadable(table, column[row], table.head[0][k], row + 1)
                rows = np.flatnonzero(values)
                values = values[rows]
            yield rows, np.full(len(rows), k), values


def _sums(marks: Marks, keep: np.ndarray) -> np.ndarray:
    """The last row, if it has no label to say so but adds up the three or more above it."""
    rows, columns, values = marks
    found = np.zeros(len(keep), bool)
    if keep.sum() > 3 and values.max(initial=0) > 1:
        last = np.flatnonzero(keep)[-1]
        gaps = np.bincount(columns, np.where(rows == last, -1.0, keep[rows]) * values)
        found[last] = len(gaps) > 1 and np.allclose(gaps, 0)
    return found


def _refuse_identifiers(table: Table, names: list[str], marks: Marks, keep: np.ndarray) -> None:
    """A first column with another whole number in every row is hardly an item."""
    rows, columns, values = marks
    if keep.sum() >= 5 and len(rows):
        first = values[(columns == columns.min()) & keep[rows]]
        if len(first) >= keep.sum() - 1 and len(np.unique(first.round())) == len(first):
            name = names[columns.min()]
            raise table.error(
                f"the column {name!r} has another number in every row. Pass user={name!r} if it "
                "names the users, or user=False if it is an item."
            )
