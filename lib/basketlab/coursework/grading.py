"""Grade a folder of submissions into a gradebook and one feedback file for each."""

import csv
import os
import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from basketlab.coursework.answers import Trial, describe
from basketlab.coursework.marking import Marked, mark
from basketlab.coursework.notebooks import draw_trials, read_cells, rubric_of
from basketlab.errors import InputError, Notice, check_count, check_positive

TIMEOUT = 10.0
MOST_CELLS_LISTED = 20


def grade(
    instructor: Path, submissions: Path, out: Path, seed: int, timeout: float = TIMEOUT
) -> dict[str, Marked]:
    """Write ``gradebook.csv`` and ``feedback/`` into ``out``, a new or empty folder.

    This runs the students' code with your rights. ``seed`` draws the inputs, and ``timeout`` is
    the limit in seconds for one cell, and for all the calls of one task.
    """
    check_count("seed", seed, least=0)
    check_positive("timeout", timeout)
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InputError(f"{out} may hold marks, and is left as it is. Name a new folder.")
    names = _find_notebooks(submissions)
    cells = read_cells(instructor)
    rubric, trials = rubric_of(cells), draw_trials(cells, seed)
    out.mkdir(parents=True, exist_ok=True)

    def mark_file(name: str) -> Marked:
        try:
            return mark(read_cells(submissions / name), trials, timeout)
        except Exception as error:  # whatever one submission does, the batch goes on
            reason = str(error) if isinstance(error, InputError) else describe(error)
            return Marked({trial.name: reason for trial in trials}, {})

    # More notebooks than cores at once would make the time limit unfair.
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with ThreadPoolExecutor(cores) as pool:
        results = dict(zip(names, pool.map(mark_file, names), strict=True))
    _write_gradebook(out / "gradebook.csv", results, trials, rubric)
    for name, marked in results.items():
        path = (out / "feedback" / name).with_suffix(".txt")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_feedback(name, marked, trials, rubric), encoding="utf-8")
    return results


def _find_notebooks(folder: Path) -> list[str]:
    paths = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    clutter = {".ipynb_checkpoints", "__MACOSX", ".DS_Store"}
    paths = [path for path in paths if clutter.isdisjoint(path.parts)]
    names = [path.as_posix() for path in paths if path.suffix == ".ipynb"]
    if not names:
        raise InputError(f"{folder} is not a folder with .ipynb files in it.")
    if others := [_printable(str(path)) for path in paths if path.suffix != ".ipynb"]:
        warnings.warn(f"Not notebooks, so not graded: {', '.join(others)}", Notice, stacklevel=3)
    return names


def _write_gradebook(
    path: Path, results: Mapping[str, Marked], trials: Sequence[Trial], rubric: Mapping[str, float]
) -> None:
    header = ["submission", *(f"{trial.name} /{trial.marks:g}" for trial in trials)]
    header.append(f"automatic /{sum(trial.marks for trial in trials):g}")
    header += [f"rubric: {criterion} /{marks:g}" for criterion, marks in rubric.items()]
    rows: list[list[str | float]] = [[*header, "notes"]]
    for name, marked in results.items():
        earned = [marked.earned(trial) for trial in trials]
        rows.append([name, *earned, sum(earned), *[""] * len(rubric), _notes(marked)])
    # The byte-order mark tells Excel that the file is UTF-8.
    with path.open("x", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_no_formula, r) for r in rows)


def _notes(marked: Marked) -> str:
    """Each distinct fault once, after the tasks that have it, and the number of failed cells."""
    tasks: dict[str, list[str]] = {}
    for name, fault in marked.faults.items():
        tasks.setdefault(fault, []).append(name)
    notes = [f"{', '.join(names)}: {fault}" for fault, names in tasks.items() if fault]
    if marked.problems:
        notes.append(f"Cells that failed: {len(marked.problems)}.")
    return " | ".join(notes)


def _feedback(
    name: str, marked: Marked, trials: Sequence[Trial], rubric: Mapping[str, float]
) -> str:
    earned, total = sum(map(marked.earned, trials)), sum(trial.marks for trial in trials)
    lines = [f"Feedback on {name}", "", f"Automatic marks: {earned:g} of {total:g}"]
    if rubric:
        lines.append(f"Your lecturer gives up to {sum(rubric.values()):g} more, by the rubric.")
    for trial in trials:
        verdict = marked.faults[trial.name] or f"Right on all {len(trial.inputs)} inputs."
        lines += ["", f"{trial.name}: {marked.earned(trial):g} of {trial.marks:g}", f"  {verdict}"]
    if marked.problems:
        lines += ["", f"Cells that failed: {len(marked.problems)}. Text cells are counted too."]
        listed = list(marked.problems.items())[:MOST_CELLS_LISTED]
        lines += [f"  Cell {number}: {problem}" for number, problem in listed]
    return "".join(f"{_printable(line)}\n" for line in lines)


def _no_formula(value: str | float) -> str | float:
    if not isinstance(value, str):
        return value
    text = _printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _printable(text: str) -> str:
    """The text with line breaks and terminal control codes spelled out."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
