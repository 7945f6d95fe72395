"""Self-training from end to end, on the toy data."""

import errno
import shutil
from collections import Counter
from pathlib import Path

import pytest
import spacy
import srsly

from spacy_xling.encoder import frozen
from spacy_xling.letters import sentence_key
from spacy_xling.pipeline.gold import gold_arcs
from spacy_xling.pipeline.tagger import PGNTagger
from spacy_xling.structures import rewrites
from spacy_xling.training.readers import cached_corpus
from spacy_xling.workflow import strategies
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.steps import annotation, pool, treebanks
from spacy_xling.workflow.steps.annotator import Annotator
from spacy_xling.workflow.steps.spacy_train import joined

from .. import toy
from ..util import analysis, assert_valid, calls_of

pytestmark = pytest.mark.usefixtures("project")


@pytest.fixture
def plan_of(quick):
    return lambda *variables: Plan.of([*quick, *variables])


def weights(parser):
    return (parser.model / "biaffine_parser/model").read_bytes()


def config_of(step):
    return spacy.util.load_config(step.folder / "config.cfg", interpolate=True)


def stamps(folder="training"):
    return {p: p.stat().st_mtime_ns for p in Path(folder).rglob("[!.]*") if p.is_file()}


def built_since(before):
    """Steps as `en/tagger`."""
    new = (p.parent for p in stamps().keys() - before.keys() if p.name == "step.json")
    return sorted(f"{p.parent.name}/{p.name.rpartition('-')[0]}" for p in new)


@pytest.mark.usefixtures("started")
def test_the_pool_has_words_and_no_evaluation_sentence(plan_of):
    docs = list(plan_of().pool.docs())
    words = {token.text for doc in docs for token in doc}
    assert {"an", "dem", "-"} <= words and "am" not in words
    assert len(docs) == 80  # of 120 lines, 40 are in dev or test
    tested = {sentence_key(toy.text_of(s)) for s in toy.sentences("de")[:180]}
    assert not tested & {sentence_key(doc.text) for doc in docs}


@pytest.mark.usefixtures("started")
def test_the_targets_trees_change_nothing(plan_of, data, tmp_path):
    first = plan_of().parser(1)
    shutil.copytree(data, tmp_path / "other")
    for path in (tmp_path / "other").glob("ud/*/de_*"):
        rows = [line.split("\t") for line in path.read_text().split("\n")]
        for row in (row for row in rows if row[0].isdigit()):
            row[6:8] = str(int(row[0]) - 1), "dep"
        path.write_text("\n".join(map("\t".join, rows)))
    second = plan_of(f"data={tmp_path / 'other'}").parser(1)
    assert first != second and weights(first) == weights(second)


@pytest.mark.usefixtures("started")
def test_a_second_language_reuses_the_source_and_overwrites_nothing(plan_of):
    plan_of().parser(1)
    before = stamps()
    plan_of().parser(1)
    assert stamps() == before
    nlp = plan_of("lang=nl").assembly(1).whole()  # from raw text alone
    assert before.items() <= stamps().items()
    assert [n for n in built_since(before) if not n.startswith("nl/")] == ["en/tagger"]
    assert "morphologizer" not in nlp.pipe_names
    assert_valid(nlp("De boot vaart."), "De boot vaart.")


@pytest.mark.usefixtures("started")
def test_a_new_revision_rebuilds_its_step_and_the_later_ones(plan_of, monkeypatch):
    plan_of().parser(1)
    before = stamps()
    revised = annotation.ANNOTATED._replace(revision=annotation.ANNOTATED.revision + 1)
    monkeypatch.setattr(annotation, "ANNOTATED", revised)
    plan_of().parser(1)
    assert built_since(before) == ["de/annotated", "de/parser", "de/selected"]


