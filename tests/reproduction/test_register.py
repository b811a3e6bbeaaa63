import os

import pandas as pd
import pytest

from basketlab.reproduction import cache
from basketlab.reproduction.claims import all_ahead


@pytest.mark.parametrize(
    ("intervals", "verdict"),
    [
        ([(1, 2), (0.1, 3)], "holds"),
        ([(1, 2), (-1, 3)], "inconclusive"),
        ([(1, 2), (None, None)], "inconclusive"),
        ([(1, 2), (-1, 3), (-2, -1)], "fails"),
        ([(0, 0)], "fails"),
    ],
)
def test_the_rule_for_being_ahead(intervals, verdict):
    table = pd.DataFrame(intervals, columns=["low", "high"], dtype=float)
    assert all_ahead(table.assign(mean=table.mean(axis=1))).verdict == verdict


@pytest.mark.parametrize("changed", ["PACKAGE", "FOLDER"])
def test_a_change_to_code_or_data_renews_a_cached_result(changed, tmp_path, monkeypatch):
    (folder := tmp_path / "project").mkdir()
    source = folder / ("model.py" if changed == "PACKAGE" else "table.csv")
    monkeypatch.setenv("BASKETLAB_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, changed, folder)
    monkeypatch.setattr(cache, "fingerprint", cache.fingerprint.__wrapped__)
    runs = []

    @cache.experiment
    def study():
        runs.append(1)
        return source.read_text()

    for text in ("old", "old", "new"):
        source.write_text(text)
        os.utime(source, (0, 0))  # as if it had been edited before this process began
        assert study() == text
    assert len(runs) == 2

    source.write_text("edited while running")
    assert study() == study()
    assert len(runs) == 4
