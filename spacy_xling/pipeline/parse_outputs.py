"""What `xling parse` makes sure of before it writes anything."""

from contextlib import suppress
from pathlib import Path

from spacy.language import Language

from ..errors import XlingError
from ..formats.brackets import is_bracketed
from ..formats.conllu import parse_words
from ..formats.detection import Format
from ..formats.guesses import has_corrections
from ..formats.outputs import is_docbin, is_stream
from ..formats.overwriting import overwrites, protect
from ..formats.text import STDIN, read_lines
from .loading import factories


def check_paths(input: Path, output: Path, review: Path | None, format: Format) -> None:
    """CoNLL-U may be replaced by its parse. Any other overlap would lose data."""
    if format is not Format.conllu or is_stream(output) or is_docbin(output):
        protect([input], output)
    if not overwrites(output, input) and (line := _first_correction(output)):
        raise XlingError(
            f"{output}, line {line}: this sentence has been corrected since it was "
            "parsed. Name another output with -o, or remove the file."
        )
    if not review:
        return
    is_other = is_docbin(review) or is_bracketed(review)
    if review.resolve() == output.resolve() or is_other:
        raise XlingError(f"--review needs a CoNLL-U file of its own, not {review}.")
    if review != STDIN and review.resolve().exists():
        raise XlingError(
            f"{review} exists, and may hold corrections. Name another with --review."
        )


def writes_brackets(model: str, nlp: Language, output: Path, asked: bool) -> bool:
    if asked and is_docbin(output):
        raise XlingError("--brackets writes text. A DocBin has the phrases anyway.")
    wanted = asked or is_bracketed(output)
    if wanted and "span_parser" not in factories(nlp):
        raise XlingError(
            f"{model!r} has no span_parser, which the variable `phrases` adds, so it "
            "cannot write brackets. For CoNLL-U, end the output's name in .conllu."
        )
    return wanted


def _first_correction(path: Path) -> int | None:
    if is_stream(path) or not path.is_file():
        return None
    with suppress(XlingError):  # it is no CoNLL-U
        sentences = parse_words(str(path), read_lines(path))
        return next((s.line for s in sentences if has_corrections(s)), None)
    return None
