from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import basketlab as bl
from basketlab.implicative import (
    cohesion,
    contribution,
    entropic_intensity,
    index,
    intensity,
    typicality,
)

REFERENCE = Path(__file__).parents[1] / "reference"


def read(name):
    return pd.read_csv(REFERENCE / f"{name}.csv")


def counts_of(rules):
    return rules["n"], rules["n_a"], rules["n_b"], rules["n_a_not_b"]


@pytest.fixture(scope="module")
def random_counts():
    rng = np.random.default_rng(0)
    n = (10 ** rng.uniform(1, 6, 3000)).astype(int)
    n_a, n_b = rng.integers(1, n), rng.integers(1, n)
    near_chance = rng.hypergeometric(n - n_b, n_b, n_a) * rng.uniform(0.9, 1.1, len(n))
    return n, n_a, n_b, near_chance.astype(int).clip(0, np.minimum(n_a, n - n_b))


@pytest.mark.parametrize("name", ["tiny", "edge"])
def test_binary_measures_match_rchic(name):
    rules = read(f"{name}_rules")
    counts = counts_of(rules)
    assert_allclose(intensity(*counts), rules["intensity"], atol=1e-9)
    assert_allclose(intensity(*counts, law="binomial"), rules["intensity_binomial"], atol=1e-9)
    assert_allclose(entropic_intensity(*counts), rules["entropic"], atol=1e-9)
    assert_allclose(cohesion(*counts), rules["cohesion"], atol=1e-9)


def test_measures_of_fractions_match_rchic():
    rules, values = read("modal_rules"), read("modal_input")
    a, b = values[rules["a"]].to_numpy(), values[rules["b"]].to_numpy()
    variance = (a**2).sum(0) * ((1 - b) ** 2).sum(0) / len(a)
    measures = {"intensity": intensity, "entropic": entropic_intensity, "cohesion": cohesion}
    for name, measure in measures.items():
        assert_allclose(measure(*counts_of(rules), variance=variance), rules[name], atol=1e-6)


@pytest.mark.parametrize("name", ["tiny", "modal"])
def test_individuals_match_rchic(name):
    values, expected = read(f"{name}_input"), read(f"{name}_individuals")
    strength = read(f"{name}_rules").set_index(["a", "b"]).loc[("B", "C"), "cohesion"]
    assert_allclose(contribution(values["B"], values["C"]), expected["contribution"], atol=1e-6)
    assert_allclose(
        typicality(values["B"], values["C"], strength), expected["typicality"], atol=1e-6
    )


def test_the_laws_match_scipy_at_any_size(random_counts):
    n, n_a, n_b, k = random_counts
    expected = n_a * (n - n_b) / n
    q = (k - expected) / np.sqrt(expected)
    assert_allclose(index(*random_counts), q, atol=1e-9)
    assert_allclose(intensity(*random_counts), stats.poisson.sf(k, expected), 1e-7, 1e-300)
    assert_allclose(intensity(*random_counts, law="gaussian"), stats.norm.sf(q), atol=1e-12)


@pytest.mark.parametrize("measure", [intensity, entropic_intensity, cohesion])
def test_a_further_counter_example_never_helps(measure, random_counts):
    n, n_a, n_b, k = random_counts
    before, after = measure(n, n_a, n_b, k), measure(n, n_a, n_b, np.minimum(k + 1, n_a))
    assert ((after >= 0) & (after <= before + 1e-9) & (before <= 1)).all()


def test_the_edges():
    for law in ("poisson", "gaussian", "binomial"):
        assert intensity(10, [4, 0], [10, 3], 0, law=law).tolist() == [0, 0]
    assert cohesion(10_000, 3000, 5000, 0) == 1
    assert entropic_intensity(1000, 100, 100, 50) == 0
    assert typicality([1, 1], [1, 1], 1.0).tolist() == [1, 1]


@pytest.mark.parametrize(
    "counts", [(10, 11, 2, 0), (10, 3, 2, 4), (0, 0, 0, 0), (10, 3, 2, -1), (10, np.nan, 2, 0)]
)
def test_impossible_counts_are_refused(counts):
    with pytest.raises(bl.InputError, match="Impossible"):
        intensity(*counts)
