"""What `xling parse` is asked to list for review, and the list."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ...files import move_beside
from ...formats.conllu import read_conllu
from ...formats.guesses import CHECKED
from ...formats.outputs import open_output
from ...formats.sentence import COLUMNS, Sentence, header
from ...formats.text import STDIN
from ...scratch import scratch_folder
from .choice import Candidate, LeastCertain
from .corrected import Corrected
from .marks import mark


class Review(NamedTuple):
    rule: type[LeastCertain]
    count: int  # type: ignore[assignment]
    path: Path
    corrected: list[Path]

    def chooser(self, nlp: Language) -> LeastCertain:
        files = (
            read_conllu(p, check_trees=False, check_feats=False) for p in self.corrected
        )
        return self.rule(self.count, chain.from_iterable(files), Corrected.of(nlp))

    @contextmanager
    def opened(self) -> Iterator[Callable[[Language, list[Candidate]], object]]:
        """If a file of that name has appeared by the end, the list takes another."""
        with ExitStack() as stack:
            path = draft = self.path
            if path != STDIN:
                path = path.resolve()
                draft = stack.enter_context(scratch_folder(path.parent)) / path.name
            with open_output(draft) as write:
                yield lambda nlp, chosen: write(Doc(nlp.vocab), [*listed(nlp, chosen)])
            if path != STDIN and (other := move_beside(draft, path)) != path:
                message = f"{self.path} has appeared meanwhile, so the list is in"
                print(message, f"{other}.", file=sys.stderr)


def listed(nlp: Language, chosen: list[Candidate]) -> Iterator[Sentence]:
    """Each with its confidence as a comment, and its doubtful words marked."""
    columns = COLUMNS
    for parsed, confidence, _, given_tags in chosen:
        sentence = Sentence(parsed.own_comments, parsed.rows, columns=parsed.columns)
        sentence.set_comment("confidence", f"{confidence:.4f}")
        mark(nlp, sentence, given_tags)
        sentence.set_comment(CHECKED, "no")
        if sentence.columns != columns:
            columns = sentence.columns
            sentence.comments.insert(0, header(columns))
        yield sentence
