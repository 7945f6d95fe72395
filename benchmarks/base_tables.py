"""The headers and rows of the tables on the base, for tables.py."""

from statistics import fmean

from records import RESULTS

from spacy_xling.base.choice import XLMR
from spacy_xling.base.estimate import estimated_las
from spacy_xling.files import read_json

ENOUGH_LINES = 3000
# Üstün et al. (2020), from the authors' slides and notebook. They give no other rows.
UDAPTER_MEAN = 36.5
# fmt: off
UDAPTER = {
    "be": 79.3, "br": 58.5, "bxr": 28.9, "cy": 54.4, "fo": 69.2, "gsw": 45.5,
    "hsb": 54.2, "kk": 60.7, "koi": 23.1, "krl": 48.4, "mdf": 26.6, "mr": 44.4,
    "olo": 41.7, "pcm": 36.7, "sa": 22.2, "tl": 69.5, "yo": 42.7, "yue": 32.8,
}
# fmt: on
TRIALS = {
    "first": "The first trial",
    "unsigned": "Distances without their sign",
    "rewrites": "Rewritten trees",
    "no-tags": "The parser never sees tags",
    "predicted-tags": "It always sees the tagger's tags",
    "own-ids": "The tagger has an ID for each source, and one for any language",
    "centred": "Each language's mean features are subtracted",
    "top-8": "Layers 3 to 8",
    "top-7": "Layers 3 to 7",
    "top-6": "Layers 3 to 6",
    "respelt": "Respelt sentences are added",
}


def results(name):
    return {p.stem: read_json(p) for p in sorted((RESULTS / name).glob("*.json"))}


def _cells(*values):
    return ["" if value is None else f"{value:.1f}" for value in values]


def _estimate(result):
    return estimated_las(result["confidence"])


def _last(result):
    return result.get("after", result["before"])["las"]


def thirty():
    found, rows = results("unseen"), []
    for lang, r in found.items():
        encoder = "XLM-R" if r["encoder"] == XLMR else "LaBSE"
        lines = f"{r['lines']:,}" if r["lines"] else ""
        after = _last(r) if "after" in r else None
        cells = _cells(_estimate(r), r["before"]["las"], after, UDAPTER.get(lang))
        rows.append([lang, encoder, lines, *cells])
    means = zip(*((_estimate(r), r["before"]["las"], _last(r)) for r in found.values()))
    rows.append(["Mean", "", "", *_cells(*map(fmean, means), UDAPTER_MEAN)])
    header = ["", "Encoder", "Lines of text", "Estimate", "Base", "Self-trained"]
    return [*header, "UDapter"], rows


def summary():
    found = results("unseen").values()
    gains = [_last(r) - r["before"]["las"] for r in found if r["lines"] >= ENOUGH_LINES]
    errors = [abs(_estimate(r) - r["before"]["las"]) for r in found]
    where = f"the {len(gains)} languages with {ENOUGH_LINES:,} lines or more"
    return ["", "LAS"], [
        [f"The mean gain from self-training, over {where}", f"{fmean(gains):+.1f}"],
        ["The least gain among those", f"{min(gains):+.1f}"],
        ["The estimate's mean error", f"{fmean(errors):.1f}"],
    ]


def design():
    found, columns = results("base-design"), ("own", "none", "gold", "upos")
    rows = [
        [title, *_cells(*(fmean(s[c] for s in scores) for c in columns))]
        for name, title in TRIALS.items()
        if (scores := found[name]["scores"].values())
    ]
    return ["", "LAS, own tags", "No tags", "Gold tags", "UPOS"], rows


def calibration():
    rows = []
    for encoder, name in ("LaBSE", "tuning"), ("XLM-R", "tuning-xlmr"):
        gaps = [result["before"]["gaps"] for result in results(name).values()]
        for kind in "heads", "relations", "tags":
            own = [gap[kind] for gap in gaps]
            cells = _cells(fmean(own), fmean(map(abs, own)), max(own, key=abs))
            rows.append([encoder, kind, *cells])
    return ["Base", "Confidence in", "Mean gap", "Mean size", "Largest"], rows
