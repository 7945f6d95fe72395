"""Sentence F1 of a splitter that learned from the same raw text in several layouts.

python benchmarks/segmentation.py DATA af gl    # with raw/af.txt.gz and af's treebanks
python benchmarks/segmentation.py DATA af gl --untrained    # tokens and words too

There is no POS corpus. The scores are on the language's dev files, or else on the first
of its train and test files.
"""

import random
import tempfile
import textwrap
from itertools import islice
from pathlib import Path

import spacy
import typer
from wasabi import msg

from spacy_xling.evaluation.scores import score
from spacy_xling.formats.conllu import read_conllu
from spacy_xling.formats.conllu_docs import to_sentence
from spacy_xling.formats.text import read_lines
from spacy_xling.pipeline.segmentation.stock_tokenizers import available_segmenter
from spacy_xling.workflow.data.layout import treebank_files
from spacy_xling.workflow.data.raw_text import RawText
from spacy_xling.workflow.data.target import Target
from spacy_xling.workflow.steps.segmentation import segmentation
from spacy_xling.workflow.store import Store


def paragraphs(sentences, least, most):
    draw, rest = random.Random(0), iter(sentences)
    while part := list(islice(rest, draw.randint(least, most))):
        yield " ".join(part)


MEASURES = ("Tokens", "Words", "Sentences")
LAYOUTS = {
    "A sentence a line": "\n".join,
    "2 to 8 a line": lambda lines: "\n".join(paragraphs(lines, 2, 8)),
    "50 to 200 a line": lambda lines: "\n".join(paragraphs(lines, 50, 200)),
    "Wrapped": lambda lines: "\n\n".join(
        textwrap.fill(paragraph, 72) for paragraph in paragraphs(lines, 2, 8)
    ),
}


def sentence_f1(lang, text, gold):
    with tempfile.TemporaryDirectory() as folder:
        (raw := Path(folder, "raw.txt")).write_text(text, encoding="utf-8")
        nlp = segmentation(Store(Path(folder)), Target(lang, RawText((raw,)))).load()
    return scores(nlp, gold)["sentences"]


def scores(nlp, gold):
    nlp.add_pipe("xling_tokens")
    doc = nlp(" ".join(sentence.text for sentence in gold))
    return score(gold, list(map(to_sentence, doc.sents)))["with_punct"]


def untrained_f1s(lang, gold):
    tokenizer = {
        "@tokenizers": "spacy_xling.TreebankTokenizer.v1",
        "lang": lang,
        "segmenter": available_segmenter(lang),
    }
    nlp = spacy.blank("xx", config={"nlp": {"tokenizer": tokenizer}})
    nlp.add_pipe("xling_senter")
    nlp.add_pipe("xling_words")
    found = scores(nlp, gold)
    return [found[name.lower()] for name in MEASURES]


def main(
    data: Path,
    langs: list[str],
    raw: int = 10_000,
    scored: int = 1_500,
    untrained: bool = False,
):
    msg.no_print = True
    print("| |", " | ".join(MEASURES if untrained else LAYOUTS), "|")
    for lang in langs:
        parts = (treebank_files(data, lang, part) for part in ("dev", "train", "test"))
        files = next(filter(None, parts))
        gold = list(islice((s for path in files for s in read_conllu(path)), scored))
        if untrained:
            cells = untrained_f1s(lang, gold)
        else:
            lines = [s for _, s in islice(read_lines(data / f"raw/{lang}.txt.gz"), raw)]
            cells = (sentence_f1(lang, lay(lines), gold) for lay in LAYOUTS.values())
        print(f"| {lang} |", " | ".join(f"{f1:.1f}" for f1 in cells), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
