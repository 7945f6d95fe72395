"""The headers and rows of the tables on phrases and on translation, for tables.py."""

from statistics import fmean

from base_tables import results

OWN = {
    "masc": ("LaBSE", "MASC", "MASC"),
    "mctb": ("LaBSE", "MASC", "MCTB"),
    "id-own": ("LaBSE", "Indonesian ICON", "Indonesian ICON"),
    "masc-roberta": ("RoBERTa", "MASC", "MASC"),
    "mctb-roberta": ("RoBERTa", "MASC", "MCTB"),
}
LANGUAGES = {"id": "Indonesian", "is": "Icelandic", "ja": "Japanese"}
STAGES = {
    "right": "Right-branching",
    "left": "Left-branching",
    "before": "English only",
    "teacher": "With shuffled trees",
    "after": "Self-trained",
}
PAIRS = {
    "english": "English, labelled F1",
    "other": "German and Swedish, unlabelled F1",
    "links": "Alignment error rate (lower is better)",
}
SLIDES = 29.4, 30.6  # of Burkett, Blitzer and Klein


def own():
    found, keys = results("phrases"), ("precision", "recall", "f1")
    rows = [
        [*titles, *(found[name]["before"]["labelled"][key] for key in keys)]
        for name, titles in OWN.items()
    ]
    return ["Encoder", "Trained on", "Scored on", "Precision", "Recall", "F1"], rows


def transferred():
    found, rows = results("phrases"), []
    for lang, title in LANGUAGES.items():
        stages = [found[lang][stage] for stage in STAGES]
        rows.append([title, *(stage["unlabelled"]["f1"] for stage in stages)])
        rows.append([f"{title}, strict", *(stage["strict"] for stage in stages)])
    return ["", *STAGES.values()], rows


def pairs():
    found, systems = results("phrases")["pairs"], ("separate", "dependencies", "joint")
    rows = [
        [title, *(found[name][system] for system in systems), *_change(found[name])]
        for name, title in PAIRS.items()
    ]
    header = "Separate", "Joint, without phrases", "Joint", "Change", "95% interval"
    return ["", *header], rows


def bleu():
    found, (before, after) = results("phrases")["translation"], SLIDES
    runs = found["separate"], found["joint"]
    rows = [[f"Run {n}", *own, "", ""] for n, own in enumerate(zip(*runs), 1)]
    rows.append(["Mean", *map(fmean, runs), *_change(found)])
    theirs = f"{before}", f"{after}", f"{after - before:+.1f}", ""
    rows.append(["Burkett, Blitzer and Klein, Chinese to English", *theirs])
    return ["", "Separate", "Joint", "Change", "95% interval"], rows


def _change(compared):
    return f"{compared['gain']:+.2f}", "{:+.2f} to {:+.2f}".format(
        *compared["interval"]
    )
