"""Writes the docs' tables from the result files.

    python benchmarks/tables.py

A table replaces what stands between `<!-- table: NAME -->` and `<!-- end -->`.
"""

import csv
import re
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev

import base_tables
import bitext_tables
import correction_tables
import phrase_tables
from records import ANALYSED, LANGUAGES, STRATEGIES, load

from spacy_xling.workflow.release.comparison import scored_set

DOCS = Path(__file__).parents[1] / "docs"
PAGES = "results", "base", "corrections", "bitext", "study", "phrases", "rules"
SIGNIFICANT = 0.001  # as in the paper


def papers_table():
    """Zhang and Zhang's. Of `delta` with the source, our copy has only the mean."""
    with Path(__file__).with_name("zhang-table-1.csv").open(newline="") as file:
        _, *rows = csv.reader(file)
    return {name: [float(x) if x else None for x in row] for name, *row in rows}


def markdown(header, rows):
    def cell(value):
        return f"{value:.2f}" if isinstance(value, float) else value or ""

    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def _score(result, when, given="gold_upos", name="uas"):
    return result[when][scored_set(result[when])][given]["without_punct"][name]


def _with_mean(rows):
    return rows | {"Mean": list(map(fmean, zip(*rows.values())))}


def languages(results):
    """Of one run of languages.py: English only → first teacher → self-trained."""
    stages = "before", "teacher", "after"
    rows = {
        lang: [
            *(_score(r, when, name=n) for n in ("uas", "las") for when in stages),
            *(_score(r, when, "gold_words") for when in ("before", "after")),
        ]
        for lang, r in results.items()
    }

    def cells(row):
        steps = (" → ".join(f"{x:.2f}" for x in row[i : i + 3]) for i in (0, 3, 6))
        return [*steps, f"{row[2] - row[0]:+.2f}", f"{row[2] - row[1]:+.2f}"]

    return markdown(
        ["", "UAS", "LAS", "UAS, own UPOS", "Gain in UAS", "Over the teacher"],
        [[name, *cells(row)] for name, row in _with_mean(rows).items()],
    )


def running_text():
    """By UD's official scorer, with punctuation."""
    names = "words", "sentences", "upos", "uas", "las"
    rows = {
        lang: [result["after"]["test"]["text"]["with_punct"][name] for name in names]
        for lang, result in load("default").items()
    }
    return markdown(
        ["", "Words", "Sentences", "UPOS", "UAS", "LAS"],
        [[name, *row] for name, row in _with_mean(rows).items()],
    )


def _title(variant):
    strategy, _, target = variant.partition("-")
    return f"`{strategy}`{', target only' * bool(target)}"


def study(score):
    """Table 1. For UAS, with the paper's under each row, and marks of significance."""
    rows, papers = [], papers_table()
    for name, paper in papers.items():
        is_variant = name != "English only"
        found = load(f"study/{name if is_variant else 'pos'}")
        if missing := [lang for lang in LANGUAGES if lang not in found]:
            raise SystemExit(f"The study lacks {name} for {', '.join(missing)}.")
        results = found.values()
        ours = [r["after" if is_variant else "before"][score] for r in results]
        cells = [f"{value:.2f}" for value in ours]
        for i, r in enumerate(results if is_variant else ()):
            cells[i] += "‡" * (score == "uas" and r["p"] < SIGNIFICANT)
            cells[i] += "↓" * (r["after"][score] < r["before"][score])
        gain = fmean(ours) - fmean(r["before"][score] for r in results)
        title = _title(name) if is_variant else name
        rows.append([title, *cells, fmean(ours), f"{gain:+.2f}" * is_variant])
        if score == "uas":
            gain = f"*{paper[-1] - papers['English only'][-1]:+.2f}*" * is_variant
            rows.append(["*the paper*", *(x and f"*{x:.2f}*" for x in paper), gain])
    return markdown(["", *LANGUAGES, "Mean", "Gain"], rows)


def selections():
    runs = {name: load(f"study/{name}") for name in STRATEGIES}
    rows = {
        f"Shared by `{a}` and `{b}`, %": [runs[a][x]["overlap"][b] for x in ANALYSED]
        for a, b in combinations(STRATEGIES, 2)
    }
    for name, run in runs.items():
        sizes = (run[lang]["selected"] for lang in ANALYSED)
        lengths = [size["words"] / size["sentences"] for size in sizes]
        rows[f"Mean length with `{name}`"] = lengths
    paper = "90", "under 30", "under 30", "11.4", "", "15.2"
    return markdown(
        ["", *ANALYSED, "Mean", "The paper"],
        [
            [name, *(f"{x:.1f}" for x in (*row, fmean(row))), theirs]
            for (name, row), theirs in zip(rows.items(), paper, strict=True)
        ],
    )


def german():
    """Three seeds, and the shortened `paper` profile."""

    def row(title, strategy, when):
        *seeds, paper = (
            load(f"study/{strategy}{suffix}")["de"][when]["uas"]
            for suffix in ("", "-seed-1", "-seed-2", "-paper")
        )
        return [title, *seeds, fmean(seeds), stdev(seeds), paper]

    return markdown(
        ["", "Seed 0", "Seed 1", "Seed 2", "Mean", "Deviation", "`paper` profile"],
        [
            row("English only", "pos", "before"),
            *(row(_title(name), name, "after") for name in STRATEGIES),
        ],
    )


TABLES = {
    "languages": lambda: languages(load("default")),
    "running-text": running_text,
    "translations": lambda: markdown(*bitext_tables.translations()),
    "links": lambda: markdown(*bitext_tables.links()),
    "joint-trees": lambda: markdown(*bitext_tables.trees()),
    "own-phrases": lambda: markdown(*phrase_tables.own()),
    "transferred-phrases": lambda: markdown(*phrase_tables.transferred()),
    "joint-phrases": lambda: markdown(*phrase_tables.pairs()),
    "bleu": lambda: markdown(*phrase_tables.bleu()),
    "study-uas": partial(study, "uas"),
    "study-las": partial(study, "las"),
    "selections": selections,
    "german": german,
    "thirty": lambda: markdown(*base_tables.thirty()),
    "thirty-summary": lambda: markdown(*base_tables.summary()),
    "base-design": lambda: markdown(*base_tables.design()),
    "base-calibration": lambda: markdown(*base_tables.calibration()),
    "corrections": lambda: markdown(*correction_tables.curve()),
    "choice": lambda: markdown(*correction_tables.choice()),
}


def filled(page):
    return re.sub(
        r"(<!-- table: (\S+) -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}{TABLES[found[2]]()}\n{found[3]}",
        page,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for path in (DOCS / f"{name}.md" for name in PAGES):
        path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")
