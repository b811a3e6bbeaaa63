"""Accuracy, time and memory on the standard Gowalla split: ``python benchmarks/gowalla.py FOLDER``.

The split is that of the repository gusye1234/LightGCN-PyTorch, which states no terms, so it does
not come with basketlab. FOLDER holds its ``train.txt`` and ``test.txt``, or the same as SciPy
matrices in ``gowalla_train.npz`` and ``gowalla_test.npz``. The run is recorded in
``data/gowalla_run.json``, which the book shows.
"""

import argparse
import datetime
import json
import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import high_water_mark
from run import machine
from scipy import sparse

import basketlab as bl

N = 20
MODELS = {
    "Popular()": bl.Popular(),
    "ItemKNN()": bl.ItemKNN(),
    'ItemKNN(100, "cosine", normalise=True)': bl.ItemKNN(100, "cosine", normalise=True),
    "EASE()": bl.EASE(),
    "IIR()": bl.IIR(),
    "IIR(damping=1)": bl.IIR(damping=1),
    "RP3beta()": bl.RP3beta(),
    "GraphFilter()": bl.GraphFilter(),
    "Stack()": bl.Stack(),
}
#: These are also tested on a split of ours, in which each user reveals a random 80%.
ALSO_AT_RANDOM = ("GraphFilter()", "Stack()")
#: Recall@20, nDCG@20, and the repository whose page gives them.
PUBLISHED = {
    "ItemKNN, tuned": (0.1570, 0.1214, "xue-pai/Open-CF-Benchmark"),
    "LightGCN": (0.1824, 0.1547, "gusye1234/LightGCN-PyTorch"),
    "GF-CF": (0.1850, 0.1518, "chanwoo0806/ChebyCF"),
    "ChebyCF": (0.1941, 0.1616, "chanwoo0806/ChebyCF"),
}


def read_split(folder: Path) -> tuple[bl.Interactions, sparse.csr_array]:
    """The training data, and the test matrix in the same rows and columns."""
    if (folder / "gowalla_train.npz").exists():
        train, test = (sparse.load_npz(folder / f"gowalla_{x}.npz") for x in ("train", "test"))
        return bl.Interactions.from_matrix(train), sparse.csr_array(test, dtype=float)
    train, test = (bl.read_baskets(folder / f"{x}.txt", " ", user=0) for x in ("train", "test"))
    pairs = test.to_frame()
    cells = train.users.get_indexer(pairs["user"]), train.items.get_indexer(pairs["item"])
    return train, sparse.csr_array((np.ones(len(pairs)), cells), shape=train.shape)


def measure(name: str, folder: Path, at_random: bool) -> dict[str, Any]:
    """Fit one model, and rank for every user all the items that they lack."""
    model, (train, test) = MODELS[name], read_split(folder)
    if at_random:
        train, hidden = bl.evaluation.reveal(bl.Interactions.from_matrix(train.matrix + test), 0.8)
        test = hidden.matrix
    model.fit(train.select(slice(100)).frequent()).recommend([[]])  # loads the kernels
    start = time.perf_counter()
    lists = model.fit(train).rank(train.matrix, N).items
    seconds = time.perf_counter() - start
    values = bl.evaluation.ranking_metrics(lists, test, [N], train.shape[1])
    accuracy = {metric: np.nanmean(values[metric]) for metric in ("recall", "ndcg")}
    return {"model": name, **accuracy, "seconds": seconds, "peak_mb": high_water_mark() / 1024}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    os.environ["TQDM_DISABLE"] = "1"
    record: dict[str, Any] = {"date": str(datetime.date.today()), "machine": machine()}
    # A process for each model, so that its peak memory is its own.
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        for key, names in {"ours": list(MODELS), "at_random": ALSO_AT_RANDOM}.items():
            run = partial(measure, folder=folder, at_random=key == "at_random")
            record[key] = list(pool.map(run, names))
            print(*record[key], sep="\n", flush=True)
    text = json.dumps(record | {"published": PUBLISHED}, indent=1)
    (bl.datasets.FOLDER / "gowalla_run.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
