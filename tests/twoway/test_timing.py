from types import SimpleNamespace

import pytest

from basketlab.twoway import time_learner, timing


def test_fitting_is_told_apart_from_predicting(make_problem, monkeypatch):
    spent = []
    monkeypatch.setattr(timing, "time", SimpleNamespace(process_time=lambda: sum(spent)))
    blocks, _ = make_problem(0, d=8)
    times = time_learner(lambda problem: spent.append(5 + 0.004 * len(problem.bc)), blocks)
    assert times == pytest.approx((5.004, 0.004 / 8))
