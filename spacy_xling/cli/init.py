from pathlib import Path
from typing import Annotated

import typer

from ..languages import language_code
from ..workflow.project import write_project

File = Annotated[Path | None, typer.Option(help="Sets the variable of this name.")]


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new or empty folder.")
    ],
    lang: Annotated[str, typer.Option(help="The target's ISO 639 code.")],
    data: Annotated[str, typer.Option(help="sample, download or a folder.")] = "sample",
    raw: File = None,
    pos_corpus: File = None,
    target_trees: File = None,
    test: File = None,
    source: File = None,
    translations: File = None,
    phrases: File = None,
    phrases_test: File = None,
) -> None:
    """Write a project that is ready for `spacy project run selftrain`."""
    lang = language_code(lang)
    files = {
        "raw": raw,
        "pos_corpus": pos_corpus,
        "target_trees": target_trees,
        "test": test,
        "source": source,
        "translations": translations,
        "phrases": phrases,
        "phrases_test": phrases_test,
    }
    write_project(
        folder, lang, data, {name: path for name, path in files.items() if path}
    )
    print(
        f"Wrote {folder}. Its project.yml explains each setting. Next, in that folder:"
    )
    needs_raw = raw is None and data == "sample" and lang != "de"
    workflow = "selftrain-bitext" if translations else "selftrain"
    print(
        f"  spacy project run {workflow}", *[". --vars.raw SENTENCES.txt"] * needs_raw
    )
