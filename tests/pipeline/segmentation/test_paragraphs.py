"""Raw text gives the same pool and splitter, however its lines are laid out."""

import random
import textwrap

import pytest

from spacy_xling.doc_arrays import words_of
from spacy_xling.pipeline.segmentation.paragraphs import unwrapped
from spacy_xling.workflow.data.raw_text import RawText
from spacy_xling.workflow.data.target import Target
from spacy_xling.workflow.steps.pool import drawn_pool, translated_pool
from spacy_xling.workflow.steps.segmentation import segmentation
from spacy_xling.workflow.store import Store

PATTERNS = [
    "Hon sá {n} og {m} við {o}.",
    "Vit bíðaðu, tí hon sá {n} nr. 4 hjá {o}.",
    "Hví sá hon {n} við {m} og {o}?",
    "Tá frk. Olsen sá {n}, fingu vit {m} og {o}.",
    "Hon kom 3. mai við {n}, {m} og {o}.",
    "Olsen sá {n} og {m}, tá vit fingu {o}.",
]
NOUNS = "bátin ferjuna havnina fuglin skipið fjallið bygdina strondina á hús"


def sentences(count, seed=0):
    draw = random.Random(seed)
    found = {}
    while len(found) < count:
        nouns = dict(zip("nmo", draw.sample(NOUNS.split(), 3)))
        found[draw.choice(PATTERNS).format(**nouns)] = None
    return list(found)


def paragraphs(lines, size):
    return [" ".join(lines[i : i + size]) for i in range(0, len(lines), size)]


def wrapped(lines, between, width=60):
    return between.join(textwrap.fill(p, width) for p in paragraphs(lines, 7))


LAYOUTS = {
    "sentences": "\n".join,
    "paragraphs": lambda lines: "\n".join(paragraphs(lines, 4)),
    "one line": " ".join,
    "wrapped": lambda lines: wrapped(lines, "\n\n"),
    "wrapped without blank lines": lambda lines: wrapped(lines, "\n", 72),
    "wrapped at several widths": lambda lines: "\n\n".join(
        wrapped(lines[i : i + 8], "\n\n", 45 + i % 3 * 25) for i in range(0, 400, 8)
    ),
    "double-spaced": lambda lines: wrapped(lines, "\n\n").replace("\n", "\n\n"),
    "mixed": lambda lines: "\n".join([*lines[:250], *paragraphs(lines[250:], 5)]),
}
SCRIPTS = {
    "cased": str,
    "in small letters": str.lower,
    "with a stop of its own": lambda text: text.removesuffix(".").rstrip("?") + ":",
}


def steps(folder, text, name="raw.txt", **files):
    (folder / name).write_text(text, encoding="utf-8")
    target, store = Target("fo", RawText((folder / name,)), **files), Store(folder)
    cut = segmentation(store, target)
    return target, store, cut, drawn_pool(store, target, cut, 1000, 0)


def keys(texts):
    return sorted("".join(text.split()) for text in texts)


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_the_sentences(tmp_path, layout, script):
    lines, unseen = (list(map(SCRIPTS[script], sentences(400, s))) for s in (0, 1))
    *_, cut, pool = steps(tmp_path, LAYOUTS[layout](lines))
    assert keys(doc.text for doc in pool.docs()) == keys(lines)
    assert cut.sentence_splitter()(" ".join(unseen)) == unseen


def test_a_test_sentence_inside_a_paragraph_stays_out_of_the_pool(tmp_path):
    lines = sentences(100)
    rows = (
        f"{i}\t{word}\t_\tX\t_\t_\t{i - 1}\tdep\t_\t_\n"
        for i, word in enumerate(" ".join(lines[1:3]).split(), 1)
    )
    (test := tmp_path / "test.conllu").write_text("".join(rows), encoding="utf-8")
    *_, pool = steps(tmp_path, LAYOUTS["paragraphs"](lines), test=(test,))
    assert keys(doc.text for doc in pool.docs()) == keys([lines[0], *lines[3:]])


