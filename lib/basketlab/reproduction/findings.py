"""Names for the figures that the front page quotes. The chapters' own functions work them out."""

import pandas as pd

from basketlab.reproduction import thesis
from basketlab.reproduction.ours import stack_gains, stacked_trial
from basketlab.reproduction.ours.stacked import EQUAL_WEIGHTS
from basketlab.reproduction.paper import figures


def headline_figures(card: pd.DataFrame) -> dict[str, float]:
    """Each figure under the name by which the front page asks for it.

    ``card`` is the book's scorecard.
    """
    return _counts(card) | figures.milk() | _blends() | _thesis() | _stacked() | _stack()


def _counts(card: pd.DataFrame) -> dict[str, float]:
    verdicts = ("reproduced", "inconclusive", "not reproduced", "contradicted", "cannot be tested")
    counts = {name.replace(" ", "_"): (card["verdict"] == name).sum() for name in verdicts}
    robust = (card["verdict"] == "reproduced") & (card["elsewhere"] == "robust")
    return counts | {"claims": len(card), "robust": robust.sum()}


def _blends() -> dict[str, float]:
    gains = figures.mild_gains()["mean"].sort_index()
    level = figures.level()
    return {
        "pearson_gain": gains["Households", "pearson_score"].max(),
        "pearson_gain_courses": gains["Courses", "pearson_score"].max(),
        "forest_loss": -gains["Households", "rf_rsq_score"].min(),
        "forest_gain_films": gains["MovieLens, most active", "rf_rsq_score"].max(),
        "popular_level": level["popular"],
        "best_level": level["best"],
    }


def _thesis() -> dict[str, float]:
    over_defaults = thesis.sir_over_rules("package defaults")["MSWeb"]
    outcomes = thesis.against_each_kind()
    wins = (outcomes == "ahead").sum()
    return {
        "sir_lead_new": over_defaults.iloc[0],
        "sir_lead_known": over_defaults.iloc[-1],
        "sir_matched_gap": thesis.sir_over_rules("matched").abs().max(),
        "rival_claims": len(outcomes),
        "wins_over_defaults": wins["package defaults"],
        "wins_over_tuned": wins["tuned"],
    }


def _stacked() -> dict[str, float]:
    households, retail = (stacked_trial.gains(name)["mean"] for name in stacked_trial.TESTED_ON)
    return {
        "stacked_households": households[stacked_trial.BEST_OF_TWELVE, "Mean"],
        "stacked_retail": retail[stacked_trial.BEST_OF_TWELVE, "Mean"],
        "stacked_over_equal": max(gain[EQUAL_WEIGHTS, "Mean"] for gain in (households, retail)),
    }


def _stack() -> dict[str, float]:
    gains = stack_gains.recorded().loc[stack_gains.BEST_SINGLE]
    is_short = gains.index.get_level_values("users") == "Short"
    return {
        "stack_gain": stack_gains.mean_gain(gains[gains["new"]])["mean"],
        "stack_gain_developed": stack_gains.mean_gain(gains[~gains["new"]])["mean"],
        "stack_worst": gains.loc[~is_short, "mean"].min(),
        "stack_worst_short": gains.loc[is_short, "mean"].min(),
    }
