"""Random CoNLL-U sentences for the property tests."""

from hypothesis import strategies as st

from spacy_xling.formats.conllu import Row, Sentence

FORMS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=4)


@st.composite
def sentences(draw, tokens=None, word_forms=FORMS):
    """A valid tree over the tokens, some of which have several words."""
    rows, words = [], []
    for token in tokens or draw(st.lists(FORMS, min_size=1, max_size=6)):
        forms = draw(st.just([token]) | st.lists(word_forms, min_size=2, max_size=3))
        if len(forms) > 1:
            rows.append(Row(f"{len(words) + 1}-{len(words) + len(forms)}", token))
        for form in forms:
            words.append(Row(str(len(words) + 1), form))
            words[-1].lemma = draw(st.sampled_from(["_", "a", "b"]))
            words[-1].upos = draw(st.sampled_from(["NOUN", "PUNCT"]))
            words[-1].feats = draw(st.sampled_from(["_", "Case=Nom", "Case=Nom|Own=1"]))
            rows.append(words[-1])
    order = draw(st.permutations(words))
    order[0].head, order[0].deprel = "0", "root"
    for i, word in enumerate(order[1:], 1):
        word.head = draw(st.sampled_from(order[:i])).id
        word.deprel = draw(st.sampled_from(["obj", "obl", "obl:arg"]))
    return Sentence(draw(st.lists(FORMS.map("# {}".format), max_size=2)), rows)
