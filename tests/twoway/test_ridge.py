import numpy as np
import pytest
from sklearn.linear_model import Ridge

from basketlab.twoway.ridge import ridge


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("a", "c"), [(20, 6), (6, 20)])
def test_agrees_with_refitting_scikit_learn_for_each_part_left_out(make_problem, a, c, intercept):
    blocks, _ = make_problem(0, a=a, c=c)
    x, y, new = (block.astype(float) for block in (blocks.ac, blocks.ad, blocks.bc))
    penalty = 4 * (x.var(axis=0).sum() if intercept else x.sum() / np.sqrt(x.size))
    model = Ridge(penalty, fit_intercept=intercept)
    bd, ad, bc = ridge(blocks, intercept)
    np.testing.assert_allclose(bd, model.fit(x, y).predict(new), atol=1e-10)
    for u in range(a):
        model.fit(np.delete(x, u, 0), np.delete(y, u, 0))
        np.testing.assert_allclose(ad[[u]], model.predict(x[[u]]), atol=1e-10)
    for i in range(c):
        model.fit(np.delete(x, i, 1), x[:, i])
        np.testing.assert_allclose(bc[:, i], model.predict(np.delete(new, i, 1)), atol=1e-10)
