"""Writes a base into a folder, with its weights in 16 bits and credit for its data."""

import shutil
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ...base.stored import COMPONENTS, Base, Facts, note_folder
from ...encoder.hub import local_copy, public_name
from ...format_version import FORMAT_VERSION
from ...models.shim import soften
from ...scratch import scratch_folder
from ...version import __version__
from ..data.catalogue import UNKNOWN, joined_licenses, license_of, readme_field
from ..encoders import Encoder
from ..profiles import Temperatures
from .treebanks import Languages

BASES = Path("bases")
CREDITS = "CREDITS.md"
BY_SA = "CC BY-SA 4.0"
# Work that is made from these may be passed on under BY_SA.
_WITHIN_BY_SA = {BY_SA, "CC BY-SA 3.0", "CC BY 4.0", "CC BY 3.0"}


def write_base(
    trained: Language, temperatures: Temperatures, encoder: Encoder, learned: Languages
) -> Base:
    """The copy has a new vocabulary, so that it holds none of the treebanks' text."""
    nlp = spacy.blank("xx")
    for name in COMPONENTS:
        pipe: Any = nlp.add_pipe(name, config=_config(trained, name))
        pipe.from_bytes(trained.get_pipe(name).to_bytes(exclude=["vocab"]))  # type: ignore[attr-defined]
        if name == "pgn_tagger":
            soften(pipe, temperatures.tags)
        else:
            soften(pipe, temperatures.heads, temperatures.relations)
        pipe.model.shims[0].module.half()
    nlp.meta.update(_meta(encoder, learned, temperatures))
    folder = BASES / Path(public_name(encoder.name)).name.lower()
    with scratch_folder(BASES) as scratch:
        nlp.to_disk(new := Path(scratch, "new"))
        (new / CREDITS).write_text(_credits(nlp.meta), encoding="utf-8")
        if folder.exists():
            Base.at(folder)  # anything else there is the user's
            shutil.move(folder, Path(scratch, "old"))
        new.rename(folder)
    return Base.at(folder)


def _config(trained: Language, name: str) -> dict[str, Any]:
    config = dict(trained.get_pipe_config(name))
    del config["factory"]
    return config | ({"subtypes": False} if "subtypes" in config else {})


def _meta(
    encoder: Encoder, learned: Languages, temperatures: Temperatures
) -> dict[str, Any]:
    sources = [
        {
            "name": files[0].parent.name,
            "role": "treebank of the base",
            "license": license_of(files[0]) or UNKNOWN,
            "author": readme_field(files[0].parent, "Contributors") or "",
        }
        for treebanks in learned.values()
        for files in treebanks
    ]
    licenses = {source["license"] for source in sources}
    loaded, folder = encoder.loaded(), Path(encoder.name)
    is_local = folder.is_dir()
    facts = Facts(
        encoder=public_name(encoder.name),
        encoder_commit=None if is_local else local_copy(encoder.name).name,
        encoder_note=note_folder(folder) if is_local else None,
        encoder_cutting=loaded.cutting(),
        layers=loaded.attrs["layers"],
        encoder_checksum=loaded.checksum(),
        languages=list(learned),
        license=BY_SA if licenses <= _WITHIN_BY_SA else joined_licenses(licenses),
    )
    return {
        "name": "xling_base",
        "version": __version__,
        "description": f"A Universal Dependencies parser for any language, on "
        f"{Path(facts.encoder).name}. It has learned from {len(learned)} languages.",
        "license": facts.license,
        "sources": sources,
        "spacy_version": ">=3.8.0,<4.0.0",
        "xling": {
            "format": FORMAT_VERSION,
            "base": facts.model_dump(exclude_none=True)
            | {"temperatures": temperatures.model_dump()},
        },
    }


def _credits(meta: dict[str, Any]) -> str:
    lines = [
        "# Credits",
        "",
        f"The weights in this folder are under this licence: {meta['license']}.",
        "They were trained on parts of these treebanks of Universal Dependencies, and",
        "hold none of their text.",
        "",
    ]
    for source in meta["sources"]:
        by = f", by {source['author']}" if source["author"] else ""
        lines.append(f"- {source['name']} ({source['license']}){by}")
    return "\n".join(lines) + "\n"
