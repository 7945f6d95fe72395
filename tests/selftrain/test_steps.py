"""The workflow's steps, on the toy data."""

import errno
import gzip
import shutil
from collections import Counter
from pathlib import Path

import pytest
import spacy
import srsly

from spacy_xling.corpus.docs import read_docs
from spacy_xling.corpus.pool import sentence_key
from spacy_xling.corpus.readers import cached_corpus
from spacy_xling.models.transformer.encoder import FrozenTransformer
from spacy_xling.pipeline.gold import gold_arcs
from spacy_xling.selftrain import annotation, corpora, rounds, selection, training
from spacy_xling.selftrain.assembly import assemble
from spacy_xling.selftrain.metadata import build_meta, license_warning
from spacy_xling.selftrain.run import Run
from spacy_xling.selftrain.settings import Settings
from spacy_xling.selftrain.store import summary
from spacy_xling.selftrain.treebanks import read_target

from .. import toy
from ..util import assert_valid

pytestmark = pytest.mark.usefixtures("project")


def weights(step):
    return (step / "model-last/biaffine_parser/model").read_bytes()


def config_of(step):
    return spacy.util.load_config(step / "config.cfg", interpolate=True)


def stamps(folder="training"):
    return {p: p.stat().st_mtime_ns for p in Path(folder).rglob("[!.]*") if p.is_file()}


def test_project_yml_passes_on_every_variable():
    variables = srsly.read_yaml("project.yml")["vars"]
    passed = [item.partition("=")[0] for item in variables.pop("all").split()]
    assert passed == list(variables) == list(Settings.model_fields)


def test_the_pool_has_words_and_no_evaluation_sentence(quick):
    run = Run(quick)
    docs = list(read_docs(corpora.pool(run)))
    words = {token.text for doc in docs for token in doc}
    assert {"an", "dem", "-"} <= words and "am" not in words
    assert len(docs) == 80  # of 120 lines, 40 are in dev or test
    tested = {sentence_key(toy.text_of(s)) for s in toy.sentences("de")[:180]}
    assert not tested & {sentence_key(doc.text) for doc in docs}


def test_the_targets_trees_change_nothing(quick, data, tmp_path):
    first = rounds.retrained(Run(quick), 1)
    shutil.copytree(data, tmp_path / "other")
    for path in (tmp_path / "other").glob("ud/*/de_*"):
        rows = [line.split("\t") for line in path.read_text().split("\n")]
        for row in (row for row in rows if row[0].isdigit()):
            row[6:8] = str(int(row[0]) - 1), "dep"
        path.write_text("\n".join(map("\t".join, rows)))
    second = rounds.retrained(Run([*quick, f"data={tmp_path / 'other'}"]), 1)
    assert first != second and weights(first) == weights(second)


def test_a_second_language_reuses_the_source_and_overwrites_nothing(quick):
    rounds.retrained(Run(quick), 1)
    before = stamps()
    rounds.retrained(Run(quick), 1)
    assert stamps() == before
    dutch = Run([*quick, "lang=nl"])
    rounds.retrained(dutch, 1)
    assert before.items() <= stamps().items()
    new = {
        str(path.parent).rpartition("-")[0]
        for path in stamps().keys() - before.keys()
        if path.name == "step.json"
    }
    assert {name for name in new if "/nl/" not in name} == {"training/en/tagger"}
    nlp = assemble(dutch, rounds.components(dutch, 1))  # from raw text alone
    assert "morphologizer" not in nlp.pipe_names
    assert_valid(nlp("De boot vaart."), "De boot vaart.")


def test_each_strategy_selects_its_best_from_one_annotation(quick):
    for strategy in ("prob", "delta", "pos"):
        run = Run([*quick, "steps=25", f"strategy={strategy}", "select=5"])
        annotated = rounds.annotated(run, 1)
        scores = srsly.read_json(annotated / "00000.json")["scores"][strategy]
        pool = list(read_docs(annotated))
        best = [pool[i].text for i in sorted(selection.best(scores, 5))]
        assert [doc.text for doc in read_docs(rounds.selected(run, 1))] == best
    assert len(list(Path("training/de").glob("annotated-*"))) == 1
    assert summary(rounds.selected(run, 2))["sentences"] == 10


def test_stratified_selection_keeps_the_pools_lengths(quick):
    run = Run([*quick, "steps=25", "select=40"])
    pool, chosen = (
        Counter(map(len, read_docs(step)))
        for step in (corpora.pool(run), rounds.selected(run, 1))
    )
    assert len(pool) > 1 and all(abs(chosen[n] - pool[n] / 2) <= 1 for n in pool)


