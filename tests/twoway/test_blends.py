import numpy as np
import pytest

from basketlab.twoway import blends

NAN = np.nan


def test_the_papers_worked_example():
    example = -0.3204994, -0.5009333, 0.251122, -0.3145476
    assert blends.rsq_score(*example) == pytest.approx(-1.215328, abs=2e-6)
    assert blends.rsq_scheme(*example) == example[0]


# The item side predicts 1 and the user side 0, so a result is the item side's share.
@pytest.mark.parametrize(
    ("blend", "item", "user", "share"),
    [
        (blends.twoway1, 1, 4, 0.8),
        (blends.twoway1, NAN, 4, NAN),
        (blends.twoway2, NAN, 4, 1),
        (blends.twoway2, 1, NAN, 0),
        (blends.twoway2, NAN, NAN, 0.5),
        (blends.rsq_score, 0.1, 0.4, 0.2),
        (blends.rsq_score, NAN, 0.25, 0.8),
        (blends.rsq_score, 0.3, -0.2, 3),
        (blends.rsq_score, 0.3, -0.3, 0.5),
        (blends.rsq_scheme, 0.1, 0.4, 0.2),
        (blends.rsq_scheme, -0.1, -0.4, 0.8),
        (blends.rsq_scheme, 0.1, -0.4, 1),
        (blends.rsq_scheme, -0.1, 0.4, 0),
        (blends.rsq_scheme, 0, 0.4, 0),
        (blends.rsq_scheme, 0, -0.4, 1),
        (blends.rsq_scheme, -0.1, NAN, 1),
        (blends.rsq_scheme, NAN, -0.4, 0),
        (blends.rsq_scheme, NAN, NAN, 0.5),
    ],
)
def test_each_branch_by_hand(blend, item, user, share):
    assert blend(1, 0, item, user) == pytest.approx(share, nan_ok=True)
