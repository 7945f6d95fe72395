"""Builds the model's wheel, and spacy_xling's own, since no index has either."""

import importlib.metadata
import os
import shlex
import subprocess
import sys
import zipfile
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from shutil import Error as CopyError

from spacy.cli.package import package
from wheel.wheelfile import WheelFile

from ...errors import XlingError
from ...files import fingerprint
from ...scratch import scratch_folder
from ...version import __version__
from ..project import PACKAGE, template_files

_METADATA = "METADATA", "WHEEL", "entry_points.txt", "top_level.txt", "licenses/LICENSE"


def pack(pipeline: Path, folder: Path) -> Path:
    """Write the wheel of a stored pipeline into the folder."""
    with scratch_folder(folder) as scratch:
        try:
            with redirect_stdout(StringIO()):  # it reports on folders that soon go
                package(pipeline, scratch, create_sdist=False)
        except CopyError as error:  # which lists each file with its cause
            cause = str(error.args[0][0][-1]).partition(":")[0]
            raise XlingError(f"Cannot build the wheel: {cause}.") from error
        (source,) = scratch.iterdir()
        _build_wheel(source, scratch)
        (file,) = scratch.glob("*.whl")
        return _placed(file, folder)


def own_wheel(folder: Path) -> Path:
    """Pack the installed spacy_xling again, so that no checkout is needed."""
    found = importlib.metadata.distributions(name="spacy_xling")
    installed = next((dist for dist in found if dist.read_text("METADATA")), None)
    if installed is None:
        raise XlingError("spacy_xling must be installed to be packaged: pip install .")
    files = {
        path.relative_to(PACKAGE).as_posix(): path
        for path in sorted(PACKAGE.rglob("*"))
        if path.is_file() and "__pycache__" not in path.relative_to(PACKAGE).parts
    }
    files |= {f"template/{name}": path for name, path in template_files().items()}
    with scratch_folder(folder) as scratch:
        draft = scratch / f"spacy_xling-{__version__}-py3-none-any.whl"
        with WheelFile(draft, "w") as wheel:
            for name in sorted(files):
                wheel.write(str(files[name]), f"spacy_xling/{name}")
            for name in _METADATA:
                text = installed.read_text(name) or ""
                wheel.writestr(f"{wheel.dist_info_path}/{name}", text)
        return _placed(draft, folder)


def install_command(*wheels: Path) -> str:
    """It names spacy_xling's own, or pip would take that name from an index."""
    words = ["pip", "install", *map(str, wheels)]
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(words)


def contents(wheel: Path) -> str | None:
    """Equal for wheels that install the same files. None for any other file."""
    try:
        with zipfile.ZipFile(wheel) as archive:
            return fingerprint(sorted((f.filename, f.CRC) for f in archive.filelist))
    except (OSError, zipfile.BadZipFile):
        return None


def _placed(draft: Path, folder: Path) -> Path:
    """If another wheel has its name, that one stays, and ours gets a build tag."""
    own, path = contents(draft), folder / draft.name
    if path.exists() and contents(path) != own:
        name, version, tags = draft.name.split("-", 2)
        path = folder / f"{name}-{version}-1{str(own)[:8]}-{tags}"
    return draft.replace(path)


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
