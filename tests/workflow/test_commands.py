"""What `xling step` says, and what it refuses."""

import gzip
import re
from pathlib import Path

import pytest

from .. import toy

pytestmark = pytest.mark.usefixtures("project")


def test_each_score_in_a_log_names_its_language_and_data(xling, quick):
    def endings(step, *variables):
        rows = re.findall(
            r"^ +\d+ +\d+ .*\d  (\D+)$", xling("step", step, *quick, *variables), re.M
        )
        return set(rows)

    assert endings("train-tagger") == {"en (the source), dev", "de, training data"}
    Path("own.conllu").write_text("".join(toy.sentences("en")[:9]))
    found = endings("train-parser", "source=own.conllu", "source_lang=sv")
    assert found == {"sv (the source), training data"}


@pytest.mark.usefixtures("started")
def test_scoring_shows_progress_and_ends_with_what_the_pipeline_predicts(xling, quick):
    table = xling("step", "evaluate", *quick, "rounds=0")
    assert "Scoring de: 100%" in xling.errors
    assert "Lemmas" in table and "Features" in table
    table = xling("step", "evaluate", *quick, "rounds=0", "pos_corpus=none")
    assert "UPOS" in table and "Lemmas" not in table and "Features" not in table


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
        ("lang=kz", "Did you mean"),
        ("lang=qaa", "no raw text for the language 'qaa'"),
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
