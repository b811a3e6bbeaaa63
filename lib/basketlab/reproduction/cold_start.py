"""The paper's four cold-start cases (Tables 3 to 6), repeated over random draws."""

from typing import NamedTuple

import numpy as np

from basketlab.data.interactions import Interactions
from basketlab.twoway import Blocks

SEED = 2027
#: Ours: items are drawn from this many of the most held. The paper does not say.
ITEM_POOL = 400


class Sizes(NamedTuple):
    """The numbers of existing users, existing items, active users and active items."""

    a: int
    c: int
    b: int
    d: int


CASES = {
    1: Sizes(604, 207, 121, 50),
    2: Sizes(150, 150, 50, 50),
    3: Sizes(10, 100, 90, 100),
    4: Sizes(604, 20, 121, 50),
}


def fit_sizes(sizes: Sizes, data: Interactions) -> Sizes:
    """Shrink A and B, or C and D, in proportion if ``data`` has too few users or items."""
    users, items = min(sizes.a + sizes.b, data.shape[0]), min(sizes.c + sizes.d, data.shape[1])
    a = round(users * sizes.a / (sizes.a + sizes.b))
    c = round(items * sizes.c / (sizes.c + sizes.d))
    return Sizes(a, c, users - a, items - c)


def draw_blocks(
    data: Interactions, sizes: Sizes, draw: int = 0, seed: int = SEED
) -> tuple[Blocks, np.ndarray]:
    """Draw users and items at random. Return the three known blocks and the hidden B x D."""
    a, c, b, d = fit_sizes(sizes, data)
    rng = np.random.default_rng([seed, draw, *sizes])
    pool = np.argsort(-data.item_counts, kind="stable")[: max(ITEM_POOL, c + d)]
    users = rng.choice(len(data), a + b, replace=False)
    held = data.select(users, rng.choice(pool, c + d, replace=False)).binary().matrix.toarray()
    return Blocks(held[:a, :c], held[:a, c:], held[a:, :c]), held[a:, c:]
