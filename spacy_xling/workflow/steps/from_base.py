"""The steps that take a base's tagger or parser, and train it further."""

from pathlib import Path
from typing import Any, NamedTuple

from thinc.api import fix_random_seed

from ...base.stored import COMPONENTS, Base
from ...models.own_embeddings import add_own_embeddings
from ..profiles import Recipe
from ..store import Step
from .corpus import Corpus, Part
from .overrides import starting_from
from .spacy_train import SHOWN_SENTENCES, Trained, Trainer, Training

COMPONENT = dict(zip(("tagger", "parser"), COMPONENTS))
REVISION = 1


class Start(NamedTuple):
    """How a base's components are changed for the target."""

    config: dict[str, Any]  # by dotted name
    own_embeddings: dict[str, Any] | None  # their arguments


class Lesson(NamedTuple):
    """A corpus to learn from, with the options of its reader."""

    corpus: Corpus
    share: float = 1.0
    weight: float = 1.0


def started(trainer: Trainer, name: str, base: Base, start: Start) -> Trained:
    """The base's `tagger` or `parser`. It still gives the base's results."""
    component = COMPONENT[name]

    def build(folder: Path) -> Trained:
        base.check(trainer.encoder.loaded())
        others = [other for other in COMPONENTS if other != component]
        nlp = base.pipeline(config=start.config, exclude=others)
        if (block := start.own_embeddings) is not None:
            fix_random_seed(trainer.seed)
            pipe: Any = nlp.get_pipe(component)
            add_own_embeddings(
                pipe.model, nlp.get_pipe_config(component)["model"], block
            )
        result = Trained(folder=folder, steps=0)
        nlp.to_disk(result.model)
        return result

    inputs = {
        "base": base.identity,
        "encoder": trainer.encoder.cache.folder.name,
        "seed": trainer.seed,
        **start._asdict(),
    }
    step = Step(f"base-{name}", REVISION, Trained)
    return trainer.store.run(step, "base", inputs, build)


def tuned(
    trainer: Trainer,
    name: str,
    recipe: Recipe,
    lang: str,
    start: Trained,
    lessons: list[Lesson],
) -> Trained:
    """With nothing to learn from, it is `start` itself."""
    lessons = [lesson for lesson in lessons if lesson.corpus.words and lesson.share]
    if not lessons:
        return start
    readers = {
        f"part{number}": {
            "@readers": "spacy_xling.CachedCorpus.v1",
            "path": str(corpus.folder),
            "cache": "${features}",
            "keep_pos": name == "parser",
            "share": share,
            "weight": weight,
        }
        for number, (corpus, share, weight) in enumerate(lessons)
    }
    overrides = {
        **starting_from(start, COMPONENT[name]),
        "corpora.train.parts": readers,
        "paths.dev": str(lessons[0].corpus.folder),
        "corpora.dev.limit": SHOWN_SENTENCES,
    }
    parts = [Part(lesson.corpus, lesson.share) for lesson in lessons]
    training = Training(name, recipe, overrides, parts, "training data")
    return trainer.run(name, lang, training)
