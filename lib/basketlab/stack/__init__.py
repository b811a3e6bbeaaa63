"""The stacked recommender, which learns how to combine the others."""

from basketlab.stack.model import Stack

__all__ = ["Stack"]
