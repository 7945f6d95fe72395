"""Self-trains for each of the paper's eleven languages, and records the scores.

    python benchmarks/languages.py NAME data=FOLDER [name=value ...]    # in a project

The variables are the workflow's. Each language's result goes to results/NAME/LANG.json,
and one that is there is not run again. All share the source's steps and the cache. To
choose settings, give `test=none`, so that only the tuning third of dev is scored.
"""

from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from records import LANGUAGES, RESULTS, check, record

from spacy_xling.evaluation.scores import score
from spacy_xling.selftrain import evaluate, rounds, training
from spacy_xling.selftrain.corpora import pool
from spacy_xling.selftrain.run import Run
from spacy_xling.selftrain.store import summary
from spacy_xling.selftrain.tables import scored_set
from spacy_xling.selftrain.treebanks import read_target

COLUMNS = {
    "UAS": ("gold_upos", "uas"),
    "LAS": ("gold_upos", "las"),
    "UAS, own UPOS": ("gold_words", "uas"),
}


def measure(run):
    last, tagger = run.settings.rounds, training.tagger(run)
    before, after = (
        summary(evaluate.scores(run, [tagger, rounds.parser_after(run, number)]))
        for number in (0, last)
    )
    return {
        "pool": summary(pool(run)),
        "selected": [summary(rounds.selected(run, n + 1)) for n in range(last)],
        "before": before,
        "teacher": first_teacher(run, scored_set(before)),
        "after": after,
    }


def first_teacher(run, name):
    """Its scores show how much is gained before any target text is read."""
    gold = getattr(read_target(run.inputs), name)
    parses = evaluate.parse_tagged(run, training.first_teacher(run), gold)
    return {name: {"gold_upos": score(gold, parses)}}


def table(results):
    """In Markdown, from each language's result. Punctuation is left out."""
    rows = {
        lang: [
            result[when][scored_set(result[when])][given]["without_punct"][score]
            for given, score in COLUMNS.values()
            for when in ("before", "after")
        ]
        for lang, result in results.items()
    }
    rows[f"Mean of {len(rows)}"] = list(map(fmean, zip(*rows.values())))
    lines = [["", *COLUMNS], ["---"] * (1 + len(COLUMNS))]
    for name, row in rows.items():
        pairs = zip(row[::2], row[1::2])
        lines.append([name, *(f"{old:.2f} → {new:.2f}" for old, new in pairs)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main(
    name: str,
    variables: list[str],
    lang: Annotated[list[str], typer.Option(help="Only these.")] = LANGUAGES,
    results: Annotated[Path, typer.Option(help="Their folder.")] = RESULTS,
):
    runs = {code: Run([*variables, f"lang={code}"]) for code in lang}
    paths = {code: results / name / f"{code}.json" for code in runs}
    for code, path in paths.items():
        check(path, runs[code])
    # A run is dropped when it is done, and with it its encoder.
    print(table({c: record(path, runs.pop(c), measure) for c, path in paths.items()}))


if __name__ == "__main__":
    typer.run(main)
