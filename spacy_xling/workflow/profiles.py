"""The recipes in `configs/`: the profiles, the student's and the base's."""

import copy
import inspect
import re
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import srsly
from pydantic import BaseModel, Field, ValidationError
from spacy.util import registry
from thinc.api import Config

from ..errors import XlingError
from ..formats.text import read_lines
from ..models.own_embeddings import ARCHITECTURE

CONFIGS = Path("configs")
_TRAININGS = ("tagger", "morphology", "parser", "fast", "plain")  # with a file there

Ratio = Annotated[float, Field(ge=0)]


class _Block(BaseModel, extra="forbid", frozen=True, allow_inf_nan=False):
    pass


class Recipe(_Block, frozen=True):
    """A training runs for `epochs`, within `min_steps` and `max_steps`."""

    epochs: Ratio
    min_steps: int = Field(ge=0)
    max_steps: int | None = Field(None, gt=0)
    config: dict[str, Any] = {}  # changes to the training's config, by dotted name

    def after(self, earlier: "Recipe") -> Self:
        """With the config of a training that this one goes on from."""
        return self.model_copy(update={"config": earlier.config | self.config})


class TaggerRecipe(Recipe, frozen=True):
    target_ratio: Ratio = 0


class AdaptRecipe(Recipe, frozen=True):
    augmenter: dict[str, Any]


class RetrainRecipe(Recipe, frozen=True):
    continues: bool = Field(alias="continue")
    source_share: Ratio
    trees_ratio: Ratio = 0  # has no effect, but older projects' profiles have it


class StudentRecipe(Recipe, frozen=True):
    own_ratio: Ratio
    sentences: int | None = Field(None, gt=0)


class Table(_Block, frozen=True):
    """The most rows and columns of a table of static vectors."""

    rows: int = Field(gt=0)
    width: int = Field(gt=0)


class PlainRecipe(StudentRecipe, frozen=True):
    vectors: Table | None = None


class BaseRecipes(_Block, frozen=True):
    """How each component of a base goes on learning."""

    tagger: Recipe
    parser: Recipe


class WithTranslations(_Block, frozen=True):
    """What changes in the rounds, when the pool is parsed jointly."""

    own_embeddings: dict[Literal["tagger", "parser"], dict[str, Any]] = {}
    least_prob: Annotated[Ratio, Field(le=1)] = 0
    more_epochs: Ratio = 0


class FromBase(_Block, frozen=True):
    """Takes the place of a profile's other blocks, when a run starts from a base."""

    vars: dict[str, Any] = {}
    bitext_vars: dict[str, Any] = {}
    select_share: float = Field(gt=0, le=1)
    components: dict[str, Any] = {}  # changes to the base's config, by dotted name
    own_embeddings: dict[str, Any] | None = None
    given: BaseRecipes  # on the source and the POS corpus
    rounds: BaseRecipes
    given_ratio: Ratio  # of each of those to a round's selection
    bitext: WithTranslations = WithTranslations()


class PhraseRecipes(_Block, frozen=True):
    """Of the span parser, with a base or without."""

    parser: Recipe
    foreign_steps: int = Field(gt=0)  # its `max_steps` on another language's trees
    adapt: AdaptRecipe | None = None
    retrain: Recipe
    pool: int = Field(gt=0)  # the most sentences to select from
    select_share: float = Field(gt=0, le=1)
    source_ratio: Ratio  # of the treebank's words to a round's selection


class _File(_Block, frozen=True):
    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.model_validate(_read_yaml(path))
        except ValidationError as error:
            raise XlingError(f"{path}: {explain(error)}") from None


class _OnLayers(_File, frozen=True):
    layers: list[Annotated[int, Field(ge=0)]] | None
    depth: int = Field(gt=0)  # the layers are for an encoder this deep


class Profile(_OnLayers, frozen=True):
    vars: dict[str, Any]  # for the variables that the user leaves empty
    bitext_vars: dict[str, Any] = {}  # in their place, with translations
    select_share: float = Field(0.25, gt=0, le=1)
    tagger: TaggerRecipe
    morphology: Recipe = Recipe(epochs=10, min_steps=100, max_steps=1000)
    parser: Recipe
    adapt: AdaptRecipe | None = None
    retrain: RetrainRecipe
    from_base: FromBase | None = None
    phrases: PhraseRecipes | None = None


class StudentProfile(_File, frozen=True):
    encoder: str = ""  # in place of the teacher's
    pieces: Table
    fast: StudentRecipe
    plain: PlainRecipe


class TransformerStudentProfile(_OnLayers, frozen=True):
    """That of projects from before version 0.3, whose student has a transformer."""

    encoder: str
    tagger: StudentRecipe
    morphology: StudentRecipe
    parser: StudentRecipe


class BaseWords(_Block, frozen=True):
    """How many words of each kind a base takes of each language, at most."""

    unchanged: int = Field(gt=0)
    misspelt: int = Field(0, ge=0)
    enciphered: int = Field(0, ge=0)


class Temperatures(_Block, frozen=True):
    """What scores are divided by, so that confidences mean what they say."""

    tags: float = Field(gt=0)
    heads: float = Field(gt=0)
    relations: float = Field(gt=0)


class BaseProfile(_OnLayers, frozen=True):
    encoder: str
    temperatures: Temperatures
    ud_release: str = Field(pattern=r"^r2\.\d+$")
    download: dict[str, list[str]] = {}  # each repository's files
    cache_gb: float = Field(gt=0)
    words: BaseWords
    subtype_share: Ratio
    tagger: Recipe
    parser: Recipe


