"""Finds a run's files: those the user names, and the rest in the data folder."""

import re
import warnings
from dataclasses import replace
from filecmp import cmp
from itertools import chain, repeat
from pathlib import Path

from ...errors import XlingError
from ...formats.text import is_parallel, require_file
from ...languages import LANGUAGE_CODE
from ..settings import VARIABLES, Settings
from .download import EUROPARL_URL, UD_URL, download_europarl, download_treebanks
from .layout import (
    dev_file,
    language_of,
    text_files,
    training_files,
    treebank_files,
    ud_files,
)
from .phrases import PhraseTreebank
from .raw_text import RawText
from .source import Source, Treebank
from .target import Target

SAMPLE = Path("assets/sample")
DOWNLOADS = Path("downloads")
NONE = "none"


def in_sample(path: Path) -> bool:
    """Wherever the sample's folder has been put."""
    folder = path.resolve().parent
    if folder.name in ("raw", "parallel"):
        return (folder.parent / "ud/UD_English-Sample").is_dir()
    return folder.name in ("UD_English-Sample", "UD_German-Sample")


def find_data(settings: Settings) -> tuple[Source, Target]:
    langs = settings.source_lang.split(",")
    named = {
        name: _named_files(name, getattr(settings, name))
        for name in (
            "source",
            "raw",
            "pos_corpus",
            "target_trees",
            "test",
            "translations",
        )
    }
    # The base has learned from English already.
    is_default = settings.source_lang == VARIABLES["source_lang"].default
    needed = [] if settings.source or (settings.base and is_default) else langs
    folder, lang = _data_folder(settings, needed), settings.lang
    is_free = settings.base and settings.bitext  # the translations need no treebank
    if is_free and len(needed) == 1 and not treebank_files(folder, langs[0], "train"):
        needed = []
    source = Source((), None, (), is_named=False, first_lang=langs[0])
    if needed or named["source"] or not settings.base:
        source = _find_source(settings, folder, langs, named["source"])
    if is_free:
        files = named["raw"] or text_files(folder / "parallel", ".*")
        expected = source.first_lang, langs[0]
        first = _translations_lang(files, lang, expected, or_any=is_default)
        source = replace(source, first_lang=first)
    if lang in source.langs:
        raise XlingError(
            f"{lang!r} is both target and source. Give its trees as `target_trees`."
        )
    target = Target(
        lang,
        _matching_files(settings, named["raw"], named["translations"])
        or _find_raw(settings, folder, source.first_lang, named["raw"]),
        segmenter=settings.segmenter,
        pos=named["pos_corpus"],
        dev=treebank_files(folder, lang, "dev"),
        use_dev_tags=not settings.pos_corpus,
        trees=named["target_trees"],
        test=named["test"] if settings.test else treebank_files(folder, lang, "test"),
    )
    if settings.strategy == "pos" and not target.pos_files:
        if not target.trees:
            raise XlingError(
                "strategy=pos needs a POS corpus: set `pos_corpus`, or use prob."
            )
        target = replace(target, pos=target.trees, use_dev_tags=False)
    return source, target


def find_phrases(settings: Settings) -> PhraseTreebank | None:
    names = "phrases", "phrases_test"
    files, test = (_named_files(name, getattr(settings, name)) for name in names)
    if test and not files:
        raise XlingError(
            "`phrases_test` needs a treebank to learn from. Set `phrases`."
        )
    return PhraseTreebank(files, test, settings.encoding) if files else None


def _find_source(
    settings: Settings, folder: Path, langs: list[str], named: tuple[Path, ...]
) -> Source:
    codes = zip(named, chain(langs, repeat(langs[-1])))
    train = {
        path: language_of(path) or code
        for given, code in codes
        for path in (training_files(given) if given.is_dir() else [given])
    }
    for code in langs if not named else ():
        if not (found := treebank_files(folder, code, "train")):
            raise XlingError(
                f"data={settings.data} has no training treebank for the source "
                f"language {code!r}. Name one with the `source` variable"
                + (", or set that to `none`." if settings.base else ".")
            )
        train |= dict.fromkeys(found, code)
    treebanks = tuple(Treebank(path, code) for path, code in train.items())
    first = treebanks[0].lang
    test = treebank_files(folder, first, "test")
    return Source(treebanks, _source_dev(folder, treebanks), test, bool(named), first)


