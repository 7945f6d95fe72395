import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_xling import XlingError
from spacy_xling.formats.bracket_docs import to_tree, tree_to_doc
from spacy_xling.formats.brackets import format_tree, parse_brackets, unescape
from spacy_xling.formats.detection import Format, guess_format
from spacy_xling.structures.phrases import Phrase, PhraseTree

from ..util import low_recursion_limit

CLEAN = "(ROOT (S (NP (DT The) (NN ferry)) (VP (VBZ tries) (S (VP (TO to) (VB go))))))"


def trees_of(text):
    return list(parse_brackets("t.mrg", enumerate(text.split("\n"), 1)))


def tree_of(text):
    (tree,) = trees_of(text)
    return tree


def test_a_tree_on_paper():
    assert tree_of(CLEAN) == (
        ["The", "ferry", "tries", "to", "go"],
        ["DT", "NN", "VBZ", "TO", "VB"],
        [(0, 5, "S"), (0, 2, "NP"), (2, 5, "VP"), (3, 5, "S"), (3, 5, "VP")],
        1,
    )
    assert format_tree(tree_of(CLEAN)) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        CLEAN[6:-1],
        CLEAN.replace("ROOT", "TOP"),
        CLEAN.replace("ROOT ", ""),
        *(CLEAN.replace("ROOT", root) for root in ("S1", "START", "VROOT", "top")),
        f"( {CLEAN} )",
        f"(TOP (S1 {CLEAN}))",
        f"/~*\nThe (ferry\n*~/\n// a)\n/* b */ {CLEAN}",
        CLEAN.replace(" (", "(").replace(")", " )\t"),
        f"# id 1\n<S ID=1>\n{CLEAN}\n</S>\n\n",
        f"( {CLEAN[6:-1]}\n  (ID 12_a;JP))",
        f"(ROOT (S (-NONE- *)))\n{CLEAN}",
        CLEAN.replace("(S (VP", "(S (NP;*SBJ* *pro*) (VP"),
        "( (S \n    (NP-SBJ-1 (DT The)\n (NN ferry) )\n\n    (VP=2 (VBZ tries) \n"
        "      (S-PRP (NP-SBJ (-NONE- *-1) )\n (VP (TO to) (VB go)\n"
        "   (ADVP (NP (-NONE- *T*-2))))))))",
    ],
)
def test_treebanks_as_they_come(text):
    assert format_tree(tree_of(text)) == CLEAN


@pytest.mark.parametrize(
    "tagged",
    ["NP*SBJ", "NP*SBJ-1", "NP=2", "NP;{a}", "NP:SB", "NP_SBJ", "NP_1", "NP^S", "NP#a"],
)
def test_function_tags_are_cut_off(tagged):
    assert tree_of(CLEAN.replace("NP", tagged)) == tree_of(CLEAN)


@pytest.mark.parametrize(
    "label",
    ["S*", "*S*", "-LRB-", "N-bar", "WH_NP", "S+VP", "S/NP", "grup.nom", "S1", "top"],
)
def test_a_label_keeps_its_own_marks(label):
    tree = tree_of(f"(ROOT ({label} (PRO-N a)) (N*X=1 b))")
    assert (tree.phrases, tree.tags) == ([(0, 1, label)], ["PRO-N", "N*X=1"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r"(S (P (L \() (N a) (R \))) (N b))", "( a ) b"),
        ("(S (P (N 1)\n      (R \\)))\n   (N b)\n)", "1 ) b"),
        (r"(S (N boat\(s\)) (X :-\) ) (L \[))", "boat(s) :-) ["),
        (r"(S (SYM \) (NP (N a\)) (. \))", "\\ a\\ \\"),
    ],
)
def test_a_backslash_escapes_a_bracket_or_is_a_word(text, words):
    tree, following = trees_of(f"{text}\n{CLEAN}")
    assert " ".join(map(unescape, tree.words)) == words
    assert tree.phrases[0] == (0, len(tree.words), "S")
    assert format_tree(following) == CLEAN
    assert format_tree(tree_of(format_tree(tree))) == format_tree(tree)


def test_a_line_of_a_tree_is_no_comment():
    assert tree_of("(NP (\n# #) (SYM\n<))").words == ["#", "<"]
    assert len(trees_of(f"{CLEAN} {CLEAN}")) == 2


