"""Self-trains for each of the paper's eleven languages, and records the scores.

    python benchmarks/languages.py NAME data=FOLDER [name=value ...]    # in a project

The variables are the workflow's. Each language's result goes to results/NAME/LANG.json,
and one that is there is not run again. All share the source's steps and the cache. To
choose settings, give `test=none`, so that only the tuning third of dev is scored.
"""

from pathlib import Path
from typing import Annotated

import tables
import typer
from records import LANGUAGES, RESULTS, check, record

from spacy_xling.evaluation.scores import score
from spacy_xling.selftrain import evaluate, rounds, training
from spacy_xling.selftrain.corpora import pool
from spacy_xling.selftrain.run import Run
from spacy_xling.selftrain.store import summary
from spacy_xling.selftrain.tables import scored_set
from spacy_xling.selftrain.treebanks import read_target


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
    found = {code: record(paths[code], runs.pop(code), measure) for code in paths}
    print(tables.languages(found))


if __name__ == "__main__":
    typer.run(main)
