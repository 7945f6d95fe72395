"""Scores the base, and self-training from it, on every language of a data folder.

    python benchmarks/unseen.py NAME FOLDER [name=value ...]    # in a project

The variables are the workflow's. Each language's result goes to results/NAME/LANG.json,
and one that is there is not run again. No tags or trees of the language are used.
With bitext=true, languages without parallel text are left out.
"""

from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer
from records import RESULTS, record, size

from spacy_xling.base.choice import choose_encoder
from spacy_xling.base.estimate import estimated_las
from spacy_xling.devices import collect_garbage_less_often, reuse_freed_memory
from spacy_xling.evaluation.parsing import parse
from spacy_xling.evaluation.scores import score
from spacy_xling.ud import universal
from spacy_xling.workflow.base.treebanks import all_files
from spacy_xling.workflow.data.layout import text_files, treebank_files
from spacy_xling.workflow.data.treebank_files import read_gold
from spacy_xling.workflow.plan import Plan


def gaps(gold, system):
    """By how many points each kind of confidence is above its accuracy."""
    pairs = [pair for g, s in zip(gold, system) for pair in zip(g.words, s.words)]
    attached = [(g, s) for g, s in pairs if g.head == s.head]

    def gap(words, key, column):
        def right(g, s):
            return universal(getattr(g, column)) == universal(getattr(s, column))

        def sure(word):
            return float(word.misc.partition(f"{key}=")[2].partition("|")[0])

        return 100 * fmean(sure(s) - right(g, s) for g, s in words)

    return {
        "tags": gap(pairs, "PosProb", "upos"),
        "heads": gap(pairs, "HeadProb", "head"),
        "relations": gap(attached, "DepProb", "deprel"),
    }


def measure(plan, gold, lines):
    def scores(round):
        nlp = plan.assembly(round).without_encoder()
        system = list(parse(plan.encoder.features, nlp, gold))
        found = score(gold, system)["with_punct"]
        return {key: found[key] for key in ("upos", "uas", "las")} | {
            "gaps": gaps(gold, system)
        }

    result = {
        "encoder": plan.encoder.name,
        "base": plan.base.identity,
        "lines": lines,
        "confidence": plan.base_confidence,
        "before": scores(0),
    }
    if lines and plan.settings.rounds:
        result |= {"pool": size(plan.pool), "after": scores(plan.settings.rounds)}
    if plan.judged:
        result["trust"] = plan.judged.trust._asdict()
    return result


def run(folder, lang, variables, path):
    tests = treebank_files(folder, lang, "test")
    gold = [sentence for file in tests for sentence in read_gold(file)]
    variables = [f"data={folder}", f"lang={lang}", "pos_corpus=none", *variables]
    if "bitext=true" in variables or text_files(folder / "raw", rf"{lang}\.txt"):
        plan = Plan.of(variables)
        lines = sum(1 for _ in plan.target.raw_lines())
    else:  # the estimate alone gets the test file's text
        text, lines = Path(f"{lang}-test.txt"), 0
        text.write_text("".join(f"{s.text}\n" for s in gold), encoding="utf-8")
        own = f"raw={text}", "test=none", f"encoder={choose_encoder(lang)}"
        plan = Plan.of([*own, *variables])
    return record(path, plan, lambda plan: measure(plan, gold, lines))


def main(
    name: str,
    folder: Path,
    variables: Annotated[list[str] | None, typer.Argument()] = None,
    lang: Annotated[list[str] | None, typer.Option(help="Only these.")] = None,
    results: Annotated[Path, typer.Option(help="Their folder.")] = RESULTS,
):
    reuse_freed_memory()
    collect_garbage_less_often()
    for code in lang or all_files(folder):
        is_translated = text_files(folder / "parallel", rf".*-{code}\.tsv")
        if "bitext=true" in (variables or []) and not is_translated:
            continue
        found = run(folder, code, variables or [], results / name / f"{code}.json")
        stages = (f"{found[s]['las']:.1f}" for s in ("before", "after") if s in found)
        estimate = estimated_las(found["confidence"])
        print(f"{code}: LAS {' → '.join(stages)}, estimated {estimate:.0f}")


if __name__ == "__main__":
    typer.run(main)