def test_adapt_changes_the_teacher_and_not_the_source_parser(quick):
    run, plain = Run(quick), Run([*quick, "adapt=false"])
    source, teacher = training.source_parser(run), training.first_teacher(run)
    assert source == training.first_teacher(plain) == rounds.parser_after(run, 0)
    assert weights(teacher) != weights(source)

    def start_and_source(step):
        config = config_of(step)
        start = Path(config["components"]["biaffine_parser"]["source"]).parent
        return start, "augmenter" in config["corpora"]["train"]["parts"]["source"]

    assert start_and_source(teacher) == (source, True)
    assert start_and_source(rounds.retrained(run, 1)) == (teacher, True)
    assert start_and_source(rounds.retrained(plain, 1)) == (source, False)


def test_a_profile_that_names_no_strategy_has_prob_and_no_rewrites(quick):
    profile = srsly.read_yaml("configs/profiles/default.yml")
    del profile["adapt"], profile["vars"]["adapt"], profile["vars"]["strategy"]
    srsly.write_yaml("configs/profiles/own.yml", profile)
    run = Run([*quick, "profile=own"])
    assert (run.settings.strategy, run.settings.adapt) == ("prob", False)
    assert weights(rounds.retrained(run, 1))


def test_settings_reach_the_retraining(quick, tmp_path):
    def weights_of(*variables):
        step = rounds.retrained(Run([*quick, *variables]), 1)
        config = config_of(step)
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
    (tmp_path / "own.conllu").write_text("".join(toy.sentences("de")[300:303]))
    found = weights_of(
        "mix=target", "confidence=false", f"target_trees={tmp_path}/own.conllu"
    )
    assert found == {"pool": {1}, "de": {1}}


def test_a_tree_with_gaps_stays_one_sentence(quick):
    Path("own.conllu").write_text(
        toy.conllu("Ja/INTJ/_/_ wir/PRON/3/nsubj warten/VERB/0/root")
    )
    run = Run([*quick, "target_trees=own.conllu"])
    read = cached_corpus(
        str(corpora.target_corpus(run) / "trees.spacy"), lambda: run.cache
    )
    (example,) = read(spacy.blank("xx"))
    heads, _, confidence = gold_arcs(example)
    assert (heads.tolist(), confidence.tolist()) == ([0, 3, 0], [0, 1, 1])


def test_test_sentences_are_learned_from_only_on_request(quick, data):
    dev = next(data.glob("ud/*/de*dev*"))
    with pytest.warns(UserWarning, match="left out 150 sentences"):
        target = read_target(Run([*quick, f"test={dev}", f"target_trees={dev}"]).inputs)
    assert (target.tagged, target.trees) == ([], [])
    target = read_target(Run([*quick, f"test={dev}", f"pos_corpus={dev}"]).inputs)
    assert len(target.tagged) == 150


def test_a_corpus_without_spacing_teaches_the_tokenizer_nothing(quick):
    sentence = toy.sentences("de")[0]
    Path("spaced.conllu").write_text(sentence.replace("SpaceAfter=No", "_"))
    Path("written.conllu").write_text(sentence)
    target = read_target(
        Run([*quick, "pos_corpus=spaced.conllu,written.conllu"]).inputs
    )
    assert len(target.tagged) == 2 and list(map(str, target.written)) == [sentence]


def test_the_paper_profile_retrains_a_fresh_bilstm(quick):
    run = Run([*quick, "profile=paper", "steps=1", "batch_size=4", "pos_corpus=none"])
    parser = config_of(rounds.retrained(run, 1))["components"]["biaffine_parser"]
    assert "source" not in parser
    assert (
        parser["model"]["encoder"]["@architectures"] == "spacy_xling.BiLSTMEncoder.v1"
    )


def test_several_sources_that_are_not_english(quick, data, tmp_path):
    (tmp_path / "sv_toy-ud-train.conllu").write_text("".join(toy.sentences("en")[:5]))
    german = next(data.glob("ud/*/de*dev*"))
    run = Run([*quick, "lang=nl", f"source={german},{tmp_path}/sv_toy-ud-train.conllu"])
    assert summary(corpora.source_corpus(run))["sentences"] == 155
    assert training.joined([training.tagger(run)]).get_pipe("pgn_tagger").languages == [
        "de",
        "sv",
    ]


