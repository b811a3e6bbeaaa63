"""The book's figures and tables. Needs the ``plots`` extra; no model imports it."""

from basketlab.plots.general import intervals, matrix, table
from basketlab.plots.style import colour, line_style, use_style

__all__ = ["colour", "intervals", "line_style", "matrix", "table", "use_style"]
