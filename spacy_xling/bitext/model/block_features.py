"""The alignment's features. A block has those of its best link, and of its other words.

A null link scores nothing, so the features of a word's class say how much better it is
linked than not.
"""

import numpy as np

from .lexicon import LexicalLinks
from .pruning import Chart
from .sides import CLASSES, Floats, Side, unit
from .similarity import LEAST_POSTERIOR, Similarity, spelling

Features = dict[str, Floats]

# Those that mean nothing where the encoder cannot read the language.
OF_ENCODER = (
    "cosine",
    "lower cosine",
    "centred cosine",
    "below the row's best",
    "below the column's best",
    "added cosine",
    "merged cosine",
)


def block_features(
    source: Side, target: Side, similarity: Similarity, chart: Chart
) -> Features:
    cells, size = chart.links(), similarity.cosine.size
    scores = np.append(similarity.score, -np.inf)[cells]
    best = np.take_along_axis(cells, scores.argmax(1)[:, None], 1)
    i, j = np.divmod(best[:, 0], chart.shape[1])
    features = {
        name: values[i, j]
        for name, values in _link_features(source, target, similarity).items()
    }
    others = (cells < size) & (cells != best)
    rows, columns = np.divmod(np.where(others, cells, 0), chart.shape[1])
    source_size, target_size = (chart.blocks[:, 1::2] - chart.blocks[:, ::2]).T
    ratio = np.log(len(source.words) / len(target.words))
    sides = (
        ("source", source, i, rows, source_size, similarity.by_row, ratio),
        ("target", target, j, columns, target_size, similarity.by_column, -ratio),
    )
    lexical = _lexical(similarity)
    posteriors = {"source": lexical.by_row, "target": lexical.by_column}
    for name, side, word, extras, words, softmax, longer in sides:
        extra = others & (words > 1)[:, None]
        counts = (side.classes[extras] * extra[..., None]).sum(1)
        for k, kind in enumerate(CLASSES):
            features[f"{name} is {kind}"] = side.classes[word, k]
            features[f"{name} adds {kind}"] = counts[:, k]
        del features[f"{name} is content"]  # which the bias covers
        features[f"{name} adds two"] = words == 3
        features[f"{name} adds on the right"] = (extra & (extras > word[:, None])).sum(
            1
        )
        features[f"{name} adds, being longer"] = extra.sum(1) * longer
        features[f"{name} adds softmax"] = (softmax[rows, columns] * extra).sum(1)
        posterior = posteriors[name][rows, columns]
        features[f"{name} adds lexical"] = (posterior * extra).sum(1)
    cosine = similarity.cosine[i, j]
    gap = similarity.cosine[rows, columns] - cosine[:, None]
    features["added cosine"] = (gap * others).sum(1)
    features["merged cosine"] = _merged_cosine(similarity, chart) - cosine
    return features


def _link_features(source: Side, target: Side, similarity: Similarity) -> Features:
    cosine, mutual = similarity.cosine, similarity.mutual
    n, m = cosine.shape
    lower = unit(source.vectors[:, 0]) @ unit(target.vectors[:, 0]).T
    a, b = (unit(x - x.mean(0)) for x in (similarity.source, similarity.target))
    around = np.pad(mutual, 1)
    around[0, 0] = around[-1, -1] = 1.0  # the sentences' ends match
    places = (np.arange(n)[:, None] + 0.5) / n - (np.arange(m) + 0.5) / m
    letters = spelling(source.words, target.words)
    lexical = _lexical(similarity)
    content = np.add.outer(source.content, target.content)
    return {
        "bias": np.ones_like(cosine),
        "cosine": cosine,
        "lower cosine": lower,
        "centred cosine": a @ b.T,
        "below the row's best": cosine - cosine.max(1, keepdims=True),
        "below the column's best": cosine - cosine.max(0),
        "row softmax": similarity.by_row,
        "column softmax": similarity.by_column,
        "mutual softmax": mutual,
        "lexicon": np.full_like(cosine, bool(similarity.lexical)),
        "lexical row": lexical.by_row,
        "lexical column": lexical.by_column,
        "lexical mutual": lexical.mutual,
        "lexical logarithm": np.log1p(lexical.mutual / LEAST_POSTERIOR),
        "lexical count": np.log1p(lexical.counts),
        "lexical count, mutual": np.log1p(lexical.counts) * lexical.mutual,
        "spelling": letters,
        "same word": letters == 1,
        "position": np.abs(places),
        "distortion": _distortion(mutual) + _distortion(mutual.T).T,
        "link before": around[:-2, :-2],
        "link after": around[2:, 2:],
        "crossing neighbours": around[:-2, 2:] + around[2:, :-2],
        "same tag": np.equal.outer(source.tags, target.tags),
        "content to function": content == 1,
        "punctuation to word": np.not_equal.outer(
            source.punctuation, target.punctuation
        ),
    }


def _lexical(similarity: Similarity) -> LexicalLinks:
    return similarity.lexical or LexicalLinks(*np.zeros((3, *similarity.cosine.shape)))


def _distortion(mutual: Floats) -> Floats:
    """How far each link is from where the source word's neighbours point."""
    n, m = mutual.shape
    apart = np.abs(np.subtract.outer(np.arange(n), np.arange(n)))
    neighbours = np.where(apart, 0.5**apart, 0) @ np.square(mutual) + 1e-9
    jumps = np.log1p(np.abs(np.subtract.outer(np.arange(m), np.arange(m))))
    return neighbours @ jumps / neighbours.sum(1, keepdims=True)


def _merged_cosine(similarity: Similarity, chart: Chart) -> Floats:
    """Between the sums of a block's vectors on either side."""

    def block_sums(table: Floats, rows: slice, columns: slice) -> Floats:
        totals = np.pad(table.cumsum(0).cumsum(1), (1, 0))
        (top, bottom), (left, right) = chart.blocks.T[rows], chart.blocks.T[columns]
        corners = totals[bottom, right] + totals[top, left]
        return corners - totals[top, right] - totals[bottom, left]

    a, b, source, target = similarity.source, similarity.target, slice(2), slice(2, 4)
    norms = block_sums(a @ a.T, source, source) * block_sums(b @ b.T, target, target)
    return block_sums(similarity.cosine, source, target) / np.sqrt(norms + 1e-9)
