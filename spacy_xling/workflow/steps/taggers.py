"""The steps that train the tagger, and spaCy's morphologizer and lemmatizer."""

from typing import Any

from ..profiles import Recipe, TaggerRecipe
from .corpus import Part
from .spacy_train import Trained, Trainer, Training, repeats
from .treebanks import PosCorpus, SourceCorpus


def tagger(
    trainer: Trainer,
    recipe: TaggerRecipe,
    source: SourceCorpus,
    lang: str,
    tagged: PosCorpus | None,
) -> Trained:
    """On source and target tags. Without the latter, it is a step of the source's."""
    overrides, parts = source.paths, source.parts()
    owner, languages = source.source.name, source.source.langs
    if tagged and tagged.words:
        words = sum(treebank.words for treebank in source.treebanks)
        share = repeats(tagged, words, recipe.target_ratio)
        overrides["paths.target"] = str(tagged.folder)
        overrides["corpora.train.parts.target.share"] = share
        parts.append(Part(tagged, share))
        owner, languages = lang, [lang, *languages]
    overrides["initialize.components.pgn_tagger.languages"] = languages
    training = Training("tagger", recipe, overrides, parts, source.dev_description)
    return trainer.run("tagger", owner, training)


def morphology(
    trainer: Trainer, recipe: Recipe, lang: str, tagged: PosCorpus
) -> Trained | None:
    if not (overrides := morphology_overrides(tagged)):
        return None
    overrides |= dict.fromkeys(["paths.target", "paths.dev"], str(tagged.folder))
    scored_on = f"{lang}, training data"
    training = Training("morphology", recipe, overrides, [Part(tagged)], scored_on)
    return trainer.run("morphology", lang, training)


def morphology_overrides(tagged: PosCorpus) -> dict[str, Any]:
    """The morphologizer and the lemmatizer, each if the POS corpus has its column."""
    wanted = {
        "morphologizer": tagged.has_features,
        "trainable_lemmatizer": tagged.has_lemmas,
    }
    if not any(wanted.values()):
        return {}
    return {
        "nlp.pipeline": [name for name in wanted if wanted[name]],
        **{f"components.{name}": None for name in wanted if not wanted[name]},
    }
