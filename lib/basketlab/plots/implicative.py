"""Pictures of implicative rules."""

from importlib.resources import files
from itertools import count

import matplotlib.pyplot as plt
import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from basketlab.errors import InputError


def rule_explorer(n: int, n_a: int, n_b: int, k: int) -> str:
    """HTML in which the reader moves a rule's four counts. It needs no kernel and no network.

    Examples
    --------
    >>> rule_explorer(100, 20, 50, 6)[:47]
    '<rule-explorer n="100" n_a="20" n_b="50" k="6">'
    """
    script = files("basketlab.plots").joinpath("rule_explorer.js").read_text(encoding="utf-8")
    return (
        f'<rule-explorer n="{n:d}" n_a="{n_a:d}" n_b="{n_b:d}" k="{k:d}">'
        f"This figure needs JavaScript.</rule-explorer><script>{script}</script>"
    )


def implication_graph(rules: pd.DataFrame) -> Axes:
    """Draw rules between single items as arrows from left to right, thicker with confidence.

    ``rules`` has the columns of ``mine_rules``. Only rules from a rarer item to a more common one
    are drawn, which leaves no cycle, and none whose ends a chain of other arrows already joins.
    """
    graph = nx.DiGraph()
    for rule in rules[rules["n_a"] < rules["n_b"]].itertuples():
        graph.add_edge(*rule.antecedent, rule.consequent, confidence=rule.confidence)
    if not graph:
        raise InputError("There is no rule to draw. Lower the threshold.")
    graph.remove_edges_from(list(graph.edges - nx.transitive_reduction(graph).edges))
    places = _tree_layout(graph)
    xs, ys = np.array(list(places.values())).T
    ax = plt.subplots(figsize=(8, 0.6 + 0.3 * np.ptp(ys)))[1]
    box = {"boxstyle": "round,pad=0.25", "facecolor": "#eaf3fa", "edgecolor": "#0072B2"}
    texts = {
        item: ax.text(*place, item, ha="right", va="center", size=9, bbox=box, parse_math=False)
        for item, place in places.items()
    }
    for a, b, confidence in graph.edges(data="confidence"):
        arrow = {"arrowstyle": "-|>", "color": "#666666", "linewidth": 4 * confidence, "shrinkB": 9}
        ax.annotate("", (0, 0.5), (1, 0.5), texts[b], texts[a], arrow, zorder=1)
    ax.set(xlim=(xs.min() - 0.5, xs.max() + 0.1), ylim=(ys.max() + 0.5, ys.min() - 0.5))
    ax.set_axis_off()
    return ax


def _tree_layout(graph: nx.DiGraph) -> dict[str, tuple[float, float]]:
    """Put each item a column left of what it implies, and level with the items that imply it."""
    layers = nx.topological_generations(graph.reverse())
    depth = {item: number for number, layer in enumerate(layers) for item in layer}
    places: dict[str, tuple[float, float]] = {}
    rows = count()

    def place(item: str) -> float:
        sources = (a for a in sorted(graph.predecessors(item)) if depth[a] == depth[item] + 1)
        heights = [place(a) for a in sources if a not in places]
        places[item] = -depth[item], (heights[0] + heights[-1]) / 2 if heights else next(rows)
        return places[item][1]

    for item in sorted(item for item in graph if depth[item] == 0):
        place(item)
    return places
