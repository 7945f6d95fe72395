"""Saves a pipeline without the words that it has seen, or any path of this machine."""

from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import EditTreeLemmatizer
from spacy.strings import StringStore

from ...encoder.hub import public_name
from ...pipeline.loading import names_of


def save_for_others(nlp: Language, folder: Path) -> None:
    """spaCy's vocabulary keeps every string, but components need only their labels."""
    for name in names_of(nlp, "xling_transformer"):  # whose weights are stored
        model = nlp.get_pipe_config(name)["model"]
        model["name"] = public_name(model["name"])
    labels: list[str] = []
    for _, pipe in nlp.components:
        if isinstance(pipe, EditTreeLemmatizer):
            labels += _drop_unused_edits(pipe)
        labels += (x for x in getattr(pipe, "labels", ()) if isinstance(x, str))
    nlp.to_disk(folder)
    StringStore(labels).to_disk(folder / "vocab" / "strings.json")


def _drop_unused_edits(lemmatizer: Any) -> list[str]:
    """It keeps the edit of each word that it has seen, even one it never chooses.

    Returns the strings of the others, which it looks up in the vocabulary.
    """
    trees, kept = lemmatizer.trees, list[dict[str, Any]]()
    numbers: dict[int, int] = {}

    def keep(old: int) -> int:
        if old >= len(trees):  # spaCy's mark for no subtree
            return old
        if old not in numbers:
            tree = trees[old]
            for key in sorted(tree.keys() & {"prefix_tree", "suffix_tree"}):
                tree[key] = keep(tree[key])
            numbers[old] = len(kept)
            kept.append(tree)
        return numbers[old]

    lemmatizer.cfg["labels"] = labels = list(map(keep, lemmatizer.labels))
    lemmatizer.tree2label = {tree: label for label, tree in enumerate(labels)}
    lemmatizer.trees = type(trees)(lemmatizer.vocab.strings)
    strings = [t[key] for t in kept for key in t.keys() & {"orig", "subst"}]
    lemmatizer.trees.from_json(kept)
    return [lemmatizer.vocab.strings.as_string(string) for string in strings]
