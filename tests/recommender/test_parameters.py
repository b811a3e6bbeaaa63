"""The protocol for parameters, beside scikit-learn's own base class."""

import subprocess
import sys
from dataclasses import dataclass, field

import pytest
from sklearn.base import BaseEstimator, clone

import basketlab as bl
from basketlab.recommender.parameters import Parameterised


def nested(base):
    class Inner(base):
        def __init__(self, size=1, name="tea"):
            self.size, self.name = size, name

    class Outer(base):
        def __init__(self, part=None, kind=Inner, share=0.5):
            self.part, self.kind, self.share = part, kind, share

    return clone(Outer()).set_params(part__name="jam", part=Inner(size=2), share=1)


def test_nested_parameters_are_scikit_learns():
    ours, theirs = nested(Parameterised), nested(BaseEstimator)
    assert list(ours.get_params(deep=False)) == list(theirs.get_params(deep=False))
    assert set(ours.get_params()) == set(theirs.get_params())
    assert repr(clone(ours)) == repr(theirs) == "Outer(part=Inner(name='jam', size=2), share=1)"


def test_an_unknown_parameter_is_named():
    with pytest.raises(ValueError, match="EASE has no parameter 'knn'. It has: ridge"):
        bl.EASE().set_params(knn=3)


def test_a_dataclass_with_a_factory_is_cloned():
    @dataclass(eq=False, repr=False)
    class Own(bl.Recommender):
        shares: list = field(default_factory=list)

    assert clone(Own([1])).get_params() == {"shares": [1]}


def test_a_first_list_does_not_wait_for_scikit_learn():
    script = """import sys, basketlab as bl
bl.Stack().fit(bl.Interactions.from_baskets([["a", "b"]])).recommend([["a"]])
sys.exit("sklearn" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
