"""Share an experiment's result between chapters, for as long as nothing behind it changes."""

import hashlib
import inspect
import os
from collections.abc import Callable
from functools import cache, wraps
from importlib.metadata import version
from pathlib import Path
from typing import ParamSpec, TypeVar

import joblib

import basketlab
from basketlab.data.datasets import FOLDER, IN_CHECKOUT, PACKAGE

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

NUMERICAL_PACKAGES = (
    "numpy", "scipy", "pandas", "numba", "scikit-learn", "statsmodels", "implicit", "mlxtend",
)  # fmt: skip


@cache
def fingerprint() -> str:
    """A digest of the library's code, the data files and the numerical packages' versions."""
    digest = hashlib.sha256(" ".join(map(version, NUMERICAL_PACKAGES)).encode())
    for path in _sources():
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


def experiment(run: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Keep ``run``'s results on disk, under its arguments and the current fingerprint."""

    @wraps(run)
    def cached(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        # After an edit, a running kernel may hold code that the fingerprint does not describe.
        if any(path.stat().st_mtime > basketlab._imported_at for path in _sources()):
            return run(*args, **kwargs)
        memory = joblib.Memory(_folder() / fingerprint(), verbose=0)
        return memory.cache(run, ignore=_not_affecting_results(run))(*args, **kwargs)

    return cached


def _sources() -> list[Path]:
    return sorted([*PACKAGE.rglob("*.py"), *FOLDER.rglob("*.csv*")])


def _not_affecting_results(run: Callable[..., object]) -> list[str]:
    return ["n_jobs"] if "n_jobs" in inspect.signature(run).parameters else []


def _folder() -> Path:
    import pooch

    default = FOLDER.parent / "_build" if IN_CHECKOUT else pooch.os_cache("basketlab")
    return Path(os.environ.get("BASKETLAB_CACHE", default)) / "experiments"
