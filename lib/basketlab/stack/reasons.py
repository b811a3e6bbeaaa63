"""Stack's evidence in a few words."""

import numpy as np
import pandas as pd
from scipy import sparse

from basketlab.data.labels import with_names
from basketlab.data.times import Times
from basketlab.recommender.base import Recommender
from basketlab.stack.forecast import Outlook, Regression
from basketlab.stack.signs import HABIT_SIGNS, ITEM_SIGNS, USER_SIGNS
from basketlab.stack.strengths import seen_by
from basketlab.stack.tastes import Tastes


def reason_of(member: Recommender, history: sparse.csr_array, column: int) -> str:
    """One member's own explanation, for a history with its columns in order of popularity."""
    if column >= len(member.items_):
        return "no evidence"
    if isinstance(member, Tastes):
        return "suits the tastes of similar users"
    table = member._explain(seen_by(member, history), column)
    table = with_names(table, member.items_, member.catalogue_.names)
    if table.empty:
        return "no evidence"
    if "antecedent" in table:
        premises = table["antecedent_names" if "antecedent_names" in table else "antecedent"]
        return "goes with " + " + ".join(premises.iloc[0])
    if "neighbour" in table:
        return f"held by {len(table):,} similar user(s)"
    if "share" in table:
        return f"popular with {table['users'].iloc[0]:,} user(s)"
    helpful = table["name" if "name" in table else "item"][table["contribution"] > 0]
    return "goes with " + " and ".join(helpful[:2]) if len(helpful) else "often held"


def forecast_reasons(
    outlook: Outlook,
    regressions: list[Regression],
    history: sparse.csr_array,
    times: Times,
    item: int,
) -> pd.DataFrame:
    """The terms of one forecast's log-odds. An item that missed the shortlist has none."""
    is_new = item not in history.indices
    candidates = outlook.candidates(history, times)[is_new]
    if item not in candidates.items:
        return pd.DataFrame(columns=["evidence", "because", "log_odds"])
    market = outlook.market
    sales = (
        f"{market.recent[item]:,.0f} buyer(s) of late, with older ones fading",
        f"{market.buyers[item]:,} buyer(s) in all",
        f"{market.repeats[item]:,.0f} repeat purchase(s) in all",
    )
    because = dict(zip(ITEM_SIGNS, sales, strict=True))
    if is_new:
        seen = history[:, outlook.head].sorted_indices()
        column = int(np.flatnonzero(outlook.head == item)[0])
        because |= {name: reason_of(each, seen, column) for name, each in outlook.members.items()}
    else:
        own = times.take(np.flatnonzero(history.indices == item))
        habit = (
            f"bought {own.counts[0]:,} time(s)",
            f"last on {own.last[0].astype('datetime64[D]')}",
        )
        because |= dict(zip(HABIT_SIGNS, habit, strict=True))
    regression = regressions[is_new]
    (values,) = regression.terms(candidates.signs[candidates.items == item])
    terms = pd.Series(values, [*ITEM_SIGNS, *USER_SIGNS, *list(because)[len(ITEM_SIGNS) :]])
    base = regression.base + terms[list(USER_SIGNS)].sum()
    terms = terms[list(because)].sort_values(ascending=False, kind="stable")
    rows = [(name, because[str(name)], term) for name, term in terms.items()]
    rows.append(
        ("Base rate", f"this user, for a typical {'new item' if is_new else 'repeat'}", base)
    )
    return pd.DataFrame(rows, columns=["evidence", "because", "log_odds"])
