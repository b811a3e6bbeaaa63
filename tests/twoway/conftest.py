import numpy as np
import pytest

from basketlab import datasets, twoway


@pytest.fixture(scope="session")
def table2():
    """The blocks of the paper's Table 2, and which active baskets hold milk."""
    data = datasets.groceries()
    milk = data.items == "whole milk"
    return twoway.cut(data, slice(20), slice(20, 1000), ~milk, milk)


@pytest.fixture(scope="session")
def make_problem():
    """Blocks and their hidden truth, in which users and items share two tastes."""

    def make(seed, a=60, b=15, c=25, d=8, level=-1.0):
        rng = np.random.default_rng(seed)
        odds = rng.normal(size=(a + b, 2)) @ rng.normal(size=(2, c + d)) + level
        held = rng.logistic(size=odds.shape) < odds
        return twoway.Blocks(held[:a, :c], held[:a, c:], held[a:, :c]), held[a:, c:]

    return make
