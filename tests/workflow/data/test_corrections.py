"""The editors' habits here are those that their sources show."""

import re

import pytest

from spacy_xling.workflow.data.corrections import read_corrections

from ... import toy

REVIEWED = (
    toy.sentences("de")[1]
    .replace("\n1\t", "\n# confidence = 0.5\n# highlight deprels = 1\n1\t")
    .replace("nsubj\t_\t_", "nsubj\t_\tAltHead=5|AltDeprel=nmod")
)
EDITORS = {
    "ConlluEditor": REVIEWED,
    "Arborator-Grew": "# user_id = a\n# timestamp = 1.7e12\n"
    + REVIEWED.replace("AltHead=5|AltDeprel=nmod", "AltDeprel=nmod|AltHead=5"),
    "INCEpTION": re.sub(
        r"# (conf|high).*\n|Alt\S+", lambda m: "_" * (m[0][0] == "A"), REVIEWED
    )
    + "\r\n",
}


@pytest.fixture
def read(tmp_path):
    def run(*texts):
        paths = [tmp_path / f"{i}.conll" for i in range(len(texts))]
        for path, text in zip(paths, texts):
            path.write_bytes(text.encode())
        return [
            [(w.form, w.lemma, w.upos, w.head, w.deprel) for w in sentence.words]
            for file in read_corrections(paths, [])
            for sentence in file
        ]

    return run


@pytest.mark.parametrize("editor", EDITORS)
def test_what_an_editor_saves_comes_back(read, editor):
    assert read(EDITORS[editor]) == read(toy.sentences("de")[1])


def test_null_and_a_stale_root_are_no_annotation(read):
    text = toy.conllu("a/X/2/null null/X/0/root c/X/2/root")
    (words,) = read(text.replace("\ta\ta\t", "\ta\tnull\t"))
    assert [(w[1], w[4]) for w in words] == [("_", "_"), ("null", "root"), ("c", "_")]


def test_a_later_tree_wins_but_tags_alone_do_not(read):
    specs = "a/X/2/obj b/X/0/root", "a/X/2/obl b/X/0/root", "a/X/_/_ b/X/_/_"
    assert [words[0][4] for words in read(*map(toy.conllu, specs))] == ["obl", "_"]


def test_a_misspelt_relation_is_named(read):
    with pytest.warns(UserWarning, match="line 3: UD has no such relation as nsbuj"):
        read(toy.conllu("a/X/2/nsbuj b/X/0/root"))
