"""Collect a function's answers, and judge them against fingerprints that do not reveal them."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from basketlab.coursework.watch import library_calls

TOLERANCE = 1e-5
MOST_NUMBERS = 10_000
LONGEST_MESSAGE = 300

#: One call's result as nested lists of numbers, or a sentence on why there is none.
Answer = Any


@dataclass(frozen=True)
class Trial:
    """One task's inputs, with fingerprints of the right answers and of the usual wrong ones.

    Every field is plain JSON, and every list has one entry for each call.
    """

    name: str
    marks: float
    inputs: list[list[Any]]
    shapes: list[list[int]]
    right: list[str]
    mistakes: dict[str, list[str]]

    @property
    def function_name(self) -> str:
        return self.name.replace("-", "_")

    def fault(self, answers: Sequence[Answer]) -> str:
        """What is wrong with the answers, or "" if all are right."""
        pairs = enumerate(zip(answers, self.right, strict=True))
        wrong = [call for call, (answer, right) in pairs if not matches(answer, right)]
        if not wrong:
            return ""
        numeric = [call for call in wrong if not isinstance(answers[call], str)]
        count = f"Wrong on {len(wrong)} of {len(answers)} inputs."
        alike = {hint: list(map(matches, answers, self.mistakes[hint])) for hint in self.mistakes}
        hints = [hint for hint in alike if numeric and all(alike[hint][call] for call in numeric)]
        if hints:
            return f"{count} {max(hints, key=lambda hint: sum(alike[hint]))}"
        first = wrong[0]
        if isinstance(answers[first], str):
            return answers[first]
        return f"{count} {self._general_hint(np.asarray(answers[first], float), first)}"

    def _general_hint(self, values: np.ndarray, call: int) -> str:
        shape = tuple(self.shapes[call])
        if matches(values.T, self.right[call]):
            return "The result is transposed: its rows should be its columns."
        if values.squeeze().shape != np.empty(shape).squeeze().shape:
            return f"One result has shape {values.shape}, where {shape} is due. Check your axes."
        if not np.isfinite(values).all():
            return "One wrong result holds NaN or infinity. See what the task says about 0 / 0."
        return "The shape is right. Work a small case by hand, and read the special cases again."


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
    """Whether the answer has this fingerprint. Rounding may have moved it to the next step."""
    return bool(expected) and any(fingerprint(answer, shift) == expected for shift in (0, -1, 1))


def pack(argument: Any) -> dict[str, Any]:
    """An array, a number or a list of numbers as JSON."""
    array = np.asarray(argument)
    kind = array.dtype.str if isinstance(argument, np.ndarray) else None
    return {"values": array.tolist(), "dtype": kind, "shape": array.shape}


def call_on(function: Callable[..., Any], arguments: Sequence[dict[str, Any]]) -> Answer:
    """Call the function on fresh copies of packed arguments."""
    copies = [np.array(a["values"], a["dtype"]).reshape(a["shape"]) for a in arguments]
    try:
        with np.errstate(divide="ignore", invalid="ignore"):
            pairs = zip(copies, arguments, strict=True)
            result = function(*(copy if a["dtype"] else copy.tolist() for copy, a in pairs))
    except NotImplementedError:
        return "Not attempted: the function raises NotImplementedError."
    except (Exception, SystemExit) as error:
        return f"The function raised {describe(error)}"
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
    return " ".join(f"{type(error).__name__}: {error}"[:LONGEST_MESSAGE].split()).removesuffix(":")
