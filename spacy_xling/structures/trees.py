"""Dependency trees. `heads[i]` is the head of word `i + 1`, and 0 is the root."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise

import numpy as np
from numpy.typing import NDArray


def depths(heads: Sequence[int]) -> list[int]:
    """Each word's distance from the root, or -1 if it is on or below a cycle. O(n)."""
    children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads, 1):
        children[head].append(word)
    depth = [0] + [-1] * len(heads)
    stack = [0]
    while stack:
        head = stack.pop()
        for word in children[head]:
            depth[word] = depth[head] + 1
            stack.append(word)
    return depth[1:]


def is_tree(heads: Sequence[int]) -> bool:
    """Whether there is one root word and no cycle."""
    return heads.count(0) == 1 and -1 not in depths(heads)


def best_tree(scores: NDArray[np.floating]) -> list[int]:
    """The best single-rooted tree, projective or not. O(n²).

    `scores[i, j]`, of shape (n, n + 1), scores `j` as the head of word `i + 1`.
    Self-loops are ignored. An arc that scores -inf is used only if it must be.
    """
    n = len(scores)
    if n == 0:
        return []
    heads: list[int] = scores.argmax(axis=1).tolist()
    if is_tree(heads):
        return heads
    allowed = np.isfinite(scores)
    low, high = (f(scores[allowed], initial=0) for f in (np.min, np.max))
    prohibitive = n * float(high - low) + 1
    graph = np.zeros((n + 1, n + 1))
    graph[1:] = np.where(allowed, scores.astype(np.float64), float(low) - prohibitive)
    # Every tree has a root arc, so a cost on them that outweighs all other choices
    # leaves the best tree that has just one (Stanojević and Cohen, 2021).
    graph[:, 0] -= (n + 1) * prohibitive
    np.fill_diagonal(graph, -np.inf)
    return _chu_liu_edmonds(graph)


def best_trees(scores: NDArray[np.floating], lengths: list[int]) -> NDArray[np.int64]:
    """The same for sentences whose rows follow one another, padded to the longest."""
    edges = pairwise(accumulate(lengths, initial=0))
    trees = (best_tree(scores[i:j, : j - i + 1]) for i, j in edges)
    return np.fromiter(chain.from_iterable(trees), np.int64)


def _chu_liu_edmonds(graph: NDArray[np.float64]) -> list[int]:
    """The best arborescence from node 0, with `graph[dependent, head]` overwritten.

    Follows best heads until the path meets the root's tree or itself. A cycle becomes
    a group, which takes over the row of one of its members.
    """
    size = len(graph)
    nodes = np.arange(size)
    row_of = nodes.copy()  # the row of the group that each node is in
    enters_at = np.repeat(nodes[:, None], size, axis=1)  # the arc's real dependent
    group_in_row = list(range(size))
    members: dict[int, list[int]] = {}
    parent: dict[int, int] = {}
    arc: dict[int, tuple[int, int]] = {}
    rooted = {0}

    for start in range(1, size):
        path: list[int] = []
        row = int(row_of[start])
        while row not in rooted:
            head = int(graph[row].argmax())
            arc[group_in_row[row]] = (int(enters_at[row, head]), head)
            graph[row] -= graph[row, head]
            path.append(row)
            row = int(row_of[head])
            if row in path:
                cycle = path[path.index(row) :]
                del path[-len(cycle) :]
                best = np.array(cycle)[graph[cycle].argmax(axis=0)]
                graph[row], enters_at[row] = graph[best, nodes], enters_at[best, nodes]
                row_of[(row_of[:, None] == cycle).any(axis=1)] = row
                graph[row, row_of == row] = -np.inf
                group = size + len(members)
                members[group] = [group_in_row[member] for member in cycle]
                parent.update(dict.fromkeys(members[group], group))
                group_in_row[row] = group
        rooted.update(path)

    # A group's arc replaces those of all the groups that it enters on its way down.
    heads = [0] * size
    stack = [group_in_row[row] for row in rooted - {0}]
    while stack:
        group = stack.pop()
        inner, head = arc[group]
        heads[inner] = head
        while inner != group:
            stack.extend(other for other in members[parent[inner]] if other != inner)
            inner = parent[inner]
    return heads[1:]
