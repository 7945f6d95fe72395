"""What each part of a pipeline learns from corrected sentences."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import fix_random_seed

from ..doc_arrays import words_of
from ..evaluation.parsing import Encode
from ..formats.conllu import Sentence
from ..formats.conllu_docs import sentence_to_doc, token_doc
from ..models.own_embeddings import add_own_embeddings
from ..models.shim import soften
from ..pipeline.loading import component, names_of
from ..pipeline.review.corrected import remember
from ..pipeline.segmentation.tokenizer import TreebankTokenizer
from ..training.readers import mark_subtypes, unannotated
from .morphology import teach_morphology
from .optimizing import Schedule, optimize, strength

# These were chosen on the tuning languages: see docs/corrections.md.
TAGGER = Schedule(rate=0.003, epochs=8, min_steps=16, max_steps=500, batch_words=300)
PARSER = Schedule(rate=0.0008, epochs=8, min_steps=24, max_steps=2000)
OWN_EMBEDDINGS = {"rows": 16384, "width": 32, "affixes": True}
TAGGER_SCALE, PARSER_SCALE = 2.0, 7.0  # of those embeddings
# A network that knows a few trees by heart is far too sure of other sentences.
TAG_TEMPERATURE = 1.9
TREE_TEMPERATURES = 2.4, 1.9  # of heads and of relations
DOUBT = 2  # the parser may now trust the tagger's guesses more


def teach(
    nlp: Language, sentences: Sequence[Sentence], encode: Encode, seed: int = 0
) -> None:
    """Change the pipeline's models. Any column of any word may be empty."""
    fix_random_seed(seed)
    references = [sentence_to_doc(nlp.vocab, sentence) for sentence in sentences]
    mark_subtypes(references)
    features = encode([words_of(doc) for doc in references])

    def examples(keep_pos: bool) -> list[Example]:
        docs = [unannotated(doc, keep_pos) for doc in references]
        for doc, own in zip(docs, features):
            doc.tensor = own  # type: ignore[assignment]
        return list(map(Example, docs, references))

    _teach_tagger(nlp, _having("POS", examples(keep_pos=False)))
    _teach_parser(nlp, _having("DEP", examples(keep_pos=True)))
    teach_morphology(nlp, examples(keep_pos=False))
    remember(nlp, sentences)


def teach_segmentation(
    nlp: Language, sentences: Sequence[Sentence], written: Sequence[Sentence]
) -> None:
    """`written` has those of the sentences that show the text's spacing."""

    def docs(some: Sequence[Sentence]) -> list[Doc]:
        return [token_doc(nlp.vocab, sentence) for sentence in some]

    if isinstance(nlp.tokenizer, TreebankTokenizer):
        nlp.tokenizer.learn_more(docs(written))
    component(nlp, "xling_words").learn_more(docs(sentences))


def _having(column: str, examples: list[Example]) -> list[Example]:
    return [eg for eg in examples if eg.reference.has_annotation(column)]


def _teach_tagger(nlp: Language, examples: list[Example]) -> None:
    for name in names_of(nlp, "pgn_tagger") if examples else ():
        tagger = _with_own_embeddings(nlp, name, TAGGER_SCALE)
        optimize(tagger, examples, TAGGER)
        soften(tagger, TAG_TEMPERATURE ** strength(examples))
        tagger.cfg["doubt"] = DOUBT


def _teach_parser(nlp: Language, examples: list[Example]) -> None:
    if tagger := component(nlp, "pgn_tagger"):  # for the words that lack a tag
        list(tagger.pipe(eg.predicted for eg in examples))
    for name in names_of(nlp, "biaffine_parser") if examples else ():
        parser = _with_own_embeddings(nlp, name, PARSER_SCALE)
        parser.add_relations({token.dep_ for eg in examples for token in eg.reference})
        optimize(parser, examples, PARSER)
        power = strength(examples)
        soften(parser, *(t**power for t in TREE_TEMPERATURES))


def _with_own_embeddings(nlp: Language, name: str, scale: float) -> Any:
    """Those from self-training have no affixes, so they get these on top."""
    pipe: Any = nlp.get_pipe(name)
    config = nlp.get_pipe_config(name)["model"]
    if not config["tok2vec"].get("affixes"):
        add_own_embeddings(pipe.model, config, OWN_EMBEDDINGS | {"scale": scale})
    return pipe
