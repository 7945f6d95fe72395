"""Draws the docs' plots, the paper's figures 3 to 6 among them, from the result files.

Usage: python benchmarks/plots.py
"""

from statistics import fmean

import matplotlib.pyplot as plt
import numpy as np
from correction_tables import curves
from records import ANALYSED, load
from tables import DOCS

from spacy_xling.evaluation.changes import LENGTHS

TAGS = ("NOUN", "VERB", "ADJ", "ADV", "PRON", "PROPN", "ADP")
COMPARED = ("prob", "pos")
MIN_WORDS = 200  # of a class of lengths


def gain(variant, lang):
    result = load(f"study/{variant}")[lang]
    return result["after"]["uas"] - result["before"]["uas"]


def _curves(axes, points, x_label):
    """`points` has the variant for each place on the x axis."""
    curves = {lang: [gain(v, lang) for v in points.values()] for lang in ANALYSED}
    for lang, gains in curves.items():
        axes.plot(list(points), gains, marker="o", linewidth=1, label=lang)
    means = list(map(fmean, zip(*curves.values())))
    axes.plot(list(points), means, "k", linewidth=2.5, label="mean")
    axes.set(xlabel=x_label, xticks=list(points))
    axes.axhline(0, color="grey", linewidth=0.5)


def sizes(figure):
    axes = figure.subplots()
    points = {n: f"select-{n}" for n in (600, 1200)} | {2500: "pos"}
    _curves(axes, points | {5000: "select-5000"}, "Sentences selected by pos")
    axes.set(ylabel="Gain in UAS")
    figure.legend(loc="outside right center")


def weights(figure):
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=(1, 2))
    _curves(left, {"off": "unweighted", "on": "pos"}, "Confidence weights")
    figure.legend(loc="outside right center")
    points = {0: "pos-target", 0.1: "alpha-0.1", 0.4: "pos"}
    points |= {alpha: f"alpha-{alpha}" for alpha in (0.7, 1.0)}
    _curves(right, points, "α, a source word's weight (0: target only)")
    left.set(ylabel="Gain in UAS")


def upos(figure):
    panels = figure.subplots(1, len(ANALYSED), sharex=True, sharey=True)
    for axes, lang in zip(panels, ANALYSED):
        for offset, name in zip((-0.2, 0.2), COMPARED):
            groups = map(load(f"study/{name}")[lang]["by_upos"].get, TAGS)
            gains = [after - before for _, before, after in groups]
            axes.barh([i + offset for i in range(len(TAGS))], gains, 0.4, label=name)
        axes.axvline(0, color="grey", linewidth=0.5)
        axes.set(title=lang, yticks=range(len(TAGS)), yticklabels=TAGS)
    panels[0].invert_yaxis()
    figure.supxlabel("Gain in UAS", fontsize="medium")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")


def lengths(figure):
    figure.set_figheight(5)
    top, bottom = figure.subplots(2, len(ANALYSED), sharex=True, sharey="row")
    for scores, gains, lang in zip(top, bottom, ANALYSED):
        for name in COMPARED:
            groups = load(f"study/{name}")[lang]["by_length"]
            rows = [
                (LENGTHS.index(length), before, after)
                for length, (words, before, after) in groups.items()
                if words >= MIN_WORDS
            ]
            places, before, after = np.array(rows).T
            scores.plot(places, after, marker="o", markersize=3, label=name)
            gains.plot(places, after - before, marker="o", markersize=3)
        scores.plot(places, before, "k--", linewidth=1, label="English only")
        scores.set_title(lang)
        gains.axhline(0, color="grey", linewidth=0.5)
        gains.set_xticks(range(len(LENGTHS)), LENGTHS, rotation=60, ha="right")
    top[0].set_ylabel("UAS")
    bottom[0].set_ylabel("Gain in UAS")
    figure.supxlabel("Words in the sentence", fontsize="medium")
    figure.legend(*top[0].get_legend_handles_labels(), loc="outside right center")


def corrections(figure):
    figure.set_figheight(4)
    axes, found = figure.subplots(), curves()
    for name, las in found.items():
        style = {"color": "k", "linewidth": 2.5} if name == "Mean" else {"linewidth": 1}
        axes.plot(list(las), list(las.values()), marker=".", label=name, **style)
    axes.set(xlabel="Corrected trees", ylabel="LAS", xticks=list(found["Mean"]))
    figure.legend(loc="outside right center")


def main(folder):
    plots = {f"study-{draw.__name__}": draw for draw in (sizes, weights, upos, lengths)}
    for name, draw in (plots | {"corrections": corrections}).items():
        figure = plt.figure(figsize=(8, 3.2), layout="constrained")
        draw(figure)
        figure.savefig(folder / f"{name}.png", dpi=100)


if __name__ == "__main__":
    main(DOCS)
