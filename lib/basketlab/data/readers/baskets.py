"""Read a file with one basket a line."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from basketlab.data.interactions import Interactions
from basketlab.data.readers.columns import IDENTIFIER, TOTAL, Column, fold
from basketlab.data.readers.files import Source, open_table
from basketlab.data.readers.tables import Frame, Table, plural
from basketlab.errors import check_count

_HEADING = re.compile(
    rf"(item|product|article|column|col|unnamed)(s|list|name|id|\d+)?|[vx]\d\d?|{IDENTIFIER.pattern}"
)
_PADDING = ["NA", "NaN", "nan", "None", "NULL", "null", "N/A", "#N/A", "-"]


def read_baskets(
    source: Source,
    sep: str | None = None,
    *,
    header: bool | int | None = None,
    skip_columns: int | None = None,
    user: int | None = None,
    split: str | None = None,
    sheet: str | None = None,
) -> Interactions:
    r"""Read a file in which each line lists the items of one basket.

    Every cell is taken for an item. A first line that looks like a heading, or a first column that
    looks like numbers or dates, raises an error that names the option to settle it.

    Parameters
    ----------
    source : path or open file
        Delimited text or a workbook, plain or gzipped, of at most 2 GB unpacked.
    sep : str, optional
        The separator, if it cannot be told from the text.
    header : bool or int, optional
        Whether a header, or how many rows, stand above the first basket.
    skip_columns : int, optional
        How many leading columns hold no items.
    user : int, optional
        The position, from 0, of a column that names the users. Lines of one user are merged.
    split : str, optional
        The separator inside a cell that holds several items.
    sheet : str, optional
        The workbook's sheet, if there are several.

    Returns
    -------
    Interactions of shape (n_baskets, n_items)
        Binary, with users "0", "1", ... unless ``user`` names them, and items sorted.

    Examples
    --------
    >>> from io import StringIO
    >>> read_baskets(StringIO('tea,jam\n"salt, coarse"')).baskets()
    [['jam', 'tea'], ['salt, coarse']]
    """
    table = open_table(source, sep, sheet)
    if isinstance(table, Frame):
        raise table.error(
            "read_baskets takes text or a workbook. Use read_long, read_onehot, or "
            "Interactions.from_baskets(frame.to_numpy())."
        )
    if header is True:
        start = next((row for row, cells in enumerate(table.head) if any(cells)), 0) + 1
    else:
        start = check_count("header", header or 0, 0)
    skip = check_count("skip_columns", skip_columns or 0, 0)

    text, edges = table.grid
    start = min(start, len(edges) - 1)
    lengths = np.diff(edges[start:])
    rows = np.repeat(np.arange(len(lengths)), lengths)
    places = np.arange(edges[start], edges[-1]) - np.repeat(edges[start:-1], lengths)
    cells = Column.from_text(text[edges[start] :])
    is_item = ~cells.holds("")

    keep = np.ones(len(lengths), bool)
    if start:
        table.begin_at(min(start, len(table.head)) - 1)
        again = _copies(table.head[table.top], cells, rows, places, len(keep))
        table.leave_out(keep, again, "repeating the header", start)
    if is_item.any():
        if header is None or header is True:
            _refuse_heading(table, cells, places, start)
        table.leave_out(keep, _totals(cells, rows, is_item, len(keep)), "of totals", start)
    blank = np.bincount(rows[is_item], minlength=len(keep)) == 0
    table.leave_out(keep, blank, "with no cells", start)

    if user is not None:
        skip = max(skip, check_count("user", user, 0) + 1)
        (users,) = Table.columns(table, [user], start)
        table.leave_out(keep, users.holds(""), "with no user", start)
    is_item &= keep[rows] & (places >= skip) & ~_padding(table, cells, edges[start:] - edges[start])
    items, rows = cells.keep(is_item), rows[is_item]
    if skip_columns is None and len(rows):
        _refuse_leading_column(table, items, places[is_item], keep.sum())
    if split:
        parts = pc.split_pattern(items.labels.take(items.codes), split)
        items, rows = Column.from_text(parts.flatten()), rows[parts.value_parent_indices()]
        filled = ~items.holds("")
        items, rows = items.keep(filled), rows[filled]
    elif sep is None:
        _refuse_unsplit(table, items, rows, start)

    if user is None:
        who = Column(np.arange(keep.sum()), pa.array(np.arange(keep.sum())).cast(pa.string()))
    else:
        who = users.keep(keep)
    items, rows = items.sorted(), who.codes[(np.cumsum(keep) - 1)[rows]]
    return table.finish(rows, items.codes, who.labels, items.labels)


def _copies(
    names: list[str], cells: Column, rows: np.ndarray, places: np.ndarray, size: int
) -> np.ndarray:
    """The rows that begin like the header."""
    found = np.full(size, any(names))
    for place, name in [pair for pair in enumerate(names) if pair[1]][:3]:
        found &= np.bincount(rows[cells.holds(name) & (places == place)], minlength=size) > 0
    return found


def _refuse_heading(table: Table, cells: Column, places: np.ndarray, start: int) -> None:
    """A heading reads or stands like one, and its labels occur nowhere but in copies of it."""
    head, found = [*table.head, [], []], 0
    for row, written in enumerate(table.head[start:10], start):
        labels = {place: label for place, label in enumerate(written) if label}
        if not labels or (start and written == head[start - 1]):
            continue
        names, below = list(labels.values()), head[row + 1]
        seen = {place: places[cells.holds(labels[place])] for place in list(labels)[-3:]}
        copies = {len(at) if (at == place).all() else 0 for place, at in seen.items()}
        is_named = any(_HEADING.fullmatch(fold(name)) for name in names[-2:])
        is_title = len(names) == 1 and not any(below) and any(head[row + 2])
        is_numbered = len(names) > 1 and names == list(map(str, range(len(names))))
        if (
            (is_named and len(copies) == 1 and 0 not in copies)
            or (is_title and copies == {1} and all(map(any, table.head[row + 2 : row + 4])))
            or (is_numbered and re.search(r"[^\W\d]", "".join(below)))
            or names[0].startswith("# ")
        ):
            found = row + 1
        elif len(names) > 1 or copies != {1}:
            break
    if found:
        raise table.error(
            f"{', '.join(filter(None, head[found - 1]))[:60]!r} looks like a heading. Pass "
            f"header={True if found == 1 else found} to skip it, "
            f"or header={start or False} if it is a basket.",
            found - 1,
        )


def _totals(cells: Column, rows: np.ndarray, filled: np.ndarray, size: int) -> np.ndarray:
    """The last row, if it is a word like "Total" that no basket holds, and then only numbers."""
    last = rows[len(rows) - 1 - filled[::-1].argmax()]
    first, *rest = (cells[k] for k in np.flatnonzero(filled & (rows == last)))
    is_total = TOTAL.fullmatch(fold(first)) and cells.holds(first).sum() == 1
    return (np.arange(size) == last) & bool(is_total and re.fullmatch(r"[-\d.,]*", "".join(rest)))


def _padding(table: Table, cells: Column, edges: np.ndarray) -> np.ndarray:
    """The cells with which a program filled up short rows: a word such as NA, twice at an end."""
    ends = edges[1:][np.diff(edges) > 1]
    twice = cells.codes[ends - 1][cells.codes[ends - 1] == cells.codes[ends - 2]]
    found = np.zeros(len(cells.codes), bool)
    for word in cells.labels.take(np.unique(twice)).to_pylist():
        if word in _PADDING:
            found |= (padded := cells.holds(word))
            table.notes.append(f"Left out {plural(padded.sum(), 'cell')} of padding, {word!r}.")
    return found


def _refuse_leading_column(table: Table, items: Column, places: np.ndarray, size: int) -> None:
    """Counts, dates and names fill their column in all ``size`` rows, and keep to it."""
    place = int(places.min())
    leads = places == place
    if leads.all() or leads.sum() < max(2, 0.9 * size):
        return
    in_leads, elsewhere = (
        np.bincount(items.codes[side], None, len(items.labels)) > 0 for side in (leads, ~leads)
    )
    # The first row may be a header, so it has no say.
    firsts = items.labels.take(items.codes[leads][1:200]).to_pylist()
    others = items.labels.take(items.codes[~leads][:200]).to_pylist()
    unlike = _share_with_digits(firsts) == 1 and _share_with_digits(others) < 0.5
    too_many = in_leads.sum() >= 10 and (~leads).sum() >= 3 * elsewhere.sum()
    in_step = False  # with the row's number, or with its number of items
    if len(firsts) >= 4 and all(re.fullmatch(r"[0-9]{1,15}", label) for label in firsts):
        numbers = np.array(firsts, int)
        counts = np.diff([*np.flatnonzero(leads)[1:201], len(leads)]) - 1
        in_step = bool((np.diff(numbers) == 1).all() or (numbers == counts[: len(numbers)]).all())
    if in_step or ((unlike or too_many) and not (in_leads & elsewhere).any()):
        raise table.error(
            f"column {place}, with cells such as {firsts[0][:40]!r}, does not look like items. "
            f"Pass skip_columns={place + 1} to skip it, user={place} if it names the users, "
            "or skip_columns=0 to read it as items."
        )


def _share_with_digits(labels: list[str]) -> float:
    return sum(bool(re.search(r"\d", label)) for label in labels) / len(labels)


def _refuse_unsplit(table: Table, items: Column, rows: np.ndarray, start: int) -> None:
    """If no basket has two items, each cell is probably a whole basket."""
    if len(rows) > 1 and np.diff(rows).all():
        for mark in ",;|\t ":
            if (found := items.matches(re.escape(mark))).any():
                raise table.error(
                    f"each basket is one cell, such as {items[int(found.argmax())][:60]!r}. Pass "
                    f"split={mark!r} to split the cells, or sep=',' if each is one item.",
                    start + int(rows[found.argmax()]),
                )
