"""Tables on what corrected trees bought, and on what to correct next.

Words are given, punctuation counts, and an empty cell of the gold is not scored.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..formats.conllu import Row, Sentence
from ..formats.conllu_docs import arc_confidence
from ..formats.sentence import has_cells
from ..ud import universal
from .scores import Scores, universal_features
from .tables import NAMES, Table, shown

SHOWN = 5  # relations or pairs of tags, as advice

Pair = tuple[Row, Row]  # a word in the gold, and in a parse


class Trial(NamedTuple):
    """The same sentences four times."""

    gold: list[Sentence]
    before: list[Sentence]
    after: list[Sentence]
    tagged: list[Sentence]  # parsed after, from the gold's tags


def _relation(word: Row) -> str:
    return "root" if word.head == "0" else universal(word.deprel)


def _is_labelled(word: Row) -> bool:
    return word.head != "_" and _relation(word) != "_"


# For each score: whether a gold word counts, and what must be equal.
_SCORES: dict[str, tuple[Callable[[Row], bool], Callable[[Row], object]]] = {
    "upos": (lambda word: word.upos != "_", lambda word: word.upos),
    "feats": (lambda word: True, universal_features),
    "lemmas": (lambda word: word.lemma != "_", lambda word: word.lemma),
    "uas": (lambda word: word.head != "_", lambda word: word.head),
    "las": (_is_labelled, lambda word: (word.head, _relation(word))),
}


def accuracy(key: str, gold: list[Sentence], parses: list[Sentence]) -> float | None:
    """In per cent, or None if the gold has nothing to score."""
    right = [_is_right(key, pair) for pair in _pairs(key, gold, parses)]
    return 100 * sum(right) / len(right) if right else None


def gains(trial: Trial) -> Table:
    rows = []
    for key in _SCORES:
        old, new = (accuracy(key, trial.gold, p) for p in (trial.before, trial.after))
        if old is not None and new is not None and _predicts(key, trial.after):
            rows.append([NAMES[key], *_cells(old, new)])
    return Table("With the words given", ["", "Before", "After", "Gain"], rows)


def from_text(before: Scores, after: Scores) -> Table:
    keys = "tokens", "words", "uas", "las"
    rows = [[NAMES[key], *_cells(before[key], after[key])] for key in keys]
    return Table("From running text", ["F1", "Before", "After", "Gain"], rows)


def gains_by_relation(trial: Trial) -> Table:
    words = Counter(_relation(g) for g, _ in _pairs("las", trial.gold, trial.gold))
    old, new = (Counter(map(_of_gold, _mistakes(trial.gold, p))) for p in trial[1:3])
    rows = [
        [name, f"{n:,}", *_cells(*(100 - 100 * x[name] / n for x in (old, new)))]
        for name, n in words.most_common()
    ]
    return Table("LAS by relation", ["", "Words", "Before", "After", "Gain"], rows)


def gain_tables(trial: Trial, text: Sequence[Scores] = ()) -> list[Table]:
    """`text` has the scores on running text before and after, if there are any."""
    running = [from_text(*text)] if text else []
    return [gains(trial), *running, gains_by_relation(trial)]


def bought(where: str, tables: list[Table]) -> str:
    return shown(f"What the trees bought, {where}", tables)


def advice(
    gold: list[Sentence], parses: list[Sentence], tagged: list[Sentence]
) -> list[Table]:
    """`tagged` was parsed from the gold's tags."""
    return [
        _weakest_relations(gold, parses),
        _confused_tags(gold, parses),
        _worth_of_tags(gold, parses, tagged),
    ]


def least_sure(parses: list[Sentence]) -> Table:
    """In place of advice, without gold. The parses have confidences in MISC."""
    words: Counter[str] = Counter()
    doubt: dict[str, float] = defaultdict(float)
    for word in (word for parse in parses for word in parse.words):
        words[_relation(word)] += 1
        doubt[_relation(word)] += 1 - arc_confidence(word)
    rows = [
        [name, f"{words[name]:,}", f"{100 * doubt[name] / words[name]:.0f}%"]
        for name in sorted(doubt, key=lambda name: -doubt[name])[:SHOWN]
    ]
    header = ["Relation", "Words", "Wrong, by its own estimate"]
    return Table(
        "The relations in which the parser expects most mistakes", header, rows
    )


def _weakest_relations(gold: list[Sentence], parses: list[Sentence]) -> Table:
    words = Counter(_relation(g) for g, _ in _pairs("las", gold, gold))
    mistakes, rows = _mistakes(gold, parses), []
    for name, count in Counter(map(_of_gold, mistakes)).most_common(SHOWN):
        found = (_relation(p) for g, p in mistakes if _relation(g) == name)
        ((usual, _),) = Counter(found).most_common(1)
        cause = "a wrong head" if usual == name else f"taken for {usual}"
        rows.append([name, f"{count:,}", f"{100 * count / words[name]:.0f}%", cause])
    header = ["Relation", "Mistakes", "Of its words", "Most often"]
    return Table("The relations with the most mistakes", header, rows)


def _confused_tags(gold: list[Sentence], parses: list[Sentence]) -> Table:
    wrong = [(g, p) for g, p in _pairs("upos", gold, parses) if g.upos != p.upos]
    rows = []
    for tags, count in Counter((g.upos, p.upos) for g, p in wrong).most_common(SHOWN):
        forms = Counter(g.form for g, p in wrong if (g.upos, p.upos) == tags)
        rows.append([*tags, f"{count:,}", " ".join(f for f, _ in forms.most_common(3))])
    header = ["Right tag", "Taken for", "Words", "Such as"]
    return Table("The commonest confusions of tags", header, rows)


def _worth_of_tags(
    gold: list[Sentence], parses: list[Sentence], tagged: list[Sentence]
) -> Table:
    own, given = (accuracy("las", gold, each) for each in (parses, tagged))
    rows = []
    if own is not None and given is not None and accuracy("upos", gold, gold):
        rows.append(["LAS", *_cells(own, given)])
    header = ["", "Own tags", "Right tags", "Gain"]
    return Table("What right tags would be worth", header, rows)


def _pairs(key: str, gold: list[Sentence], parses: list[Sentence]) -> Iterator[Pair]:
    for truth, parse in zip(gold, parses, strict=True):
        if key != "feats" or any(word.feats != "_" for word in truth.words):
            pairs = zip(truth.words, parse.words, strict=True)
            yield from (pair for pair in pairs if _SCORES[key][0](pair[0]))


def _is_right(key: str, pair: Pair) -> bool:
    truth, guess = map(_SCORES[key][1], pair)
    return truth == guess


def _mistakes(gold: list[Sentence], parses: list[Sentence]) -> list[Pair]:
    return [p for p in _pairs("las", gold, parses) if not _is_right("las", p)]


def _of_gold(pair: Pair) -> str:
    return _relation(pair[0])


def _predicts(key: str, parses: list[Sentence]) -> bool:
    column = {"feats": "feats", "lemmas": "lemma"}.get(key, "head")
    return any(has_cells(parse.words, column) for parse in parses)


def _cells(before: float, after: float) -> list[str]:
    return [f"{before:.1f}", f"{after:.1f}", f"{after - before:+.1f}"]