def test_each_strategy_selects_its_best_from_one_annotation(plan_of):
    for strategy in ("prob", "delta", "pos"):
        plan = plan_of("steps=25", f"strategy={strategy}", "select=5")
        holder = plan.tagged() if strategy == "pos" else plan.annotated(1)
        docs, scores = list(holder.docs()), holder.scores(strategy)
        best = [docs[i].text for i in sorted(strategies.best(scores, 5))]
        assert [doc.text for doc in plan.selected(1).docs()] == best
    assert len(list(Path("training/de").glob("annotated-*"))) == 1
    assert plan.selected(2).sentences == 10


def test_stratified_selection_keeps_the_pools_lengths(plan_of):
    plan = plan_of("steps=25", "select=40")
    every, chosen = (Counter(map(len, c.docs())) for c in (plan.pool, plan.selected(1)))
    assert len(every) > 1 and all(abs(chosen[n] - every[n] / 2) <= 1 for n in every)


def start_and_rewrites(parser):
    config = config_of(parser)
    start = Path(config["components"]["biaffine_parser"]["source"])
    return start, "augmenter" in config["corpora"]["train"]["parts"]["source"]


@pytest.mark.usefixtures("started")
def test_adapt_changes_the_teacher_and_not_the_source_parser(plan_of):
    plan, plain = plan_of(), plan_of("adapt=false")
    source, teacher = plan.source_parser, plan.first_teacher
    assert source == plain.first_teacher == plan.parser(0)
    assert weights(teacher) != weights(source)
    assert start_and_rewrites(teacher) == (source.model, True)
    assert start_and_rewrites(plan.parser(1)) == (teacher.model, True)
    assert start_and_rewrites(plain.parser(1)) == (source.model, False)


def test_the_rewrites_are_drawn_anew_in_each_epoch(plan_of, monkeypatch):
    Path("one.conllu").write_text(toy.sentences("en")[0])
    updates = calls_of(monkeypatch, spacy.Language, "update")
    draws = calls_of(monkeypatch, rewrites, "shuffled")
    assert plan_of("source=one.conllu", "steps=12").first_teacher.steps == 12
    seen = {example.x.text for _, (example,) in updates[-12:]}
    assert len(draws) >= 12 and len(seen) > 3


@pytest.mark.usefixtures("started")
def test_a_profile_that_names_no_strategy_has_prob_and_no_rewrites(plan_of):
    profile = srsly.read_yaml("configs/profiles/default.yml")
    del profile["adapt"], profile["vars"]["adapt"], profile["vars"]["strategy"]
    srsly.write_yaml("configs/profiles/own.yml", profile)
    own = plan_of("profile=own")
    parser = own.parser(1)
    assert start_and_rewrites(parser) == (own.source_parser.model, False)
    assert parser == plan_of("strategy=prob", "adapt=false").parser(1)
    assert weights(parser) != weights(own.source_parser)


@pytest.mark.usefixtures("started")
def test_settings_reach_the_retraining(plan_of, tmp_path):
    def weights_of(*variables):
        config = config_of(plan_of(*variables).parser(1))
        (read,) = spacy.util.resolve_dot_names(config, ["corpora.train"])
        found = {}
        for example in read(spacy.blank("xx")):
            data, prob = example.reference.user_data, example.reference[0]._.head_prob
            found.setdefault(data.get("xling_lang", "pool"), set()).add(
                (prob or 1) * data["xling_weight"]
            )
        return found

    found = weights_of("alpha=0.7")
    assert found["en"] == {0.7} and min(found["pool"]) < 0.5
    assert weights_of("mix=target", "confidence=false") == {"pool": {1}}


def test_a_tree_with_gaps_stays_one_sentence(plan_of):
    Path("own.conllu").write_text(
        toy.conllu("Ja/INTJ/_/_ wir/PRON/3/nsubj warten/VERB/0/root")
    )
    plan = plan_of("target_trees=own.conllu")
    read = cached_corpus(str(plan.target_trees.folder), lambda: plan.encoder.cache)
    (example,) = read(spacy.blank("xx"))
    heads, _, confidence = gold_arcs(example)
    assert (heads.tolist(), confidence.tolist()) == ([0, 3, 0], [0, 1, 1])


