"""The workflow's variables. This is the one place that declares them.

project.yml, `xling step --help` and the table in docs/workflow.md are written from
these declarations. After a change here, run `make variables`.
"""

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field, field_validator

from ..languages import language_code
from .data.catalogue import PAPER_RELEASE


class Variable(NamedTuple):
    """What users are told of a variable."""

    default: Any
    help: str
    see: str = ""  # a link into the docs
    rule: str = ""  # for a wrong value, where pydantic's own message is unclear
    heading: str = ""  # of the group that starts with this variable in project.yml
    from_profile: bool = False  # the profile sets it, unless the user does
    in_meta: bool = False  # a model's metadata records it. No path may be there.

    @property
    def shown_default(self) -> Any:
        return "" if self.from_profile or self.default is None else self.default


def _variable(default: Any, help: str, **options: Any) -> Any:
    """`options` are those of `Variable`, and pydantic's constraints."""
    own = {key: options.pop(key) for key in Variable._fields if key in options}
    field = Field(default, **options)
    field.metadata.append(Variable(default, help, **own))
    return field


class Settings(BaseModel, extra="forbid", frozen=True):
    lang: str = _variable(
        "de",
        "The ISO 639 code of the target, the language that you want a parser for.",
        in_meta=True,
    )
    data: str = _variable(
        "sample",
        "Where the files come from: `sample`, `download` or a folder.",
        see="#data",
    )
    strategy: Literal["stratified", "prob", "delta", "pos"] = _variable(
        "prob",
        "How sentences are selected: `stratified`, `prob`, `delta` or `pos`. The last "
        "needs a POS corpus.",
        see="method.md#selection",
        from_profile=True,
        in_meta=True,
    )
    profile: str = _variable(
        "default",
        "The recipe: `default`, `paper` or your own file in `configs/profiles/`.",
        see="method.md#profiles",
        in_meta=True,
    )

    base: bool = _variable(
        False,
        "Whether to start from the base parser, which has learned from many treebanks: "
        "`true` or `false`. Without it, the parser learns from the source alone.",
        see="base.md",
        from_profile=True,
        in_meta=True,
    )
    subtypes: bool = _variable(
        False,
        "Whether relations have subtypes, as in `nsubj:pass`.",
        see="base.md#subtypes",
        in_meta=True,
    )

    raw: str = _variable(
        "",
        "Plain text: sentences, paragraphs or wrapped lines. Of a `.tsv` file, the "
        "second column is read.",
        see="text.md#raw-text",
        heading="Your own files. Put commas between several.",
    )
    pos_corpus: str = _variable(
        "",
        "CoNLL-U with UPOS tags, and perhaps lemmas and features. Its heads may be "
        "`_`. With `none`, the tagger learns from the source alone.",
    )
    target_trees: str = _variable(
        "",
        "CoNLL-U with corrected trees, which the self-trained pipeline learns from "
        "last. Sentences of the test file are left out.",
        see="corrections.md#in-the-workflow",
    )
    test: str = _variable("", "CoNLL-U with trees to score on, or `none`.")
    source: str = _variable(
        "",
        "Treebanks to transfer from, as files or folders. They come on top of the "
        "base. A file named as in UD has the language of its name. Any other has the "
        "code at its place in `source_lang`, or the last code.",
    )
    source_lang: str = _variable(
        "en",
        "One code or several. Translations are in the first, which the strategy `pos` "
        "compares with. With the base, `en` alone takes no treebank from the data "
        "folder.",
    )
    encoding: str = _variable(
        "utf-8",
        "The encoding of the raw text, its translations and trees in brackets. "
        "CoNLL-U is always UTF-8.",
    )
    license: str = _variable(
        "",
        "The licence of the files that state none, for the model's metadata.",
        see="#licences",
    )
    segmenter: Literal["auto", "rules", "jieba", "char"] = _variable(
        "auto",
        "What tokenisation starts from: `auto`, `rules`, `jieba` or `char`.",
        see="text.md",
        in_meta=True,
    )

    encoder: str = _variable(
        ...,
        "A Hugging Face name or a folder. With the base, `auto` chooses one from the "
        "raw text, and an encoder that has no base turns the base off.",
        see="#encoders",
        heading="Training",
        from_profile=True,
    )
    pool: int = _variable(
        ...,
        "How many raw sentences to annotate, at most.",
        gt=0,
        from_profile=True,
        in_meta=True,
    )
    select: int | None = _variable(
        None,
        "How many sentences to select in round 1. Round n takes n times as many.",
        gt=0,
        from_profile=True,
        in_meta=True,
    )
    rounds: int = _variable(
        ...,
        "How many rounds of self-training to run. With 0, you get the base or the "
        "source parser.",
        ge=0,
        from_profile=True,
        in_meta=True,
    )
    adapt: bool = _variable(
        False,
        "Whether to rewrite the source's trees to be less like its language: `true` "
        "or `false`. It has no effect with the base.",
        see="method.md#rewriting-the-source",
        from_profile=True,
        in_meta=True,
    )
    mix: Literal["both", "target"] = _variable(
        "both",
        "Retrain on `both` the source and the target, or on the `target` alone.",
        in_meta=True,
    )
    alpha: float = _variable(
        0.4,
        "The weight of a source word in retraining.",
        ge=0,
        allow_inf_nan=False,
        in_meta=True,
    )
    confidence: bool = _variable(
        True,
        "Whether to weight each target word by the probability of its head.",
        in_meta=True,
    )
    steps: int | None = _variable(
        None,
        "The number of batches in every training, to shorten a run.",
        gt=0,
        from_profile=True,
        in_meta=True,
    )
    batch_size: int | None = _variable(
        None,
        "The size of a batch in every training. It counts words in the profile "
        "`default`, and sentences in `paper`.",
        gt=0,
        from_profile=True,
        in_meta=True,
    )
    seed: int = _variable(
        0, "The seed of every random draw.", ge=0, lt=2**32, in_meta=True
    )

    bitext: bool = _variable(
        False,
        "Whether to parse the pool jointly with its translations. The workflow "
        "`selftrain-bitext` sets it.",
        see="bitext.md#self-training-with-translations",
        heading="Translations",
        in_meta=True,
    )
    translations: str = _variable(
        "",
        "With `bitext`, a file that has on each line the translation of that line of "
        "`raw`. Give one for each `raw` file.",
    )
    weights: str = _variable(
        "",
        "A file from `xling fit`, in place of the joint model's default weights.",
        see="bitext.md#xling-fit",
    )

    phrases: str = _variable(
        "",
        "A treebank in brackets, from which the model also learns phrase structure. It "
        "may be in the target language or in another.",
        see="phrases.md",
        heading="Phrase structure",
    )
    phrases_lang: str = _variable(
        "",
        "The code of that treebank's language. Without it, the run tells by the words "
        "whether it is the target.",
    )
    phrases_test: str = _variable(
        "",
        "The target's trees in brackets, to score on. If over a tenth of them are in "
        "`phrases` too, they are left out of that.",
    )

    student_encoder: str = _variable(
        "",
        "The encoder that the students take their static vectors from, in place of "
        "the teacher's.",
        see="students.md#how-they-learn",
        heading="The workflow `distil`",
    )
    student_pool: int = _variable(
        50_000,
        "How many raw sentences the teacher labels for the students, at most.",
        gt=0,
    )

    base_path: str = _variable(
        "",
        "The folder of a base that the workflow `base` wrote, to use in place of ours.",
        see="base.md#training-your-own",
        heading="Your own base",
    )
    base_tuning: str = _variable(
        "",
        "A data folder with treebanks of other languages, on which the workflow `base` "
        "calibrates the confidences.",
    )

    gpu: int = _variable(
        -1,
        "The number of a GPU, or -1 for none.",
        see="scale.md#on-a-gpu",
        heading="Hardware",
        ge=-1,
        rule="it is the number of a GPU, or -1 for none",
    )
    ray: str = _variable(
        "",
        "A Ray cluster to annotate on: its address, `auto` or `local`.",
        see="scale.md#on-a-ray-cluster",
    )
    workers: int | None = _variable(
        None,
        "How many workers to use on that cluster, at most. The default is one for each "
        "core or GPU.",
        gt=0,
    )
    cache_gb: float = _variable(
        3,
        "The disk space for the pool's features, which take 9 KB a word. A pool that "
        "needs more is encoded anew in each round, and only its selection is stored.",
        ge=0,
        from_profile=True,
    )

    version: str = _variable(
        "1.0.0",
        "The version of the model's wheel.",
        heading="The wheel, and downloads",
        pattern=r"^\d+\.\d+\.\d+$",
        rule="a version has three numbers, as in 1.0.0",
    )
    prune: float = _variable(
        0,
        "The share of the encoder's hidden units that the wheel drops. It is then "
        "faster and smaller, and a little less accurate. Try 0.7.",
        see="speed.md#pruning",
        ge=0,
        lt=1,
    )
    ud_release: str = _variable(
        PAPER_RELEASE,
        "The git tag of the UD release that `data=download` fetches, from `r2.2` on.",
        pattern=r"^r2\.\d+$",
        rule="a release is named by its tag, as in r2.10",
    )
    ud_url: str = _variable(
        "",
        "A mirror of UD, with files such as "
        "`URL/UD_German-GSD/r2.2/de_gsd-ud-dev.conllu`.",
    )
    europarl_url: str = _variable(
        "", "A mirror of Europarl, with files such as `URL/de.txt.gz`."
    )

    @field_validator("lang", "phrases_lang")
    @classmethod
    def _one_code(cls, value: str) -> str:
        return value and language_code(value)

    @field_validator("source_lang")
    @classmethod
    def _several_codes(cls, value: str) -> str:
        return ",".join(map(language_code, value.split(",")))


VARIABLES: dict[str, Variable] = {
    name: next(item for item in field.metadata if isinstance(item, Variable))
    for name, field in Settings.model_fields.items()
}