def test_training_never_encodes_a_sentence_twice(quick, monkeypatch):
    seen, encode = [], FrozenTransformer.encode

    def counted(self, sentences):
        seen.extend(map(tuple, sentences))
        return encode(self, sentences)

    monkeypatch.setattr(FrozenTransformer, "encode", counted)
    step = rounds.retrained(Run([*quick, "steps=12"]), 2)
    assert len(seen) == len(set(seen)) == 120 + 10 + 100 + 80
    assert not list(step.rglob("*transformer*"))


def test_a_full_disk_and_damage_change_nothing(quick, monkeypatch):
    monkeypatch.setattr(corpora, "SHARD_SENTENCES", 20)
    expected = weights(rounds.retrained(Run(quick), 1))
    shutil.rmtree("training")
    shutil.rmtree("cache")

    calls, annotate = [], annotation.Annotator.annotate

    def fail_once(*args):
        calls.append(args)
        if len(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")
        return annotate(*args)

    monkeypatch.setattr(annotation.Annotator, "annotate", fail_once)
    with pytest.raises(OSError, match="No space"):
        rounds.retrained(Run(quick), 1)
    step = rounds.retrained(Run(quick), 1)
    assert len(calls) == 5  # four shards, one of them twice
    assert weights(step) == expected

    (step / "model-last/biaffine_parser/model").write_bytes(b"damaged")
    assert weights(rounds.retrained(Run(quick), 1)) == expected
    assert weights(rounds.retrained(Run([*quick, "seed=1"]), 1)) != expected


def test_a_pool_past_the_budget_is_streamed(quick):
    run = Run([*quick, "cache_gb=0"])
    training.tagger(run), training.source_parser(run)
    before = stamps("cache")
    rounds.annotated(run, 1)
    assert stamps("cache") == before


def test_the_licence_is_that_of_the_data_really_used(quick):
    run = Run(quick)
    assert build_meta(run, {}, {})["license"] == (
        "CC BY-NC-SA AND CC BY-SA 4.0 AND sources with no stated licence"
    )
    assert "de_gsd-ud-dev.conllu" in license_warning(run)
    run = Run(
        [
            *quick,
            "pos_corpus=none",
            "license=CC0",
            "encoder=FacebookAI/xlm-roberta-base",
        ]
    )
    assert build_meta(run, {}, {})["license"] == "CC BY-SA 4.0 AND CC0 AND MIT"
    assert license_warning(run) is None


def test_a_script_that_the_encoder_lacks_is_warned_of(xling, quick):
    Path("raw.txt").write_text("ᚠᚢ ᚦᚨ ᚱᚲ ᚷᚹ ᚺᚾ\n", encoding="utf-8")
    output = " ".join(
        xling("step", "convert", *quick, "lang=non", "raw=raw.txt").split()
    )
    assert "barely covers this text: 100% of the words" in output


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        (
            "strategy=best",
            "strategy='best': it should be 'stratified', 'prob'",
        ),
        ("profile=huge", "it is one of ['default', 'paper']"),
        ("profile=paper adapt=true", "needs a block `adapt` in the profile 'paper'"),
        ("lang=German", "ISO 639 code"),
        ("lang=qq", "no raw text for the language 'qq'"),
        ("lang=en", "both target and source"),
        ("data=nowhere", "sample, download or a folder"),
        ("raw=missing.txt", "missing.txt does not exist"),
        ("raw=empty.txt", "is empty"),
        ("raw=short.txt.gz", "no new sentence of 5 to 100 words"),
        ("raw=tags.conllu", "line 3: it has columns"),
        ("select=81", "Cannot select 81 sentences from a pool of 80"),
        ("alpha=-1", "alpha='-1'"),
        ("encoder=./no/such/folder", "Cannot load the encoder"),
        ("source=tags.conllu", "has no heads, so it cannot serve as a source treebank"),
        ("test=tags.conllu", "has no heads, so it cannot serve as a test file"),
        ("strategy=pos pos_corpus=none", "needs a POS corpus"),
    ],
)
def test_a_mistake_is_one_line_before_any_training(xling, quick, variables, message):
    Path("empty.txt").touch()
    Path("short.txt.gz").write_bytes(gzip.compress(b"Zu kurz.\n"))
    Path("tags.conllu").write_text(toy.conllu("Wir/PRON/_/_ warten/VERB/_/_"))
    with pytest.raises(SystemExit) as stop:
        xling("step", "retrain", *quick, *variables.split())
    assert message in stop.value.code and "\n" not in stop.value.code
    assert not Path("cache").exists()
