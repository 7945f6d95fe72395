"""Alignments as derivations of an inversion transduction grammar (Wu, 1997).

An alignment is a set of blocks, each of which links a span of the source to a span of
the target. The other words have null links. The grammar is in a normal form, so that
it derives an alignment once:

- A word with a null link belongs to the block before it in its own sentence, or to
  the root if there is none.
- Straight and inverted rules branch to the left: neither has a right child of its kind.

That form would hide most bispans, which are the pairs of spans that no link leaves. So
a derivation may also choose bispans. A chosen one is a unit, like a block, and may have
null links at either end. Each alignment with each choice is then derived once.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from .forest import NO_LEAF, UNIT, Forest, Ints

Bools = NDArray[np.bool_]

_LEAF, _STRAIGHT, _INVERTED = range(3)
# The columns of an item: a target span, and its nodes for one source span.
_START, _STOP, _ANY, _NOT_STRAIGHT, _NOT_INVERTED = range(5)


def is_itg(links: Iterable[tuple[int, int]]) -> bool:
    """Whether the grammar can put one-to-one links in their order. O(n log n)."""
    targets = [j for _, j in sorted(links)]
    rank = {j: place for place, j in enumerate(sorted(targets))}
    stack: list[tuple[int, int]] = []
    for j in targets:
        low = high = rank[j]
        while stack and (stack[-1][1] + 1 == low or high + 1 == stack[-1][0]):
            other = stack.pop()
            low, high = min(low, other[0]), max(high, other[1])
        stack.append((low, high))
    return len(stack) <= 1


def itg_forest(
    blocks: NDArray[np.integer],
    source_nulls: Bools,
    target_nulls: Bools,
    max_edges: int,
) -> Forest | None:
    """All alignments from these blocks in which only the marked words have null links.

    A block is (source start, stop, target start, stop), and its index is its leaf.
    Only bispans that have a derivation are built, so few blocks and few nulls prune
    the O(n⁶) chart. None, if there is no alignment or the forest is too large.
    """
    none = np.zeros((0, 2), np.int32)
    found = bispan_forest(blocks, source_nulls, target_nulls, none, none, max_edges)
    return found and found[0]


def bispan_forest(
    blocks: NDArray[np.integer],
    source_nulls: Bools,
    target_nulls: Bools,
    source_spans: NDArray[np.integer],
    target_spans: NDArray[np.integer],
    max_edges: int,
) -> tuple[Forest, Ints] | None:
    """The same alignments, each with any nested choice of its bispans over these spans.

    A source span is chosen at most once. The bispans come too, in the form of blocks,
    and their leaves follow the blocks'.
    """
    is_offered = np.zeros((len(source_nulls) + 1,) * 2, np.bool_)
    is_offered[tuple(source_spans.T)] = True
    starts, edges, bispans = _build(
        blocks.astype(np.int32),
        source_nulls,
        target_nulls,
        is_offered,
        np.ascontiguousarray(target_spans, np.int32),
        max_edges,
    )
    return (Forest(starts, edges), bispans) if len(edges) else None


@njit(cache=True)
def _reach(nulls: Bools) -> Ints:
    """For each position, the first at or after it whose word must have a link."""
    reach = np.arange(len(nulls) + 1, dtype=np.int32)
    for i in range(len(nulls) - 1, -1, -1):
        reach[i] = reach[i + 1] if nulls[i] else i
    return reach


@njit(cache=True)
def _put(rows: Ints, row: int, *values: int | np.int64) -> int:
    """Write a row if there is room, and give the number of the next."""
    if row < len(rows):
        for column, value in enumerate(values):
            rows[row, column] = value
    return row + 1


@njit(cache=True)
def _build(
    blocks: Ints,
    source_nulls: Bools,
    target_nulls: Bools,
    is_offered: Bools,
    target_spans: Ints,
    max_edges: int,
) -> tuple[Ints, Ints, Ints]:
    n, m = len(source_nulls), len(target_nulls)
    source_reach, target_reach = _reach(source_nulls), _reach(target_nulls)
    edges = np.empty((max_edges, 3), np.int32)
    starts = np.zeros(max_edges + 2, np.int32)
    sizes = np.array([0, 1])  # edges and nodes so far
    items = np.empty((max_edges, 5), np.int32)
    spans = np.zeros((n + 1, n + 1, 2), np.int32)  # each source span's items
    ways = np.empty((max_edges, 4), np.int32)
    bispans = np.empty((max_edges, 5), np.int32)  # as blocks, and then each one's node
    count = chosen = 0
    too_large = starts[:0], edges[:0], bispans[:0, :4].copy()
    for width in range(1, n + 1):
        for i in range(n - width + 1):
            j = i + width
            found = _leaves(ways, blocks, i, j, source_reach, target_reach)
            found = _splits(ways, found, items, spans, i, j, m)
            found = _units(
                ways, found, bispans[:chosen], i, j, source_reach, target_reach
            )
            first, earlier = count, chosen
            # The items come first without a choice of this source span, and then with.
            for is_last in not is_offered[i, j], True:
                # An item has at least one way, and needs at most six edges more.
                if sizes[0] + 7 * found + m + 1 > max_edges:
                    return too_large
                count = _add_items(ways[:found], m, items, first, starts, edges, sizes)
                spans[i, j, 0], spans[i, j, 1] = first, count
                if is_last:
                    break
                inner = spans[i : min(source_reach[i] + 1, j), j]
                for start, stop in target_spans.astype(np.int64):
                    leaf, reach = len(blocks) + chosen, target_reach[start]
                    if _choose(items, inner, start, reach, stop, leaf, edges, sizes):
                        if sizes[0] >= max_edges:
                            return too_large
                        node = _close_node(starts, sizes)
                        chosen = _put(bispans, chosen, i, j, start, stop, node)
                if chosen == earlier:
                    break
                new = bispans[earlier:chosen]
                found = _units(ways, found, new, i, j, source_reach, target_reach)

    last = sizes[0]
    for i in range(min(source_reach[0] + 1, n)):
        for item in items[spans[i, n, 0] : spans[i, n, 1]]:
            if item[_START] <= target_reach[0] and item[_STOP] == m:
                last = _put(edges, last, np.int64(item[_ANY]), UNIT, NO_LEAF)
    if source_reach[0] == n and target_reach[0] == m:
        last = _put(edges, last, UNIT, UNIT, NO_LEAF)
    if last == sizes[0] or last > max_edges:
        return too_large
    starts[sizes[1] + 1] = last
    used = starts[: sizes[1] + 2].copy(), edges[:last].copy()
    return used[0], used[1], bispans[:chosen, :4].copy()


@njit(cache=True)
def _key(start: int, stop: int, rule: int, m: int) -> int:
    """Sorts the ways to derive one source span by target span, and then by rule."""
    return 3 * (start * (m + 1) + stop) + rule


@njit(cache=True)
def _leaves(
    ways: Ints, blocks: Ints, i: int, j: int, source_reach: Ints, target_reach: Ints
) -> int:
    """The ways to derive the source span i:j as one block with nulls after it."""
    found, m = 0, len(target_reach) - 1
    for b in range(len(blocks)):
        if blocks[b, 0] == i and blocks[b, 1] <= j <= source_reach[blocks[b, 1]]:
            for stop in range(blocks[b, 3], target_reach[blocks[b, 3]] + 1):
                found = _put(
                    ways, found, _key(blocks[b, 2], stop, _LEAF, m), UNIT, UNIT, b
                )
    return found


@njit(cache=True)
def _units(
    ways: Ints,
    found: int,
    bispans: Ints,
    i: int,
    j: int,
    source_reach: Ints,
    target_reach: Ints,
) -> int:
    """The ways to derive it as one chosen bispan with nulls after it, added too."""
    m = len(target_reach) - 1
    for b in range(len(bispans)):
        if bispans[b, 0] == i and j <= source_reach[bispans[b, 1]]:
            for stop in range(bispans[b, 3], target_reach[bispans[b, 3]] + 1):
                key, node = _key(bispans[b, 2], stop, _LEAF, m), np.int64(bispans[b, 4])
                found = _put(ways, found, key, node, UNIT, NO_LEAF)
    return found


@njit(cache=True)
def _choose(
    items: Ints,
    inner: Ints,
    start: int,
    reach: int,
    stop: int,
    leaf: int,
    edges: Ints,
    sizes: Ints,
) -> bool:
    """Give a bispan an edge to each item that it holds after some nulls, if any."""
    before = sizes[0]
    for first, last in inner:
        for item in items[first:last]:
            if item[_STOP] == stop and start <= item[_START] <= reach:
                sizes[0] = _put(edges, sizes[0], np.int64(item[_ANY]), UNIT, leaf)
    return sizes[0] > before


@njit(cache=True)
def _splits(
    ways: Ints, found: int, items: Ints, spans: Ints, i: int, j: int, m: int
) -> int:
    """The ways to derive it from two parts, added to those that were `found`."""
    for middle in range(i + 1, j):
        for a in range(spans[i, middle, 0], spans[i, middle, 1]):
            for b in range(spans[middle, j, 0], spans[middle, j, 1]):
                if items[a, _STOP] == items[b, _START]:
                    key = _key(items[a, _START], items[b, _STOP], _STRAIGHT, m)
                    right = items[b, _NOT_STRAIGHT]
                elif items[b, _STOP] == items[a, _START]:
                    key = _key(items[b, _START], items[a, _STOP], _INVERTED, m)
                    right = items[b, _NOT_INVERTED]
                else:
                    continue
                if right != UNIT:
                    found = _put(
                        ways,
                        found,
                        key,
                        np.int64(items[a, _ANY]),
                        np.int64(right),
                        NO_LEAF,
                    )
    return found


@njit(cache=True)
def _add_items(
    ways: Ints, m: int, items: Ints, count: int, starts: Ints, edges: Ints, sizes: Ints
) -> int:
    """Give each target span a node for each of its rules, and for their unions."""
    order = np.argsort(ways[:, 0])
    by_rule: NDArray[Any] = np.zeros(3, np.int64)
    for place, w in enumerate(order):
        key = ways[w, 0]
        following = ways[order[place + 1], 0] if place + 1 < len(order) else -1
        edges[sizes[0]] = ways[w, 1:]
        sizes[0] += 1
        if following != key:
            by_rule[key % 3] = _close_node(starts, sizes)
        if following // 3 != key // 3:
            leaf, straight, inverted = by_rule
            not_straight = _union(leaf, inverted, starts, edges, sizes)
            not_inverted = _union(leaf, straight, starts, edges, sizes)
            either = _union(not_straight, straight, starts, edges, sizes)
            start, stop = divmod(key // 3, m + 1)
            count = _put(items, count, start, stop, either, not_straight, not_inverted)
            by_rule[:] = UNIT
    return count


@njit(cache=True)
def _close_node(starts: Ints, sizes: Ints) -> int:
    """Make a node of the edges since the last."""
    sizes[1] += 1
    starts[sizes[1]] = sizes[0]
    return sizes[1] - 1


@njit(cache=True)
def _union(a: int, b: int, starts: Ints, edges: Ints, sizes: Ints) -> int:
    """A node for the derivations of both. UNIT stands for none here."""
    if a == UNIT or b == UNIT:
        return max(a, b)
    for node in a, b:
        sizes[0] = _put(edges, sizes[0], node, UNIT, NO_LEAF)
    return _close_node(starts, sizes)
