"""Forward-backward for the alignment HMM of Vogel, Ney and Tillmann (1996).

Each word of one sentence comes from a word of the other, or from none. The chance of
that origin depends on its jump from the last one. A pair takes O(n²m).
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

UNLINKED = 0.2  # the prior chance that a word comes from none


@njit(cache=True)
def link_posteriors(
    linked: Floats, unlinked: Floats, jumps: Floats, jump_counts: Floats
) -> Floats:
    """(m, n): the chance that each of m words comes from each of the n others.

    `linked` (m, n) and `unlinked` (m) are the words' probabilities from each origin.
    `jumps` has the weights of -k to k, and further jumps share the outermost. The
    expected number of each jump is added to `jump_counts`.
    """
    (m, n), reach = linked.shape, len(jumps) // 2
    # State 0 is before the sentence, and state i + 1 has word i as the last origin.
    kinds, moves = np.empty((n + 1, n), np.int64), np.empty((n + 1, n))
    for state in range(n + 1):
        for i in range(n):
            kinds[state, i] = min(max(i + 1 - state, -reach), reach) + reach
        sharing = np.bincount(kinds[state])
        moves[state] = jumps[kinds[state]] / sharing[kinds[state]]
        moves[state] *= (1 - UNLINKED) / moves[state].sum()

    forward, scales = np.zeros((m + 1, n + 1)), np.empty(m)
    forward[0, 0] = 1.0
    for j in range(m):
        for state in range(n + 1):
            for i in range(n):
                forward[j + 1, i + 1] += forward[j, state] * moves[state, i]
        forward[j + 1, 1:] *= linked[j]
        forward[j + 1] += forward[j] * (UNLINKED * unlinked[j])
        scales[j] = forward[j + 1].sum()
        forward[j + 1] /= scales[j]

    found, backward = np.zeros((m, n)), np.ones(n + 1)
    for j in range(m - 1, -1, -1):
        ahead = linked[j] * backward[1:] / scales[j]
        backward *= UNLINKED * unlinked[j] / scales[j]
        for state in range(n + 1):
            for i in range(n):
                step = moves[state, i] * ahead[i]
                backward[state] += step
                found[j, i] += forward[j, state] * step
                jump_counts[kinds[state, i]] += forward[j, state] * step
    return found