def test_translated_paragraphs_match_sentence_by_sentence(tmp_path, capsys):
    lines = sentences(60)
    pairs = [f"{text}\t{text}" for text in paragraphs(lines[:40], 4)]
    pairs += [f"Just one.\t{text}" for text in paragraphs(lines[40:], 4)]
    target, store, cut, pool = steps(tmp_path, "\n".join(pairs), "en-fo.tsv")
    docs = list(translated_pool(store, target, pool, cut, cut).docs())
    translations = [list(doc.user_data["xling_translation"]) for doc in docs]
    assert sum(words == words_of(doc) for words, doc in zip(translations, docs)) == 40
    assert translations.count([]) == 20
    assert "20 of the pool's 60" in capsys.readouterr().out


@pytest.mark.parametrize(
    "lines",
    [
        ["vit sóu bátin í dag", "hon sá fuglin í gjár", "tey sóu húsið í dag"] * 9,
        ["Bátur sokkin í nótt", "Hon sá hann.", "Ferjan seinkað í dag"] * 9,
        sentences(50),
    ],
)
def test_whole_lines_are_not_joined(lines):
    assert list(unwrapped(lines)) == lines


def test_ragged_lines_are_joined_where_a_small_letter_follows():
    lines = [
        "Hon sá,",
        "tá ið hann kom heim.",
        "Vit bíðaðu.",
        "Hann",
        "fór heim í dag.",
    ]
    assert list(unwrapped(lines)) == [
        "Hon sá, tá ið hann kom heim.",
        "Vit bíðaðu.",
        "Hann fór heim í dag.",
    ]


@pytest.mark.parametrize("word", ["ferjuna", "fer-juna"])
def test_a_hyphen_at_a_lines_end_stays_if_the_text_spells_so(word):
    lines = [f"Vit sóu {word}. Hon sá fer-", "juna í dag. Tey sóu eisini", "bátin."]
    assert list(unwrapped(lines)) == [
        f"Vit sóu {word}. Hon sá {word} í dag. Tey sóu eisini bátin."
    ]


def test_a_hyphen_before_a_conjunction_keeps_its_space():
    lines = [
        "Vit sóu inn- og útgongd. Hon sá inn-",
        "og útflyting í dag. Tey sóu",
        "hana.",
    ]
    assert list(unwrapped(lines)) == [" ".join(lines)]


def test_text_whose_only_stops_end_nothing_does_not_teach_that_none_does(tmp_path):
    lines = [f"Tá frk. Olsen sá {line[4:-1]}" for line in sentences(300)]
    *_, cut, _ = steps(
        tmp_path, "\n".join(line for line in lines if "." not in line[9:])
    )
    unseen = ["Vit sóu ferjuna.", "Petur sá fjallið.", "Tá frk. Olsen kom."]
    assert cut.sentence_splitter()(" ".join(unseen)) == unseen


@pytest.mark.parametrize("layout", ["sentences", "paragraphs"])
def test_a_colon_before_much_speech_is_no_full_stop(tmp_path, layout):
    def quoted(lines):
        return [f"Olsen segði: {s}" if i % 2 else s for i, s in enumerate(lines)]

    *_, cut, _ = steps(tmp_path, LAYOUTS[layout](quoted(sentences(400))))
    unseen = [*quoted(sentences(20, 1)), "Slovakia: Slovakia er eitt land."]
    assert cut.sentence_splitter()(" ".join(unseen)) == unseen


def test_a_pool_of_unfinished_sentences_gets_a_warning(tmp_path, capsys):
    steps(tmp_path, "\n".join(line[:-1] for line in sentences(20)))
    assert "20 of the pool's 20 sentences end without" in capsys.readouterr().out


def test_a_script_without_spaces_is_joined_without_them():
    text = "渡轮今天晚点了。我们在港口等了很久，天气很好。" * 12
    assert list(unwrapped(textwrap.wrap(text, 20))) == [text]