def profile_path(name: str) -> Path:
    paths = {path.stem: path for path in (CONFIGS / "profiles").glob("*.yml")}
    if not paths:
        raise XlingError("There is no project here. `xling init` writes one.")
    if name not in paths:
        raise XlingError(f"Cannot use profile={name!r}: it is one of {sorted(paths)}.")
    return paths[name]


def read_profile(path: Path) -> Profile:
    profile = Profile.read(path)
    later = (r.after(profile.parser) for r in (profile.adapt, profile.retrain) if r)
    _check_configs(path, profile, *later)
    if (own := profile.phrases) and (CONFIGS / "phrases.cfg").exists():
        for recipe in filter(None, (own.parser, own.adapt, own.retrain)):
            _check_config(path, "phrases", recipe)
        if own.adapt:
            _check_call(path, "phrases.adapt.augmenter", own.adapt.augmenter)
    if block := profile.from_base:
        _check_configs(path, block.given)
        _check_configs(path, block.rounds)
        if block.own_embeddings is not None:
            call = {"@architectures": ARCHITECTURE, **block.own_embeddings}
            _check_call(path, "from_base.own_embeddings", call)
            for name, more in block.bitext.own_embeddings.items():
                _check_call(
                    path, f"from_base.bitext.own_embeddings.{name}", call | more
                )
    if profile.adapt:
        _check_call(path, "adapt.augmenter", profile.adapt.augmenter)
    return profile


def read_student_profile() -> StudentProfile | TransformerStudentProfile:
    found = _read_yaml(path := CONFIGS / "student.yml")
    has_layers = isinstance(found, dict) and "layers" in found
    profile = (TransformerStudentProfile if has_layers else StudentProfile).read(path)
    _check_configs(path, profile)
    return profile


def read_base_profile() -> BaseProfile:
    if not (path := CONFIGS / "base.yml").exists():
        raise XlingError(
            f"This project has no {path}. `xling init` writes one that has."
        )
    profile = BaseProfile.read(path)
    _check_configs(path, profile)
    return profile


def changed_config(name: str, changes: dict[str, Any]) -> Config:
    """A config of `configs/`.

    Unlike spaCy's overrides, a change can replace a block, or drop it with None.
    """
    path = CONFIGS / f"{name}.cfg"
    config = Config().from_disk(path, interpolate=False)
    for dotted, value in changes.items():
        *sections, key = dotted.split(".")
        block: Any = config
        for section in sections:
            if sections[0] == "initialize":  # which a config may leave to spaCy
                block.setdefault(section, {})
            if not isinstance(block := block.get(section), dict):
                raise XlingError(
                    f"Cannot set {dotted}: {path} has no {section!r} there."
                )
        if value is None and isinstance(block.get(key), dict):
            del block[key]
        else:
            block[key] = copy.deepcopy(value)
    return config


def explain(error: ValidationError, rules: dict[str, str] | None = None) -> str:
    """One mistake in one line. A misspelt name comes before the one that it lacks."""
    first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
    name = ".".join(map(str, first["loc"]))
    if not name:
        return "It should hold names with values."
    if first["type"] == "missing":
        return f"`{name}` is missing."
    if first["type"] == "value_error":  # one of our own
        return f"Cannot use `{name}`: {first['ctx']['error']}"
    reason = (rules or {}).get(name) or re.sub(r"^Input", "it", first["msg"])
    if first["type"] == "extra_forbidden":
        reason = "there is no such setting"
    return f"Cannot use {name}={first['input']!r}: {reason}."


def _read_yaml(path: Path) -> Any:
    text = "\n".join(line for _, line in read_lines(path))
    try:
        return srsly.yaml_loads(text)
    except ValueError as error:
        raise XlingError(f"{path}: {' '.join(str(error).split())}") from None


def _check_configs(path: Path, profile: _Block, *later: Recipe) -> None:
    """So that a wrong name shows now, and not after hours of earlier training."""
    first = [(name, recipe) for name, recipe in profile if name in _TRAININGS]
    for name, recipe in [*first, *(("parser", recipe) for recipe in later)]:
        _check_config(path, name, recipe)


def _check_config(path: Path, name: str, recipe: Recipe) -> None:
    try:
        config = changed_config(name, recipe.config) if recipe.config else {}
    except XlingError as error:
        raise XlingError(f"{path}: {error}") from None
    for dotted, value in recipe.config.items():
        *sections, _ = dotted.split(".")
        _check_call(path, ".".join(sections), reduce(getitem, sections, config))
        if isinstance(value, dict):
            _check_call(path, dotted, value)


def _check_call(path: Path, dotted: str, block: dict[str, Any]) -> None:
    """If a block names a registered function, that must take the block's other keys."""
    arguments = {str(key): str(value) for key, value in block.items() if key != "*"}
    for key in [key for key in arguments if key.startswith("@")]:
        if not registry.has(key[1:], name := arguments.pop(key)):
            raise XlingError(f"{path}: Cannot use {dotted}: {name!r} is unknown.")
        try:
            inspect.signature(registry.get(key[1:], name)).bind_partial(**arguments)
        except TypeError as error:
            raise XlingError(f"{path}: In {dotted}, {name} {error}.") from None