@pytest.mark.parametrize(
    ("broken", "message"),
    [
        (CLEAN[:-1], "line 3, in the tree from line 2: .* lacks a closing bracket"),
        (CLEAN + ")", "line 2: there is a closing bracket too many"),
        ("(S (NP the ferry))", "line 2: 'ferry' needs a bracket and a tag"),
        ("(S (NP (DT a) ferry))", "line 2: 'ferry' needs a bracket and a tag"),
        ("(S (DT a (NN ferry)))", "line 2: 'a' lacks its tag or closing"),
        ("(S (PUNCT ))", r"line 2: \(PUNCT\) lacks a word .* -RRB-"),
        ("(S ((NN a) (NN b)))", "line 2: a phrase has no label"),
        ("(S1 (S (N a)\n(S1 (N b))", "line 3, .* a tree starts inside another"),
        ("/* a", r"line 2: no \*/ ends this comment"),
        ("The ferry.", "line 2: 'The' stands outside any tree"),
        ("(S " + "(X a) " * 2001, "line 2: .* limit of 2,000 words"),
    ],
    ids=range(11),
)
def test_a_broken_tree_names_its_line(broken, message):
    with pytest.raises(XlingError, match=f"t.mrg, {message}"):
        trees_of(f"{CLEAN}\n{broken}\n{CLEAN}")


def test_a_file_that_was_cut_off():
    with pytest.raises(XlingError, match="line 2: this tree lacks a closing bracket"):
        trees_of(f"{CLEAN}\n(S\n (NN a)")


def test_a_deep_tree_needs_no_recursion():
    text = "(ROOT " + "(S (X a) " * 1500 + "(X a)" + ")" * 1501
    with low_recursion_limit(50):
        assert format_tree(to_tree(tree_to_doc(Vocab(), tree_of(text)))) == text


def test_leaves_become_the_texts_words():
    leaves = ["-LRB-", ":-RRB-", "``", "''", r"1\/2", "-LCB-", "e\u0301", "\xad"]
    assert list(map(unescape, leaves)) == ["(", ":)", '"', '"', "1/2", "{", "é", "\xad"]


@given(st.lists(st.text(min_size=1), min_size=1, max_size=4))
def test_any_word_stays_one_leaf(words):
    tree = PhraseTree(words, ["X"] * len(words), [Phrase(0, len(words), "*S")])
    found = tree_of(format_tree(tree))
    assert (len(found.words), found.phrases) == (len(words), tree.phrases)
    assert to_tree(tree_to_doc(Vocab(), found)).phrases == tree.phrases


@pytest.mark.parametrize(
    ("name", "text", "format"),
    [
        ("a.txt", CLEAN, Format.brackets),
        ("a.txt", "# 1\n( (S\n (NP-SBJ (NN a))))", Format.brackets),
        ("a.mrg.gz", "(s (n a))", Format.brackets),
        ("a.txt", "(The ferry (the old one) is late.)", Format.text),
        ("a.txt", "(A) (B c) is late", Format.text),
        ("a.txt", "(See (Smith 2000) for more.)", Format.text),
        ("a.txt", "((laughs))\nWe wait.", Format.text),
        ("a.mrg.txt", "The ferry is late.", Format.text),
        ("a.tree", "The ferry is late.", Format.brackets),
        ("a.mrg", "# text = Ja", Format.conllu),
        ("a", "(s1 (s (np (n a)) (v b)))", Format.brackets),
        ("a", "(START (S (NP the ferry) (VP is late)))", Format.brackets),
        ("a", r"(ROOT (S (-LRB- \() (-RRB- \))))", Format.brackets),
        ("a", f"17\t{CLEAN}", Format.brackets),
        ("a", f'<DOC id="1">\n<S>\n{CLEAN}\n</S>', Format.brackets),
        ("a", "/*\nA saga\n*/\n( (CODE <P_1>))\n( (FW a) (ID b))", Format.brackets),
    ],
)
def test_telling_trees_from_text(name, text, format):
    lines = list(enumerate(text.split("\n"), 1))
    found, rest = guess_format(name, iter(lines))
    assert (found, list(rest)) == (format, lines)
