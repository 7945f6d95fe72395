"""The headers and rows of the tables on parallel text, for tables.py."""

from statistics import fmean

from base_tables import results

NAMES = {
    "fr": "French",
    "zh": "Chinese",
    "es": "Spanish",
    "et": "Estonian",
    "ru": "Russian",
}
ROWS = {
    "lexicon": "The lexicon's mutual best matches",
    "no-lexicon": "No lexicon",
    "no-itg": "No ITG",
    "no-correspondence": "No correspondence between the trees",
    "joint": "**Joint**",
    "left-out": "Joint, with that language left out of fitting",
}


def translations():
    raw, found = results("unseen"), results("translated")
    scores = {
        lang: [
            r["before"]["las"],
            raw[lang].get("after", r["before"])["las"],
            r["after"]["las"],
        ]
        for lang, r in found.items()
    }

    def row(title, known, base, alone, joint):
        cells = (f"{x:.1f}" for x in (base, alone, joint))
        return [title, known, *cells, f"{joint - alone:+.1f}"]

    rows = [row(lang, _known(r), *scores[lang]) for lang, r in found.items()]
    rows.append(row("Mean", "", *map(fmean, zip(*scores.values()))))
    for lang, r in results("translated-xlmr").items():
        base, joint = (f"{r[when]['las']:.1f}" for when in ("before", "after"))
        rows.append([f"{lang}, on XLM-R", _known(r), base, "", joint, ""])
    return ["", "Known", "Base", "Raw text", "Translations", "Gain"], rows


def _known(result):
    return f"{result['trust']['known']:.0%}"


def links():
    found, langs = results("joint"), ("fr", "zh", "es", "et")
    rows = []
    for name, title in {
        "separate": "The encoder's mutual best matches",
        **ROWS,
    }.items():
        scores = [found[name]["links"][lang] for lang in langs]
        rows.append([title, *scores, fmean(scores)])
    return ["", *map(NAMES.get, langs), "Mean"], rows


def trees():
    found, langs = results("joint"), ("fr", "ru", "zh")
    rows = []
    for name, title in {"separate": "Separate parses", **ROWS}.items():
        if scores := found[name]["trees"]:
            english, target = zip(*(scores[lang] for lang in langs))
            rows.append([title, *target, fmean(target), fmean(english)])
    return ["", *map(NAMES.get, langs), "Mean", "English"], rows
