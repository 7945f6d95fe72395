import gzip
import html
import re
import sqlite3
from collections import Counter
from itertools import product
from math import comb

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_xling import XlingError
from spacy_xling.bitext.grammar import counts
from spacy_xling.bitext.grammar.counts import Grammar
from spacy_xling.bitext.grammar.rules import Rule, escape
from spacy_xling.bitext.grammar.rules import extract_rules as occurrences
from spacy_xling.cli.rules import rules
from spacy_xling.formats.conllu import Row, Sentence
from spacy_xling.structures.projective import make_projective
from spacy_xling.structures.trees import is_tree

from ...formats.test_aligned_folder import sentence, write_folder
from ...formats.test_brackets import tree_of
from ...strategies import sentences

seeded = settings(derandomize=True, deadline=None, max_examples=60)
VARIABLE = re.compile(r"\[(.+),(\d+)\]")

# "ja" is unaligned, and the participle goes to the end.
HOUSE = (
    sentence("he has seen the house", "PRON AUX VERB DET NOUN", [3, 3, 0, 5, 3]),
    sentence("er hat ja das Haus gesehen"),
    {(0, 0), (1, 1), (2, 5), (3, 3), (4, 4)},
)


def extract_rules(*arguments, **options):
    return [own.rule for own in occurrences(*arguments, **options)]


def extracted(source, target, links, max_size=1, tree=None):
    return list(map(str, extract_rules(source, target, links, max_size, tree)))


def grammar_of(rules):
    grammar = Grammar()
    for rule in rules:
        grammar.add(rule)
    return grammar


def lines_of(grammar):
    return [own.line() for own in grammar.rules()]


def word_for_word(heads):
    side = sentence([f"w{i}" for i in range(len(heads))], heads=heads)
    return side, side, {(i, i) for i in range(len(heads))}


@st.composite
def pairs(draw):
    source, target = draw(sentences()), draw(sentences())
    n, m = len(source.words), len(target.words)
    links = draw(
        st.sets(st.tuples(st.integers(0, n - 1), st.integers(0, m - 1)), min_size=1)
        | st.permutations(range(m)).map(lambda order: set(zip(range(n), order)))
    )
    return source, target, links


def test_minimal_rules_worked_out_on_paper():
    assert extracted(*HOUSE) == [
        "[VERB-P] ||| [PRON,1] [AUX,2] ja [NOUN-P,3] [VERB,4] "
        "||| [PRON,1] [AUX,2] [VERB,4] [NOUN-P,3]",
        "[PRON] ||| er ||| he",
        "[AUX] ||| hat ||| has",
        "[VERB] ||| gesehen ||| seen",
        "[NOUN-P] ||| [DET,1] [NOUN,2] ||| [DET,1] [NOUN,2]",
        "[DET] ||| das ||| the",
        "[NOUN] ||| Haus ||| house",
    ]


def test_rules_from_real_phrases():
    """Of a chain, only the top is a node. A label is kept apart from a word's tag."""
    tree = tree_of(
        "(S (X (N he)) (VP (A has) (S (VP (V seen) (N,P (D the) (N house))))))"
    )
    assert extracted(*HOUSE, tree=tree)[:5] == [
        "[S] ||| [X-P,1] [VP,2] ||| [X-P,1] [VP,2]",
        "[X-P] ||| [PRON,1] ||| [PRON,1]",
        "[PRON] ||| er ||| he",
        "[VP] ||| [AUX,1] ja [S,2] ||| [AUX,1] [S,2]",
        "[AUX] ||| hat ||| has",
    ]
    assert "[S] ||| [N&#44;P,1] [VERB,2] ||| [VERB,2] [N&#44;P,1]" in extracted(
        *HOUSE, tree=tree
    )
    flat = tree._replace(phrases=[])
    assert extracted(*HOUSE, tree=flat)[0].startswith("[ROOT] ||| [PRON,1] [AUX,2] ja ")


def test_a_word_with_a_split_translation_stays_in_its_phrase():
    source = sentence("he does not go", "PRON AUX PART VERB", [4, 4, 4, 0])
    links = {(0, 0), (2, 1), (2, 3), (3, 2)}
    assert extracted(source, sentence("il ne va pas"), links) == [
        "[VERB-P] ||| [PRON,1] ne [VERB,2] pas ||| [PRON,1] does not [VERB,2]",
        "[PRON] ||| il ||| he",
        "[VERB] ||| va ||| go",
    ]


