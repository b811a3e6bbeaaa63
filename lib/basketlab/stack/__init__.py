"""The stacked recommender, which learns how to combine the others."""

from basketlab.stack.lookalikes import Lookalikes
from basketlab.stack.model import Stack
from basketlab.stack.sharp_iir import SharpIIR

__all__ = ["Lookalikes", "SharpIIR", "Stack"]
