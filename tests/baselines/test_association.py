import pytest

import basketlab as bl

# a -> c holds 3 times in 6, b -> c 3 times in 4, and {a, b} -> c 2 times in 3.
BASKETS = bl.Interactions.from_baskets(map(list, ["abc", "abc", "ab", "ac", "bc", "a", "a"]))


def test_an_item_scores_the_best_confidence_among_the_rules_held():
    scores = bl.AssociationRules().fit(BASKETS).scores([["a"], ["b"], ["a", "b"], []])
    assert scores[:, 2] == pytest.approx([3 / 6, 3 / 4, 3 / 4, 0])


def test_the_explanation_lists_the_rules_held_from_best_to_worst():
    rules = bl.AssociationRules().fit(BASKETS).explain(["a", "b"], "c")
    assert rules.values.tolist() == [
        [("b",), "c", 3 / 7, 3 / 4],
        [("a", "b"), "c", 2 / 7, 2 / 3],
        [("a",), "c", 3 / 7, 3 / 6],
    ]
