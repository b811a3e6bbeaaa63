"""Judged claims as HTML that reads well on a phone, in the book and in JupyterLab."""

from html import escape

import pandas as pd
from IPython.display import HTML

COLOURS = {
    "holds": "#0b5d94",
    "fails": "#b8480a",
    "inconclusive": "#6f6f6f",
    "cannot be tested": "#222222",
}


def claim_cards(judged: pd.DataFrame, links: bool = False) -> HTML:
    """Show the result of ``verdicts``. With ``links``, each claim leads to its chapter's page."""
    return HTML("".join(_card(claim.map(escape), links) for _, claim in judged.iterrows()))


def _card(claim: pd.Series, links: bool) -> str:
    colour = COLOURS[claim["verdict"]]
    facts = {
        "Published": claim["published"],
        "Ours": claim["ours"],
        "On stand-in data": claim["stand_in"],
        "Rests on our reconstruction": claim["reconstruction"],
    }
    lines = "".join(f"<br><em>{name}:</em> {text}" for name, text in facts.items() if text)
    evidence = f' <a href="{claim["chapter"]}.html">Evidence</a>' if links else ""
    return (
        f'<div class="claim" style="border-left:4px solid {colour};padding:0 .7em;margin:.9em 0">'
        f'<span style="background:{colour};color:white;padding:.1em .5em;border-radius:3px">'
        f"{claim['verdict']}</span> <strong>{claim['statement']}</strong> ({claim['place']})"
        f"{evidence}{lines}<details><summary>Experiment and rule</summary>"
        f"{claim['experiment']} {claim['rule']}</details></div>"
    )
