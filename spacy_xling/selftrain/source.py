"""The source language's own pipeline, from the steps that self-training has anyway."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path

from ..corpus.conllu import read_conllu
from . import training
from .inputs import treebank_files
from .run import Run


class SourceRun(Run):
    """The first source language as the target, with its treebanks as the POS corpus."""

    def __init__(self, run: Run, tagged: bool = True) -> None:
        vars(self).update(vars(run))
        self.lang = lang = run.inputs.source_langs[0]
        self.settings = run.settings.model_copy(
            update={"lang": lang, "segmenter": "auto", "adapt": False, "bitext": False}
        )
        own = [path for path, code in run.inputs.source.items() if code == lang]
        self.inputs = dataclasses.replace(
            run.inputs,
            raw=[],
            pos=own if tagged else [],
            dev=[],
            trees=[],
            test=[]
            if run.settings.source
            else treebank_files(run.inputs.folder, lang, "test"),
            use_dev_tags=False,
        )

    def raw_sentences(self) -> Iterator[str]:
        return (s.text for path in self.inputs.pos for s in read_conllu(path))


def source_components(run: Run) -> list[Path]:
    steps = (
        training.tagger(SourceRun(run, tagged=False)),
        training.morphology(SourceRun(run)),
        training.source_parser(run),
    )
    return [step for step in steps if step]
