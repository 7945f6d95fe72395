"""Between CoNLL-U sentences and Docs, whether of words or of written tokens."""

from typing import Any

from spacy.tokens import Doc, Span, Token
from spacy.vocab import Vocab

from ..columns import set_column
from ..doc_arrays import one_sentence, set_tree
from ..extensions import WORDS, is_blank, mark_as_words, token_words
from ..ud import ROOT, nfc, word_form
from .conllu_checks import feats_fault
from .sentence import Row, Sentence

_MISC_KEYS = {"head_prob": "HeadProb", "dep_prob": "DepProb", "pos_prob": "PosProb"}


def sentence_to_doc(
    vocab: Vocab, sentence: Sentence, *, tags: bool = True, tree: bool = True
) -> Doc:
    """A Doc of the sentence's words. `tags` covers UPOS, lemmas and features.

    Features that spaCy cannot hold are left unknown.
    """
    words = sentence.words
    spaces = [
        row.space_after or word is not parts[-1]
        for row, parts in sentence.tokens
        for word in parts
    ]
    forms = [form for token in sentence.tokens for form in token.forms]
    doc = Doc(vocab, words=forms, spaces=spaces)
    one_sentence(mark_as_words(doc))
    if tags:
        has_features = any(word.feats != "_" for word in words)
        for token, word in zip(doc, words):
            if word.upos != "_":
                token.pos_ = word.upos
            if word.lemma != "_":
                token.lemma_ = nfc(word.lemma)
            if has_features and not feats_fault(word.feats):
                token.set_morph(word.feats)  # type: ignore[attr-defined]
    if tree and any(word.head != "_" for word in words):
        heads = [
            i if w.head in ("_", "0") else int(w.head) - 1 for i, w in enumerate(words)
        ]
        set_tree(doc, heads, [_relation(word.head, word.deprel) for word in words])
    return doc


def _relation(head: str, deprel: str) -> str:
    """spaCy takes a token without a relation for one without a head, so `_` stays."""
    return {"_": "", "0": ROOT}.get(head, deprel)


def token_doc(vocab: Vocab, sentence: Sentence) -> Doc:
    """The sentence as it is written, with the forms of each token's words."""
    tokens = sentence.tokens
    forms, spaces = zip(*((row.form, row.space_after) for row, _ in tokens))
    doc = one_sentence(Doc(vocab, words=list(forms), spaces=list(spaces)))
    set_column(doc, WORDS, ([{"form": form} for form in t.forms] for t in tokens))
    return doc


def to_sentence(span: Span, confidences: bool = False) -> Sentence:
    """A parsed sentence, in NFC, as UD requires."""
    rows = []
    for token in span:
        own = [Row(str(word["id"]), word["form"]) for word in token_words(token)]
        if len(own) > 1:
            own.insert(0, Row(f"{own[0].id}-{own[-1].id}", word_form(token.text)))
        if own and not _space_after(token):
            own[0].misc = "SpaceAfter=No"
        rows.extend(own)
    return annotate(Sentence([], rows), span, confidences)


def annotate(sentence: Sentence, span: Span, confidences: bool = False) -> Sentence:
    """Write the span's predictions into the sentence with the same words, in place."""
    words = [word for token in span for word in token_words(token)]
    for row, word in zip(sentence.words, words, strict=True):
        _fill(row, word)
        for name, key in _MISC_KEYS.items():
            if confidences and word[name] is not None:
                row.set_misc(key, f"{word[name]:.4f}")
    return sentence


def arc_confidence(word: Row) -> float:
    """The chance of its head and relation together, as `annotate` has written it."""
    misc = dict(item.partition("=")[::2] for item in word.misc.split("|"))
    return float(misc[_MISC_KEYS["head_prob"]]) * float(misc[_MISC_KEYS["dep_prob"]])


def add_comments(sentence: Sentence, number: int) -> None:
    """Add `sent_id` and `text`, which UD requires, unless they are there."""
    sentence.add_comment("sent_id", number)
    sentence.add_comment("text", sentence.text)


def _fill(row: Row, word: dict[str, Any]) -> None:
    row.upos = word["upos"] or row.upos
    if word["head"] is not None:
        row.head, row.deprel = str(word["head"]), word["deprel"]
    if row.lemma == "_":
        row.lemma = nfc(word["lemma"] or "").strip() or "_"
    if row.feats == "_" and word["feats"]:  # UD's order ignores case, unlike spaCy's
        row.feats = "|".join(sorted(word["feats"].split("|"), key=str.lower))


def _space_after(token: Token) -> bool:
    """Invisible characters may stand between the token and the space."""
    while not token.whitespace_ and token.i + 1 < len(token.doc):
        token = token.nbor()
        if token.is_space or not is_blank(token):
            return token.is_space
    return True
