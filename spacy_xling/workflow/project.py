"""Writes a new project, with the configs and the sample that the package carries."""

import re
import shutil
from pathlib import Path

from ..errors import XlingError
from ..formats.text import require_file
from ..scratch import scratch_folder
from .variable_help import project_yml

PACKAGE = Path(__file__).parents[1]


def template_files() -> dict[str, Path]:
    """A checkout has these at its top, and setup.py puts them into the package."""
    packaged = PACKAGE / "template"
    root = packaged if (packaged / "configs").is_dir() else PACKAGE.parent
    paths = (
        p for name in ("configs", "assets/sample") for p in (root / name).rglob("*")
    )
    return {p.relative_to(root).as_posix(): p for p in paths if p.is_file()}


def write_project(folder: Path, lang: str, data: str, files: dict[str, Path]) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise XlingError(f"{folder} exists and is not an empty folder.")
    if data not in ("sample", "download"):
        if not Path(data).is_dir():
            raise XlingError(
                f"data is sample, download or a folder, and {data} is none."
            )
        data = str(Path(data).resolve())
    variables = {"lang": lang, "data": data}
    for name, path in files.items():
        if str(path) != "none":
            is_treebank = name == "source" and path.is_dir()
            path = (path if is_treebank else require_file(path)).resolve()
        variables[name] = str(path)

    for value in variables.values():
        if re.search(r'["$\n]', value):
            raise XlingError(
                f'A spaCy project cannot hold a path with " or $: rename {value}.'
            )
    # spaCy's runner reads a value's escapes once more when it puts it into a command.
    variables = {name: text.replace("\\", "\\\\") for name, text in variables.items()}

    with scratch_folder(folder) as scratch:
        for name, path in template_files().items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, scratch / name)
        (scratch / "project.yml").write_text(project_yml(variables), encoding="utf-8")
        for path in sorted(scratch.iterdir()):  # project.yml comes last
            path.rename(folder / path.name)