def _translations_lang(
    files: tuple[Path, ...], lang: str, expected: tuple[str, ...], or_any: bool
) -> str:
    """From file names such as en-kk.tsv, or else the first expected language."""
    found = (re.match(rf"({LANGUAGE_CODE})-{lang}\.", path.name) for path in files)
    stated = sorted(match[1] for match in found if match)
    choices = [code for code in expected if code in stated] + stated * or_any
    return (choices or expected)[0]


def _source_dev(folder: Path, treebanks: tuple[Treebank, ...]) -> Treebank | None:
    """The dev file that belongs to a treebank, even if that was named or copied."""
    for path, lang in treebanks:
        copies = (
            p for p in ud_files(folder, lang, "train") if cmp(p, path, shallow=False)
        )
        if dev := next(filter(None, map(dev_file, chain([path], copies))), None):
            return Treebank(dev, lang)
    return None


def _matching_files(
    settings: Settings, raw: tuple[Path, ...], translations: tuple[Path, ...]
) -> RawText | None:
    if not translations:
        return None
    if not settings.bitext:
        message = "`translations` is not used. The workflow `selftrain-bitext` uses it."
        warnings.warn(message, stacklevel=1)
        return None
    if len(raw) != len(translations):
        raise XlingError(
            f"`translations` needs a `raw` file for each of its own, but it names "
            f"{len(translations)} and `raw` names {len(raw)}."
        )
    for path, other in zip(raw, translations):
        if cmp(path, other, shallow=False):
            raise XlingError(
                f"{other}, given as `translations`, is the raw text itself."
            )
        if both := next(filter(is_parallel, (path, other)), None):
            raise XlingError(
                f"{both} has both languages. Give it as `raw`, without `translations`."
            )
    return RawText(raw, settings.encoding, translations)


def _find_raw(
    settings: Settings, folder: Path, source_lang: str, named: tuple[Path, ...]
) -> RawText:
    lang = settings.lang
    if settings.bitext:
        name = f"{source_lang}-{lang}.tsv"
        raw = named or text_files(folder / "parallel", re.escape(name))[:1]
        if not (raw and all(map(is_parallel, raw))):
            raise XlingError(
                f"Joint parsing needs translations in {folder / 'parallel' / name}. Or "
                "set `raw` to a .tsv file with a source sentence, a tab or ` ||| `, "
                "and its translation. For two files, set `raw` and `translations`."
            )
    else:
        raw = (
            named
            or (
                text_files(folder / "raw", rf"{lang}\.txt")
                or text_files(folder / "parallel", rf"{LANGUAGE_CODE}-{lang}\.tsv")
                or text_files(folder / "parallel", rf".*-{lang}\.tsv")
            )[:1]
        )
    if not raw:
        raise XlingError(
            f"data={settings.data} has no raw text for the language {lang!r}, such as "
            f"raw/{lang}.txt or raw/{lang}.txt.gz. Check the code, or set `raw` to a "
            "file of plain text."
        )
    ours = not named and settings.data in ("sample", "download")
    return RawText(raw, "utf-8" if ours else settings.encoding)


def _data_folder(settings: Settings, source_langs: list[str]) -> Path:
    if settings.data == "download":
        folder = DOWNLOADS / settings.ud_release
        ud = settings.ud_release, settings.ud_url or UD_URL
        for code in source_langs:
            download_treebanks(folder, code, ("train", "dev", "test"), *ud)
        download_treebanks(folder, settings.lang, ("dev", "test"), *ud)
        if not settings.raw:
            download_europarl(
                folder, settings.lang, settings.europarl_url or EUROPARL_URL
            )
        return folder
    return local_folder(settings.data)


def local_folder(data: str) -> Path:
    if data == "sample":
        return SAMPLE
    folder = Path(data).expanduser()
    if not folder.is_dir():
        raise XlingError(f"data is sample, download or a folder, and {folder} is none.")
    return folder


def _named_files(variable: str, value: str) -> tuple[Path, ...]:
    """One path, or several with commas between them."""
    if value in ("", NONE):
        return ()
    names = [value] if Path(value).expanduser().exists() else value.split(",")
    paths = [Path(name.strip()).expanduser().absolute() for name in names]
    for path in paths:
        if variable == "source" and path.is_dir():
            continue
        if not require_file(path).stat().st_size:
            raise XlingError(f"{path}, given as `{variable}`, is empty.")
    return tuple(paths)
