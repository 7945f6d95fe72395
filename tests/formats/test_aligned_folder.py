import pytest

from spacy_xling import XlingError
from spacy_xling.formats.aligned_folder import (
    FILES,
    empty_sentence,
    is_empty,
    read_folder,
    read_pair,
    read_with_trees,
)
from spacy_xling.formats.conllu import Row, Sentence
from spacy_xling.formats.links import format_links


def sentence(forms, tags=None, heads=None):
    """By default, nouns that depend on the first of them."""
    forms = forms.split() if isinstance(forms, str) else forms
    tags = tags.split() if tags else ["NOUN"] * len(forms)
    heads = heads or [0] + [1] * (len(forms) - 1)
    rows = [
        Row(str(i), form, upos=tag, head=str(head), deprel="dep" if head else "root")
        for i, (form, tag, head) in enumerate(zip(forms, tags, heads, strict=True), 1)
    ]
    return Sentence([], rows)


def write_folder(folder, pairs):
    for name, column in zip(FILES, range(3)):
        parts = [pair[column] for pair in pairs]
        if name == "links.txt":
            parts = [format_links(links) + "\n" for links in parts]
        (folder / name).write_text("".join(map(str, parts)), encoding="utf-8")
    return folder


CONTRACTED = sentence("in dem Haus")
CONTRACTED.rows.insert(0, Row("1-2", "im"))
PAIRS = [
    (sentence("in the house"), CONTRACTED, {(0, 0), (2, 2)}),
    (sentence("Hello"), empty_sentence(), set()),
    (sentence("yes"), sentence("ja"), {(0, 0)}),
]


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path, PAIRS)


@pytest.mark.parametrize("ending", ["", "\n", "\n\n", "\r\n \r\n"])
def test_pairs_are_read_back_however_the_links_end(folder, ending):
    (folder / "links.txt").write_text("0-0 2-2 1p1\n\n0-0" + ending)
    pairs = list(read_folder(folder))
    assert pairs == PAIRS
    assert [is_empty(target) for _, target, _ in pairs] == [False, True, False]


def test_the_last_pair_may_have_no_links(tmp_path):
    assert list(read_folder(write_folder(tmp_path, PAIRS[:2]))) == PAIRS[:2]


@pytest.mark.parametrize("name", FILES)
def test_a_short_file_is_named_once_the_stream_gets_there(folder, name):
    (short := folder / "short").mkdir()
    (write_folder(short, PAIRS[:2]) / name).replace(folder / name)
    pairs = read_folder(folder)
    assert [next(pairs), next(pairs)] == PAIRS[:2]
    with pytest.raises(XlingError, match=f"{name} ends before pair 3, which"):
        next(pairs)


@pytest.mark.parametrize(
    "links, message",
    [
        ("0-3\n\n\n", "links.txt, line 1: the link 0-3 is out of range"),
        ("\n0-0\n\n", "links.txt, line 2: .* have 1 and 0 words"),
        ("\n\nx\n", "links.txt, line 3: 'x' is not a link"),
        ("\n\n\n0-0\n", "source.conllu ends before pair 4, which links.txt has"),
    ],
)
def test_mistakes_in_the_links(folder, links, message):
    (folder / "links.txt").write_text(links)
    with pytest.raises(XlingError, match=message):
        list(read_folder(folder))


def test_only_the_source_needs_a_tree(tmp_path):
    bare, parsed = Sentence([], [Row("1", "a")]), sentence("b")
    write_folder(tmp_path, [(parsed, bare, set()), (bare, parsed, set())])
    with pytest.raises(XlingError, match="source.conllu, line 3: .* lacks heads"):
        list(read_folder(tmp_path))


def test_missing_things(folder):
    assert read_pair(folder, 3) == (*PAIRS[2], (None, None))
    with pytest.raises(XlingError, match="no pair 4: .* has 3"):
        read_pair(folder, 4)
    with pytest.raises(XlingError, match="links.txt is a file"):
        read_pair(folder / "links.txt", 1)
    with pytest.raises(XlingError, match="nowhere does not exist"):
        read_pair(folder / "nowhere", 1)
    (folder / "target.conllu").unlink()
    with pytest.raises(XlingError, match="target.conllu does not exist"):
        read_pair(folder, 1)


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("", "source.mrg ends before pair 3"),
        ("(S (X no))", "line 3: it has 'no' where pair 3 has 'yes'"),
        ("(S (X yes) (X !))", "it has '!' where pair 3 has no more words"),
        ("(S (X yes))\n(S (X yes))", "line 4: this tree has no pair"),
    ],
)
def test_brackets_that_are_out_of_step(folder, last, message):
    first = "(PP (X in) (NP (X the) (X house)))\n(ROOT (X Hello))\n"
    (folder / "source.mrg").write_text(f"{first}(S (X yes))")
    assert [len(a.phrases) for _, (a, _) in read_with_trees(folder)] == [2, 0, 1]
    (folder / "source.mrg").write_text(first + last)
    with pytest.raises(XlingError, match=message):
        list(read_with_trees(folder))
