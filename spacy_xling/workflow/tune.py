"""The work behind `xling tune`, which needs no project."""

import re
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language

from ..base.stored import IN_BASE
from ..encoder.cache import FeatureCache
from ..errors import XlingError
from ..evaluation.parsing import Encode, parse
from ..evaluation.scores import Scores, score
from ..evaluation.tables import shown
from ..evaluation.trial import Trial, accuracy, advice, bought, gain_tables
from ..formats.conllu import Sentence
from ..pipeline.loading import component, encoder_names, load_pipeline, use_subtypes
from ..pipeline.review.corrected import is_remembered, remembered
from ..tuning.teaching import teach, teach_segmentation
from ..tuning.validation import (
    CROSS_VALIDATED,
    TOO_FEW,
    cross_validated,
    without_encoder,
)
from .data.catalogue import is_non_commercial
from .data.corrections import read_corrections, written
from .data.treebank_files import read_gold
from .release.metadata import performance
from .release.tuned_metadata import tuned_meta
from .release.wheels import own_wheel, pack

_PACKAGE = re.compile(r"xx(_[a-z0-9]+)+")


def tune_model(
    model: str,
    trees: Sequence[Path],
    output: Path,
    *,
    test: Path | None,
    subtypes: bool,
    encoder: str,
    license: str,
    name: str | None,
    wheel: Path | None,
) -> None:
    """Nothing appears at `output` until the pipeline is whole."""
    _check_places(output, wheel)
    if name and not _PACKAGE.fullmatch(name):
        raise XlingError(
            f"Cannot use the name {name!r}. It must start with xx_ and have only small "
            "letters, digits and underscores, as in xx_xling_kk."
        )
    gold = read_gold(test) if test else []
    files = read_corrections(trees, gold)
    if not (sentences := [sentence for file in files for sentence in file]):
        raise XlingError(
            "The test file has all the sentences, so none is left to learn."
        )
    nlp = _load(model, encoder, [output, wheel])
    if subtypes:
        use_subtypes(nlp)
    meta = tuned_meta(nlp, trees, license, name and name.removeprefix("xx_"))

    parent = output.resolve().parent
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(
        dir=parent, prefix=".", ignore_cleanup_errors=True
    ) as folder:
        scratch = Path(folder)
        encode = _encode(nlp, scratch / "features")
        before = without_encoder(nlp)
        _warn_if_unchanged(before, sentences, encode)
        nlp.meta.update(meta)
        teach(nlp, sentences, encode)
        teach_segmentation(nlp, sentences, written(files))
        if gold:
            _test(before, nlp, gold, encode)
        else:
            trial = cross_validated(before, sentences, encode)
            _show(nlp, CROSS_VALIDATED if trial else TOO_FEW, trial)
        nlp.to_disk(scratch / "pipeline")
        if output.exists():
            output.resolve().rmdir()
        (scratch / "pipeline").rename(output.resolve())
    del nlp, encode  # `pack` loads it again
    if is_non_commercial(meta["license"]):
        message = f"The model is for non-commercial use only: {meta['license']}."
        warnings.warn(message, stacklevel=1)
    print(f"Pipeline: {output}")
    if wheel:
        own_wheel(wheel)
        print(f"Wheel: {pack(output, wheel)}")


def _check_places(output: Path, wheel: Path | None) -> None:
    if output.exists() and not (output.is_dir() and not any(output.iterdir())):
        raise XlingError(f"{output} exists. Name a new or empty folder with -o.")
    if output.resolve() == Path.cwd():
        raise XlingError(
            "The output cannot be the working directory. Name a new folder."
        )
    if wheel and wheel.resolve().is_relative_to(output.resolve()):
        raise XlingError("--wheel needs a folder outside the pipeline's.")
    if wheel and (wheel.is_file() or wheel.suffix == ".whl"):
        raise XlingError(f"--wheel takes a folder, and {wheel} is none.")


def _load(model: str, encoder: str, outputs: list[Path | None]) -> Language:
    nlp = load_pipeline(model, encoder=encoder)
    if not encoder_names(nlp):
        raise XlingError(f"{model!r} lacks the component xling_transformer.")
    for output in filter(None, outputs):
        if nlp.path and output.resolve().is_relative_to(nlp.path.resolve()):
            raise XlingError(f"{output} is inside the model. Name a folder outside it.")
    return nlp


def _encode(nlp: Language, cache: Path) -> Encode:
    if transformer := component(nlp, "xling_transformer"):
        return FeatureCache(cache, transformer.model).get
    return component(nlp, "xling_tok2vec").encode


def _warn_if_unchanged(nlp: Language, given: list[Sentence], encode: Encode) -> None:
    """A review file that no one has corrected teaches the model its own mistakes."""
    listed = [sentence for sentence in given if sentence.has_comment("confidence")]
    same = sum(
        accuracy("las", [own], [parsed]) == accuracy("upos", [own], [parsed]) == 100
        for own, parsed in zip(listed, parse(encode, nlp, listed))
    )
    if same > len(listed) / 2:
        warnings.warn(
            f"{same} of the review file's {len(listed)} sentences are still as the "
            "model parses them. Delete those that you have not checked. ConlluEditor "
            "saves to a copy whose name ends in .2.",
            stacklevel=1,
        )


def _test(
    before: Language, nlp: Language, gold: list[Sentence], encode: Encode
) -> None:
    known, after = remembered(nlp), without_encoder(nlp)
    if seen := sum(is_remembered(known, sentence) for sentence in gold):
        message = f"The model had learned from {seen} sentences of the test file."
        warnings.warn(f"{message} So these scores are too high.", stacklevel=1)
    old, new = (
        score(gold, parse(encode, each, gold, "text"))["with_punct"]
        for each in (before, after)
    )
    trial = Trial(
        gold,
        list(parse(encode, before, gold)),
        list(parse(encode, after, gold)),
        list(parse(encode, after, gold, "gold_upos")),
    )
    _show(nlp, "on the test file", trial, old, new)
    nlp.meta["performance"] = performance(new)


def _show(nlp: Language, where: str, trial: Trial | None, *text: Scores) -> None:
    """It also puts the scores into the pipeline's metadata."""
    if not trial:
        return print(where)
    if nlp.meta["xling"].get("in_base"):
        warnings.warn(IN_BASE, stacklevel=1)
    print(bought(where, gain_tables(trial, text)))
    print(shown("What to correct next", advice(trial.gold, trial.after, trial.tagged)))
    nlp.meta["xling"]["scores"] = {"measured": where} | {
        stage: {
            key: accuracy(key, trial.gold, parses) for key in ("upos", "uas", "las")
        }
        for stage, parses in (("before", trial.before), ("after", trial.after))
    }
