"""Notice when the library does a student's work, under whatever name it is called."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import FrameType
from typing import Any

COURSEWORK = f"{Path(__file__).parent}{os.sep}"
LIBRARY = f"{Path(__file__).parents[1]}{os.sep}"


@contextmanager
def library_calls() -> Iterator[set[str]]:
    """Gather the names of the library's functions that run during the ``with`` block."""
    used: set[str] = set()

    def note(frame: FrameType, event: str, _: object) -> None:
        file = frame.f_code.co_filename if event == "call" else ""
        if file.startswith(LIBRARY) and not file.startswith(COURSEWORK):
            used.add(frame.f_code.co_name)

    # A profiler does not see compiled code, so each kernel reports its own calls meanwhile.
    def call_kernel(kernel: Any, *args: Any, **kwargs: Any) -> Any:
        used.add(kernel.__name__)
        return super(type(kernel), kernel).__call__(*args, **kwargs)

    with ExitStack() as undo:
        for kernel in _loaded_kernels():
            undo.callback(setattr, kernel, "__class__", type(kernel))
            kernel.__class__ = type("Watched", (type(kernel),), {"__call__": call_kernel})
        undo.callback(threading.setprofile, threading.getprofile())
        undo.callback(sys.setprofile, sys.getprofile())
        threading.setprofile(note)
        sys.setprofile(note)
        yield used


def _loaded_kernels() -> set[Any]:
    modules = [
        module for name, module in sys.modules.copy().items() if name.startswith("basketlab.")
    ]
    return {value for module in modules for value in vars(module).values() if _is_kernel(value)}


def _is_kernel(value: object) -> bool:
    return type(value).__name__ == "CPUDispatcher"  # by name, so that Numba need not be imported
