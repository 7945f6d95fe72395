"""The workflow's variables, and the profile that fills those left empty."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import srsly
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..corpus.catalogue import PAPER_RELEASE
from ..corpus.download import EUROPARL_URL, UD_URL
from ..errors import XlingError

CONFIGS = Path("configs")
LANGUAGE_CODE = r"[a-z]{2,3}"


class Settings(BaseModel):
    """project.yml explains each variable."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    lang: str = Field("de", pattern=rf"^{LANGUAGE_CODE}$")
    data: str = "sample"
    strategy: Literal["stratified", "prob", "delta", "pos"] = "prob"
    profile: str = "default"

    raw: str = ""
    pos_corpus: str = ""
    target_trees: str = ""
    test: str = ""
    source: str = ""
    source_lang: str = Field("en", pattern=rf"^{LANGUAGE_CODE}(, ?{LANGUAGE_CODE})*$")
    encoding: str = "utf-8"
    license: str = ""
    segmenter: Literal["auto", "rules", "jieba", "char"] = "auto"

    encoder: str
    pool: int = Field(gt=0)
    select: Annotated[int, Field(gt=0)] | None = None
    rounds: int = Field(ge=0)
    adapt: bool = False
    mix: Literal["both", "target"] = "both"
    alpha: float = Field(0.4, ge=0, allow_inf_nan=False)
    confidence: bool = True
    steps: Annotated[int, Field(gt=0)] | None = None
    batch_size: Annotated[int, Field(gt=0)] | None = None
    seed: int = Field(0, ge=0, lt=2**32)

    bitext: bool = False
    weights: str = ""

    student_encoder: str = ""
    student_pool: int = Field(50_000, gt=0)

    gpu: int = Field(-1, ge=-1)
    ray: str = ""
    workers: Annotated[int, Field(gt=0)] | None = None

    version: str = Field("1.0.0", pattern=r"^\d+\.\d+\.\d+$")
    cache_gb: float = Field(3.0, ge=0)
    ud_release: str = Field(PAPER_RELEASE, pattern=r"^r2\.\d+$")
    ud_url: str = UD_URL
    europarl_url: str = EUROPARL_URL


def read_settings(assignments: Iterable[str]) -> tuple[Settings, dict[str, Any]]:
    """Settings and profile from `name=value` strings. An empty value is the default."""
    given = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise XlingError(f"Expected name=value, not {assignment!r}.")
        if value.strip():
            given[name] = value.strip()
    profile = _read_profile(given.get("profile", "default"))
    try:
        settings = Settings(**profile["vars"] | given)
        if settings.bitext:
            defaults = profile["vars"] | profile.get("bitext_vars", {})
            settings = Settings(**defaults | given)
        if settings.adapt and "adapt" not in profile:
            raise XlingError(
                f"adapt=true needs a block `adapt` in the profile {settings.profile!r}."
            )
        return settings, profile
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        reason = _REASONS.get(name) or re.sub(r"^Input", "it", first["msg"])
        raise XlingError(f"Cannot use {name}={first['input']!r}: {reason}.") from None


_REASONS = {
    "lang": "a language is an ISO 639 code of two or three small letters",
    "source_lang": "it takes ISO 639 codes of two or three small letters, with commas",
    "gpu": "it is the number of a GPU, or -1 for none",
    "version": "a version has three numbers, as in 1.0.0",
    "ud_release": "a release is named by its tag, as in r2.10",
}


def check_language(code: str) -> None:
    if not re.fullmatch(LANGUAGE_CODE, code):
        raise XlingError(f"Cannot use lang={code!r}: {_REASONS['lang']}.")


def _read_profile(name: str) -> dict[str, Any]:
    paths = {path.stem: path for path in (CONFIGS / "profiles").glob("*.yml")}
    if not paths:
        raise XlingError("There is no project here. `xling init` writes one.")
    if name not in paths:
        raise XlingError(f"Cannot use profile={name!r}: it is one of {sorted(paths)}.")
    profile: Any = srsly.read_yaml(paths[name])
    return profile
