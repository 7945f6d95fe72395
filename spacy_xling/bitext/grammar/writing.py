"""From a folder of aligned pairs to a grammar: the work behind `xling rules`."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from ...errors import XlingError
from ...formats.aligned_folder import Pair, is_empty, read_with_trees
from ...formats.conllu import Sentence
from ...formats.outputs import open_bytes
from ...formats.pairs import read_side
from ...formats.text import describe
from ...progress import progress
from ...structures.phrases import PhraseTree
from ...ud import nfc
from . import cdec
from .counts import Counted, Grammar
from .filtering import Sentences
from .lexical import WordTable
from .rules import escape, extract_rules


class Options(NamedTuple):
    max_size: int = 3
    min_count: int = 1
    top: int | None = None  # for each foreign side
    prune: int | None = None  # the factor in its count that a step of scope costs
    lowercase: bool = False
    filter: Path | None = None  # the sentences to translate
    encoding: str = "utf-8"  # of those


@dataclass
class Written:
    rules: int = 0
    pairs: int = 0
    left_out: Counter[str] = field(default_factory=Counter)  # by the reason
    labels: set[str] = field(default_factory=set)
    unknown: float | None = None  # the share of the filter's words that no rule has


def write_grammar(folder: Path, file: IO[bytes], options: Options) -> Written:
    return _write_rules(folder, file, options, _to_translate(options), None)


def write_for_cdec(folder: Path, output: Path, options: Options) -> Written:
    """A folder of `cdec.FILES`, which appear only once all are whole."""
    if output.is_file():
        raise XlingError(f"--cdec writes a folder, and {output} is a file.")
    top, prune = options.top or cdec.TOP, options.prune or cdec.PRUNE
    options, wanted = options._replace(top=top, prune=prune), _to_translate(options)
    names = [name for name in cdec.FILES if wanted or name != cdec.INPUT]
    with ExitStack() as stack:
        files = {name: stack.enter_context(open_bytes(output / name)) for name in names}

        def noted() -> Iterator[Pair]:
            for pair, _ in _pairs(folder, options):
                if not is_empty(pair[0]):
                    _write(files[cdec.ENGLISH], [" ".join(_words(pair[0]))])
                yield pair

        table, grammar = WordTable(noted()), files[cdec.GRAMMAR]
        written = _write_rules(folder, grammar, options, wanted, table)
        _write(grammar, cdec.unknown_rules(table.tags_of_rare_words()))
        _write(files[cdec.GLUE_GRAMMAR], cdec.glue_rules(written.labels))
        _write(files[cdec.CONFIG], [cdec.SETTINGS])
        _write(files[cdec.WEIGHTS], (f"{k} {w}" for k, w in cdec.FIRST_WEIGHTS.items()))
        if wanted:  # cdec would skip an empty line
            _write(files[cdec.INPUT], (" ".join(s) or "_" for s in wanted.sentences))
    return written


def _write_rules(
    folder: Path,
    file: IO[bytes],
    options: Options,
    wanted: Sentences | None,
    table: WordTable | None,
) -> Written:
    """With a `table`, the features are logarithms."""
    written, known = Written(), set[str]()
    try:
        with closing(Grammar()) as grammar:
            _count(grammar, folder, options, table, written)
            for own in grammar.rules(ranked=bool(options.top)):
                if reason := _reason_against(own, options, wanted):
                    written.left_out[reason] += 1
                    continue
                _write(file, [own.logarithmic_line() if table else own.line()])
                written.rules += 1
                written.labels.add(own.rule.label)
                known.update(own.rule.foreign.split(" ") if wanted else ())
            written.left_out["rules too long for a decoder"] = grammar.too_long
    except sqlite3.OperationalError as error:
        raise XlingError(
            f"Cannot count the rules in a temporary file: {error}. Set TMPDIR to a "
            "folder with more room."
        ) from error
    if wanted:
        words = [word for sentence in wanted.sentences for word in sentence]
        written.unknown = sum(word not in known for word in words) / len(words)
    return written


def _count(
    grammar: Grammar,
    folder: Path,
    options: Options,
    table: WordTable | None,
    written: Written,
) -> None:
    with progress("Extracting", None, "pairs") as bar:
        for pair, tree in _pairs(folder, options):
            weights = table.weights(pair) if table and pair[2] else None
            for rule, foreign, english in extract_rules(*pair, options.max_size, tree):
                if weights:
                    given_foreign = sum(weights[0][i] for i in english)
                    given_english = sum(weights[1][j] for j in foreign)
                    grammar.add(rule, (given_foreign, given_english))
                else:
                    grammar.add(rule)
            written.pairs += 1
            written.left_out["pairs without links"] += not pair[2]
            bar.update()
    if not written.pairs:
        raise XlingError(f"{folder} has no pairs.")


def _reason_against(own: Counted, options: Options, wanted: Sentences | None) -> str:
    """A rule that is left out still counts in the others' frequencies."""
    if own.occurrences < options.min_count:
        return "rules below --min-count"
    if options.prune and own.occurrences < options.prune ** (own.rule.scope - 1):
        return "rules too rare for --prune"
    if options.top and own.rank > options.top:
        return "rules past --top"
    if wanted and not wanted.match(own.rule.foreign):
        return "rules that --filter does not need"
    return ""


def _pairs(folder: Path, options: Options) -> Iterator[tuple[Pair, PhraseTree | None]]:
    for pair, (tree, _) in read_with_trees(folder):
        for word in (*pair[0].words, *pair[1].words) if options.lowercase else ():
            word.form = word.form.lower()
        yield pair, tree


def _to_translate(options: Options) -> Sentences | None:
    if not options.filter:
        return None
    sentences = []
    for _, side in read_side(options.filter, options.encoding):
        words = side.split() if isinstance(side, str) else [w.form for w in side.words]
        forms = (
            nfc(word).lower() if options.lowercase else nfc(word) for word in words
        )
        sentences.append(list(map(escape, forms)))
    while sentences and not sentences[-1]:
        sentences.pop()
    if not sentences:
        raise XlingError(f"{describe(options.filter)} has no text.")
    return Sentences(sentences)


def _words(sentence: Sentence) -> list[str]:
    return [escape(word.form) for word in sentence.words]


def _write(file: IO[bytes], lines: Iterable[str]) -> None:
    file.write("".join(f"{line}\n" for line in lines).encode())
