"""Splits, metrics, cross-validation and paired comparisons."""

from basketlab.evaluation.compare import mean_intervals, paired

__all__ = ["mean_intervals", "paired"]
