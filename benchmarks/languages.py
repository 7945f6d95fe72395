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
from records import LANGUAGES, RESULTS, check, record, size

from spacy_xling.evaluation.scores import score
from spacy_xling.workflow.assembly import Assembly
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.release.comparison import scored_set
from spacy_xling.workflow.steps import scoring


def measure(plan):
    def scores(round):
        """With no lemmas or features, which the tables do not show."""
        components = plan.tagger, plan.parser(round)
        parts = Assembly(plan.target, plan.segmentation, plan.encoder, components)
        return scoring.scored(plan.store, parts).scores

    last, before = plan.settings.rounds, scores(0)
    return {
        "pool": size(plan.pool),
        "selected": [size(plan.selected(n + 1)) for n in range(last)],
        "before": before,
        "teacher": first_teacher(plan, scored_set(before)),
        "after": scores(last),
    }


def first_teacher(plan, name):
    """Its scores show how much is gained before any target text is read."""
    gold = getattr(plan.target.sentences, name)
    parses = scoring.parse_tagged(plan.encoder, plan.first_teacher, gold)
    return {name: {"gold_upos": score(gold, parses)}}


def main(
    name: str,
    variables: list[str],
    lang: Annotated[list[str], typer.Option(help="Only these.")] = LANGUAGES,
    results: Annotated[Path, typer.Option(help="Their folder.")] = RESULTS,
):
    plans = {code: Plan.of([*variables, "base=false", f"lang={code}"]) for code in lang}
    paths = {code: results / name / f"{code}.json" for code in plans}
    for code, path in paths.items():
        check(path, plans[code])
    # A plan is dropped when it is done, and with it its encoder.
    found = {code: record(paths[code], plans.pop(code), measure) for code in paths}
    print(tables.languages(found))


if __name__ == "__main__":
    typer.run(main)