def test_a_phrase_is_never_just_another_phrase():
    source = sentence("kind of house", "NOUN ADP NOUN", [0, 3, 1])
    assert extracted(source, sentence("Haus"), {(2, 0)}) == [
        "[NOUN-P] ||| [NOUN,1] ||| kind of [NOUN,1]",
        "[NOUN] ||| Haus ||| house",
    ]


def test_composed_rules_worked_out_on_paper():
    found = extracted(*HOUSE, max_size=3)
    assert [rule for rule in found if rule.startswith("[NOUN-P]")] == [
        "[NOUN-P] ||| [DET,1] [NOUN,2] ||| [DET,1] [NOUN,2]",
        "[NOUN-P] ||| das [NOUN,1] ||| the [NOUN,1]",
        "[NOUN-P] ||| [DET,1] Haus ||| [DET,1] house",
        "[NOUN-P] ||| das Haus ||| the house",
    ]
    # Size 2: the 6 edges. Size 3: C(4, 2) + 2 at the root, and 1 at the noun phrase.
    # In all: 2³ · (1 + 2²) at the root, 2² at the noun phrase, and the 5 words.
    for size, count in {1: 7, 2: 13, 3: 22, 7: 49, 10**9: 49}.items():
        found = extracted(*HOUSE, max_size=size)
        assert len(found) == len(set(found)) == count


def derive(derivation, label=None):
    """Use up the rules, top down, to give the foreign and the English words."""
    rule = next(derivation)
    assert label in (None, rule.label)
    foreign, english = rule.foreign.split(" "), rule.english.split(" ")
    below = {
        match[0]: derive(derivation, match[1])
        for match in filter(None, map(VARIABLE.fullmatch, english))
    }
    return [
        [
            word
            for symbol in side
            for word in (below[symbol][k] if symbol in below else [symbol])
        ]
        for k, side in enumerate((foreign, english))
    ]


@seeded
@given(pairs())
def test_minimal_rules_derive_their_pair_again(pair):
    derivation = iter(extract_rules(*pair, max_size=1))
    assert derive(derivation) == [
        [escape(word.form) for word in side.words] for side in (pair[1], pair[0])
    ]
    assert not list(derivation)


@seeded
@given(pairs())
def test_decoders_can_use_every_rule(pair):
    for rule in extract_rules(*pair):
        assert rule.foreign and rule.english
        foreign, english = (
            [m.groups() for m in map(VARIABLE.fullmatch, side.split()) if m]
            for side in (rule.foreign, rule.english)
        )
        assert [int(n) for _, n in foreign] == list(range(1, len(foreign) + 1))
        assert sorted(foreign) == sorted(english)
        if foreign and " " not in rule.foreign:
            assert rule.label.endswith("-P") and not foreign[0][0].endswith("-P")


def ancestors(heads, word):
    return [word, *ancestors(heads, heads[word - 1])] if word else [0]


def is_projective(heads, word):
    low, high = sorted((word, heads[word - 1]))
    return all(heads[word - 1] in ancestors(heads, w) for w in range(low + 1, high))


def test_lifting_moves_only_crossing_arcs_and_only_upwards():
    assert make_projective([3, 4, 0, 3]) == [3, 3, 0, 3]
    for heads in filter(is_tree, product(range(6), repeat=5)):
        lifted = make_projective(heads)
        assert is_tree(lifted)
        for word, head in enumerate(lifted, 1):
            assert is_projective(lifted, word)
            assert head in ancestors(heads, word)
            assert (head == heads[word - 1]) == is_projective(heads, word)


def test_wide_trees_lose_their_largest_rules():
    found = {n: len(extract_rules(*word_for_word([0] + [1] * n))) for n in (29, 59)}
    assert found == {29: 30 + 1 + 30 + comb(30, 2), 59: 60 + 1 + 60}
    assert len(extract_rules(*word_for_word([0] + [1] * 1999), 10)) == 2001


def test_deep_trees_need_no_recursion():
    assert len(extract_rules(*word_for_word(list(range(2000))), 1)) == 3999


def test_no_links_give_no_rules():
    assert extract_rules(*HOUSE[:2], set()) == []


def test_mistakes():
    with pytest.raises(XlingError, match="at least 1"):
        extract_rules(*HOUSE, 0)
    with pytest.raises(XlingError, match="5-0 is out of range"):
        extract_rules(*HOUSE[:2], {(5, 0)})
    with pytest.raises(XlingError, match="whole tree"):
        extract_rules(Sentence([], [Row("1", "a")]), HOUSE[1], {(0, 0)})


