"""The two-way methods beside scikit-learn, R's randomForest, statsmodels and plain NumPy.

A peer fits one model for each target, so it is timed on a few targets and scaled, as if all cores
shared the targets with no loss. A blend's peer is charged for its two sides only, not for the
weights or the blending.
"""

import os
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from harness import Case, Timed, time_in_r
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from basketlab import datasets, twoway
from basketlab.reproduction.paper.cold_start import CASES
from basketlab.twoway import Blocks, Sizes, draw_blocks

CORES = os.cpu_count() or 1
TREES = 500
SMALL, LARGE, GROCERIES = "case 2", "courses, 2,000 + 500 users x 600 + 100 items", "Groceries"
# About how long a peer may spend on one side's sample of targets.
SAMPLE_SECONDS = 1.0

Peer = Callable[[Blocks], float]


@cache
def problem(name: str) -> Blocks:
    if name == GROCERIES:
        data = datasets.groceries()
        milk = data.items == "whole milk"
        return twoway.cut(data, slice(20), slice(20, 1000), ~milk, milk)[0]
    if name == LARGE:
        return draw_blocks(datasets.courses(), Sizes(2000, 600, 500, 100), seed=11)[0]
    return draw_blocks(datasets.movielens(), CASES[int(name[-1])], seed=11)[0]


def loop_seconds(fit: Callable[[np.ndarray], object], targets: np.ndarray) -> float:
    """The time for every column of ``targets``, if the cores shared them with no loss at all."""
    varied = [y for y in targets.T.astype(float) if 0 < y.sum() < len(y)]
    done, start = 0, time.perf_counter()
    with warnings.catch_warnings(), threadpool_limits(1):
        warnings.simplefilter("ignore")
        while done < len(varied) and time.perf_counter() - start < SAMPLE_SECONDS:
            fit(varied[done])
            done += 1
    return (time.perf_counter() - start) / done * len(varied) / CORES


def sklearn_forests(blocks: Blocks) -> float:
    x, new = blocks.ac.astype(np.float32), blocks.bc.astype(np.float32)
    trees = TREES // 10
    model = RandomForestRegressor(trees, max_features=max(1, x.shape[1] // 3), min_samples_split=6)
    return loop_seconds(lambda y: model.fit(x, y).predict(new), blocks.ad) * TREES / trees


def r_forests(blocks: Blocks) -> float:
    # R's time grows with the size of the block, so a large one gets fewer trees and targets.
    trees, sample = (TREES, 16) if blocks.ac.size < 5000 else (10**6 // blocks.ac.size + 10, 4)
    targets = blocks.ad[:, :sample]
    with tempfile.TemporaryDirectory() as folder:
        setup = ""
        for name, block in {"x": blocks.ac, "y": targets, "new": blocks.bc}.items():
            file = Path(folder, name).as_posix()
            block.astype(np.uint8).tofile(file)
            cells = f"as.numeric(readBin('{file}', 'raw', {block.size}))"
            setup += f"{name} <- matrix({cells}, {len(block)}, byrow = TRUE); "
        fit = f"suppressWarnings(randomForest(x, y[, j], xtest = new, ntree = {trees}))"
        timed = time_in_r(["randomForest"], setup + "NULL", f"for (j in 1:ncol(y)) {fit}")
    return timed.seconds * TREES / trees * blocks.ad.shape[1] / targets.shape[1] / CORES


def pca_then(fit: Callable[..., object], blocks: Blocks) -> float:
    start = time.perf_counter()
    with threadpool_limits(1):
        pca = PCA(0.8)
        x, new = pca.fit_transform(blocks.ac.astype(float)), pca.transform(blocks.bc.astype(float))
    return (time.perf_counter() - start) / CORES + loop_seconds(partial(fit, x, new), blocks.ad)


def statsmodels_fit(x: np.ndarray, new: np.ndarray, y: np.ndarray) -> np.ndarray:
    fit = sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit(maxiter=25)
    return fit.predict(sm.add_constant(new, has_constant="add"))


def sklearn_fit(solver: str, x: np.ndarray, new: np.ndarray, y: np.ndarray) -> np.ndarray:
    return LogisticRegression(alpha=0.01, solver=solver).fit(x, y).predict_proba(new)


def numpy_pearson(correlate: Callable[..., np.ndarray], blocks: Blocks) -> float:
    existing, targets, active = (a.astype(float) for a in (blocks.ac, blocks.ad, blocks.bc))
    times = []
    for threads in (1, CORES):
        deadline = time.perf_counter() + SAMPLE_SECONDS / 4
        with np.errstate(invalid="ignore", divide="ignore"), threadpool_limits(threads):
            while (start := time.perf_counter()) < deadline:
                w = np.nan_to_num(correlate(active, existing), copy=False)
                np.nan_to_num(w @ targets / np.abs(w).sum(axis=1, keepdims=True))
                times.append(time.perf_counter() - start)
    return min(times)


def by_corrcoef(active: np.ndarray, existing: np.ndarray) -> np.ndarray:
    return np.corrcoef(active, existing)[: len(active), len(active) :]


def by_product(active: np.ndarray, existing: np.ndarray) -> np.ndarray:
    centred = (rows - rows.mean(axis=1, keepdims=True) for rows in (active, existing))
    left, right = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in centred)
    return left @ right.T


STATSMODELS: dict[str, Peer] = {"statsmodels": partial(pca_then, statsmodels_fit)}
PEERS: dict[str, dict[str, Peer]] = {
    "pearson": {
        "NumPy corrcoef": partial(numpy_pearson, by_corrcoef),
        "NumPy product": partial(numpy_pearson, by_product),
    },
    "pcalr": {
        f"scikit-learn {solver}": partial(pca_then, partial(sklearn_fit, solver))
        for solver in ("lbfgs", "newton-cholesky")
    },
    "rf": {"scikit-learn": sklearn_forests, "R randomForest": r_forests},
}
PEERS["stacked"] = PEERS["rf"]


@cache
def side_seconds(peer: Peer, name: str, transposed: bool) -> float:
    return peer(problem(name).T if transposed else problem(name))


def method_case(
    method: str,
    name: str,
    peers: dict[str, Peer] | None = None,
    **settings: float,
) -> Case:
    """``method`` from plain arrays to scores, beside peers that compute the same sides."""
    learner, _, side = method.partition("_")
    sides = (
        [(side == "user") != (learner == "pearson")] if side in ("user", "item") else [False, True]
    )
    note = "" if learner == "pearson" else "scaled from a sample; the cores share it with no loss"
    blocks = problem(name)
    shared = {"n_components": 0.8}  # the peers' rule

    def timed(peer: Peer) -> Timed:
        return Timed(sum(side_seconds(peer, name, transposed) for transposed in sides), note)

    return Case(
        " ".join([method, *(f"{key}={value}" for key, value in settings.items())]),
        name,
        lambda: twoway.predict(
            Blocks(blocks.ac, blocks.ad, blocks.bc), method, **shared, **settings
        ),
        {label: partial(timed, peer) for label, peer in (peers or PEERS[learner]).items()},
    )


def cases() -> Iterator[Case]:
    yield method_case("rf_user", GROCERIES, {"scikit-learn": sklearn_forests})
    for number in CASES:
        yield method_case("rf_rsq_score", f"case {number}")
    for name in (GROCERIES, *(f"case {number}" for number in CASES)):
        yield method_case("pcalr_twoway2", name, STATSMODELS, ridge=0)
    for method in twoway.METHODS:
        for name in (SMALL, LARGE):
            if (method, name) != ("rf_rsq_score", SMALL):
                yield method_case(method, name)
