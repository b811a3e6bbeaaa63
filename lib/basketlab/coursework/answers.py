"""Collect a function's answers, and compare them by fingerprints that allow for rounding."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from basketlab.coursework.watch import library_calls

TOLERANCE = 1e-5
MOST_NUMBERS = 10_000
LONGEST_MESSAGE = 300
RAISED = "The function raised"

#: One call's result as nested lists of numbers, or a sentence on why there is none.
Answer = Any


def fingerprint(answer: Answer, shift: int = 0) -> str:
    """A hash of the answer's shape and of a weighted sum of its values, in steps of TOLERANCE."""
    if isinstance(answer, str):
        return ""
    values = np.asarray(answer, float).squeeze()
    # arcsinh makes the tolerance relative for large values, and keeps them below the stand-ins.
    flat = np.nan_to_num(np.arcsinh(values.ravel()), nan=1e3, posinf=2e3, neginf=-2e3)
    # RandomState's stream is frozen, so a student's NumPy need not be the lecturer's.
    weights = np.random.RandomState(0).uniform(1, 2, flat.size)
    step = round(float(flat @ weights) / TOLERANCE) + shift
    return hashlib.sha256(f"{values.shape if flat.size else 0} {step}".encode()).hexdigest()[:12]


def matches(answer: Answer, expected: str) -> bool:
    """Whether the answer has one of the fingerprints in ``expected``, which spaces set apart."""
    # Rounding may have moved it to the next step.
    return any(fingerprint(answer, shift) in expected.split() for shift in (0, -1, 1))


def with_sorted_rows(answer: Answer) -> Answer:
    """A table with its rows in one fixed order. Anything else stays as it is."""
    return sorted(answer) if np.ndim(answer) == 2 else answer


def pack(argument: Any) -> dict[str, Any]:
    """An array, a number or a list of numbers as JSON."""
    array = np.asarray(argument)
    kind = array.dtype.str if isinstance(argument, np.ndarray) else None
    return {"values": array.tolist(), "dtype": kind, "shape": array.shape}


def unpack(argument: dict[str, Any]) -> Any:
    """A fresh copy of what was packed."""
    copy = np.array(argument["values"], argument["dtype"]).reshape(argument["shape"])
    return copy if argument["dtype"] else copy.tolist()


def call_on(function: Callable[..., Any], arguments: Sequence[dict[str, Any]]) -> Answer:
    """Call the function on fresh copies of packed arguments."""
    try:
        with np.errstate(divide="ignore", invalid="ignore"):
            result = function(*map(unpack, arguments))
    except NotImplementedError:
        return "Not attempted: the function raises NotImplementedError."
    except (Exception, SystemExit) as error:
        return f"{RAISED} {describe(error)}"
    if result is None:
        return "The function returned nothing. Return the result; do not print it."
    try:
        values = np.asarray(result.toarray() if hasattr(result, "toarray") else result, float)
    except (TypeError, ValueError, OverflowError):
        return f"The result, a {type(result).__name__}, is not a number or an array of numbers."
    if values.size > MOST_NUMBERS:
        return f"The result holds {values.size:,} numbers, far more than are due."
    return values.tolist()


def attempt(function: Callable[..., Any], inputs: Sequence[Any]) -> list[Answer]:
    """A student's answers, none of which counts if the library helped to compute any."""
    with library_calls() as used:
        answers = [call_on(function, arguments) for arguments in inputs]
    refusal = "The function uses basketlab, and the task is to write it yourself."
    return [refusal] * len(inputs) if used else answers


def describe(error: BaseException) -> str:
    """An exception in one short line."""
    # For an unclosed bracket, Python raises a private kind of SyntaxError.
    name = next(kind.__name__ for kind in type(error).__mro__ if kind.__name__[0] != "_")
    return " ".join(f"{name}: {error}"[:LONGEST_MESSAGE].split()).removesuffix(":")
