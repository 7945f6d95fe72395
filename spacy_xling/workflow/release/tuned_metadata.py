"""What a pipeline from `xling tune` says of itself."""

import re
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language

from ...files import checksum, fingerprint
from ...format_version import FORMAT_VERSION
from ...pipeline.loading import component, encoder_names
from ...pipeline.segmentation.stock_tokenizers import requirements
from ...version import __version__
from ..data.catalogue import UNKNOWN, joined_licenses, license_of, split_licenses
from ..encoders import encoder_source
from .metadata import SPACY_VERSION

_SUFFIX = "_tuned"
_NOTE = " It was then tuned on corrected sentences."


def tuned_meta(
    nlp: Language,
    paths: Sequence[Path],
    license: str,
    name: str | None,
    options: list[Any],
) -> dict[str, Any]:
    """From the metadata that it had before. The scores there no longer hold.

    `license` is that of the files that state none. `options` has all else that shapes
    the result.
    """
    meta, own = nlp.meta, dict(nlp.meta.get("xling", {}))
    added = [
        {
            "name": path.name,
            "role": "target trees",
            "license": license_of(path) or license or UNKNOWN,
        }
        for path in paths
    ]
    needs = [r for r in meta.get("requirements", ()) if "spacy_xling" not in r]
    if own.pop("base", None):  # which fetched its encoder, and will now hold it
        encoder = component(nlp, "xling_transformer").model.source
        added.append(encoder_source(encoder, "encoder"))
        tokenizer = nlp.config["nlp"]["tokenizer"]
        needs += requirements(tokenizer["lang"], tokenizer["segmenter"])
    sources = list(meta.get("sources", ()))
    licenses = split_licenses(meta["license"]) | {each["license"] for each in added}
    origin = f"{meta['lang']}_{meta['name']} {meta['version']}"
    # Another result gets another version, or pip would keep the wheel that it has.
    start = [origin, zlib.crc32(nlp.to_bytes(exclude=["vocab", *encoder_names(nlp)]))]
    mark = fingerprint([start, *map(checksum, paths), added, options, __version__])[:8]
    stem = re.sub("^xling_base_", "xling_", meta["name"]).removesuffix(_SUFFIX)
    own |= {"format": FORMAT_VERSION, "tuned_from": origin, "scores": {}}
    own.pop("measure", None)
    return {
        "name": name or stem + _SUFFIX,
        "version": f"{meta['version'].partition('+')[0]}+{mark}",
        "description": meta["description"].removesuffix(_NOTE) + _NOTE,
        "license": joined_licenses(licenses),
        "sources": sources + [each for each in added if each not in sources],
        "requirements": [f"spacy_xling>={__version__}", *needs],
        "spacy_version": SPACY_VERSION,
        "performance": {},
        "xling": own,
    }
