"""An Example's gold phrases, to learn from and to score by."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..columns import get_column
from ..doc_arrays import sentence_lengths
from ..extensions import BRACKETS, WEIGHT
from ..formats.bracket_docs import count_words, read_phrases
from ..structures.bracket_scores import PUNCTUATION, SAME_LABEL, matches, totals
from ..structures.phrases import Phrase, moved
from .gold import counterparts


def reference_phrases(example: Example) -> tuple[list[Phrase], list[Phrase]]:
    """Its sentences and its phrases, counted in words."""
    return read_phrases(get_column(example.reference, BRACKETS))


def gold_phrases(example: Example) -> Iterator[tuple[list[Phrase], float]]:
    """For each predicted sentence: its phrases, and the weight of its loss.

    The weight is 0 unless the reference has a tree over just those words.
    """
    reference, index = example.reference, counterparts(example).tolist()
    brackets = get_column(reference, BRACKETS)
    weight = reference.user_data.get(WEIGHT, 1.0)
    for start, stop in pairwise(accumulate(sentence_lengths(example.x), initial=0)):
        own = [brackets[j] if j >= 0 else None for j in index[start:stop]]
        is_run = index[stop - 1] - index[start] == len(own) - 1
        if is_run and (phrases := _tree_of(own)) is not None:
            yield phrases, weight
        else:
            yield [], 0.0


def score_trees(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """As evalb does. Where the tokens differ, phrases match by their characters."""
    counts = []
    for example in examples:
        if any(get_column(example.reference, BRACKETS)):
            kept = [t.tag_ not in PUNCTUATION for t in example.y for _ in _letters(t)]
            places = list(accumulate(kept, initial=0))
            counts.append(
                matches(*(_counted(d, places) for d in (example.y, example.x)))
            )
    found = totals(counts)
    names = {"phrases_p": "precision", "phrases_r": "recall", "phrases_f": "f1"}
    return {key: found[name] / 100 if counts else None for key, name in names.items()}


def _tree_of(brackets: list[str | None]) -> list[Phrase] | None:
    """None unless they are of one whole tree, and each is one word's."""
    if any(count_words(own) != 1 for own in brackets):
        return None
    try:
        roots, phrases = read_phrases(brackets)
    except ValueError:
        return None
    return phrases if len(roots) == 1 else None


def _letters(token: Any) -> str:
    return "".join(token.text.split())


def _counted(doc: Doc, places: list[int]) -> Counter[Phrase]:
    """`places` has the number of characters that count, before each character."""
    brackets, gaps, offset = get_column(doc, BRACKETS), [0], 0
    for token, own in zip(doc, brackets):
        offset = min(offset + len(_letters(token)), len(places) - 1)
        gaps += [places[offset]] * count_words(own)
    return Counter(
        Phrase(start, stop, SAME_LABEL.get(label, label))
        for start, stop, label in moved(read_phrases(brackets)[1], gaps, gaps)
    )
