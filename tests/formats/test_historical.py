import pytest

from spacy_xling.formats.brackets import format_tree, parse_brackets


def trees(text, name="-"):
    return list(parse_brackets(name, enumerate(text.split("\n"), 1)))


def test_a_saga_as_it_comes():
    text = """( (VERSION (FORMAT dash)))
    ( (CODE <P_12>))
    ( (IP-MAT (NP-SBJ *con*-D) (VBDI rak-reka) (CODE {COM:a-b})
              (NP-OB1 (N-A skip$-skip) (D-A $ið-hinn)
                      (CP-REL (WNP-1 0) (C 0)
                              (IP-SUB (NP-SBJ *-1) (BEDI *) (ADV þar-þar))))
              (, ---) (NPR-G Skalla-Gríms-skalla-grímur) (NUM 0-0) (. .-.))
      (METADATA (AUTHOR (NAME Ari)))
      (ID 1200.SAGA,.1))"""
    (tree,) = trees(text)
    assert format_tree(tree) == (
        "(ROOT (IP (VBDI rak) (NP (N-A skip) (D-A ið) (CP (IP (ADV þar)))) "
        "(, -) (NPR-G Skalla-Gríms) (NUM 0) (. .)))"
    )


@pytest.mark.parametrize(
    ("leaves", "words"),
    [
        ("(P d@) (D @o) (VB disse-lhe) (. .)", "d o disse-lhe ."),
        ("(D^N +t+at) (VBD $w+as) (C 0)", "þæt wæs"),
        ("(N US$) (NUM 0) (SYM *) (SYM $) (N @ana) (N $5)", "US$ 0 * $ @ana $5"),
        ("(N a<dash/>b) (NP *speaker+hearer*)", "a-b"),
    ],
)
def test_corpora_without_lemmas(leaves, words):
    (tree,) = trees(f"( (FRAG {leaves}) (ID a))")
    assert tree.words == words.split()


def test_a_hyphen_is_a_lemmas_only_if_most_words_have_one():
    first, _ = trees("( (NP (N good-bye)))\n( (NP (D the) (N end) (C 0)))", "a.psd")
    assert first.words == ["good-bye"]
    assert trees("( (NP (N skipi-skip) (C 0)))", "a.PSD.gz")[0].words == ["skipi"]


@pytest.mark.parametrize(("name", "root"), [("a.mrg", ""), ("a.psd", "ROOT")])
def test_other_treebanks_keep_every_word(name, root):
    words = ["0", "*", "a$", "$b", "e-mail", "+t", "*sigh*"]
    leaves = " ".join(f"(CODE {word})" for word in words)
    assert trees(f"({root} (S {leaves}))", name)[0].words == words
    assert trees(f"({root} (S (N e-mail)))", name)[0].words == ["e-mail"]
