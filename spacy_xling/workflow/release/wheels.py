"""Builds the model's wheel, and spacy_xling's own, since no index has either."""

import importlib.metadata
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from spacy.cli.package import package
from wasabi import msg
from wheel.wheelfile import WheelFile

from ... import __version__
from ...errors import XlingError
from ...files import atomic, checksum
from ..assembly import Assembly
from ..project import PACKAGE, copy_template
from ..store import Result, Step, Store

PACKAGES = Path("packages")


class Wheel(Result, frozen=True):
    file_name: str


WHEEL = Step("wheel", 1, Wheel)


def model_wheel(store: Store, assembly: Assembly, meta: dict[str, Any]) -> Path:
    """The wheel's path in `packages/`, which `training/LANG/wheel.txt` repeats."""

    def build(folder: Path) -> Wheel:
        with tempfile.TemporaryDirectory(dir=folder) as name:
            scratch = Path(name)
            nlp = assembly.whole(trim=True)
            nlp.meta.update(meta)
            nlp.to_disk(scratch / "pipeline")
            del nlp  # `pack` loads it again
            return Wheel(
                folder=folder, file_name=pack(scratch / "pipeline", folder).name
            )

    lang = assembly.target.lang
    wheel = store.run(WHEEL, lang, {"steps": assembly.identity, "meta": meta}, build)
    built = wheel.folder / wheel.file_name
    path = PACKAGES / built.name
    if not path.exists() or checksum(path) != checksum(built):
        if path.exists() and not meta["xling"]["sample"]:
            msg.warn(f"Replacing {path}. Set `version` to keep several models there.")
        with atomic(path) as scratch:
            shutil.copyfile(built, scratch)
    with atomic(store.root / lang / "wheel.txt") as scratch:
        scratch.write_text(f"{path}\n", encoding="utf-8")
    return path


def pack(pipeline: Path, folder: Path) -> Path:
    """Write the wheel of a stored pipeline into the folder."""
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as name:
        scratch = Path(name)
        package(pipeline, scratch, create_sdist=False)
        (source,) = scratch.iterdir()
        _build_wheel(source, scratch)
        (file,) = scratch.glob("*.whl")
        return file.replace(folder / file.name)


def _build_wheel(source: Path, folder: Path) -> None:
    """`spacy package` would build in isolation, which needs a network."""
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    command += ["--outdir", str(folder.resolve())]
    result = subprocess.run(
        command, cwd=source, capture_output=True, text=True, check=False
    )
    if result.returncode:
        lines = (result.stdout + result.stderr).strip().splitlines()
        causes = [line for line in lines if line.startswith("error")] or lines
        raise XlingError(f"Cannot build the wheel: {causes[-1]}")


def own_wheel(folder: Path = PACKAGES) -> Path:
    """Pack the installed spacy_xling again, so that no checkout is needed."""
    found = importlib.metadata.distributions(name="spacy_xling")
    installed = next((dist for dist in found if dist.read_text("METADATA")), None)
    if installed is None:
        raise XlingError("spacy_xling must be installed to be packaged: pip install .")
    path = folder / f"spacy_xling-{__version__}-py3-none-any.whl"
    info = f"spacy_xling-{__version__}.dist-info"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".") as name:
        root = Path(name) / "root"
        skip = shutil.ignore_patterns("__pycache__")
        shutil.copytree(PACKAGE, root / "spacy_xling", ignore=skip)
        copy_template(root / "spacy_xling/template")
        for file in (
            "METADATA",
            "WHEEL",
            "entry_points.txt",
            "top_level.txt",
            "licenses/LICENSE",
        ):
            (root / info / file).parent.mkdir(parents=True, exist_ok=True)
            (root / info / file).write_text(
                installed.read_text(file) or "", encoding="utf-8"
            )
        with WheelFile(Path(name) / path.name, "w") as wheel:
            wheel.write_files(str(root))
        (Path(name) / path.name).replace(path)
    # `pip install spacy_xling-*.whl` must find one. Models need only the newest.
    for earlier in set(folder.glob("spacy_xling-*.whl")) - {path}:
        earlier.unlink(missing_ok=True)
    return path
