from spacy_xling.letters import sentence_key
from spacy_xling.workflow.data import sampling
from spacy_xling.workflow.data.sampling import draw_pool

LINES = [f"one two three four {i}" for i in range(50)]


def draw(lines, size=10, seed=0, exclude=()):
    keys = {sentence_key(text) for text in exclude}
    pool = draw_pool(lines, str.split, size=size, seed=seed, exclude=keys)
    assert all(text.split() == words for text, words in pool)
    return [words for _, words in pool]


def test_lengths_duplicates_and_evaluation_sentences():
    lines = ["a " * n for n in (4, 5, 100, 101)]
    lines += ["Die Fähre legt heute ab.", "DIE FA\u0308HRE legt heute ab !"]
    lines += ["Wir warten am alten Steg."]
    pool = draw(lines, exclude=["wir warten am alten Steg ."])
    assert sorted(map(len, pool)) == [5, 5, 100]


def test_a_vowel_sign_makes_another_sentence():
    lines = [f"काल तो घरी उशिरा {verb}" for verb in ("आला", "आली", "आले")]
    assert len(draw(lines)) == 3 and len(draw(lines, exclude=lines[:1])) == 2


def test_it_depends_on_the_seed_but_not_on_order_or_repetition():
    assert draw(LINES) == draw(LINES[::-1] * 2) == draw(LINES, size=30)[:10]
    assert draw(LINES) != draw(LINES, seed=1)


def test_only_the_best_of_a_chunk_are_tokenised_and_chunks_change_nothing(monkeypatch):
    seen = []
    pool = draw_pool(
        LINES, lambda t: seen.append(t) or t.split(), size=10, seed=0, exclude=set()
    )
    assert len(seen) == 10
    for lines in 1, 7:
        monkeypatch.setattr(sampling, "_CHUNK_LINES", lines)
        assert draw(LINES * 2) == [words for _, words in pool]
