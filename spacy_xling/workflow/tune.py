"""The work behind `xling tune`, which needs no project."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..encoder.cache import FeatureCache
from ..errors import XlingError
from ..evaluation.parsing import Encode
from ..files import checksum, move_beside, read_json
from ..formats.conllu import Sentence
from ..pipeline.loading import component, encoder_names, load_pipeline, use_subtypes
from ..scratch import scratch_folder
from ..tuning.assessment import Assessment
from ..tuning.teaching import teach, teach_segmentation
from .data.catalogue import is_non_commercial
from .data.corrections import note_subtypes, read_corrections, written
from .data.treebank_files import read_gold
from .release.metadata import performance
from .release.privacy import save_for_others
from .release.tuned_metadata import tuned_meta
from .release.wheels import install_command, own_wheel, pack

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
    """It checks, learns, saves and packs, and only then prints.

    `output` may hold the result of the same command, which then runs to its end again.
    """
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
    if not component(nlp, "biaffine_parser").subtypes:
        note_subtypes(sentences, "--subtypes")
    options = [test and checksum(test), subtypes]
    meta = tuned_meta(nlp, trees, license, name and name.removeprefix("xx_"), options)
    is_saved = _holds_result(output, meta)

    with scratch_folder(output.resolve().parent) as scratch:
        encode = _encode(nlp, scratch / "features")
        report = _taught(nlp, meta, files, gold, encode)
        if not is_saved:
            save_for_others(nlp, scratch / "pipeline")
            saved = move_beside(scratch / "pipeline", output.resolve())
            output = output if saved == output.resolve() else saved
    del nlp, encode  # `pack` loads it again
    if is_non_commercial(meta["license"]):
        message = f"The model is for non-commercial use only: {meta['license']}."
        warnings.warn(message, stacklevel=1)
    lines = [report, f"Pipeline: {output}"]
    try:
        lines += _packed(output, wheel) if wheel else []
    finally:
        print(*lines, sep="\n")


def _taught(
    nlp: Language,
    meta: dict[str, Any],
    files: list[list[Sentence]],
    gold: list[Sentence],
    encode: Encode,
) -> str:
    """Teach it and give it its scores. Returns the tables on them."""
    sentences = [sentence for file in files for sentence in file]
    assessment = Assessment(nlp, gold, encode)
    nlp.meta.update(meta)
    teach(nlp, sentences, encode)
    teach_segmentation(nlp, sentences, written(files))
    verdict = assessment.of(nlp, sentences)
    nlp.meta["xling"]["scores"] = verdict.scores
    nlp.meta["performance"] = performance(verdict.text[-1]) if verdict.text else {}
    return str(verdict)


def _packed(pipeline: Path, folder: Path) -> list[str]:
    try:
        library, wheel = own_wheel(folder), pack(pipeline, folder)
    except (XlingError, OSError) as error:
        raise XlingError(
            f"{str(error).rstrip('.')}. The pipeline is saved in {pipeline}, and the "
            "same command will try the wheel again."
        ) from error
    return [f"Wheel: {wheel}", f"To install it: {install_command(library, wheel)}"]


def _check_places(output: Path, wheel: Path | None) -> None:
    _holds_result(output, None)
    if output.resolve() == Path.cwd():
        raise XlingError(
            "The output cannot be the working directory. Name a new folder."
        )
    if not wheel:
        return
    if wheel.resolve().is_relative_to(output.resolve()):
        raise XlingError("--wheel needs a folder outside the pipeline's.")
    if wheel.is_file() or wheel.suffix == ".whl":
        raise XlingError(f"--wheel takes a folder, and {wheel} is none.")
    there = next(path for path in (wheel, *wheel.resolve().parents) if path.exists())
    with scratch_folder(there):  # which fails if we cannot write there
        pass


def _holds_result(output: Path, meta: dict[str, Any] | None) -> bool:
    """Whether it has the pipeline of that metadata, or else any tuned one.

    Anything else there is refused.
    """
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return False
    try:
        found = read_json(output / "meta.json")
        is_same = not meta or all(found[k] == meta[k] for k in ("name", "version"))
        if is_same and found["xling"]["tuned_from"]:
            return True
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise XlingError(f"{output} exists. Name a new or empty folder with -o.")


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
