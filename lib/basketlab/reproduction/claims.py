"""What a claim is, and the rules that turn evidence into a verdict."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd


class Verdict(StrEnum):
    HOLDS = "holds"
    FAILS = "fails"
    INCONCLUSIVE = "inconclusive"
    UNTESTABLE = "cannot be tested"


@dataclass(frozen=True)
class Finding:
    """A verdict, and our figure with its interval (or the reason why there is none)."""

    verdict: Verdict
    ours: str


@dataclass(frozen=True)
class Claim:
    """One statement of a source, with the rule that judges it.

    Attributes
    ----------
    key : str
        A short unique name, such as ``"paper-rf-rsq-case-1"``.
    place : str
        Where the source says it.
    statement : str
        The claim, in our words.
    published : str
        The source's figure, or that it gives none.
    experiment, rule : str
        What is run, and what result counts as holding or failing.
    chapter : str
        The notebook with the evidence, without ``.ipynb``.
    judge : callable
        Runs the experiment and applies the rule.
    stand_in : str
        The data that stand in for the source's, if any do.
    reconstruction : str
        The formula of ours on which the verdict rests, if it rests on one.
    """

    key: str
    place: str
    statement: str
    published: str
    experiment: str
    rule: str
    chapter: str
    judge: Callable[[], Finding]
    stand_in: str = ""
    reconstruction: str = ""


ALL_AHEAD = (
    "Holds if every corrected 95% interval is on the claimed side of 0; fails if any is on the "
    "other side, or if a difference is exactly 0 for every unit; otherwise inconclusive."
)


def all_ahead(
    differences: pd.DataFrame, digits: int = 4, where: Callable[[pd.Series], str] | None = None
) -> Finding:
    """Judge by the rule ``ALL_AHEAD`` that each row of a ``paired`` table is above 0.

    The figure is the comparison that tells most against the claim; ``where`` describes its row.
    """
    ahead, refuted = differences["low"] > 0, differences["high"] <= 0
    verdict = Verdict.HOLDS if ahead.all() else Verdict.INCONCLUSIVE
    worst = differences.iloc[np.lexsort((differences["mean"], ahead, ~refuted))[0]]
    figure = interval_text(worst, digits) + (f" {where(worst)}" if where else "")
    if len(differences) > 1:
        figure = (
            f"ahead in {ahead.sum()} of {len(differences)} comparisons, behind or exactly level in "
            f"{refuted.sum()}; least favourable {figure}"
        )
    return Finding(Verdict.FAILS if refuted.any() else verdict, figure)


def whether(condition: bool, ours: str) -> Finding:
    """Judge a claim that involves no sampling error."""
    return Finding(Verdict.HOLDS if condition else Verdict.FAILS, ours)


def untestable(reason: str) -> Callable[[], Finding]:
    """The judge of a claim that no experiment of ours can reach."""
    return lambda: Finding(Verdict.UNTESTABLE, reason)


def interval_text(row: pd.Series, digits: int = 4) -> str:
    """A row's ``mean``, ``low`` and ``high`` as ``+0.0050 [+0.0021, +0.0079]``."""
    mean, low, high = (f"{row[column]:+.{digits}f}" for column in ("mean", "low", "high"))
    return f"{mean} [{low}, {high}]"


def verdicts(claims: Iterable[Claim], chapter: str | None = None) -> pd.DataFrame:
    """Judge the claims, or those of one chapter: a row each, with all that the claim records."""
    rows = []
    for claim in claims:
        if chapter in (None, claim.chapter):
            record = {name: value for name, value in vars(claim).items() if name != "judge"}
            finding = claim.judge()
            rows.append(record | {"verdict": str(finding.verdict), "ours": finding.ours})
    return pd.DataFrame(rows).set_index("key")
