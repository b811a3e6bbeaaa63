"""The base of every recommender. A model only scores; all the rest is written once, here."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from basketlab.data.interactions import Interactions
from basketlab.data.labels import as_label, with_names
from basketlab.data.times import Times
from basketlab.errors import InputError, check_count
from basketlab.recommender import storage
from basketlab.recommender.batches import check_dense_size, in_batches, times_in
from basketlab.recommender.catalogue import Catalogue
from basketlab.recommender.parameters import Parameterised
from basketlab.recommender.ranking import Lists, Scores, top_lists


class Recommender(Parameterised):
    """Fit on interactions, then score, recommend and explain for any history, with no refit.

    ``histories`` are Interactions, or one list of labels (or ``{label: rating}`` dictionary) a
    user.

    A subclass is a dataclass of its parameters that writes ``_fit`` and ``_score``, and if it can
    ``_explain`` and ``_predict``. Its learned attributes end in ``_``, and ``save`` writes them;
    whatever can be derived from them is a ``functools.cached_property``. A model that
    asks when and how often a user bought also writes ``_score_timed``.

    Attributes
    ----------
    catalogue_ : Catalogue
        The training items: their labels, ``counts`` and ``means``.
    """

    catalogue_: Catalogue
    _scores_are_sparse = False

    def _fit(self, data: Interactions) -> None:
        """Check the parameters and set the learned attributes. ``catalogue_`` is already set."""
        raise NotImplementedError

    def _score(self, batch: sparse.csr_array) -> Any:
        """Score histories x items, as a dense array or as a CSR array of the cells with evidence.

        ``batch`` holds ones, or ratings on the data's scale, and must not be changed. To break
        ties, return ``(scores, keys)`` with one key for each dense or stored score; larger wins.
        """
        raise NotImplementedError

    def _explain(self, history: sparse.csr_array, item: int) -> pd.DataFrame:
        """The evidence behind one column's score, strongest first, for a batch of one row."""
        raise InputError(f"{type(self).__name__} gives no explanations.")

    def _score_timed(self, batch: sparse.csr_array, times: Times) -> Any:
        """Takes the place of ``_score`` for histories with ``times``, which follow the cells."""
        raise NotImplementedError

    def _explain_timed(self, history: sparse.csr_array, times: Times, item: int) -> pd.DataFrame:
        """Takes the place of ``_explain`` wherever ``_score_timed`` gives the score."""
        return self._explain(history, item)

    def _predict(self, batch: sparse.csr_array) -> np.ndarray:
        """Dense ratings on the data's scale, with NaN where there is no evidence."""
        raise NotImplementedError

    @property
    def items_(self) -> pd.Index:
        """The labels of the columns of ``scores``: the training data's ``items``."""
        return self._fitted().items

    @property
    def predicts_ratings(self) -> bool:
        """Whether this kind of model has ``predict``."""
        return type(self)._predict is not Recommender._predict

    def fit(self, data: Interactions) -> Self:
        """Learn from ``data``. If that fails, the model stays as it was.

        After a change to its parameters, a model must be fitted again before it is used.
        """
        fresh = type(self)(**self.get_params(deep=False))
        fresh.catalogue_ = Catalogue.of(data)
        fresh._fit(data)
        fresh._remember_parameters()
        self.__dict__ = fresh.__dict__
        return self

    def scores(self, histories: Any) -> np.ndarray:
        """Every item's score, owned or not, as a dense array of shape (n_histories, n_items)."""
        times = self._times_of(histories)
        return self._dense(lambda *batch: self._scores(*batch).dense(), histories, times)

    def predict(self, histories: Any, fill: bool = True) -> np.ndarray:
        """Ratings on the data's own scale, as a dense array of shape (n_histories, n_items).

        Where the model has no evidence it gives the item's mean rating, or NaN without ``fill``.
        """
        catalogue = self._fitted()
        if not self.predicts_ratings:
            raise InputError(f"{type(self).__name__} only ranks. For ratings use UIR or IIR.")
        if not catalogue.has_ratings:
            raise InputError("The model was fitted on data with no ratings. Use scores instead.")
        ratings = self._dense(lambda batch, _: self._predict(batch), histories)
        if fill:
            np.copyto(ratings, catalogue.means, where=np.isnan(ratings))
        return ratings.clip(catalogue.lowest, catalogue.highest, out=ratings)

    def recommend(
        self,
        histories: Any,
        n: int = 10,
        allow_repeats: bool = False,
        candidates: Iterable[str] | None = None,
    ) -> pd.DataFrame:
        """The best ``n`` items for each history.

        Parameters
        ----------
        histories : Interactions or lists of labels
            Of new users, or of those that the model was fitted on.
        n : int
            The length of a list.
        allow_repeats : bool
            Whether an item of the history may be recommended.
        candidates : labels, optional
            The only items that may be recommended, such as those in stock.

        Returns
        -------
        DataFrame
            ``user``, ``rank``, ``item``, ``score`` and ``fallback``. Equal scores go to the
            model's second key, which is then a further column, then to the more popular item,
            then by label. Where the model has evidence for too few items, popular ones fill the
            list, marked ``fallback``. Data with names add each item's ``name``.
        """
        catalogue = self._fitted()
        users, matrix = catalogue.align(histories)
        allowed = None if candidates is None else catalogue.mask(candidates)
        times = self._times_of(histories)
        items, scores, fallback, *keys = self._rank(matrix, n, allow_repeats, allowed, times)
        more = {self._key_name(): keys[0]} if keys else {}
        table = Lists(items, scores, fallback).to_frame(users, catalogue.items, **more)
        return with_names(table, catalogue.items, catalogue.names)

    def rank(
        self,
        histories: sparse.csr_array | Interactions,
        n: int,
        allow_repeats: bool = False,
        allowed: np.ndarray | None = None,
    ) -> Lists:
        """``recommend`` without labels: a matrix in the model's columns in, column numbers out.

        ``allowed`` takes the place of ``candidates``, as a boolean for each item. The result is
        three arrays of shape (n_histories, n): ``items``, ``scores`` and ``fallback``. Item -1
        pads a short list. A matrix holds no times; to use them, pass Interactions.
        """
        if isinstance(histories, Interactions):
            _, matrix = self._fitted().align(histories)
        else:
            matrix = self._fitted().checked(histories)
        if allowed is not None:
            allowed, width = np.array(allowed), matrix.shape[1]
            if allowed.shape != (width,) or not np.isin(allowed, (0, 1)).all():
                raise InputError(f"allowed must hold one boolean for each of the {width:,} items.")
            allowed = allowed.astype(bool)
        return Lists(*self._rank(matrix, n, allow_repeats, allowed, self._times_of(histories))[:3])

    def explain(self, history: Any, item: str) -> pd.DataFrame:
        """The rules, items or neighbours behind the score of ``item`` for one ``history``."""
        catalogue = self._fitted()
        column = catalogue.columns.get(as_label(item))
        if column is None:
            raise InputError(f"The model does not know the item {item!r}.")
        _, matrix = catalogue.align(history if isinstance(history, Interactions) else [history])
        if matrix.shape[0] != 1:
            raise InputError(f"explain takes one history, not {matrix.shape[0]}.")
        if times := self._times_of(history):
            table = self._explain_timed(matrix, times, column)
        else:
            table = self._explain(matrix, column)
        return with_names(table, catalogue.items, catalogue.names)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the fitted model to ``path``, whole or not at all, and with no pickle.

        It replaces another saved model, but no other file.
        """
        self._fitted()
        storage.write(self, path)

    def _key_name(self) -> str:
        """The column in which ``recommend`` shows the keys that ``_score`` gives."""
        return "tiebreak"

    def _saved_parameters(self) -> dict[str, Any]:
        return self.get_params(deep=False)

    def _remember_parameters(self) -> None:
        self._fitted_with = self.get_params()

    def _fitted(self) -> Catalogue:
        name = type(self).__name__
        if "catalogue_" not in vars(self):
            raise _not_fitted(f"This {name} is not fitted. Call fit(data) first.")
        if "_fitted_with" in vars(self):  # it is not, while _fit runs
            now = self.get_params()
            for key, then in self._fitted_with.items():
                if key not in now or (now[key] is not then and not np.array_equal(now[key], then)):
                    raise _not_fitted(f"This {name}'s {key} has changed. Call fit(data) again.")
        return self.catalogue_

    def _reads_times(self) -> bool:
        return type(self)._score_timed is not Recommender._score_timed

    def _times_of(self, histories: Any) -> Times | None:
        catalogue = self._fitted()
        return catalogue.aligned_times(histories) if self._reads_times() else None

    def _scores(self, batch: sparse.csr_array, times: Times | None = None) -> Scores:
        scores = Scores.of(self._score_timed(batch, times) if times else self._score(batch))
        scorer = self._score_timed if times else self._score
        if scorer.__module__.startswith("basketlab."):  # our kernels' own output
            return scores
        return scores.checked(batch.shape, f"The scores of {type(self).__name__}")

    def _rank(
        self,
        histories: sparse.csr_array,
        n: int,
        allow_repeats: bool,
        allowed: np.ndarray | None,
        times: Times | None = None,
    ) -> tuple[np.ndarray, ...]:
        height, width = histories.shape
        n = min(check_count("n", n), width)
        check_dense_size(height, n, "Ask for fewer items, or pass fewer histories.")
        mask = np.ones(width, bool) if allowed is None else allowed

        def lists_of(batch: sparse.csr_array, rows: slice) -> tuple[np.ndarray, ...]:
            if times is None:
                return self._lists(batch, n, mask, bool(allow_repeats))
            scores = self._scores(batch, times_in(rows, histories, times))
            return top_lists(scores, batch, n, self.catalogue_, mask, bool(allow_repeats))

        batches = in_batches(lists_of, histories, dense=bool(times) or not self._scores_are_sparse)
        return tuple(map(np.concatenate, zip(*batches, strict=True)))

    def _lists(
        self, batch: sparse.csr_array, n: int, allowed: np.ndarray, allow_repeats: bool
    ) -> tuple[np.ndarray, ...]:
        return top_lists(self._scores(batch), batch, n, self.catalogue_, allowed, allow_repeats)

    def _dense(
        self, work: Callable[..., np.ndarray], histories: Any, times: Times | None = None
    ) -> np.ndarray:
        _, matrix = self._fitted().align(histories)
        height, width = matrix.shape
        check_dense_size(height, width, "Use recommend, or pass fewer histories at a time.")
        out = np.empty(matrix.shape)

        def fill(batch: sparse.csr_array, rows: slice) -> None:
            out[rows] = work(batch, times and times_in(rows, matrix, times))

        if len(out):
            in_batches(fill, matrix)
        return out


def _not_fitted(message: str) -> Exception:
    from sklearn.exceptions import NotFittedError

    return NotFittedError(message)
