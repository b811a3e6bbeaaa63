"""What notebooks call: ``task`` in the instructor's, ``check`` and ``load_checks`` in the copy."""

import base64
import json
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from basketlab.coursework.answers import Trial, attempt, call_on, fingerprint, matches, pack
from basketlab.errors import InputError, check_choice, check_positive

FEWEST_CALLS = 10
MOST_CALLS = 100


@dataclass(frozen=True)
class Task:
    """A model answer, a way to draw its inputs, and wrong answers under their hints."""

    name: str
    solution: Callable[..., Any]
    marks: float
    inputs: Callable[[np.random.Generator], tuple[Any, ...]]
    mistakes: Mapping[str, Callable[..., Any]]

    def draw(self, seed: int | None) -> Trial:
        """Draw inputs until they expose a constant answer and each mistake.

        ``None`` gives the practice inputs, from a stream that no seed gives.
        """
        rng = np.random.default_rng(
            [zlib.crc32(self.name.encode()), 0 if seed is None else seed + 1]
        )
        trial = Trial(self.name, self.marks, [], [], [], {hint: [] for hint in self.mistakes})
        unexposed, varies = list(self.mistakes), False
        while len(trial.inputs) < MOST_CALLS:
            arguments = [pack(argument) for argument in self.inputs(rng)]
            right = call_on(self.solution, arguments)
            if isinstance(right, str):
                raise InputError(f"The model answer to {self.name} fails. {right}")
            trial.inputs.append(arguments)
            trial.shapes.append(list(np.shape(right)))
            trial.right.append(fingerprint(right))
            varies = varies or not matches(right, trial.right[0])
            for hint, mistake in self.mistakes.items():
                wrong = fingerprint(call_on(mistake, arguments))
                trial.mistakes[hint].append(wrong)
                if hint in unexposed and wrong and not matches(right, wrong):
                    unexposed.remove(hint)
            if len(trial.inputs) >= FEWEST_CALLS and varies and not unexposed:
                return trial
        culprit = f"the mistake {unexposed[0]!r}" if varies else "a constant"
        raise InputError(
            f"No input to {self.name} gets different numbers from the model answer and from "
            f"{culprit}. Vary the inputs more."
        )


#: Filled by the notebook that this process runs.
TASKS: dict[str, Task] = {}
PRACTICE: dict[str, Trial] = {}


def task(
    solution: Callable[..., Any],
    *,
    marks: float,
    inputs: Callable[[np.random.Generator], tuple[Any, ...]],
    mistakes: Mapping[str, Callable[..., Any]] | None = None,
) -> None:
    """Declare a task, in a cell of the instructor's notebook that is tagged ``instructor``.

    Parameters
    ----------
    solution : function
        The model answer, which returns a number or an array. The task takes its name, with
        hyphens for underscores.
    marks : float
        Earned by being right on every input.
    inputs : function
        Takes a NumPy ``Generator``; returns one call's arguments as a tuple of arrays, numbers
        and lists of numbers.
    mistakes : dict of str to function, optional
        Wrong implementations, each under the hint for a student whose answers agree with it.

    Examples
    --------
    >>> def item_counts(matrix):
    ...     return matrix.sum(axis=0)
    >>> task(
    ...     item_counts,
    ...     marks=2,
    ...     inputs=lambda rng: (rng.integers(0, 2, (5, 3)),),
    ...     mistakes={"Items are columns.": lambda matrix: matrix.sum(axis=1)},
    ... )
    >>> check("item-counts", item_counts)
    item-counts: right on all 10 practice inputs.
    """
    name = solution.__name__.replace("_", "-")
    declared = Task(name, solution, check_positive("marks", marks), inputs, mistakes or {})
    PRACTICE[name] = declared.draw(None)
    TASKS[name] = declared


def check(name: str, answer: Callable[..., Any]) -> None:
    """Try your function on a task's practice inputs, and print a verdict with a hint.

    Parameters
    ----------
    name : str
        The task.
    answer : function
        It may return a number, list, tuple, array, Series or DataFrame. Labels are ignored.

    Examples
    --------
    >>> def basket_sizes(matrix):
    ...     return matrix.sum(axis=1)
    >>> task(basket_sizes, marks=1, inputs=lambda rng: (rng.integers(0, 2, (5, 3)),))
    >>> check("basket-sizes", lambda matrix: None)
    basket-sizes: not yet. The function returned nothing. Return the result; do not print it.
    """
    if not PRACTICE:
        print("No checks are loaded. Run the first code cell of your assignment.")
        return
    trial = PRACTICE[check_choice("task", name, PRACTICE)]
    if not callable(answer):
        print(f'Pass the function, not its result: check("{name}", {trial.function_name}).')
    elif fault := trial.fault(attempt(answer, trial.inputs)):
        print(f"{name}: not yet. {fault}")
    else:
        print(f"{name}: right on all {len(trial.inputs)} practice inputs.")
        if getattr(answer, "__name__", "") != trial.function_name:
            print(f"To earn its marks, it must be named {trial.function_name}.")


def load_checks(packed: str) -> None:
    """Load an assignment's practice inputs and hints. The student's copy begins with this call."""
    try:
        trials = [Trial(**one) for one in json.loads(zlib.decompress(base64.b64decode(packed)))]
    except (ValueError, zlib.error):
        raise InputError("This cell was edited. Copy it from a fresh assignment.") from None
    for trial in trials:
        PRACTICE[trial.name] = trial
        print(f"{trial.name}: {trial.marks:g} marks")


def pack_checks(trials: Sequence[Trial]) -> str:
    """The text that :func:`load_checks` reads."""
    text = json.dumps([vars(trial) for trial in trials])
    return base64.b64encode(zlib.compress(text.encode(), 9)).decode()