@pytest.mark.parametrize(
    "word", ["|||", "[X,1]", "[1]", "10 000", "a\xa0\u2028b", "<s>", "&#124;", "'\""]
)
def test_words_stay_text(word):
    side = sentence([word], "_")
    (line,) = extracted(side, side, {(0, 0)})
    label, _, foreign, _, english = line.split()
    assert label == "[X]"
    assert not set(foreign) & set("[]|<>")
    assert html.unescape(foreign) == html.unescape(english) == word


def test_escapes_are_those_of_moses():
    assert escape("&|<>'\"[]") == "&amp;&#124;&lt;&gt;&apos;&quot;&#91;&#93;"


def test_frequencies_worked_out_on_paper():
    found = [Rule("A", "[B,1] [C,2]", "[B,1] [C,2]")] * 3
    found += [Rule("A", "[C,1] [B,2]", "[B,2] [C,1]"), Rule("A", "x", "y")]
    features = "count={} p_given_lhs={} p_given_foreign={} p_given_english={}".format
    lines = lines_of(grammar_of([*found, Rule("B", "x", "z")]))
    assert [line.split(" ||| ")[3] for line in lines] == [
        features(3, 0.6, 1, 0.75),
        features(1, 0.2, 1, 0.25),
        features(1, 0.2, 0.5, 1),
        features(1, 1, 0.5, 1),
    ]


def test_counts_add_up_across_what_memory_holds(monkeypatch):
    monkeypatch.setattr(counts, "RULES_IN_MEMORY", 2)
    grammar, words = Grammar(), ["😀", "\uff21", "ä", "z", "1", "01", "Z"]
    for word in words * 3:
        grammar.add(Rule("A", word, "x"))
        assert len(grammar.counts) < 2
    assert lines_of(grammar) == [
        f"[A] ||| {word} ||| x ||| count=3 "
        "p_given_lhs=0.142857 p_given_foreign=1 p_given_english=0.142857"
        for word in sorted(words)
    ]


@settings(seeded, max_examples=20)
@given(st.lists(pairs(), max_size=3))
def test_frequencies_sum_to_one(corpus):
    found = (rule for pair in [HOUSE, *corpus] for rule in extract_rules(*pair))
    sums = Counter()
    for line in lines_of(grammar_of(found)):
        *parts, features = line.split(" ||| ")
        for part, feature in zip(parts, features.split()[1:], strict=True):
            name, value = feature.split("=")
            sums[name, re.sub(r",\d+\]", "]", part)] += float(value)
    assert list(sums.values()) == pytest.approx([1] * len(sums), abs=1e-5)


def test_the_grammar_keeps_within_what_cdec_reads():
    found = [Rule("X", "a", " ".join("b" * length)) for length in (200, 201)]
    for width in (99, 100):
        found += extract_rules(*word_for_word([0] + [1] * (width - 1)), 1)
    grammar = grammar_of(found)
    assert grammar.too_long == 2
    grammar.counts[Rule("X", "a", "c"), (0, 0)] = 99_999
    assert any("p_given_lhs=1.0e-05 " in line for line in lines_of(grammar))


@pytest.fixture
def folder(tmp_path):
    short = sentence("the house", "DET NOUN", [2, 0]), sentence("das Haus")
    return write_folder(
        tmp_path, [HOUSE, (*short, {(0, 0), (1, 1)}), (*HOUSE[:2], set())]
    )


def test_the_command(folder, capsys):
    rules(folder)
    out, err = capsys.readouterr()
    assert "[NOUN-P] ||| das [NOUN,1] ||| the [NOUN,1] ||| count=2 " in out
    assert err == "Wrote 22 rules from 3 pairs. Left out pairs without links: 1.\n"
    rules(folder, folder / "new" / "grammar.gz")
    assert gzip.decompress((folder / "new" / "grammar.gz").read_bytes()) == out.encode()
    rules(folder, max_size=1, min_count=2)
    out, err = capsys.readouterr()
    assert len(out.splitlines()) == 3
    assert "rules below --min-count: 4." in err


def test_a_full_disk_is_one_line(folder, monkeypatch):
    def fail(self):
        raise sqlite3.OperationalError("database or disk is full")

    monkeypatch.setattr(Grammar, "_flush", fail)
    with pytest.raises(XlingError, match="disk is full. Set TMPDIR"):
        rules(folder)


def test_a_failed_command_changes_no_file(folder):
    (folder / "grammar.txt").write_text("old")
    (folder / "links.txt").write_text("0-0\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    for name, message in {
        "grammar.txt": "ends before pair 2",
        "links.txt": "would overwrite the input",
        ".": "is a folder",
    }.items():
        with pytest.raises(XlingError, match=message):
            rules(folder, folder / name)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    with pytest.raises(XlingError, match="has no pairs"):
        rules(write_folder(folder, []))
