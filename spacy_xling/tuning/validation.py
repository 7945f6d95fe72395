"""Tells what corrected sentences bring, from those sentences alone."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.util import load_model_from_config

from ..evaluation.parsing import Encode, parse
from ..evaluation.trial import Trial
from ..formats.conllu import Sentence
from ..letters import sentence_key
from ..pipeline.loading import encoder_names
from ..pipeline.review.corrected import Corrected
from ..progress import progress
from .teaching import teach

FOLDS = 3
CROSS_VALIDATED = "by cross-validation"
TOO_FEW = "There are too few new sentences to tell what they bought."


def without_encoder(nlp: Language) -> Language:
    """A copy, which can learn while the original stays as it is."""
    encoders = encoder_names(nlp)
    copy = load_model_from_config(nlp.config, exclude=encoders)
    return copy.from_bytes(nlp.to_bytes(exclude=encoders))


def cross_validated(
    nlp: Language, sentences: Sequence[Sentence], encode: Encode, seed: int = 0
) -> Trial | None:
    """Each sentence is parsed by a copy of `nlp` that has learned from the other folds.

    Those that it had learned from already are not scored. It takes two others.
    """
    known = Corrected.of(nlp)
    new = [sentence for sentence in sentences if sentence not in known]
    keys = list(dict.fromkeys(sentence_key(sentence.text) for sentence in new))
    if len(keys) < 2:
        return None
    fold_of = {key: number % FOLDS for number, key in enumerate(keys)}
    folds = [fold_of.get(sentence_key(sentence.text)) for sentence in sentences]
    trial = Trial([], [], [], [])
    with progress("Cross-validating", min(FOLDS, len(keys)), "folds") as bar:
        for fold in range(min(FOLDS, len(keys))):
            gold = [s for s, own in zip(sentences, folds) if own == fold]
            rest = [s for s, own in zip(sentences, folds) if own != fold]
            copy = without_encoder(nlp)
            trial.gold.extend(gold)
            trial.before.extend(parse(encode, copy, gold))
            teach(copy, rest, encode, seed)
            trial.after.extend(parse(encode, copy, gold))
            trial.tagged.extend(parse(encode, copy, gold, "gold_upos"))
            bar.update()
    return trial
