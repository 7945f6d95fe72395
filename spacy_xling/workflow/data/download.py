"""Fetches treebanks and Europarl into a data folder."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import requests

from ...errors import XlingError
from ...files import atomic
from ...formats.conllu import read_conllu
from ...formats.text import read_lines
from ...progress import progress
from .catalogue import EUROPARL, PAPER_RELEASE, TREEBANKS

UD_URL = "https://raw.githubusercontent.com/UniversalDependencies"
EUROPARL_URL = "https://object.pouta.csc.fi/OPUS-Europarl/v8/mono"


def download_treebanks(
    folder: Path, lang: str, parts: Sequence[str], release: str, url: str
) -> None:
    for treebank in (t for t in TREEBANKS if t.lang == lang):
        prefix = treebank.prefix
        if prefix == "pl_sz" and release not in ("r2.2", "r2.3"):
            prefix = "pl_pdb"
        remote = f"{url}/{treebank.repository}/{release}"
        local = folder / "ud" / treebank.repository
        names = [
            f"{prefix}-ud-{part}.conllu" for part in parts if part in treebank.parts
        ]
        missing = [name for name in names if not (local / name).exists()]
        if missing and release != PAPER_RELEASE:  # licences change between releases
            for name in ("README.md", "README.txt"):  # a treebank has one of these
                with suppress(XlingError):
                    _fetch(f"{remote}/{name}", local / name)
        for name in missing:
            _fetch(f"{remote}/{name}", local / name)


def download_europarl(folder: Path, lang: str, url: str) -> None:
    path = folder / "raw" / f"{lang}.txt.gz"
    if lang in EUROPARL and not path.exists():
        _fetch(f"{url}/{path.name}", path)


def _fetch(url: str, path: Path) -> None:
    """The file appears only once it is whole and readable."""
    try:
        with (
            atomic(path) as scratch,
            requests.get(url, stream=True, timeout=30) as reply,
        ):
            reply.raise_for_status()
            size = int(reply.headers.get("Content-Length", 0)) or None
            with scratch.open("wb") as file, progress(path.name, size, "bytes") as bar:
                for block in reply.iter_content(1 << 20):
                    bar.update(file.write(block))
            read = read_conllu if path.suffix == ".conllu" else read_lines
            if not sum(1 for _ in read(scratch)):
                raise XlingError("the file is empty")
    except (requests.RequestException, XlingError) as error:
        reason = (
            type(error).__name__
            if isinstance(error, requests.ConnectionError)
            else error
        )
        raise XlingError(
            f"Cannot download {url} ({reason}). Try again, or use data=FOLDER with "
            "files that you have, or data=sample for a trial run."
        ) from error
