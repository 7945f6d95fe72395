"""Self-training that starts from a base."""

import re
import shutil
import zipfile
from pathlib import Path

import pytest
import spacy

import spacy_xling
from spacy_xling import XlingError
from spacy_xling.base import choice
from spacy_xling.base.estimate import mean_confidence
from spacy_xling.base.stored import IN_BASE
from spacy_xling.columns import get_column
from spacy_xling.files import checksum, read_json, write_json
from spacy_xling.workflow import commands
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.steps import outlook
from spacy_xling.workflow.store import Store

from .. import tiny, toy
from ..util import assert_valid, calls_of

pytestmark = pytest.mark.usefixtures("project", "shipped")

GERMAN = toy.sentences("de")
TEXT = "Wir warten in dem Boje."


def plan_of(*variables):
    """For a language with raw text and nothing else."""
    Path("raw.txt").write_text("".join(f"{toy.text_of(s)}\n" for s in GERMAN[200:240]))
    return Plan.of(["lang=qaa", "raw=raw.txt", "steps=2", "batch_size=80", *variables])


def parts(step):
    if step.name.startswith("tempered"):
        student, *_ = read_json(step.folder / "step.json")["inputs"]["steps"]
        step = step.model_copy(update={"folder": step.folder.with_name(student)})
    config = spacy.util.load_config(step.folder / "config.cfg")
    readers = config["corpora"]["train"]["parts"].values()
    return [Path(reader["path"]).name.rpartition("-")[0] for reader in readers]


def test_raw_text_alone_gives_a_wheel(capsys):
    plan = plan_of("subtypes=true")
    commands.convert(plan)
    assert "Expect a LAS of about" in capsys.readouterr().out
    assert not list(Path("training/qaa").glob("parser-*"))
    commands.package(plan)
    assert not Path("downloads").exists() and not Path("training/en").exists()
    for start, end in (
        (plan.tagger, plan.tagger_after(1)),
        (plan.parser(0), plan.parser(1)),
    ):
        weights = (next(step.model.glob("*/model")) for step in (start, end))
        assert len(set(map(checksum, weights))) == 2

    zipfile.ZipFile("packages/xx_xling_qaa-1.0.0-py3-none-any.whl").extractall("site")
    nlp = spacy.load("site/xx_xling_qaa/xx_xling_qaa-1.0.0")
    assert_valid(doc := nlp(TEXT), TEXT)
    assert doc[4].dep_ == "obl:arg" and "CC BY-SA 4.0" in nlp.meta["license"]
    assert "UD_Finnish-Toy" in [source["name"] for source in nlp.meta["sources"]]


@pytest.mark.parametrize("knows_it", ["LABSE", "XLMR"])
def test_the_encoder_is_chosen_by_the_raw_text_and_only_once(
    monkeypatch, tmp_path, encoder, knows_it
):
    """Only the tiny encoder has a base, and the other has a piece for no whole word."""
    other = tmp_path / "other"
    shutil.copytree(encoder, other)
    stored = read_json(other / "tokenizer.json")
    for number, piece in enumerate(stored["model"]["vocab"]):
        if number > 3 and len(piece[0]) > 1:
            piece[0] = f"<unused{number}>"
    write_json(other / "tokenizer.json", stored)
    for name in "LABSE", "XLMR":
        monkeypatch.setattr(choice, name, encoder if name == knows_it else str(other))
    monkeypatch.setattr(outlook, "CHOICE_CHARS", 10_000)
    calls = calls_of(monkeypatch, choice, "pieces")
    assert plan_of().encoder.name == plan_of().encoder.name == encoder
    assert len(calls) == 2 and "Möwe" in calls[0][1]


def test_before_any_training_it_is_the_base():
    ours, base = plan_of().assembly(0).whole()(TEXT), spacy_xling.load("qaa")(TEXT)
    assert [t._.head_prob for t in ours] == pytest.approx([t._.head_prob for t in base])


def test_a_round_leaves_the_parser_no_surer_than_it_was():
    Path("odd.txt").write_text("".join(f"Zz {'qq ' * n}yy xx ww.\n" for n in range(30)))
    plan = plan_of("raw=odd.txt", "steps=30", "select=30", "rounds=1")
    before, after = (
        mean_confidence(plan.assembly(n).whole().pipe(plan.pool.docs())) for n in (0, 1)
    )
    assert before < 80 and after == pytest.approx(before, abs=5)


def test_tags_trees_and_a_related_treebank_come_on_top():
    Path("tags.conllu").write_text("".join(GERMAN[300:310]))
    Path("trees.conllu").write_text("".join(GERMAN[310:315]))
    Path("UD_Dutch-Toy").mkdir()
    Path("UD_Dutch-Toy/nl_toy-ud-test.conllu").write_text("".join(GERMAN[:20]))
    given = "pos_corpus=tags.conllu", "target_trees=trees.conllu", "source=UD_Dutch-Toy"
    plan = plan_of(*given, "strategy=pos")
    assert plan.origin == "base+nl"
    assert parts(plan.source_parser) == ["treebank"]
    assert plan.first_teacher == plan.source_parser
    assert parts(plan.tagger) == ["pos-corpus"]
    assert parts(plan.parser(1)) == ["selected", "treebank"]
    assert parts(plan.tagger_after(1)) == ["selected", "pos-corpus", "treebank"]
    assert min(plan.tagged().scores("pos")) < 0  # so two taggers were compared
    assert parts(plan_of(*given, "mix=target").parser(1)) == ["selected"]
    assert [step.name[:9] for step in plan.finished.components] == ["corrected"]


