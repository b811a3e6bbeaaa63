"""Learn how far to trust each model, given the history, from questions with known answers."""

from typing import NamedTuple

import numpy as np
from scipy import optimize

#: The sum of the models' weights before any learning, shared equally among them.
PRIOR_TOTAL = 4.0
#: How strongly the coefficients are pulled towards that prior, counted in questions.
PENALTY = 9.0


class Examples(NamedTuple):
    """Questions, each a history with a shortlist of candidates.

    Attributes
    ----------
    context : ndarray of shape (n_questions, n_context)
    strengths : ndarray of shape (n_questions, n_candidates, n_models)
    gains : ndarray of shape (n_questions, n_candidates)
        What finding each candidate is worth; 0 unless it was hidden.
    real : ndarray of shape (n_questions, n_candidates)
        False where a short list is padded.
    """

    context: np.ndarray
    strengths: np.ndarray
    gains: np.ndarray
    real: np.ndarray


class Trust(NamedTuple):
    """The models' weights, as a linear function of the context.

    A context beyond the range that was seen, ``low`` to ``high``, counts as its nearest end.
    """

    intercepts: np.ndarray
    slopes: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def weights(self, context: np.ndarray) -> np.ndarray:
        """An array of shape (n_histories, n_models)."""
        return self.intercepts + np.einsum(
            "hc,cm->hm", context.clip(self.low, self.high), self.slopes
        )


def equal_trust(n_models: int) -> Trust:
    """The prior: the same weight for every model and history."""
    none = np.zeros(2 + n_models)
    return Trust(np.full(n_models, PRIOR_TOTAL / n_models), np.outer(none, none[2:]), none, none)


def learn_trust(examples: Examples) -> Trust:
    """Maximise the softmax likelihood of the hidden items within their shortlists.

    The loss is convex, so Newton's method finds its one minimum in a few steps.
    """
    context, strengths, gains, real = examples
    mean, spread = context.mean(axis=0), context.std(axis=0) + 0.1
    design = np.column_stack([np.ones(len(context)), (context - mean) / spread])
    prior = np.zeros((design.shape[1], strengths.shape[2]))
    prior[0] = equal_trust(strengths.shape[2]).intercepts
    gains = gains / gains.sum(axis=1).mean()
    totals, found = gains.sum(axis=1), (gains[:, None] @ strengths)[:, 0]
    pairs = (totals[:, None, None] * design[:, :, None] * design[:, None]).reshape(len(design), -1)
    padding = np.where(real, 0.0, -np.inf)

    def softmax(change: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """Each candidate's chance, the strengths expected under them, and the loss."""
        weights = design @ (prior + change.reshape(prior.shape))
        scores = (strengths @ weights[:, :, None])[:, :, 0] + padding
        top = scores.max(axis=1)
        chances = np.exp(scores - top[:, None])
        sums = chances.sum(axis=1)
        chances /= sums[:, None]
        loss = totals @ (top + np.log(sums)) - np.vdot(found, weights)
        return chances, (chances[:, None] @ strengths)[:, 0], loss

    def loss_and_gradient(change: np.ndarray) -> tuple[float, np.ndarray]:
        _, expected, loss = softmax(change)
        gradient = design.T @ (totals[:, None] * expected - found)
        return loss + PENALTY * change @ change / 2, gradient.ravel() + PENALTY * change

    def hessian(change: np.ndarray) -> np.ndarray:
        chances, expected, _ = softmax(change)
        covariances = (strengths * chances[:, :, None]).transpose(0, 2, 1) @ strengths
        covariances -= expected[:, :, None] * expected[:, None]
        blocks = (pairs.T @ covariances.reshape(len(design), -1)).reshape(np.repeat(prior.shape, 2))
        return blocks.swapaxes(1, 2).reshape(prior.size, -1) + PENALTY * np.eye(prior.size)

    options = {"initial_trust_radius": 10.0, "gtol": 0.05}
    change = optimize.minimize(
        loss_and_gradient, np.zeros(prior.size), (), "trust-exact", True, hessian, options=options
    ).x
    coefficients = prior + change.reshape(prior.shape)
    slopes = coefficients[1:] / spread[:, None]
    return Trust(coefficients[0] - mean @ slopes, slopes, context.min(axis=0), context.max(axis=0))
