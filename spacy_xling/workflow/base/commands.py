"""The commands of the workflow `base`."""

from collections.abc import Callable, Iterable
from pathlib import Path

from wasabi import msg

from ...base.stored import AUTO
from ...devices import use_gpu
from ..data.download import UD_URL, download_files
from ..data.finding import DOWNLOADS, local_folder
from ..encoders import Encoder, check_encoder
from ..profiles import BaseProfile, read_base_profile
from ..settings import Settings
from ..steps.spacy_train import Trainer, joined
from ..store import Store
from ..variables import given_values, read_settings
from .calibration import calibrated
from .corpus import Draw, drawn
from .training import BaseTraining
from .treebanks import Languages, all_files, without_tests
from .writing import write_base

TUNING_WORDS = 2500  # of each language


def run_base_command(name: str, assignments: Iterable[str]) -> None:
    given = given_values(assignments := list(assignments)).get("encoder", AUTO)
    s, _ = read_settings([*assignments, "encoder="])
    profile = read_base_profile()
    use_gpu(s.gpu)
    check_encoder(chosen := profile.encoder if given == AUTO else given)
    encoder = Encoder(chosen, profile.layers, profile.depth)
    trainer = Trainer(Store(), encoder, s.seed, s.steps, s.batch_size, s.gpu)
    languages = all_files(_data_folder(s, profile))
    tuning = (
        without_tests(all_files(local_folder(s.base_tuning))) if s.base_tuning else {}
    )
    if seen := sorted(tuning.keys() & languages.keys()):
        msg.warn(f"The base learns from {', '.join(seen)}, so it is not tuned on them.")
    unseen = {lang: files for lang, files in tuning.items() if lang not in seen}
    BASE_COMMANDS[name](BaseTraining(profile, languages, trainer), unseen)


def train_base(training: BaseTraining, tuning: Languages) -> None:
    words = sum(corpus.words for corpus in training.corpora)
    print(f"The base learns from {words:,} words of {len(training.corpora)} languages.")
    for step in training.tagger, training.parser:
        msg.good(f"Up to date: {step.folder}")


def package_base(training: BaseTraining, tuning: Languages) -> None:
    store, encoder = training.trainer.store, training.trainer.encoder
    components = [training.tagger, training.parser]
    temperatures = training.profile.temperatures
    if tuning:
        corpora = [drawn(store, *each, Draw(TUNING_WORDS)) for each in tuning.items()]
        temperatures = calibrated(store, encoder, components, [*corpora])
    base = write_base(joined(components), temperatures, encoder, training.languages)
    print(f"Base: {base.folder} (licence: {base.facts.license})")
    print(f"To start from it, give --vars.base_path {base.folder.as_posix()}")


def _data_folder(settings: Settings, profile: BaseProfile) -> Path:
    if settings.data != "download":
        return local_folder(settings.data)
    folder = DOWNLOADS / f"base-{profile.ud_release}"
    for repository, names in profile.download.items():
        remote = f"{settings.ud_url or UD_URL}/{repository}/{profile.ud_release}"
        download_files(remote, folder / "ud" / repository, names)
    return folder


BASE_COMMANDS: dict[str, Callable[[BaseTraining, Languages], None]] = {
    "train-base": train_base,
    "package-base": package_base,
}
