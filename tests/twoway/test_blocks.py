import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from basketlab import InputError, Interactions
from basketlab.twoway import Blocks, cut

AC, AD, BC = np.array([[1, 0, 1], [0, 1, 0]]), np.array([[1], [0]]), np.array([[0, 1, 1]])


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        np.float32,
        pd.DataFrame,
        lambda block: pd.DataFrame(block).astype("Int64"),
        sparse.csr_array,
        sparse.coo_matrix,
        Interactions.from_matrix,
    ],
)
def test_every_form_of_table_gives_the_same_blocks(form):
    blocks = Blocks(form(AC), form(AD), form(BC))
    assert [x.tolist() for x in (blocks.ac, blocks.ad, blocks.bc)] == [
        x.tolist() for x in (AC, AD, BC)
    ]


@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        ((AC, AD[:1], BC), "same rows"),
        ((AC, AD, BC[:, :2]), "same columns"),
        ((AC, AD.ravel(), BC), "ad must be a table"),
        ((AC, AD, BC[:0]), "at least one row"),
        ((None, AD, BC), "ac must be a table"),
        (([[1, 0], [1]], AD, BC), "table of numbers"),
        ((AC, [["tea"], ["jam"]], BC), "table of numbers"),
        ((AC * 2, AD, BC), "ac must hold only 0 and 1, but holds 2"),
        ((AC, AD - 1, BC), "holds -1"),
        ((AC, AD, BC * np.nan), "holds nan"),
        ((sparse.csr_array(AC / 2), AD, BC), "holds 0.5"),
        ((AC, sparse.coo_array(([1, 1], ([0, 0], [0, 0])), shape=(2, 1)), BC), "holds 2"),
        ((sparse.csr_array((10**5, 10**5)), AD, BC), "at most"),
        (([[1]], np.ones((1, 10**5)), np.ones((10**5, 1))), "B x D"),
        ((pd.DataFrame(AC), AD, pd.DataFrame(BC, columns=[2, 1, 0])), "label their columns"),
    ],
)
def test_bad_blocks_are_refused(blocks, message):
    with pytest.raises(InputError, match=message):
        Blocks(*blocks)


def test_blocks_do_not_change_with_their_source():
    source = AC.astype(bool)
    blocks = Blocks(source, AD, BC)
    source[:] = False
    assert blocks.ac.tolist() == AC.tolist()


def test_cut_takes_labels_and_counts_a_rating_of_zero():
    data = Interactions.from_baskets({"x": {"jam": 0, "tea": 4}, "y": {"rye": 2}, "z": {"tea": 0}})
    blocks, truth = cut(data, ["y", "x"], "z", [0, 1], ["tea"])
    assert blocks.ac.tolist() == [[0, 1], [1, 0]]
    assert (blocks.ad.tolist(), blocks.bc.tolist(), truth.tolist()) == ([[0], [1]], [[0, 0]], [[1]])


@pytest.mark.parametrize(
    ("active", "message"), [([1, 2], "twice"), ([7], "b must pick"), (["nobody"], "b must pick")]
)
def test_cut_refuses_overlap_and_strangers(active, message):
    with pytest.raises(InputError, match=message):
        cut(Interactions.from_matrix(np.eye(3)), [0, 1], active, [0], [1])
