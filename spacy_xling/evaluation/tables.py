from wasabi import table

from .scores import Scores

NAMES = {
    "sentences": "Sentences",
    "tokens": "Tokens",
    "words": "Words",
    "upos": "UPOS",
    "feats": "Features",
    "lemmas": "Lemmas",
    "uas": "UAS",
    "las": "LAS",
}


def score_table(scores: dict[str, Scores]) -> str:
    rows = [
        [name, *(f"{part[key]:.2f}" if key in part else "" for part in scores.values())]
        for key, name in NAMES.items()
    ]
    header = ["F1", "With punctuation", "Without"]
    return table(rows, header=header, divider=True, aligns=("l", "r", "r"))
