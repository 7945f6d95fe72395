"""The values of the variables in one run.

The command line comes first, then project.yml, then the profile, then the default.
"""

import os
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import psutil
from pydantic import ValidationError
from weasel.util import load_project_config

from ..base.choice import has_base
from ..base.stored import AUTO
from ..errors import XlingError
from .profiles import Profile, explain, profile_path, read_profile
from .settings import VARIABLES, Settings

PROJECT = Path("project.yml")

_OVERRIDE = re.compile(r"--vars\.([^=]+)(=?)")
_QUOTED = re.compile(r'(")?(?P<name>\w+=)(?(1)|")(?P<value>.*)"', re.DOTALL)
_RULES = {name: variable.rule for name, variable in VARIABLES.items()}


def given_values(assignments: Iterable[str]) -> dict[str, str]:
    """From `name=value` strings. An empty value sets project.yml's aside."""
    own = _project_variables()
    values = {name: own[name] for name in own if name in VARIABLES}
    for assignment in _unquoted(assignments):
        name, equals, value = assignment.partition("=")
        if not equals:
            raise XlingError(f"Expected name=value, not {assignment!r}.")
        _require_known(name, VARIABLES)
        if re.search(r"[\b\f\n\r\t]", value.strip()):  # as spaCy reads C:\temp
            raise XlingError(f"Cannot use {name}={value!r}. In a path, write / for \\.")
        values[name] = value
    return {name: value.strip() for name, value in values.items() if value.strip()}


def read_settings(assignments: Iterable[str]) -> tuple[Settings, Profile]:
    given = given_values(assignments)
    path = profile_path(given.get("profile", VARIABLES["profile"].default))
    profile = read_profile(path)
    settings = _validated(path, profile.vars, profile.bitext_vars, given)
    if settings.base and not profile.from_base:
        raise XlingError(
            f"base=true needs a block `from_base` in the profile {settings.profile!r}. "
            "`xling init` writes a project whose default profile has one."
        )
    if settings.base and (block := profile.from_base):
        based = _validated(path, profile.vars | block.vars, block.bitext_vars, given)
        if "base" in given or based.base_path or has_base(based.encoder):
            # The base's default pool is smaller, and must not refuse a large `select`.
            pool = settings.pool if (based.select or 0) > based.pool else based.pool
            settings = based.model_copy(update={"adapt": False, "pool": pool})
        else:
            settings = settings.model_copy(update={"base": False})
    if not settings.base and settings.base_path:
        raise XlingError("`base_path` needs base=true.")
    if not settings.base and settings.encoder == AUTO:
        raise XlingError("encoder=auto needs base=true. Name an encoder.")
    if settings.adapt and not profile.adapt:
        raise XlingError(
            f"adapt=true needs a block `adapt` in the profile {settings.profile!r}."
        )
    return settings, profile


def _validated(
    path: Path,
    defaults: dict[str, Any],
    for_bitext: dict[str, Any],
    given: dict[str, str],
) -> Settings:
    try:
        settings = Settings.model_validate(defaults | given)
        with_translations = Settings.model_validate(defaults | for_bitext | given)
    except ValidationError as error:
        ours = any(mistake["loc"][0] not in given for mistake in error.errors())
        raise XlingError(f"{path}: " * ours + explain(error, _RULES)) from None
    return with_translations if settings.bitext else settings


def check_runner() -> None:
    """Refuse a `--vars` name that project.yml lacks, if spaCy's runner started us.

    The runner drops such a name in silence, and tells its commands nothing of it. So
    we read it from the runner's own command line.
    """
    arguments = _parent_arguments()
    if "run" not in arguments:
        return
    arguments += os.environ.get("WEASEL_CONFIG_OVERRIDES", "").split()
    for found in filter(None, map(_OVERRIDE.match, arguments)):
        # The runner turns hyphens into underscores only before an equals sign.
        name = found[1].replace("-", "_") if found[2] else found[1]
        _require_known(name.partition(".")[0], _project_variables(), f" in {PROJECT}")


def _unquoted(arguments: Iterable[str]) -> Iterator[str]:
    """On Windows, spaCy's runner leaves the quotes on.

    Earlier projects have `name="value"`, which it also splits at the value's spaces.
    """
    rest = iter(arguments)
    for argument in rest:
        while re.fullmatch(r'\w+="[^"]*', argument):
            argument += " " + next(rest, '"')
        quoted = _QUOTED.fullmatch(argument)
        yield quoted["name"] + quoted["value"] if quoted else argument


def _parent_arguments() -> list[str]:
    try:
        process = psutil.Process()
        own = process.cmdline()[1:]
        # On Windows, a virtual environment's python starts the real one as a child.
        parents = (parent.cmdline() for parent in process.parents())
        return next((line for line in parents if line[1:] != own), [])
    except psutil.Error:  # the system may hide other processes
        return []


def _project_variables() -> dict[str, str]:
    """All of project.yml's, among which may be some for the user's own commands."""
    if not PROJECT.exists():
        return {}
    values = load_project_config(PROJECT.parent)["vars"]
    text = PROJECT.read_text(encoding="utf-8")
    for name in values.keys() - VARIABLES.keys():
        if not re.search(rf"\$\{{vars[.:]{re.escape(name)}\b", text):
            message = f"Nothing uses the variable {name!r} of {PROJECT}."
            warnings.warn(message + _suggestion(name, VARIABLES), stacklevel=1)
    return {name: _as_passed_on(value) for name, value in values.items()}


def _as_passed_on(value: object) -> str:
    """spaCy's runner halves backslashes. It cannot pass on a single one."""
    text = "" if value is None else str(value)
    return text if "\\" in text.replace("\\\\", "") else text.replace("\\\\", "\\")


def _require_known(name: str, known: Collection[str], where: str = "") -> None:
    if name not in known:
        raise XlingError(
            f"There is no variable {name!r}{where}.{_suggestion(name, known)}"
        )


def _suggestion(name: str, known: Collection[str]) -> str:
    close = get_close_matches(name, known, n=1)
    return f" Did you mean {close[0]!r}?" if close else ""
