"""The paired bootstrap (Koehn, 2004), for a score that comes from summed counts."""

import numpy as np

DRAWS = 2000


def compared(score, first, second):
    """The second's gain, its 95% interval, and the share of draws with no gain.

    Each system is an array of counts with a row for every sentence.
    """
    first, second = np.asarray(first), np.asarray(second)
    random, size = np.random.default_rng(0), len(first)
    draws = (
        np.bincount(random.integers(size, size=size), minlength=size)
        for _ in range(DRAWS)
    )
    gains = np.array(
        [
            score(np.tensordot(n, second, 1)) - score(np.tensordot(n, first, 1))
            for n in draws
        ]
    )
    return {
        "gain": score(second.sum(0)) - score(first.sum(0)),
        "interval": np.percentile(gains, [2.5, 97.5]).tolist(),
        "no_gain": float((gains <= 0).mean()),
    }
