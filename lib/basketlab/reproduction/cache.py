"""Share an experiment's result between chapters, for as long as nothing behind it changes."""

import ast
import hashlib
import inspect
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache, wraps
from importlib.metadata import version
from importlib.util import resolve_name
from pathlib import Path

import joblib
from filelock import FileLock

from basketlab.data.datasets import FOLDER, IN_CHECKOUT, PACKAGE

NUMERICAL_PACKAGES = (
    "numpy", "scipy", "pandas", "numba", "scikit-learn", "statsmodels", "implicit", "mlxtend",
)  # fmt: skip


def experiment[**Arguments, Result](
    run: Callable[Arguments, Result],
) -> Callable[Arguments, Result]:
    """Keep ``run``'s results on disk, under its arguments and the fingerprint of its module."""

    @wraps(run)
    def cached(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        # After an edit, a running kernel may hold code that the fingerprint does not describe.
        last_edit = max(path.stat().st_mtime for path in _inputs(run.__module__))
        if last_edit > sys.modules[PACKAGE.name]._imported_at:
            return run(*args, **kwargs)
        folder = _folder() / fingerprint(run.__module__)
        remembered = joblib.Memory(folder, verbose=0).cache(run, ignore=_not_affecting_results(run))
        call = joblib.hash((run.__qualname__, args, kwargs))
        # A second notebook waits for the first one's result.
        with FileLock(folder / f"{call}.lock"):
            return remembered(*args, **kwargs)

    return cached


@cache
def fingerprint(module: str = "basketlab") -> str:
    """A digest of the code that ``module`` can reach, the data and the numerical packages."""
    digest = hashlib.sha256(" ".join(map(version, NUMERICAL_PACKAGES)).encode())
    for path in _inputs(module):
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]


@cache
def _inputs(module: str) -> list[Path]:
    """The data files, and the source of ``module`` and of all that it imports, at any depth."""
    # A reader's own module may use any part of the library.
    waiting = _files_of(module) or list(PACKAGE.rglob("*.py"))
    found = set()
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            waiting += _files_imported_by(path)
    data = [path for path in FOLDER.iterdir() if path.suffix in (".csv", ".gz", ".parquet")]
    return sorted([*found, *data])


@cache
def _files_imported_by(path: Path) -> list[Path]:
    return [file for name in _imported_by(path) for file in _files_of(name)]


def _files_of(module: str) -> list[Path]:
    if module.split(".")[0] != PACKAGE.name:
        return []
    stem = PACKAGE.parent.joinpath(*module.split("."))
    candidates = stem.with_suffix(".py"), stem / "__init__.py", stem / "__init__.pyi"
    return [path for path in candidates if path.is_file()]


def _imported_by(path: Path) -> Iterator[str]:
    package = ".".join(path.parent.relative_to(PACKAGE.parent).parts)
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parent = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                child = f"{parent}.{alias.name}"
                yield child if _files_of(child) else parent


def _not_affecting_results(run: Callable[..., object]) -> list[str]:
    return ["n_jobs"] if "n_jobs" in inspect.signature(run).parameters else []


def _folder() -> Path:
    import pooch

    default = FOLDER.parent / "_build" if IN_CHECKOUT else pooch.os_cache("basketlab")
    return Path(os.environ.get("BASKETLAB_CACHE", default)) / "experiments"
