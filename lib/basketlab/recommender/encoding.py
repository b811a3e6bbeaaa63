"""A model as a tree that JSON can hold. Each node names its kind; arrays are kept beside it.

A model's node lists its class, parameters and learned attributes. Since format 2, a class that
does not come with basketlab adds its module.
"""

import dataclasses
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from basketlab._kernels.sparse_rows import parts
from basketlab.errors import InputError
from basketlab.recommender.catalogue import Catalogue
from basketlab.recommender.parameters import Parameterised


def encode(value: Any, arrays: dict[str, Any], what: str) -> Any:
    """The node for ``value``, whose arrays are added to ``arrays``. An error calls it ``what``."""
    if isinstance(value, np.bool_ | np.integer | np.floating):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if type(value) is np.ndarray and not value.dtype.hasobject:
        arrays[name := f"array_{len(arrays)}"] = value
        return {"array": name}
    if isinstance(value, pd.Index) and pd.api.types.is_string_dtype(value):
        return {"labels": value.tolist()}
    if isinstance(value, sparse.csr_array):
        return {"csr": encode((parts(value)[::-1], value.shape), arrays, what)}
    if type(value) in (list, tuple):
        return {type(value).__name__: [encode(element, arrays, what) for element in value]}
    if type(value) is dict:
        return {"dict": encode(list(value.items()), arrays, what)}
    if isinstance(value, Catalogue):
        fields = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        return {"catalogue": encode(fields, arrays, what)}
    if isinstance(value, Parameterised):
        return {"model": _encode_model(value, arrays)}
    raise InputError(
        f"{what} cannot be saved without pickle, as it holds a {type(value).__name__}. A file "
        "takes numbers, text, arrays of numbers, CSR arrays, recommenders, and lists, tuples and "
        "dictionaries of those."
    )


def _encode_model(model: Any, arrays: dict[str, Any]) -> list[Any]:
    kind, parameters = type(model), model._saved_parameters()
    # Cached properties are computed again, and so is whatever the constructor sets.
    renewed = {"_fitted_with", *dir(kind), *vars(kind(**parameters))}
    learned = {
        name: value
        for name, value in vars(model).items()
        if name not in renewed or (_is_learned(name) and not hasattr(kind, name))
    }
    if lost := [name for name in learned if not _is_learned(name)]:
        raise InputError(
            f"{kind.__name__} cannot be saved, as its attribute {lost[0]!r} would be lost. End "
            "its name in _ and start it with a letter, or make it a functools.cached_property."
        )

    def node(named: dict[str, Any]) -> Any:
        pairs = [encode(pair, arrays, f"{kind.__name__}.{pair[0]}") for pair in named.items()]
        return {"dict": {"list": pairs}}

    module = [] if _is_shipped(kind) else [kind.__module__]
    return [kind.__name__, node(parameters), node(learned), *module]


@dataclass(frozen=True)
class Decoder:
    """Rebuilds the nodes of one ``archive``. Classes are looked up, and never imported by name."""

    archive: Any
    base: type
    shipped: Callable[[str], Any]

    def value(self, node: Any) -> Any:
        """What ``node`` stands for."""
        if not isinstance(node, dict):
            return node
        ((kind, content),) = node.items()
        if kind == "array":
            return self.archive[content]
        if kind == "labels":
            return pd.Index(content, dtype=str)
        if kind in ("list", "tuple"):
            elements = [self.value(element) for element in content]
            return elements if kind == "list" else tuple(elements)
        if kind == "model":
            return self.model(*content)
        content = self.value(content)
        if kind == "csr":
            matrix = sparse.csr_array(*content)
            matrix.check_format()  # kernels trust every index
            return matrix
        return Catalogue(**content) if kind == "catalogue" else dict(content)

    def model(self, name: str, parameters: Any, learned: Any, module: str | None = None) -> Any:
        """The model of a node's four parts."""
        model = self._class(name, module)(**self.value(parameters))
        vars(model).update(self.value(learned))
        model._remember_parameters()
        return model

    def _class(self, name: str, module: str | None) -> type:
        self.shipped(name)  # our classes load on first use
        namesakes = [kind for kind in _subclasses(self.base) if kind.__name__ == name]
        if module is None:  # ours, or anybody's in format 1
            namesakes.sort(key=_is_shipped)
        else:  # a script that saved as __main__ may now be imported, so the module only guides
            namesakes = [kind for kind in namesakes if not _is_shipped(kind)]
            namesakes.sort(key=lambda kind: kind.__module__ == module)
        if not namesakes:
            raise InputError(
                f"The file holds a model of your own class {name!r}. Import or define it first."
            )
        return namesakes[-1]


def _is_learned(name: str) -> bool:
    return name.endswith("_") and not name.startswith("_")


def _is_shipped(kind: type) -> bool:
    return kind.__module__.startswith("basketlab.")


def _subclasses(base: type) -> Iterator[type]:
    """All classes below ``base``. Of those that a notebook defined twice, the newer comes later."""
    child: type
    for child in base.__subclasses__():
        yield child
        yield from _subclasses(child)
