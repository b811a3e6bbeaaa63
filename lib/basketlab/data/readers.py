"""Read a table of interactions."""

from collections.abc import Sequence

import pandas as pd

from basketlab.data.interactions import Interactions


def read_long(
    source: pd.DataFrame,
    user: str | Sequence[str] = "user",
    item: str = "item",
    rating: str | None = None,
) -> Interactions:
    """Read a DataFrame with one row an interaction."""
    rows, users = pd.factorize(source[user])
    columns, items = pd.factorize(source[item])
    labels = items.astype(str)
    order = labels.argsort()
    ratings = None if rating is None else source[rating]
    return Interactions.from_codes(rows, order.argsort()[columns], users, labels[order], ratings)
