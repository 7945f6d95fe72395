"""Measures the span parser, on its own treebanks and from English alone.

    python benchmarks/phrases.py DATA [name=value ...]    # in a project

DATA has `phrases/NAME/{train,dev,test}.mrg` for en-masc, id, is and ja, and
`phrases/en-mctb/test.mrg`. A language's raw text is the words of its training file.
Each row goes to results/phrases/, and one that is there is not run again. To choose
settings, give `--part dev` and another folder of `--results`.
"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from records import COMMIT, RESULTS, hardware

from spacy_xling.base.choice import LABSE
from spacy_xling.files import atomic, write_json
from spacy_xling.formats.brackets import read_brackets, unescape
from spacy_xling.structures.bracket_scores import matches, score_phrases, totals
from spacy_xling.structures.phrases import Phrase, without_words
from spacy_xling.workflow.phrasing import Phrasing
from spacy_xling.workflow.plan import Plan

ROBERTA = (
    "encoder=FacebookAI/roberta-base",
    # It has no base, so the workflow wants a source of dependencies. No row reads it.
    "source_lang=de",
    "source=assets/sample/ud/UD_German-Sample",
)
# What each row learns from, what it is scored on, and any variables of its own.
ROWS = {
    "masc": ("en-masc", "en-masc"),
    "mctb": ("en-masc", "en-mctb"),
    "masc-roberta": ("en-masc", "en-masc", *ROBERTA),
    "mctb-roberta": ("en-masc", "en-mctb", *ROBERTA),
    "id-own": ("id", "id"),
    "id": ("en-masc", "id"),
    "is": ("en-masc", "is"),
    "ja": ("en-masc", "ja"),
}


def raw_text(treebank):
    """With spaces between the words, so that the pool has the treebank's own."""
    path = Path("raw") / f"{treebank.parent.name}.txt"
    if not path.exists():
        lines = (
            " ".join(map(unescape, tree.words)) for tree in read_brackets(treebank)
        )
        with atomic(path) as scratch:
            scratch.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def phrasing(data, source, lang, raw, *variables):
    given = {
        "lang": lang,
        "raw": raw,
        "encoder": LABSE,
        "phrases": data / "phrases" / source / "train.mrg",
    }
    return Phrasing.of(Plan.of([*(f"{k}={v}" for k, v in given.items()), *variables]))


def branching(tree, right):
    """A binary tree over the words that are no punctuation, as a baseline should be."""
    places = [i for i, is_word in enumerate(_are_words(tree)) if is_word] or [0]
    first, end = places[0], places[-1] + 1
    spans = (
        [(i, end) for i in places[:-1]]
        if right
        else [(first, i + 1) for i in places[1:]]
    )
    return [Phrase(*span, "") for span in spans]


def strict_f1(gold, found):
    """As for unsupervised parsers, and without what any tree gets for free.

    Punctuation is left out, and so are single words, whole sentences and repeated
    spans.
    """

    def spans(tree, phrases):
        is_kept = _are_words(tree)
        own = {phrase[:2] for phrase in without_words(phrases, is_kept)}
        return Counter(span for span in own if 1 < span[1] - span[0] < sum(is_kept))

    pairs = zip(gold, found, strict=True)
    return totals(matches(spans(t, t.phrases), spans(t, own)) for t, own in pairs)["f1"]


def _are_words(tree):
    return [any(map(str.isalnum, unescape(word))) for word in tree.words]


def measure(data, name, part, variables):
    source, target, *variables = *ROWS[name], *variables
    folder, lang = data / "phrases", target[:2]
    raw = raw_text(folder / (source if lang == "en" else target) / "train.mrg")
    test = f"phrases_test={folder / target / f'{part}.mrg'}"
    own = phrasing(data, source, lang, raw, test, "segmenter=rules", *variables)
    gold, scores = own.given.test, {}
    stages = {"before": own.parser(0)}
    if own.rounds:
        stages |= {"teacher": own.teacher(1), "after": own.finished}
    for stage, parser in stages.items():
        result = own.scored(parser)
        found = [tree.phrases for tree in read_brackets(result.folder / "test.mrg")]
        scores[stage] = result.scores | {"strict": strict_f1(gold, found)}
    for side in "right", "left":
        found = [branching(tree, side == "right") for tree in gold]
        unlabelled = score_phrases(gold, found, labelled=False)
        scores[side] = {"unlabelled": unlabelled, "strict": strict_f1(gold, found)}
    recipe = own.recipes.model_dump(exclude_unset=True)
    recipe |= {"rounds": own.rounds, "encoder": own.plan.encoder.name}
    return {"commit": COMMIT, "hardware": hardware(own.plan), "recipe": recipe} | scores


def main(
    data: Path,
    variables: Annotated[list[str] | None, typer.Argument()] = None,
    row: Annotated[list[str], typer.Option(help="Only these.")] = tuple(ROWS),
    part: str = "test",
    results: Path = RESULTS,
):
    for name in row:
        if not (path := results / "phrases" / f"{name}.json").exists():
            write_json(path, found := measure(data, name, part, variables or []))
            for stage in "before", "teacher", "after", "right", "left":
                own = found.get(stage, {}).items()
                shown = (f"{k} {v if k == 'strict' else v['f1']:.2f}" for k, v in own)
                print(name, stage, *shown, flush=True)


if __name__ == "__main__":
    typer.run(main)
