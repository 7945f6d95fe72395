"""The treebanks that `data=download` knows, and the licences of what we train on."""

import re
from pathlib import Path
from typing import NamedTuple

PAPER_RELEASE = "r2.2"
UNKNOWN = "not stated"

_UNSTATED = "sources with no stated licence"
_BY_SA = "CC BY-SA 4.0"
_BY_NC_SA = "CC BY-NC-SA"
_GPL = "GPL 3.0"


class Listing(NamedTuple):
    repository: str
    prefix: str  # of its files' names
    license: str  # in UD 2.2
    dev_since: int = 2  # the first release of UD 2 that has its dev file

    @property
    def lang(self) -> str:
        return self.prefix.partition("_")[0]


# Those of Ahmad et al. (2019).
TREEBANKS = (
    Listing("UD_English-EWT", "en_ewt", _BY_SA),
    Listing("UD_German-GSD", "de_gsd", _BY_NC_SA),
    Listing("UD_Dutch-Alpino", "nl_alpino", _BY_SA),
    Listing("UD_Dutch-LassySmall", "nl_lassysmall", _BY_SA),
    Listing("UD_Swedish-Talbanken", "sv_talbanken", _BY_SA),
    Listing("UD_Spanish-AnCora", "es_ancora", _GPL),
    Listing("UD_Spanish-GSD", "es_gsd", _BY_NC_SA),
    Listing("UD_French-GSD", "fr_gsd", _BY_NC_SA),
    Listing("UD_Portuguese-Bosque", "pt_bosque", _BY_SA),
    Listing("UD_Portuguese-GSD", "pt_gsd", _BY_NC_SA),
    Listing("UD_Polish-LFG", "pl_lfg", _GPL),
    Listing("UD_Polish-PDB", "pl_sz", _GPL),
    Listing("UD_Slovak-SNK", "sk_snk", _BY_SA),
    Listing("UD_Slovenian-SSJ", "sl_ssj", _BY_NC_SA),
    Listing("UD_Slovenian-SST", "sl_sst", _BY_NC_SA, dev_since=14),
    Listing("UD_Estonian-EDT", "et_edt", _BY_NC_SA),
    Listing("UD_Finnish-TDT", "fi_tdt", _BY_SA),
    Listing("UD_Chinese-GSD", "zh_gsd", _BY_NC_SA),
)
EUROPARL = ("de", "nl", "sv", "es", "fr", "pt", "pl", "sk", "sl", "et", "fi")


def readme_license(readme: Path) -> str | None:
    """From its `License:` line, as UD has."""
    return _field(readme, "License")


def readme_field(folder: Path, name: str) -> str | None:
    """From the metadata at the end of a treebank's README."""
    readmes = filter(Path.is_file, sorted(folder.glob("README*")))
    return next(filter(None, (_field(readme, name) for readme in readmes)), None)


def _field(readme: Path, name: str) -> str | None:
    text = readme.read_text(encoding="utf-8", errors="replace")
    found = re.search(rf"^{name}: *(\S.*)", text, re.MULTILINE)
    return found[1].strip() if found else None


def license_of(path: Path) -> str | None:
    """From a README beside it, or by its name."""
    if stated := readme_field(path.parent, "License"):
        return stated
    known = (t.license for t in TREEBANKS if path.name.startswith(f"{t.prefix}-ud-"))
    return next(known, None)


def joined_licenses(licenses: set[str]) -> str:
    unstated = [_UNSTATED] * (UNKNOWN in licenses)
    return " AND ".join(sorted(licenses - {UNKNOWN}) + unstated)


def split_licenses(joined: str) -> set[str]:
    return {UNKNOWN if x in (_UNSTATED, "") else x for x in joined.split(" AND ")}


def is_non_commercial(license: str) -> bool:
    return bool(re.search(r"\bNC\b|non-?commercial", license, re.IGNORECASE))
