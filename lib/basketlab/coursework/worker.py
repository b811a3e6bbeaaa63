"""The process in which one notebook runs. It is told inputs, and never what is expected."""

import json
import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection
from typing import Any

import matplotlib
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magics import ScriptMagics
from IPython.utils.text import SList
from threadpoolctl import threadpool_limits
from tqdm.std import tqdm
from traitlets.config import Config

from basketlab import coursework
from basketlab.coursework.answers import attempt, describe
from basketlab.coursework.checks import TASKS
from basketlab.coursework.runner import CAN_CONFINE
from basketlab.errors import InputError

LARGEST_FILE = 100 * 2**20


class Shell(InteractiveShell):
    """IPython with no screen, and with no shell commands: a stray ``%pip`` installs nothing."""

    def _skip(self, *args: Any, **kwargs: Any) -> None:
        pass

    system = system_piped = system_raw = showtraceback = showsyntaxerror = _skip

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList | str:
        return SList() if split else ""

    def init_magics(self) -> None:
        super().init_magics()
        # These start their programs themselves, without `system` or `getoutput`.
        scripts = ScriptMagics(self)
        self.register_magics(scripts)  # now, or IPython would do it later, over the stand-ins
        for name in ["script", "cmd", *scripts.script_magics]:
            self.register_magic_function(lambda line, cell: None, "cell", name)
        self.set_hook("editor", Shell._skip)
        self.set_hook("show_in_pager", Shell._skip)

    def enable_matplotlib(self, gui: Any = None) -> tuple[None, str]:
        return None, "agg"

    def run(self, source: str) -> str:
        """Run a cell, and describe its error if it has one."""
        result = self.run_cell(source, silent=True)
        error = result.error_before_exec or result.error_in_exec
        return describe(error) if error else ""

    def answer(self, name: str, inputs: list[Any]) -> list[Any]:
        """Call one of the notebook's functions on each input."""
        function = self.user_ns.get(name)
        if not callable(function):
            return [f"When the notebook ends, it has no function named {name}."] * len(inputs)
        return attempt(function, inputs)

    def draw(self, seed: int | None) -> list[dict[str, Any]] | str:
        """The trials of an instructor's notebook, or why they cannot be drawn."""
        try:
            return [vars(task.draw(seed)) for task in TASKS.values()]
        except InputError as error:
            return str(error)


def serve(connection: Connection, folder: str) -> None:
    """Answer requests, each the name and arguments of one of :class:`Shell`'s methods."""
    if CAN_CONFINE:
        _confine()
    os.chdir(folder)
    sys.argv = [""]  # it held the seed
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    threadpool_limits(1)  # the other cores have notebooks of their own
    matplotlib.use("agg")
    shell = Shell.instance(ipython_dir=folder, config=Config(HistoryManager={"enabled": False}))
    coursework.check = shell._skip  # practice earns nothing, and would repeat an endless loop
    connection.send_bytes(b"null")
    while True:
        method, *arguments = connection.recv()
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            reply = getattr(shell, method)(*arguments)
        except KeyboardInterrupt:
            reply = None
        # An interrupt that comes a moment too late must not hit the next request.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        connection.send_bytes(json.dumps(reply).encode())


def _confine() -> None:
    import resource  # Windows has no such module

    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGEST_FILE, LARGEST_FILE))
    os.setsid()  # so that whatever the notebook starts can be ended with it
    tqdm.set_lock(threading.RLock())  # its own lock would be reported as leaked when we are killed
    threading.Thread(target=_end_with_grader, daemon=True).start()


def _end_with_grader() -> None:
    if grader := multiprocessing.parent_process():
        grader.join()
        os.killpg(0, signal.SIGKILL)
