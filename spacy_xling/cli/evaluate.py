import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import XlingError
from ..evaluation.phrase_scores import phrase_scores, phrase_table, require_same_words
from ..evaluation.scores import score
from ..evaluation.tables import score_table
from ..formats.brackets import parse_brackets
from ..formats.conllu import Sentence, parse_conllu, require_trees
from ..formats.detection import TREES, Format, guess_format
from ..formats.guesses import guessed_columns, had_given_tags
from ..formats.text import describe, read_lines


def evaluate(
    gold: Annotated[
        Path, typer.Argument(help="The right trees, as CoNLL-U or in brackets.")
    ],
    system: Annotated[Path, typer.Argument(help="The same text, parsed; - for stdin.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score CoNLL-U as UD's official scorer does, or brackets as evalb does."""
    names = [describe(path) for path in (gold, system)]
    (in_brackets, right), (also, found) = map(_read, (gold, system))
    if in_brackets != also:
        raise XlingError(
            f"{names[also]} has trees in brackets, and {names[in_brackets]} has "
            "CoNLL-U. `xling parse --brackets` writes brackets."
        )
    if in_brackets:
        require_same_words(names, right, found)
        scores = phrase_scores(right, [tree.phrases for tree in found])
    else:
        require_trees(names[0], right)
        scores = score(right, found)
        _tell_of_guesses(names, right, found)
    table = phrase_table if in_brackets else score_table
    print(json.dumps(scores, indent=2) if as_json else table(scores))


def _tell_of_guesses(
    names: list[str], right: list[Sentence], found: list[Sentence]
) -> None:
    """In either case the score is not the parser's accuracy on new text."""
    if guessed := sum("head" in guessed_columns(sentence) for sentence in right):
        print(
            f"{guessed:,} of the {len(right):,} trees of {names[0]} are still a "
            "parser's guesses. For those, the scores show agreement, and not accuracy.",
            file=sys.stderr,
        )
    if any(map(had_given_tags, found)):
        print(
            f"{names[1]} was parsed with the UPOS tags that its input gave. To score "
            "the model's own, parse with --overwrite.",
            file=sys.stderr,
        )


def _read(path: Path) -> tuple[bool, list[Any]]:
    """Whether it is in brackets, and its sentences."""
    name = describe(path)
    lines = read_lines(path, wanted=TREES)
    format, lines = guess_format(name, lines, expects_trees=True)
    if in_brackets := format is Format.brackets:
        sentences: list[Any] = list(parse_brackets(name, lines))
    else:
        sentences = list(parse_conllu(name, lines, check_trees=True, check_feats=False))
    if not sentences:
        raise XlingError(f"{name} has no sentences.")
    return in_brackets, sentences
