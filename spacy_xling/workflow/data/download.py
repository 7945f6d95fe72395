"""Fetches treebanks and Europarl into a data folder."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import requests

from ...errors import XlingError
from ...files import atomic
from ...formats.conllu import read_conllu
from ...formats.text import read_lines
from ...progress import progress
from .catalogue import EUROPARL, PAPER_RELEASE, TREEBANKS, readme_license

UD_URL = "https://raw.githubusercontent.com/UniversalDependencies"
EUROPARL_URL = "https://object.pouta.csc.fi/OPUS-Europarl/v8/mono"


class _Failure(XlingError):
    def __init__(self, url: str, reason: object, advice: str = "Try again") -> None:
        self.cause = f"Cannot download {url} ({reason})."
        super().__init__(
            f"{self.cause} {advice}, or use data=FOLDER with files that you have, or "
            "data=sample for a trial run."
        )


class _NotFound(_Failure):
    def __init__(self, url: str) -> None:
        super().__init__(url, "there is no such file", "Check the address")


def download_treebanks(
    folder: Path, lang: str, parts: Sequence[str], release: str, url: str
) -> None:
    if release in ("r2.0", "r2.1"):
        raise XlingError(
            f"data=download takes ud_release={PAPER_RELEASE} or later, since the files "
            f"of {release} have other names. Unpack it, and give its folder as `data`."
        )
    for treebank in (t for t in TREEBANKS if t.lang == lang):
        prefix = treebank.prefix
        if prefix == "pl_sz" and release not in ("r2.2", "r2.3"):
            prefix = "pl_pdb"
        remote = f"{url}/{treebank.repository}/{release}"
        local = folder / "ud" / treebank.repository
        has_dev = int(release.removeprefix("r2.")) >= treebank.dev_since
        wanted = (part for part in parts if part != "dev" or has_dev)
        paths = [local / f"{prefix}-ud-{part}.conllu" for part in wanted]
        if release == PAPER_RELEASE:  # the catalogue has its files and its licences
            for path in paths:
                _fetch(f"{remote}/{path.name}", path)
            continue
        lacking = [
            p.name for p in paths if not _fetch_if_there(f"{remote}/{p.name}", p)
        ]
        if lacking:
            warnings.warn(
                f"Left out {', '.join(lacking)}: UD {release} has no such file at "
                f"{remote}.",
                stacklevel=1,
            )
        if len(lacking) < len(paths):
            _fetch_license(remote, local)


def download_files(remote: str, local: Path, names: Sequence[str]) -> None:
    """Of one treebank, with the README that states its licence and its authors."""
    for name in names:
        _fetch(f"{remote}/{name}", local / name)
    _fetch_license(remote, local)


def download_europarl(folder: Path, lang: str, url: str) -> None:
    path = folder / "raw" / f"{lang}.txt.gz"
    if lang in EUROPARL:
        _fetch(f"{url}/{path.name}", path)


def _fetch_if_there(url: str, path: Path) -> bool:
    """A file that the release lacks is noted, so that later runs need no network."""
    note = path.with_name(f".{path.name}.absent")
    if not (note.exists() and note.read_bytes() == url.encode()):
        try:
            _fetch(url, path)
        except _NotFound:
            # With no file at all, it may be the release that is not there yet.
            if any(path.parents[1].glob("*/*.conllu")):
                note.write_bytes(url.encode())
    return path.exists()


def _fetch_license(remote: str, local: Path) -> None:
    """Licences change between releases. Every run asks until it has the README."""
    if any(local.glob("README*")):
        return
    cause = f"{remote} has no README."
    try:
        for name in "README.md", "README.txt":  # a treebank has one of these
            with suppress(_NotFound):
                return _fetch(f"{remote}/{name}", local / name)
    except _Failure as failure:
        cause = failure.cause
    warnings.warn(
        f"{cause} The licence of {local.name} may be stricter than the one shown. The "
        "next run asks again.",
        stacklevel=1,
    )


def _fetch(url: str, path: Path) -> None:
    """Unless it is there. The file appears only once it is whole and readable."""
    if path.exists():
        return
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
            _check(scratch)
    except requests.ConnectionError as error:
        raise _Failure(url, type(error).__name__) from error
    except requests.HTTPError as error:
        missing = error.response.status_code == requests.codes.not_found
        raise _NotFound(url) if missing else _Failure(url, error) from error
    except (requests.RequestException, XlingError) as error:
        raise _Failure(url, error) from error


def _check(path: Path) -> None:
    """A network's sign-in page comes with the status of a success."""
    if "README" in path.name:
        if not readme_license(path):
            raise XlingError("it states no licence")
        return
    read = read_conllu if path.suffix == ".conllu" else read_lines
    if not sum(1 for _ in read(path)):
        raise XlingError("the file is empty")
