"""Read interactions from files and DataFrames. The reader that you pick says the layout."""

from basketlab.data.readers.baskets import read_baskets
from basketlab.data.readers.long import read_long
from basketlab.data.readers.onehot import read_onehot

__all__ = ["read_baskets", "read_long", "read_onehot"]
