"""scikit-learn's protocol for parameters. Its own base class would double a first list's wait."""

import inspect
from functools import cache
from typing import Any, Self

from basketlab.errors import InputError


class Parameterised:
    """Has the arguments of its constructor as attributes, so ``sklearn.base.clone`` can copy it."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters and, if ``deep``, those of any model among them, as ``model__name``."""
        own = {name: getattr(self, name) for name in self._defaults()}
        inner = {
            f"{name}__{key}": value
            for name, model in own.items()
            if deep and hasattr(model, "get_params") and not isinstance(model, type)
            for key, value in model.get_params().items()
        }
        return own | inner

    def set_params(self, **parameters: Any) -> Self:
        """Change parameters, named as in :meth:`get_params`."""
        names = self._defaults()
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
            for name, default in self._defaults().items()
            if repr(getattr(self, name)) != repr(default)
        )
        return f"{type(self).__name__}({', '.join(shown)})"

    @classmethod
    @cache
    def _defaults(cls) -> dict[str, Any]:
        arguments = inspect.signature(cls).parameters.values()
        named = (one for one in arguments if one.kind not in (one.VAR_KEYWORD, one.VAR_POSITIONAL))
        return dict(sorted((one.name, one.default) for one in named))
