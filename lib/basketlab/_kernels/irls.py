"""Many logistic regressions on one design matrix, by iteratively reweighted least squares."""

import numpy as np

from basketlab._kernels.compiled import kernel

# The limits of R's glm: its steps, its tolerance, and the log-odds past which it clips.
_GLM_STEPS, _TOLERANCE, _CLIP = 25, 1e-8, 30.0
_EPSILON = float(np.finfo(float).eps)
_RIDGE_STEPS, _HALVINGS = 100, 30
# Near an optimum a step barely moves the log-odds; on separable data each moves them by about 1.
_STILL_MOVING = 0.5
# Targets are fitted in batches whose weighted designs stay in the processor's cache.
_BATCH_CELLS = 2**16
# A ridge this large lets the Hessians be in single precision, which halves their time. The
# gradient stays exact, and so does the optimum.
_STEADYING_RIDGE = 0.01


def fit_logistic(
    design: np.ndarray, targets: np.ndarray, ridge: float
) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients for each row of ``targets``, and whether each fit diverged.

    The first column of ``design`` is the intercept, which is not penalised.
    """
    columns = design.T.copy()
    coefficients = np.zeros((len(targets), len(columns)))
    diverged = np.zeros(len(targets), bool)
    constant = targets.all(axis=1) == targets.any(axis=1)
    coefficients[constant, 0] = np.log(_EPSILON) * np.where(targets[constant, 0], -1, 1)
    odds = np.where(targets, np.log(3.0), -np.log(3.0))
    mean = np.where(targets, 0.75, 0.25)
    losses = np.full(len(targets), -2 * len(design) * np.log(0.75))
    fits = targets, coefficients, odds, mean, losses, diverged
    waiting = np.flatnonzero(~constant)
    size = max(1, _BATCH_CELLS // design.size)
    rough = columns.astype(np.float32 if ridge >= _STEADYING_RIDGE else float)
    scaled = np.empty((size, *columns.shape), rough.dtype)
    for first in range(0, len(waiting), size):
        moving = waiting[first : first + size]
        for step in range(_RIDGE_STEPS if ridge else _GLM_STEPS):
            rows = _weigh(rough, mean, moving, scaled)
            # NumPy computes only half of a symmetric product, where a kernel would compute all.
            hessians = (rows @ rows.transpose(0, 2, 1)).astype(float, copy=False)
            moving = _step(design, columns, ridge, step > 0, moving, hessians, fits)
            if not len(moving):
                break
    return coefficients, diverged


@kernel
def _weigh(columns: np.ndarray, mean: np.ndarray, fits: np.ndarray, out: np.ndarray) -> np.ndarray:
    """For each of ``fits``, the columns times the roots of its rows' variances."""
    for place, fit in enumerate(fits):
        roots = np.sqrt(mean[fit] * (1 - mean[fit])).astype(out.dtype)
        for j in range(len(columns)):
            for i in range(len(roots)):
                out[place, j, i] = roots[i] * columns[j, i]
    return out[: len(fits)]


@kernel
def _step(
    design: np.ndarray,
    columns: np.ndarray,
    ridge: float,
    started: bool,
    moving: np.ndarray,
    hessians: np.ndarray,
    fits: tuple[np.ndarray, ...],
) -> np.ndarray:
    """Take one Newton step in each of the ``moving`` fits, and return those that still move."""
    targets, coefficients, all_odds, means, losses, diverged = fits
    n, k = design.shape
    before, response = np.empty(n), np.empty(n)
    proposal = np.empty(k)
    settled = np.zeros(len(moving), np.bool_)
    # R's glm solves for the new coefficients. A penalised fit solves for their change.
    by_change = started and ridge > 0
    for place, fit in enumerate(moving):
        y, odds, mean = targets[fit], all_odds[fit], means[fit]
        ones = 0
        for i in range(n):
            response[i] = mean[i] * (1 - mean[i]) * odds[i] * (not by_change) + (y[i] - mean[i])
            before[i] = odds[i]
            ones += y[i]
        np.dot(columns, response, proposal)
        for j in range(1, k):
            hessians[place, j, j] += ridge
            proposal[j] -= ridge * coefficients[fit, j]
        _solve(hessians[place], proposal)
        if by_change:
            _stretch(design, y, odds, coefficients[fit], ridge, proposal)
        for j in range(k if by_change else 0):
            proposal[j] += coefficients[fit, j]
        # Only a penalised fit halves a step that makes things worse: R's glm goes on.
        for _ in range(_HALVINGS):
            np.dot(design, proposal, odds)
            loss = _deviance(y, odds, mean)
            for j in range(1, k):
                loss += ridge * proposal[j] ** 2
            if ridge == 0 or not started or loss <= losses[fit] * (1 + _TOLERANCE):
                break
            for j in range(k):
                proposal[j] = (proposal[j] + coefficients[fit, j]) / 2
        for j in range(k):
            coefficients[fit, j] = proposal[j]
        settled[place] = abs(loss - losses[fit]) < _TOLERANCE * (loss + 0.1)
        losses[fit] = loss
        no_slopes = -2 * (ones * np.log(ones / n) + (n - ones) * np.log(1 - ones / n))
        runaway = not loss < no_slopes * 1.001
        for i in range(n):
            runaway |= abs(odds[i] - before[i]) > _STILL_MOVING
        diverged[fit] = runaway
    return moving[~settled]


