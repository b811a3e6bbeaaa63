"""Sphinx extension: how the notebooks run during a build."""

import os
from typing import Any

# These gather the chapters' experiments. Read last, they find every result already computed.
SUMMARIES = ("notebooks/guide", "notebooks/scorecard")


def setup(app: Any) -> dict[str, bool]:
    os.environ["TQDM_DISABLE"] = "1"
    app.connect("env-get-outdated", every_page)
    app.connect("env-before-read-docs", summaries_last)
    return {"parallel_read_safe": False}


def every_page(_app: Any, environment: Any, *_: Any) -> list[str]:
    """Sphinx cannot see that a change to the library or the data outdates a page."""
    return list(environment.found_docs)


def summaries_last(_app: Any, _environment: Any, pages: list[str]) -> None:
    pages.sort(key=lambda page: page in SUMMARIES)
