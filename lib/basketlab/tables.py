"""Build a small DataFrame quickly: pandas's constructor takes longer than ranking one basket."""

from functools import lru_cache

import numpy as np
import pandas as pd
from pandas.api.internals import create_dataframe_from_blocks


def quick_frame(**columns: np.ndarray) -> pd.DataFrame:
    """A DataFrame that takes over the given arrays, which must be of one length."""
    names, places = _layout(*columns)
    blocks = [(column[None], places[k]) for k, column in enumerate(columns.values())]
    return create_dataframe_from_blocks(blocks, _rows(blocks[0][0].size).view(), names.view())


@lru_cache
def _layout(*names: str) -> tuple[pd.Index, list[np.ndarray]]:
    return pd.Index(names), [np.array([place]) for place in range(len(names))]


_rows = lru_cache()(pd.RangeIndex)
