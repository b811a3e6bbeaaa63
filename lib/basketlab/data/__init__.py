"""Interactions, the file readers and the shipped data sets."""

from basketlab.data import datasets

__all__ = ["datasets"]
