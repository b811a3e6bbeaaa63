"""Regression trees for features and targets of zeros and ones.

A node is a bit set of rows, with two counts for each feature: how many of its sampled rows hold
the feature, and how many of those hold the target too. The counts score all splits at once, and
only the smaller child's are counted: the larger child has the rest. Rows outside the sample, and
new rows, ride along in the bit sets, so that a tree has predicted as soon as it is grown.
"""

from typing import NamedTuple, Self

import numpy as np

from basketlab.compiled import kernel, lowest_bit
from basketlab.twoway.bits import pack

#: Features are padded to a multiple of this, so that loops over them fill whole vector registers.
LANES = 8
_LEAF_SIZE = 5
_FEATURE_DRAWS = 2**14
_ONE = np.uint64(1)


class Table(NamedTuple):
    """What all trees share: the features, and the draws among them."""

    features: np.ndarray  # (training rows, padded features)
    columns: np.ndarray  # for each feature, the bit set of training and new rows that hold it
    priorities: np.ndarray
    orders: np.ndarray


class Samples(NamedTuple):
    """A bootstrap sample for each of several trees."""

    counts: np.ndarray  # (trees, training rows): how often each row was drawn
    drawn: np.ndarray  # the same as bit sets
    holders: np.ndarray  # (trees, padded features): the sampled rows that hold each feature
    seeds: np.ndarray

    @classmethod
    def draw(cls, table: Table, n_trees: int, rng: np.random.Generator) -> Self:
        """Draw as many rows as there are, with replacement, for each tree."""
        n, width = table.features.shape
        seeds = rng.integers(2**64, size=n_trees, dtype=np.uint64)
        counts = np.zeros((n_trees, n), np.uint8)
        holders = np.zeros((n_trees, width), np.int16 if n < 2**15 else np.int32)
        _bootstrap(table.features, seeds, counts, holders)
        return cls(counts, pack(counts > 0), holders, seeds)


