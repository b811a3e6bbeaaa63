"""scikit-learn's protocol for parameters. Its own base class would double a first list's wait."""

import inspect
from functools import cache
from typing import Any, Self

from basketlab.errors import InputError


class Parameterised:
    """Has the arguments of its constructor as attributes, so ``sklearn.base.clone`` can copy it."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters and, if ``deep``, those of any model among them, as ``model__name``."""
        own = {name: getattr(self, name) for name in _defaults(type(self))}
        inner = {
            f"{name}__{key}": value
            for name, model in own.items()
            if deep and hasattr(model, "get_params") and not isinstance(model, type)
            for key, value in model.get_params().items()
        }
        return own | inner

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters, named as in :meth:`get_params`."""
        names = _defaults(type(self))
        for key in sorted(parameters):  # a model comes before its own parameters
            name, _, inner = key.partition("__")
            if name not in names:
                raise InputError(
                    f"{type(self).__name__} has no parameter {name!r}. It has: {', '.join(names)}."
                )
            if inner:
                getattr(self, name).set_params(**{inner: parameters[key]})
            else:
                setattr(self, name, parameters[key])
        return self

    def __repr__(self) -> str:
        shown = (
            f"{name}={getattr(self, name)!r}"
            for name, default in _defaults(type(self)).items()
            if repr(getattr(self, name)) != repr(default)
        )
        return f"{type(self).__name__}({', '.join(shown)})"


@cache
def _defaults(kind: type) -> dict[str, Any]:
    arguments = inspect.signature(kind).parameters.values()
    named = (each for each in arguments if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL))
    return dict(sorted((each.name, each.default) for each in named))
