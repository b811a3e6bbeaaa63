"""Compare methods on the same random draws of users and items."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import clone

from basketlab._kernels.parallel import run_jobs
from basketlab.data.interactions import Interactions
from basketlab.errors import InputError, Notice, check_count
from basketlab.recommender.base import Recommender
from basketlab.twoway.accuracy import top_n_accuracy
from basketlab.twoway.blocks import Blocks, cut
from basketlab.twoway.methods import TwoWay

#: Ours: items are drawn from this many of the most held. The paper does not say.
POOL = 400


class Sizes(NamedTuple):
    """How many existing users (``a``) and items (``c``), and active ones (``b``, ``d``)."""

    a: int
    c: int
    b: int
    d: int

    def within(self, data: Interactions) -> "Sizes":
        """Shrink A and B, or C and D, in proportion if ``data`` has too few users or items.

        Examples
        --------
        >>> Sizes(a=60, c=4, b=20, d=2).within(Interactions.from_matrix(np.eye(8)))
        Sizes(a=6, c=4, b=2, d=2)
        """
        if not isinstance(data, Interactions):
            raise InputError("data must be an Interactions. For a table use from_matrix.")
        for name, size in zip(self._fields, self, strict=True):
            check_count(name, size)
        users = min(self.a + self.b, data.shape[0])
        items = min(self.c + self.d, data.shape[1])
        a = round(users * self.a / (self.a + self.b))
        c = round(items * self.c / (self.c + self.d))
        fitted = Sizes(a, c, users - a, items - c)
        if min(fitted) < 1:
            raise InputError(
                f"{data.shape[0]} users x {data.shape[1]} items are too few for {self}."
            )
        return fitted


def draw_blocks(
    data: Interactions, sizes: Sizes, draw: int = 0, seed: int = 0, pool: int = POOL
) -> tuple[Blocks, np.ndarray]:
    """Draw users and items at random. Return the three known blocks and the hidden B x D.

    ``draw`` numbers the draws of one ``seed``. For the other parameters, see :func:`compare`.
    """
    a, c, b, d = sizes.within(data)
    rng = np.random.default_rng([check_count("seed", seed, 0), draw, *sizes])
    most_held = np.argsort(-data.item_counts, kind="stable")[
        : max(check_count("pool", pool), c + d)
    ]
    users = rng.choice(len(data), a + b, replace=False)
    items = rng.choice(most_held, c + d, replace=False)
    return cut(data, users[:a], users[a:], items[:c], items[c:])


def over_draws[Result](
    job: Callable[[Blocks, np.ndarray, int], Result],
    data: Interactions,
    sizes: Sizes,
    draws: int = 30,
    seed: int = 0,
    pool: int = POOL,
) -> list[Result]:
    """Return ``job(blocks, truth, seed)`` for each draw of :func:`compare`, on all cores.

    ``truth`` is the hidden block, and the job's ``seed`` differs from draw to draw.
    """

    def run(draw: int) -> Result:
        return job(*draw_blocks(data, sizes, draw, seed, pool), seed + draw)

    return run_jobs(run, range(check_count("draws", draws)), description="Draws")


def popular(blocks: Blocks) -> np.ndarray:
    """The baseline: every active user gets the share of existing users who hold each item."""
    return np.tile(blocks.ad.mean(axis=0), (len(blocks.bc), 1))


def compare(
    entrants: Mapping[Any, Any] | Iterable[str],
    data: Interactions,
    sizes: Sizes,
    draws: int = 30,
    seed: int = 0,
    *,
    n: int = 10,
    pool: int = POOL,
    **settings: Any,
) -> pd.DataFrame:
    """The mean of Top-1 to Top-``n`` accuracy: a row a draw, and a column an entrant.

    Parameters
    ----------
    entrants : dict, or list of names
        Each is a name from ``METHODS``, or ``"popular"``; a function from ``Blocks`` to scores of
        shape (B, D); or a ``Recommender``, of which a copy is fitted on the existing users, takes
        B x C as histories and ranks D.
    data : Interactions
        A rating of any value counts as a one.
    sizes : Sizes
        If the data are too small for them, they shrink in proportion, with a notice.
    draws, seed : int
        The same data, sizes, seed and pool give the same draws, whoever the entrants are.
    n : int
        The longest list.
    pool : int
        Items are drawn from this many of the most held, or from C + D of them if that is more.
    **settings
        ``n_trees``, ``n_components`` and ``ridge``, for the named methods: see :class:`TwoWay`.

    Examples
    --------
    >>> import basketlab as bl
    >>> entrants = {"paper": "pearson_score", "mine": lambda blocks: -popular(blocks)}
    >>> sizes = Sizes(a=300, c=30, b=50, d=20)
    >>> table = compare(entrants | {"IIR": bl.IIR()}, bl.datasets.msweb(), sizes, draws=5)
    >>> table.shape, table.mean().idxmin()
    ((5, 3), 'mine')
    """
    if not isinstance(entrants, Mapping):
        entrants = {name: name for name in ([entrants] if isinstance(entrants, str) else entrants)}
    if not isinstance(sizes, Sizes):
        raise InputError("Give the sizes as Sizes(a=..., c=..., b=..., d=...).")
    if (fitted := sizes.within(data)) != sizes:
        warnings.warn(f"The data are too small for {sizes}. Using {fitted}.", Notice, stacklevel=2)

    def job(blocks: Blocks, truth: np.ndarray, seed: int) -> list[float]:
        fits = TwoWay(blocks, seed=seed, **settings)
        row = []
        for name, entrant in entrants.items():
            try:
                row.append(top_n_accuracy(_scores(entrant, fits), truth, n).mean())
            except InputError as error:
                raise InputError(f"Entrant {name!r}: {error}") from None
        return row

    rows = over_draws(job, data, sizes, draws, seed, pool)
    return pd.DataFrame(rows, columns=pd.Index(list(entrants))).rename_axis("draw")


def ranked_items(model: Recommender, blocks: Blocks, n: int) -> np.ndarray:
    """Fit a copy of ``model`` on the A rows, and list ``n`` columns of D for each B row."""
    known = blocks.bc.shape[1]
    train = blocks.existing_users
    histories = sparse.csr_array(np.pad(blocks.bc, [(0, 0), (0, blocks.ad.shape[1])]), dtype=float)
    in_d = np.arange(train.shape[1]) >= known
    return clone(model).fit(train).rank(histories, n, allowed=in_d).items - known


def _scores(entrant: Any, fits: TwoWay) -> np.ndarray:
    if isinstance(entrant, str):
        return popular(fits.blocks) if entrant == "popular" else fits.predict(entrant)
    if isinstance(entrant, Recommender):
        # Its lists and not its scores, so that its own order among ties and its fallback count.
        return -ranked_items(entrant, fits.blocks, fits.blocks.ad.shape[1]).argsort(axis=1)
    if isinstance(entrant, type) or not callable(entrant):
        raise InputError("give a method's name, a function of the blocks, or a model like IIR().")
    return entrant(fits.blocks)