def draw_features(p: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Thousands of random draws of a third of the features, so that a node need only pick one.

    A draw is a window on a row of ``priorities``, which repeats a shuffle of 1, ..., p // 3 and
    zeros. Zero means not drawn, and the higher priority wins a tie. ``orders`` finds a priority.
    """
    tried = max(1, p // 3)
    orders = rng.random((max(8, _FEATURE_DRAWS // p), p)).argsort(axis=1)
    priorities = np.zeros(orders.shape, np.int32)
    np.put_along_axis(priorities, orders[:, :tried], np.arange(1, tried + 1), axis=1)
    return priorities.take(np.arange(2 * p + LANES) % p, axis=1), orders


@kernel
def _random(state: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The next state of the SplitMix64 generator, and 64 random bits."""
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state, bits ^ (bits >> np.uint64(31))


@kernel
def _below(limit: int, bits: np.uint64) -> int:
    """A whole number from 0 to ``limit - 1``, from the low 32 of some random bits."""
    return (np.int64(bits & np.uint64(0xFFFFFFFF)) * limit) >> 32


@kernel
def _bootstrap(
    features: np.ndarray, seeds: np.ndarray, counts: np.ndarray, holders: np.ndarray
) -> None:
    n, width = features.shape
    for tree in range(len(seeds)):
        for _ in range(n):
            seeds[tree], bits = _random(seeds[tree])
            counts[tree, _below(n, bits)] += 1
        for row in range(n):
            count = counts[tree, row]
            if count:
                for j in range(width):
                    holders[tree, j] += count * features[row, j]


@kernel
def grow_trees(
    table: Table, samples: Samples, y: np.ndarray, start: int, stop: int, leaves: np.ndarray
) -> None:
    """Grow trees ``start`` to ``stop`` for the target ``y``; put each row's value in ``leaves``."""
    features, columns, priorities, orders = table
    counts, drawn, holders, seeds = samples
    (n, width), (p, n_words), n_rows = features.shape, columns.shape, leaves.shape[1]
    depth = int(np.log2(n)) + 2  # enough, since the smaller child goes first
    nodes, sizes = np.empty((depth, n_words), np.uint64), np.empty((depth, 2), np.int64)
    held = np.empty((depth, 2, width), holders.dtype)
    gains = np.empty(width, np.int32)
    salt = np.uint64(0)
    for row in range(n):
        if y[row]:
            salt = _random(salt + np.uint64(row))[1]
    for tree in range(start, stop):
        state = seeds[tree] ^ salt
        for word in range(n_words):
            nodes[0, word] = ~np.uint64(0)
        nodes[0, n_words - 1] >>= np.uint64(-n_rows % 64)
        for row in range(n_rows):
            leaves[tree, row] = 0
        for j in range(width):
            held[0, 0, j] = holders[tree, j]
            held[0, 1, j] = 0
        ones = 0
        for row in range(n):
            count = counts[tree, row] * y[row]
            if count:
                ones += count
                for j in range(width):
                    held[0, 1, j] += count * features[row, j]
        for j in range(width):
            held[0, 0, j] -= held[0, 1, j]
        sizes[0, 0], sizes[0, 1] = n - ones, ones
        top = 0
        while top >= 0:
            zeros, ones = sizes[top, 0], sizes[top, 1]
            best = np.int32(0)
            if zeros and ones and zeros + ones > _LEAF_SIZE:
                state, bits = _random(state)
                draw, shift = _below(len(orders), bits), _below(p, bits >> np.uint64(32))
                window = np.uint64(shift)
                f0, f1, size = np.float32(zeros), np.float32(ones), np.float32(zeros + ones)
                for j in range(width):
                    a, b = np.float32(held[top, 0, j]), np.float32(held[top, 1, j])
                    gap = a * f1 - b * f0
                    gain = np.float32(gap * gap / ((a + b) * (size - a - b) + np.float32(1e-9)))
                    key = np.int32(
                        gain.view(np.int32) * (priorities[draw, window + np.uint64(j)] > 0)
                    )
                    gains[j] = key
                    best = max(best, key)
            if best == 0:
                if ones:
                    value = np.float32(ones) / np.float32(zeros + ones)
                    for word in range(n_words):
                        rows = nodes[top, word]
                        while rows:
                            leaves[tree, np.uint64(64 * word + lowest_bit(rows))] = value
                            rows &= rows - _ONE
                top -= 1
                continue
            winner = np.int32(0)
            for j in range(width):
                winner = max(
                    winner, np.int32(priorities[draw, window + np.uint64(j)] * (gains[j] == best))
                )
            feature = orders[draw, winner - 1] - shift
            feature += p * (feature < 0)
            a0, a1 = np.int64(held[top, 0, feature]), np.int64(held[top, 1, feature])
            flip = np.uint64(0)
            if 2 * (a0 + a1) > zeros + ones:
                a0, a1, flip = zeros - a0, ones - a1, ~flip
            child = top + 1
            sizes[child, 0], sizes[child, 1] = a0, a1
            sizes[top, 0], sizes[top, 1] = zeros - a0, ones - a1
            for word in range(n_words):
                nodes[child, word] = nodes[top, word] & (columns[feature, word] ^ flip)
                nodes[top, word] ^= nodes[child, word]
            if (a0 and a1 and a0 + a1 > _LEAF_SIZE) or (
                zeros > a0 and ones > a1 and zeros + ones - a0 - a1 > _LEAF_SIZE
            ):
                for j in range(width):
                    held[child, 0, j] = 0
                    held[child, 1, j] = 0
                for word in range(drawn.shape[1]):
                    rows = nodes[child, word] & drawn[tree, word]
                    while rows:
                        r = np.uint64(64 * word + lowest_bit(rows))
                        rows &= rows - _ONE
                        count, label = counts[tree, r], np.uint64(y[r])
                        for j in range(width):
                            held[child, label, j] += count * features[r, j]
                for side in range(2):
                    for j in range(width):
                        held[top, side, j] -= held[child, side, j]
            top = child
