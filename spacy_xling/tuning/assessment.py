"""Tells what `xling tune` has bought, on a test file or by cross-validation."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

from spacy.language import Language

from ..base.stored import IN_BASE
from ..errors import XlingError
from ..evaluation.parsing import Encode, parse
from ..evaluation.scores import Scores, score
from ..evaluation.tables import shown
from ..evaluation.trial import Trial, accuracy, advice, bought, gain_tables
from ..formats.conllu import Sentence
from ..pipeline.review.corrected import Corrected
from .validation import CROSS_VALIDATED, TOO_FEW, cross_validated, without_encoder


class Verdict(NamedTuple):
    where: str
    trial: Trial | None
    text: Sequence[Scores] = ()  # on running text, before and after

    @property
    def scores(self) -> dict[str, Any]:
        """For the pipeline's metadata."""
        if not (trial := self.trial):
            return {}
        keys = "upos", "uas", "las"
        return {"measured": self.where} | {
            stage: {key: accuracy(key, trial.gold, parses) for key in keys}
            for stage, parses in (("before", trial.before), ("after", trial.after))
        }

    def __str__(self) -> str:
        if not (trial := self.trial):
            return TOO_FEW
        gains = bought(self.where, gain_tables(trial, self.text))
        mistakes = advice(trial.gold, trial.after, trial.tagged)
        return f"{gains}\n{shown('What to correct next', mistakes)}"


class Assessment:
    """It scores the pipeline at once, so that a mistake shows before any training."""

    def __init__(self, nlp: Language, gold: list[Sentence], encode: Encode) -> None:
        self._start, self._encode = without_encoder(nlp), encode
        self._gold = _unseen(nlp, gold)
        self._before = self._on_test(self._start) if gold else None

    def of(self, nlp: Language, learned: Sequence[Sentence]) -> Verdict:
        """For that pipeline once it has learned from those sentences."""
        if self._before:
            after, gold = without_encoder(nlp), self._gold
            (old, old_text), (new, new_text) = self._before, self._on_test(after)
            tagged = list(parse(self._encode, after, gold, "gold_upos"))
            trial = Trial(gold, old, new, tagged)
            verdict = Verdict("on the test file", trial, (old_text, new_text))
        else:
            found = cross_validated(self._start, learned, self._encode)
            verdict = Verdict(CROSS_VALIDATED, found)
        if verdict.trial and nlp.meta["xling"].get("in_base"):
            warnings.warn(IN_BASE, stacklevel=1)
        return verdict

    def _on_test(self, nlp: Language) -> tuple[list[Sentence], Scores]:
        """The parses of its words, and the scores from its running text."""
        from_text = score(self._gold, parse(self._encode, nlp, self._gold, "text"))
        return list(parse(self._encode, nlp, self._gold)), from_text["with_punct"]


def _unseen(nlp: Language, gold: list[Sentence]) -> list[Sentence]:
    known = Corrected.of(nlp)
    unseen = [sentence for sentence in gold if sentence not in known]
    if gold and not unseen:
        raise XlingError(
            "The model has learned from every sentence of the test file. Name another, "
            "or leave out --test."
        )
    if seen := len(gold) - len(unseen):
        message = f"{seen:,} sentences of the test file, which the model has learned."
        warnings.warn(f"Left out {message}", stacklevel=1)
    return unseen