def test_the_paper_profile_retrains_a_fresh_bilstm(plan_of):
    plan = plan_of("profile=paper", "steps=1", "batch_size=4", "pos_corpus=none")
    parser = config_of(plan.parser(1))["components"]["biaffine_parser"]
    assert "source" not in parser
    assert (
        parser["model"]["encoder"]["@architectures"] == "spacy_xling.BiLSTMEncoder.v1"
    )


def test_several_sources_are_each_converted_once(plan_of, data, monkeypatch):
    Path("sv_toy-ud-train.conllu").write_text("".join(toy.sentences("en")[:5]))
    german = next(data.glob("ud/*/de*dev*"))
    (first,) = plan_of("lang=nl", f"source={german}").source_corpus.treebanks
    reads = calls_of(monkeypatch, treebanks, "read_treebank")
    plan = plan_of("lang=nl", f"source={german},sv_toy-ud-train.conllu")
    again, swedish = plan.source_corpus.treebanks
    assert (again, first.sentences, swedish.sentences) == (first, 150, 5)
    assert [path.name for path, _ in reads] == ["sv_toy-ud-train.conllu"]
    assert joined([plan.tagger]).get_pipe("pgn_tagger").languages == ["de", "sv"]


def test_two_rounds_do_no_work_twice(plan_of, monkeypatch):
    loads = calls_of(monkeypatch, frozen, "load_encoder")
    encodings = calls_of(monkeypatch, frozen.FrozenTransformer, "encode")
    assert plan_of("steps=12").tagger
    loads.clear()
    assert plan_of("steps=12").first_teacher and not loads  # its features are there
    taggings = calls_of(monkeypatch, PGNTagger, "predict")
    parser = plan_of("steps=12").parser(2)

    seen = [tuple(words) for _, sentences in encodings for words in sentences]
    assert len(seen) == len(set(seen)) == 120 + 10 + 100 + 80
    assert len(loads) == 1
    assert sum(len(docs) for _, docs, *_ in taggings) == 80
    assert not list(parser.folder.rglob("*transformer*"))


@pytest.mark.usefixtures("started")
def test_a_full_disk_and_damage_change_nothing(plan_of, monkeypatch):
    monkeypatch.setattr(pool, "SHARD_SENTENCES", 20)
    expected = weights(plan_of().parser(1))
    shutil.rmtree("training")
    shutil.rmtree("cache")

    calls, annotate = [], Annotator.annotate

    def fail_in_each_pass(*args):
        calls.append(args)
        if len(calls) in (3, 8):
            raise OSError(errno.ENOSPC, "No space left on device")
        return annotate(*args)

    monkeypatch.setattr(Annotator, "annotate", fail_in_each_pass)
    for _ in range(2):
        with pytest.raises(OSError, match="No space"):
            plan_of().parser(1)
    parser = plan_of().parser(1)
    assert len(calls) == 10  # to tag and to parse: four shards, one of them twice
    assert weights(parser) == expected

    (parser.model / "biaffine_parser/model").write_bytes(b"damaged")
    assert weights(plan_of().parser(1)) == expected
    assert weights(plan_of("seed=1").parser(1)) != expected


@pytest.mark.usefixtures("started")
def test_a_pool_past_the_budget_is_streamed_once_to_the_same_end(plan_of, monkeypatch):
    plan = plan_of("cache_gb=0")
    assert plan.tagger and plan.first_teacher
    before = stamps("cache")
    encodings = calls_of(monkeypatch, frozen.FrozenTransformer, "encode")
    streamed = list(map(analysis, plan.annotated(1).docs()))
    assert stamps("cache") == before
    assert sum(len(sentences) for _, sentences in encodings) == 80
    shutil.rmtree(plan.annotated(1).folder)
    assert list(map(analysis, plan_of().annotated(1).docs())) == streamed
