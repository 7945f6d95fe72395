from spacy_xling.evaluation.trial import Trial, advice, gains, gains_by_relation

from .. import toy
from ..util import parse

GOLD, BEFORE, AFTER = (
    parse(toy.conllu(spec))
    for spec in (
        "a/DET/2/det:art b/PRON/3/nsubj c/VERB/0/root d/_/_/_ e/ADV/3/_",
        "a/PRON/3/det b/PRON/3/obj c/VERB/0/root d/X/3/dep e/ADV/4/advmod",
        "a/PRON/2/det b/PRON/3/obj c/VERB/0/root d/X/3/dep e/ADV/3/advmod",
    )
)


def test_only_what_the_gold_has_is_scored():
    trial = Trial(GOLD, BEFORE, AFTER, GOLD)
    rows = {name: cells for name, *cells in gains(trial).rows}
    assert rows["UPOS"] == ["75.0", "75.0", "+0.0"]
    assert rows["UAS"] == ["50.0", "100.0", "+50.0"]
    assert rows["LAS"] == ["33.3", "66.7", "+33.3"]
    assert gains_by_relation(trial).rows[0] == ["det", "1", "0.0", "100.0", "+100.0"]


def test_the_advice():
    relations, tags, worth = (table.rows for table in advice(GOLD, BEFORE, GOLD))
    assert [(row[0], row[-1]) for row in relations] == [
        ("det", "a wrong head"),
        ("nsubj", "taken for obj"),
    ]
    assert tags == [["DET", "PRON", "1", "a"]]
    assert worth == [["LAS", "33.3", "100.0", "+66.7"]]
