"""A toy English and German, generated from a few patterns, as a data folder."""

import gzip
import random
from itertools import chain, product, zip_longest

# Each word is form/UPOS/head/relation. `+` joins it to the next without a space, and
# `=` puts the next two words inside a multi-word token.
PATTERNS = {
    "en": [
        "The/DET/2/det {n}/NOUN/3/nsubj {v}/VERB/0/root the/DET/5/det "
        "{m}/NOUN/3/obj+ ./PUNCT/3/punct",
        "We/PRON/2/nsubj {v}/VERB/0/root in/ADP/5/case the/DET/5/det "
        "{n}/NOUN/2/obl:in+ ./PUNCT/2/punct",
        "The/DET/3/det {a}/ADJ/3/amod {n}/NOUN/4/nsubj {v}/VERB/0/root "
        "today/ADV/4/advmod+ ./PUNCT/4/punct",
    ],
    "de": [
        "Die/DET/2/det {n}/NOUN/3/nsubj {v}/VERB/0/root die/DET/5/det "
        "{m}/NOUN/3/obj+ ./PUNCT/3/punct",
        "Wir/PRON/2/nsubj {v}/VERB/0/root =im in/ADP/5/case dem/DET/5/det "
        "{n}/NOUN/2/obl+ ./PUNCT/2/punct",
        "Die/DET/5/det {a}/ADJ/5/amod {m}/NOUN/5/compound+ -/PUNCT/5/punct+ "
        "{n}/NOUN/6/nsubj {v}/VERB/0/root heute/ADV/6/advmod+ ./PUNCT/6/punct",
        "Dr./NOUN/3/nsubj {m}/PROPN/1/flat {v}/VERB/0/root =am an/ADP/7/case "
        "dem/DET/7/det 3./ADJ/7/amod {n}/NOUN/3/obl+ ./PUNCT/3/punct",
    ],
}
WORDS = {
    "en": ("ferry gull boat crew tide road", "sees likes finds waits", "old new red"),
    "de": (
        "Fähre Möwe Insel Brücke Küste Welle Straße Boje",
        "sehen mögen finden warten hören",
        "alte neue rote",
    ),
}


def conllu(spec, number=1):
    """One sentence from the notation above."""
    rows, text, count, covered = [], "", 0, 0
    for item in spec.split():
        if item.startswith("="):
            covered = count + 2
            rows.append([f"{count + 1}-{covered}", item[1:], *"_" * 8])
            text += f"{item[1:]} "
            continue
        form, upos, head, relation = item.removesuffix("+").rsplit("/", 3)
        count += 1
        misc = "SpaceAfter=No" if item.endswith("+") else "_"
        feats = "Number=Sing|NumType=Card" if upos == "NOUN" else "_"
        lemma = form.removesuffix("en") if upos == "VERB" else form
        rows.append(
            [str(count), form, lemma, upos, "_", feats, head, relation, "_", misc]
        )
        if count > covered:
            text += form + " " * (misc == "_")
    lines = [f"# sent_id = {number}", f"# text = {text.strip()}", *map("\t".join, rows)]
    return "\n".join(lines) + "\n\n"


def sentences(lang):
    """Every sentence of the language once, shuffled, taking the patterns in turn."""
    fillers = list(product(*(WORDS[lang][i].split() for i in (0, 0, 1, 2))))
    random.Random(0).shuffle(fillers)
    by_pattern = [
        dict.fromkeys(pattern.format(n=n, m=m, v=v, a=a) for n, m, v, a in fillers)
        for pattern in PATTERNS[lang]
    ]
    specs = filter(None, chain.from_iterable(zip_longest(*by_pattern)))
    return [conllu(spec, number) for number, spec in enumerate(specs, 1)]


def brackets(sentence):
    """The same sentence with phrases. A subject is a chain of two."""
    rows = [line.split("\t") for line in sentence.splitlines()[2:-1]]
    rows = [row for row in rows if row[0].isdigit()]

    def phrase(word):
        own = [row for row in rows if row is word or row[6] == word[0]]
        parts = [f"({r[3]} {r[1]})" if r is word else phrase(r) for r in own]
        if own[0][7] == "case" and own[0] is not word:
            return f"(PP {parts[0]} (NP {' '.join(parts[1:])}))"
        if word[7] == "nsubj":
            return f"(NP (NML {' '.join(parts)}))"
        label = {"root": "S", "obj": "NP"}.get(word[7])
        return f"({label} {' '.join(parts)})" if label else parts[0]

    return f"(ROOT {phrase(next(row for row in rows if row[6] == '0'))})\n"


def text_of(sentence):
    return sentence.splitlines()[1].removeprefix("# text = ")


def write_data(folder):
    """German, and Dutch as a second target that has raw text alone."""
    english, german = sentences("en"), sentences("de")
    files = {
        "ud/UD_English-EWT/en_ewt-ud-train.conllu": english[:120],
        "ud/UD_English-EWT/en_ewt-ud-dev.conllu": english[120:130],
        "ud/UD_English-EWT/en_ewt-ud-test.conllu": english[130:140],
        "ud/UD_German-GSD/de_gsd-ud-dev.conllu": german[:150],
        "ud/UD_German-GSD/de_gsd-ud-test.conllu": german[150:180],
        "phrases/en.mrg": map(brackets, english[:120]),
        "phrases/de.mrg": map(brackets, german[:150]),
        "phrases/de-test.mrg": map(brackets, german[150:180]),
        "raw/nl.txt": [f"De boot nummer {i} vaart vandaag.\n" for i in range(40)],
    }
    for name, parts in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("".join(parts), encoding="utf-8")
    raw = "".join(f"{text_of(sentence)}\n" for sentence in german[140:260])
    (folder / "raw/de.txt.gz").write_bytes(gzip.compress(raw.encode()))
    return folder