@kernel
def _stretch(
    design: np.ndarray,
    y: np.ndarray,
    odds: np.ndarray,
    coefficients: np.ndarray,
    ridge: float,
    change: np.ndarray,
) -> None:
    """Lengthen a Newton step that falls short, as it does where a target is nearly separable.

    That is a second Newton step, along the line of the first and from its end.
    """
    moves = np.dot(design, change)
    slope, curvature = 0.0, _EPSILON
    for i, move in enumerate(moves):
        chance = _probability(odds[i] + move)
        slope += (y[i] - chance) * move
        curvature += chance * (1 - chance) * move**2
    for j in range(1, len(change)):
        slope -= ridge * (coefficients[j] + change[j]) * change[j]
        curvature += ridge * change[j] ** 2
    factor = 1 + min(max(slope / curvature, 0.0), 2.0)
    for j in range(len(change)):
        change[j] *= factor


@kernel
def probabilities(design: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """Each fit's probability for each row of ``design``, of shape (fits, rows)."""
    result, columns = np.zeros((len(coefficients), len(design))), design.T.copy()
    for fit in range(len(coefficients)):
        row = result[fit]
        for j in range(len(columns)):  # BLAS would round equal rows differently, and break ties
            for i in range(len(row)):
                row[i] += coefficients[fit, j] * columns[j, i]
        for i in range(len(row)):
            row[i] = _probability(row[i])
    return result


@kernel
def _probability(log_odds: float) -> float:
    if abs(log_odds) > _CLIP:
        return _EPSILON if log_odds < 0 else 1 - _EPSILON
    return 1 / (1 + np.exp(-log_odds))


@kernel
def _deviance(y: np.ndarray, odds: np.ndarray, mean: np.ndarray) -> float:
    """Fill ``mean`` with the probabilities, and return -2 times their log-likelihood."""
    total, product = 0.0, 1.0
    for i in range(len(y)):
        mean[i] = _probability(odds[i])
        product *= mean[i] if y[i] else 1 - mean[i]
        if product < 1e-250:  # a logarithm is slow, so take one only before an underflow
            total, product = total + np.log(product), 1.0
    return -2 * (total + np.log(product))


@kernel
def _solve(matrix: np.ndarray, vector: np.ndarray) -> None:
    """Overwrite ``vector`` with the solution of a symmetric system, by Cholesky's method.

    Only the upper triangle is read, and it is overwritten too.
    An unknown that the earlier ones determine is set to 0, so a singular system is no error.
    """
    k = len(vector)
    for j in range(k):
        row, start = matrix[j, j:], matrix[j, j]
        for i in range(j):
            above, factor = matrix[i, j:], matrix[i, j]
            for column in range(len(row)):
                row[column] -= factor * above[column]
            vector[j] -= factor * vector[i]
        scale = 1 / np.sqrt(row[0]) if row[0] > _EPSILON * start else 0.0
        for column in range(len(row)):
            row[column] *= scale
        vector[j] *= scale
    for j in range(k - 1, -1, -1):
        for column in range(j + 1, k):
            vector[j] -= matrix[j, column] * vector[column]
        vector[j] = vector[j] / matrix[j, j] if matrix[j, j] else 0.0
