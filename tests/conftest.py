import numpy as np
import pytest

import basketlab as bl


@pytest.fixture
def random_data():
    """Make seeded data with a long tail, an empty user and an item that nobody holds."""

    def make(seed=0, users=60, items=25, ratings=False):
        rng = np.random.default_rng(seed)
        held = rng.random((users, items)) < rng.random((users, 1)) * rng.random(items) ** 1.5 * 1.4
        held[3], held[:, 5] = False, False
        values = rng.integers(1, 6, held.shape) if ratings else 1
        return bl.Interactions.from_matrix(held * values)

    return make
