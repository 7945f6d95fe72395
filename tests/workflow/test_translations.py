import zipfile
from pathlib import Path

import pytest
import spacy

from spacy_xling.bitext.model.weights import Weights
from spacy_xling.columns import get_column
from spacy_xling.doc_arrays import words_of
from spacy_xling.extensions import TRANSLATION
from spacy_xling.workflow import commands
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.variables import read_settings

from .. import tiny, toy
from ..util import assert_valid

pytestmark = pytest.mark.usefixtures("project")


def unpacked(name):
    zipfile.ZipFile(f"packages/{name}-1.0.0-py3-none-any.whl").extractall("site")
    return spacy.load(Path(f"site/{name}/{name}-1.0.0"))


@pytest.mark.usefixtures("started")
def test_the_pool_is_the_same_and_its_confidences_are_joint(quick, weights):
    texts = [toy.text_of(sentence) for sentence in toy.sentences("de")[200:230]]
    Path("pairs.tsv").write_text(
        "".join(f"{t}\t{t}\n" for t in texts[1:]) + f"\t{texts[0]}"
    )
    alone = Plan.of([*quick, "raw=pairs.tsv"])
    joint = Plan.of([*quick, "raw=pairs.tsv", "bitext=true", f"weights={weights}"])
    for doc in joint.pool.docs():
        translation = doc.user_data[TRANSLATION]
        assert not translation or translation[-2] == doc[-2].text

    changed = []
    for a, b in zip(
        *(plan.annotated(1).docs() for plan in (alone, joint)), strict=True
    ):
        assert words_of(a) == words_of(b) and TRANSLATION not in b.user_data
        probs = [get_column(doc, "head_prob") for doc in (a, b)]
        changed.append(probs[0] != pytest.approx(probs[1], abs=1e-4))
    assert changed.count(False) == 1  # the sentence without a translation

    commands.package(joint)
    nlp = unpacked("xx_xling_de")
    assert_valid(nlp(texts[0]), texts[0])
    assert nlp.meta["xling"]["settings"]["bitext"]


@pytest.mark.usefixtures("started")
def test_another_encoder_in_the_aligners_folder_annotates_anew(quick, weights):
    Path("pairs.tsv").write_text("We waits in the ferry.\tWir warten hier im Hafen.\n")
    own = Weights.load(weights).model_copy(update={"encoder": "aligner"})
    own.save(Path("own.json"))
    names = set()
    for seed in 1, 2:
        tiny.write_encoder(Path("aligner"), seed)
        plan = Plan.of([*quick, "raw=pairs.tsv", "bitext=true", "weights=own.json"])
        names.add(plan.annotated(1).name)
    assert len(names) == 2


@pytest.mark.parametrize(
    "variables,count",
    [([], 2), (["bitext=true"], 3), (["bitext=true", "rounds=1"], 1)],
)
def test_translations_get_one_more_round_by_default(variables, count):
    assert read_settings([*variables, "base=false"])[0].rounds == count


def test_it_needs_translations(quick, xling):
    with pytest.raises(SystemExit, match="needs translations in .*parallel/en-de.tsv"):
        xling("step", "data", *quick, "bitext=true")


@pytest.mark.usefixtures("started")
def test_the_sources_own_wheel(quick, capsys):
    commands.package_source(Plan.of(quick))
    assert "LAS" in capsys.readouterr().out
    nlp = unpacked("xx_xling_en")
    assert_valid(nlp("We waits in the ferry."), "We waits in the ferry.")
    assert nlp.get_pipe("pgn_tagger").languages == ["en"]
    assert not any("de_" in source["name"] for source in nlp.meta["sources"])
