import json
from pathlib import Path

import matplotlib
import matplotlib.pyplot as plt
import pytest

import basketlab as bl

CHAPTER = Path(__file__).parents[2] / "notebooks" / "cold-start.ipynb"


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
def test_one_parameter_switches_the_chapter_to_other_data(tmp_path, monkeypatch):
    monkeypatch.setenv("BASKETLAB_CACHE", str(tmp_path))
    matplotlib.use("agg")
    names = {}
    with matplotlib.rc_context():
        for cell in json.loads(CHAPTER.read_text(encoding="utf-8"))["cells"]:
            if cell["cell_type"] == "code":
                exec("".join(cell["source"]), names)
            if "parameters" in cell["metadata"].get("tags", []):
                names |= {"DATA": bl.datasets.msweb(), "DRAWS": 2, "TREES": 5}
    plt.close("all")
    assert names["sizes"].loc[1].tolist() == [604, 207, 121, 50]
    # MSWeb is about 1% full, and the blocks drawn from MovieLens about 15%.
    assert names["means"].max(axis=None) < 0.2
