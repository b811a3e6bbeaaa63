"""The students' pack: the library, the chapters and the assignments without their solutions."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

import basketlab
from publishing import editions, runs
from publishing.contents import ROOT, chapters

WHEEL = f"basketlab-{basketlab.__version__}-py3-none-any.whl"
_README = f"""\
With Python 3.13 or 3.14, run these two commands in this folder:

    python -m pip install jupyterlab "./{WHEEL}[notebooks]"
    jupyter lab start-here.ipynb
"""


def write(archive: Path) -> None:
    """Write the pack to ``archive``, whose name ends in .zip."""
    with TemporaryDirectory() as scratch:
        _fill(Path(scratch, "basketlab"))
        shutil.make_archive(str(archive.with_suffix("")), "zip", scratch)


def _fill(folder: Path) -> None:
    for name in ("chapters", "assignments"):
        (folder / name).mkdir(parents=True)
    _python("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, ROOT)
    (folder / "README.txt").write_text(_README, encoding="utf-8")
    for chapter in chapters():
        edition = editions.readers_edition(
            chapter, runs.executed(chapter), f"../{WHEEL}[notebooks]"
        )
        nbformat.write(edition, folder / "chapters" / chapter.source.name)
    links = []
    for assignment in sorted((ROOT / "assignments").glob("*.ipynb")):
        handout = f"assignments/{assignment.name}"
        _python("basketlab.coursework", "handout", assignment, folder / handout)
        links.append(f"[{assignment.stem}]({handout})")
    welcome = f"Start with the first chapter below. The assignments are {', '.join(links)}."
    nbformat.write(editions.start_page(welcome), folder / "start-here.ipynb")


def _python(*arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", *arguments], check=True, stdout=subprocess.DEVNULL)
