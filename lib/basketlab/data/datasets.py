"""The data sets of the book. ``data/README.md`` gives their sources and terms."""

from pathlib import Path

import pandas as pd

from basketlab.data.interactions import Interactions

PACKAGE = Path(__file__).parents[1]
IN_CHECKOUT = not (PACKAGE / "_shipped").is_dir()
#: A wheel carries the repository's ``data/`` folder inside the package.
FOLDER = PACKAGE.parents[1] / "data" if IN_CHECKOUT else PACKAGE / "_shipped"


def groceries() -> Interactions:
    """A month of till receipts from one grocer, by product category, in the original order.

    Examples
    --------
    >>> groceries().shape
    (9835, 169)
    """
    return _read("groceries")


def msweb() -> Interactions:
    """The areas of microsoft.com that each visitor opened during one week of 1998."""
    return _read("msweb")


def movielens() -> Interactions:
    """Film ratings from 0.5 to 5: the 2016 edition of MovieLens's ml-latest-small."""
    return _read("movielens")


def courses(ratings: bool = False) -> Interactions:
    """Which lecturers each student at ETH Zurich evaluated; with ``ratings``, the marks, 1 to 5."""
    data = _read("courses")
    return data if ratings else data.binary()


def _read(name: str) -> Interactions:
    table = pd.read_csv(FOLDER / f"{name}.csv.gz", engine="pyarrow")
    rows, users = pd.factorize(table["user"], sort=True)
    columns, items = pd.factorize(table["item"])
    return Interactions.from_codes(rows, columns, users, items, table.get("rating"))
