"""A project's folder `packages/`, which has the wheels to hand out."""

import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from wasabi import msg

from ...files import atomic, checksum, read_json, write_json
from ...scratch import scratch_folder
from ..assembly import Assembly
from ..store import Result, Step, Store
from .privacy import save_for_others
from .wheels import own_wheel, pack

PACKAGES = Path("packages")
EARLIER = PACKAGES / "earlier"


class Wheel(Result, frozen=True):
    file_name: str


WHEEL = Step("wheel", 2, Wheel)


def model_wheel(store: Store, assembly: Assembly, meta: dict[str, Any]) -> Path:
    """The wheel's path in `packages/`, which `training/LANG/wheel.txt` repeats."""

    def build(folder: Path) -> Wheel:
        with scratch_folder(folder) as scratch:
            nlp = assembly.whole(trim=True)
            nlp.meta.update(meta)
            save_for_others(nlp, scratch / "pipeline")
            del nlp  # `pack` loads it again
            wheel = pack(scratch / "pipeline", folder)
            return Wheel(folder=folder, file_name=wheel.name)

    lang = assembly.target.lang
    wheel = store.run(WHEEL, lang, {"steps": assembly.identity, "meta": meta}, build)
    built = wheel.folder / wheel.file_name
    path = PACKAGES / built.name
    if not path.exists() or checksum(path) != checksum(built):
        with atomic(path) as draft:
            shutil.copyfile(built, draft)
            if path.exists():
                kept = _kept(path, store.root / lang)
                msg.info(f"The earlier wheel of this version is now only in {kept}.")
    with atomic(store.root / lang / "wheel.txt") as draft:
        draft.write_text(f"{path}\n", encoding="utf-8")
    return path


def library_wheel(store: Store) -> Path:
    """It replaces the one that this project wrote last, so that `*` finds one."""
    receipt = store.root / "library-wheel.json"
    with suppress(OSError, ValueError):
        name, crc = read_json(receipt)
        if checksum(earlier := PACKAGES / Path(name).name) == crc:
            earlier.unlink()
    others = set(PACKAGES.glob("*.whl"))
    if (path := own_wheel(PACKAGES)) not in others:
        write_json(receipt, [path.name, checksum(path)])
    return path


def _kept(wheel: Path, steps: Path) -> Path:
    """Where a copy of it lies. If no step has one, it is moved out of the way."""
    crc = checksum(wheel)
    for copy in steps.glob(f"{WHEEL.name}-*/{wheel.name}"):
        if checksum(copy) == crc:
            return copy.parent
    (folder := EARLIER / crc).mkdir(parents=True, exist_ok=True)
    return wheel.replace(folder / wheel.name).parent
