from pathlib import Path

import pandas as pd
import pytest

from basketlab import InputError
from basketlab.twoway import hosmer_lemeshow

IN_R = pd.read_csv(Path(__file__).parents[1] / "reference" / "hosmer_lemeshow.csv")


@pytest.mark.parametrize("name", IN_R["case"].unique())
def test_agrees_with_r(name):
    case = IN_R[IN_R["case"] == name]
    expected = pytest.approx(case["statistic"].iloc[0], nan_ok=True)
    assert hosmer_lemeshow(case["y"], case["p"]) == expected


@pytest.mark.parametrize(
    ("y", "p"), [([0, 1], [0.5]), ([0, 2], [0.1, 0.2]), ([0, 1], [0.1, 1.2]), ([], [])]
)
def test_bad_input_is_refused(y, p):
    with pytest.raises(InputError):
        hosmer_lemeshow(y, p)
