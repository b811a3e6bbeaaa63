"""Cross-validation results as curves: against the number of revealed items, or of listed ones."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from basketlab.plots.style import colour, line_style

# The lightness, marker and dashes that tell apart the variants of one model.
_VARIANTS = [(0.2, "o", "--"), (0.64, "s", "-."), (0.42, "^", ":"), (0.1, "v", (0, (5, 3)))]


def against_given(values: pd.DataFrame, ylabel: str) -> Figure:
    """Draw a line for each column of a table whose rows are indexed by (panel, given)."""
    figure, axes = _panels(values.index.unique(0), ylabel)
    styles = _styles(values.columns)
    for title, ax in axes.items():
        panel = values.loc[title]
        for name, column in panel.items():
            ax.plot(column.to_numpy(), **styles[name])
        ax.set_xticks(range(len(panel)), panel.index)
    return _with_legend(figure)


def leads(table: pd.DataFrame, ylabel: str, lines: str = "second", by: str = "dataset") -> Figure:
    """Draw paired differences with their intervals, against the column ``given``.

    ``table`` is as from ``paired``. Its columns ``lines`` and ``by`` name the lines and panels.
    """
    figure, axes = _panels(table[by].unique(), ylabel)
    styles = _styles(table[lines].unique())
    shifts = (np.arange(len(styles)) - (len(styles) - 1) / 2) * 0.09
    for title, ax in axes.items():
        ax.axhline(0, color="#444444", linewidth=0.8)
        for shift, (name, style) in zip(shifts, styles.items(), strict=True):
            rows = table[(table[by] == title) & (table[lines] == name)]
            places, reach = np.arange(len(rows)), rows["high"] - rows["mean"]
            ax.errorbar(places + shift, rows["mean"], reach, **style, linewidth=1.1)
        ax.set_xticks(places, rows["given"])
    return _with_legend(figure)


def trade_offs(curves: pd.DataFrame, models: Iterable[str]) -> Figure:
    """Draw the precision-recall and ROC curves of a table whose rows are indexed by (model, n)."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(7, 3.6))
    for name, style in _styles(models).items():
        left.plot("recall", "precision", data=curves.loc[name], **style)
        right.plot("fpr", "recall", data=curves.loc[name], **style)
    left.set(title="Precision-recall", xlabel="Recall", ylabel="Precision")
    right.set(title="ROC", xlabel="False-positive rate", ylabel="Recall")
    return _with_legend(figure)


def _styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A model has its own style. A variant, as in "SIR cohesion", has a shade of the model's."""
    styles, variants = {}, cycle(_VARIANTS)
    for name in names:
        styles[name] = line_style(name)
        if " " in name:
            lightness, marker, dashes = next(variants)
            shade = sns.set_hls_values(colour(name.split()[0]), l=lightness, s=0.6)
            styles[name] |= {"color": shade, "marker": marker, "linestyle": dashes}
    return styles


def _panels(titles: Any, ylabel: str) -> tuple[Figure, dict[str, Any]]:
    figure, (axes,) = plt.subplots(1, len(titles), figsize=(7, 3.4), squeeze=False)
    for title, ax in zip(titles, axes, strict=True):
        ax.set(title=title, xlabel="Items revealed")
        ax.locator_params(axis="y", nbins=5)
    axes[0].set_ylabel(ylabel, labelpad=8)
    return figure, dict(zip(titles, axes, strict=True))


def _with_legend(figure: Figure) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    columns = len(labels) if len("".join(labels)) < 45 else (len(labels) + 1) // 2
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, handlelength=3)
    return figure