def test_alpha_counts_for_the_tagger_too():
    wrong = "".join(GERMAN[:40]).replace("\tDET\t", "\tINTJ\t")
    Path("nl_toy-ud-train.conllu").write_text(wrong)
    given = "source=nl_toy-ud-train.conllu", "rounds=1"
    steps = (plan_of(*given, f"alpha={alpha}").tagger_after(1) for alpha in (0, 1))
    assert len({checksum(step.model / "pgn_tagger/model") for step in steps}) == 2


def test_planning_takes_as_long_for_each_round(monkeypatch):
    calls, counts = calls_of(monkeypatch, Store, "run"), []
    for rounds in 1, 2, 3:
        calls.clear()
        plan_of().assembly(rounds)
        counts.append(len(calls))
    assert counts[2] - counts[1] == counts[1] - counts[0] > 0


def test_a_run_shows_what_a_related_treebank_costs(capsys):
    wrong = "".join(GERMAN[:40]).replace("\tdet\t", "\tclf\t")
    Path("nl_toy-ud-train.conllu").write_text(wrong)
    Path("test.conllu").write_text("".join(GERMAN[300:310]))
    given = "source=nl_toy-ud-train.conllu", "test=test.conllu", "steps=100", "rounds=0"
    commands.show_scores(plan_of(*given))
    output = capsys.readouterr().out
    assert re.search(r"base only +base\+nl only", output)
    assert float(re.search(r"words +LAS.* (\S+)\n", output)[1]) < -5


def test_translations_need_no_treebank_either(weights):
    texts = [toy.text_of(sentence) for sentence in GERMAN[200:210]]
    Path("pairs.tsv").write_text("".join(f"{t}\t{t}\n" for t in texts))
    joint = "raw=pairs.tsv", "bitext=true", f"weights={weights}"
    doc = next(plan_of(*joint).annotated(1).docs())
    assert doc.has_annotation("DEP") and not any(":" in t.dep_ for t in doc)
    shutil.rmtree("training/qaa")
    streamed = next(plan_of(*joint, "cache_gb=0").annotated(1).docs())
    probs = [get_column(each, "head_prob") for each in (doc, streamed)]
    assert probs[0] == pytest.approx(probs[1], abs=1e-3)


@pytest.mark.parametrize(
    "name, lang", [("en-qaa.tsv", "en"), ("fr-qaa.tsv", "fr"), ("pairs.tsv", "nl")]
)
def test_translations_are_in_the_sources_language_unless_named_otherwise(name, lang):
    Path(name).write_text("We wait.\tWir warten.\n")
    Path("nl_toy-ud-train.conllu").write_text(GERMAN[0])
    plan = plan_of(f"raw={name}", "bitext=true", "source=nl_toy-ud-train.conllu")
    assert plan.source.first_lang == lang


def test_a_score_on_a_language_of_the_base_says_so(capsys):
    Path("test.conllu").write_text("".join(GERMAN[:3]))
    for lang in "qaa", "fi":
        commands.show_scores(plan_of(f"lang={lang}", "test=test.conllu", "rounds=0"))
        assert (IN_BASE in capsys.readouterr().out) == (lang == "fi")


def test_an_encoder_without_a_base_starts_from_the_source(tmp_path):
    other = f"encoder={tiny.write_encoder(tmp_path / 'other', seed=1)}"
    plan = plan_of(other)
    assert (plan.origin, plan.settings.base, plan.settings.adapt) == ("en", False, True)
    with pytest.raises(XlingError, match="There is no base for"):
        plan_of(other, "base=true")


def test_another_encoder_under_the_same_name_gets_no_base(tmp_path, encoder):
    other = tiny.write_encoder(tmp_path / Path(encoder).name, seed=1)
    assert plan_of(f"encoder={other}").base is None
    with pytest.raises(XlingError, match="that the base was trained on"):
        plan_of(f"encoder={other}", "base=true").parser(0)


def test_a_large_selection_gets_the_larger_pool():
    pools = [plan_of(f"select={n}").settings.pool for n in (100, 5000)]
    assert pools == [3000, 10_000]


@pytest.mark.parametrize("setting", ["base=false", "profile=paper"])
def test_it_can_be_turned_off(setting):
    plan = plan_of(setting)
    assert plan.base is None and plan.origin == "en"


@pytest.mark.parametrize(
    "variables, message",
    [
        ("profile=paper base=true", "needs a block `from_base`"),
        ("base=false encoder=auto", "needs base=true"),
        ("base=false base_path=configs", "needs base=true"),
        ("base_path=configs", "is not a base"),
        ("source=configs", "has no .conllu files"),
    ],
)
def test_mistakes_are_named(variables, message):
    with pytest.raises(XlingError, match=message):
        plan_of(*variables.split())
