"""Self-training from a base, with translations."""

import codecs
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from spacy_xling import XlingError
from spacy_xling.columns import get_column
from spacy_xling.extensions import TAG_WEIGHT, TRANSLATION
from spacy_xling.workflow import commands
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.release import metadata

from .. import toy

pytestmark = pytest.mark.usefixtures("project", "shipped")

TEXTS = [toy.text_of(sentence) for sentence in toy.sentences("de")[:130]]
CIPHER = [codecs.encode(text, "rot13") for text in TEXTS]


@pytest.fixture
def plan_of(weights):
    fixed = "lang=qaa", "bitext=true", f"weights={weights}", "batch_size=80"
    return lambda *variables: Plan.of([*fixed, *variables])


def write(name, *columns, end="\n"):
    text = "".join("\t".join(cells) + end for cells in zip(*columns))
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(text.encode())


def test_a_language_in_a_cipher_is_learned(plan_of, capsys):
    write("fi-qaa.tsv", TEXTS, CIPHER)
    plan = plan_of("raw=fi-qaa.tsv", "steps=100")
    commands.retrain(plan)
    assert "encoder finds" in capsys.readouterr().out and plan.judged.trust.known < 0.6
    words = codecs.encode("Die Möwe sehen die Fähre .", "rot13")
    before, after = (
        [(t.pos_, t.dep_) for t in plan.assembly(r).whole()(words)] for r in (0, 1)
    )
    right = [
        *zip(
            ["DET", "NOUN", "VERB", "DET", "NOUN", "PUNCT"],
            ["det", "nsubj", "ROOT", "det", "obj", "punct"],
        )
    ]
    assert before != right == after


def test_a_doubtful_word_gives_no_loss(plan_of):
    write("pairs.tsv", TEXTS[:20], CIPHER[:20])
    profile = Path("configs/profiles/default.yml")
    profile.write_text(profile.read_text().replace("prob: 0.5", "prob: 0.9"))
    docs = list(plan_of("raw=pairs.tsv").selected(1).docs())
    for column in "head_prob", TAG_WEIGHT:
        weights = sorted(w for doc in docs for w in get_column(doc, column))
        assert weights[0] == 0 and min(filter(None, weights)) >= 0.9


def test_two_files_give_the_pool_of_one(plan_of):
    sides = [TEXTS[0], "", *TEXTS[1:9], "No text."], [*CIPHER[:10], ""]
    write("pairs.tsv", *sides)
    write("other.txt", sides[0], end="\r\n")
    write("raw.txt", sides[1])
    plans = plan_of("raw=pairs.tsv"), plan_of("raw=raw.txt", "translations=other.txt")
    one, two = (
        [(d.text, d.user_data[TRANSLATION]) for d in p.pool.docs()] for p in plans
    )
    assert one == two and sum(bool(words) for _, words in two) == 9
    assert {"other.txt", "raw.txt"} <= {s["name"] for s in metadata.sources(plans[1])}
    write("other.txt", sides[0][::-1])
    assert plan_of("raw=raw.txt", "translations=other.txt").pool != plans[1].pool


@pytest.mark.parametrize(
    "raw, translations, message",
    [
        ("raw.txt", "short.txt", "raw.txt, line 3: it has no counterpart"),
        ("short.txt", "raw.txt", "raw.txt, line 3: it has no counterpart"),
        ("", "short.txt", "names 1 and `raw` names 0"),
        ("raw.txt", "raw.txt", "is the raw text itself"),
        ("raw.txt", "pairs.tsv", "pairs.tsv has both languages"),
    ],
)
def test_two_files_that_do_not_match(plan_of, raw, translations, message):
    write("raw.txt", CIPHER[:3])
    write("short.txt", TEXTS[:2])
    write("pairs.tsv", TEXTS[:3], CIPHER)
    with pytest.raises(XlingError, match=message):
        commands.convert(plan_of(f"raw={raw}", f"translations={translations}"))


def test_translations_without_bitext_are_not_dropped_in_silence(plan_of):
    write("raw.txt", CIPHER[:3])
    write("other.txt", TEXTS[:3])
    with pytest.warns(UserWarning, match="`translations` is not used"):
        plan_of("raw=raw.txt", "translations=other.txt", "bitext=false")


@pytest.mark.parametrize(
    "names, variables, lang",
    [
        (["fr-qaa.tsv"], ["raw=fr-qaa.tsv"], "fr"),
        (["pairs.tsv"], ["raw=pairs.tsv", "source_lang=fr"], "fr"),
        (["pairs.tsv"], ["raw=pairs.tsv"], "en"),
        (["my-qaa.tsv"], ["raw=my-qaa.tsv", "source_lang=fr"], "fr"),
        (["parallel/ru-qaa.tsv"], ["data=."], "ru"),
        (["parallel/de-qaa.tsv", "parallel/en-qaa.tsv"], ["data=."], "en"),
    ],
)
def test_translations_may_be_in_any_language(plan_of, names, variables, lang):
    for name in names:
        write(name, TEXTS[:3], CIPHER)
    source = plan_of(*variables).source
    assert (source.first_lang, source.treebanks) == (lang, ())


def test_warnings_of_too_few_pairs_and_of_a_language_that_the_base_lacks(
    plan_of, capsys
):
    write("fi-qaa.tsv", TEXTS, CIPHER)
    write("sw-qaa.tsv", TEXTS[:5], CIPHER)
    for lang, warned in ("fi", False), ("sw", True):
        commands.convert(plan_of(f"raw={lang}-qaa.tsv"))
        output = " ".join(capsys.readouterr().out.split())
        assert ("too few" in output) == ("no treebank of that" in output) == warned


def test_a_pool_that_is_not_cached_gets_the_same_trees(plan_of):
    write("pairs.tsv", TEXTS, CIPHER)
    probs = []
    for size in 0, 3:
        docs = plan_of("raw=pairs.tsv", f"cache_gb={size}").annotated(1).docs()
        probs.append([p for doc in docs for p in get_column(doc, "head_prob")])
        shutil.rmtree("training/qaa")
    assert probs[0] == pytest.approx(probs[1], abs=0.05)


def test_the_workflow_needs_numba_only_for_translations():
    code = "import sys, spacy_xling.workflow.commands; exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
