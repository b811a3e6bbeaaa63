"""Write and read a saved model: a NumPy ``.npz`` archive that holds no pickle.

Its member ``header`` is JSON with the format version and the model as a tree, which
``encoding`` describes. The arrays are further members of the archive.
"""

import json
import os
import stat
import uuid
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import IO, Any

import numpy as np

from basketlab.errors import InputError
from basketlab.recommender.encoding import Decoder, encode

FORMAT_VERSION = 3


def write(model: Any, path: str | PathLike[str]) -> None:
    """Write ``model`` to ``path``, whole or not at all."""
    path = Path(path).expanduser().resolve()
    _check_destination(path)
    arrays: dict[str, Any] = {}
    header = {"basketlab_format": FORMAT_VERSION, "model": encode(model, arrays, "The model")}
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    with whole_file(path) as file:
        np.savez(file, allow_pickle=False, **arrays)


@contextmanager
def whole_file(path: Path) -> Iterator[IO[bytes]]:
    """A file beside ``path``, which takes its place only when it is complete."""
    # It may hold users' histories, so a private file must stay private.
    mode = stat.S_IMODE(path.stat().st_mode) if path.exists() else None
    opener = partial(os.open, mode=0o666 if mode is None else 0o600)
    unfinished = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with open(unfinished, "xb", opener=opener) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            unfinished.chmod(mode)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def read(path: str | PathLike[str], base: type, shipped: Callable[[str], Any]) -> Any:
    """Read a model of any subclass of ``base``. ``shipped`` gives our own classes by name."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["basketlab_format"] > FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {header['basketlab_format']}, which is newer than "
                    f"this basketlab's {FORMAT_VERSION}. Upgrade basketlab to open it."
                )
            return Decoder(archive, base, shipped).model(*header["model"]["model"])
    except (InputError, MemoryError, PermissionError):
        raise
    except Exception as error:  # damage surfaces in zipfile, zlib, NumPy or json, each its own way
        raise InputError(
            f"{path} is damaged, or is not a saved basketlab model. Fit and save the model again."
        ) from error


def _check_destination(path: Path) -> None:
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"Cannot save to {path}: give a file's name in a folder that exists.")
    if path.exists() and path.stat().st_size and not _is_saved_model(path):
        raise InputError(
            f"{path} exists and is not a saved model, so it was kept. Choose another name, "
            "or delete it first."
        )


def _is_saved_model(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive, archive.open("header.npy") as header:
            return b"basketlab_format" in header.read(1000)
    except (zipfile.BadZipFile, KeyError):
        return False
