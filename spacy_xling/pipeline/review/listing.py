"""What `xling parse` is asked to list for review, and the list."""

import sys
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from ...formats.conllu import read_conllu
from ...formats.detection import Format
from ...formats.sentence import COLUMNS, Sentence, header
from ...formats.text import Lines
from ..loading import component
from ..segmentation.paragraphs import STRETCH_LINES, unwrapped
from .choice import Candidate, LeastCertain
from .corrected import remembered
from .marks import mark

MOST = 0.8  # of the lines must each be a sentence, for all of them to count as one


class Review(NamedTuple):
    rule: type[LeastCertain]
    count: int  # type: ignore[assignment]
    path: Path
    corrected: list[Path]

    def chooser(self, nlp: Language) -> LeastCertain:
        files = (
            read_conllu(p, check_trees=False, check_feats=False) for p in self.corrected
        )
        return self.rule(self.count, chain.from_iterable(files), remembered(nlp))


def listed(nlp: Language, chosen: list[Candidate]) -> Iterator[Sentence]:
    """Each with its confidence as a comment, and its doubtful words marked."""
    columns = COLUMNS
    for parsed, confidence, _, given_tags in chosen:
        sentence = Sentence(parsed.own_comments, parsed.rows, columns=parsed.columns)
        sentence.set_comment("confidence", f"{confidence:.4f}")
        mark(nlp, sentence, given_tags)
        if sentence.columns != columns:
            columns = sentence.columns
            sentence.comments.insert(0, header(columns))
        yield sentence


def text_format(nlp: Language, lines: Lines) -> tuple[Format, Lines]:
    """`lines` if the text starts with one sentence a line, and else running text."""
    ahead = list(islice(lines, STRETCH_LINES))
    texts = [line for _, line in ahead if line.strip()]
    senter, format = component(nlp, "xling_senter"), Format.text
    whole = {" ".join(text.split()) for text in texts}
    single = sum(
        line in whole and not (senter and senter.starts(line))
        for line in unwrapped(line for _, line in ahead)
    )
    if len(texts) > 1 and single >= MOST * len(texts):
        print(
            "Each line is taken as one sentence. -f text overrides that.",
            file=sys.stderr,
        )
        format = Format.lines
    return format, chain(ahead, lines)
