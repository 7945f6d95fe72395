"""What a packaged model says of itself: sources, licence, settings and scores."""

from pathlib import Path
from typing import Any

from ...evaluation.scores import Scores
from ...format_version import FORMAT_VERSION
from ...pipeline.review.corrected import Corrected
from ...pipeline.segmentation.stock_tokenizers import requirements
from ...version import __version__
from ..data.catalogue import UNKNOWN, is_non_commercial, joined_licenses, license_of
from ..data.finding import DOWNLOADS, in_sample
from ..encoders import encoder_source
from ..plan import Plan
from ..settings import VARIABLES

SPACY_VERSION = ">=3.8.0,<4.0.0"
SAMPLE_VERSION = "0.0.0+sample"
_FROM_BASE = (
    "This model has learned from the base and from the sample's few hundred sentences. "
    "To learn from your own data, run `make selftrain DATA=FOLDER`, or "
    "`spacy project run selftrain . --vars.raw TEXT.txt`."
)
_FROM_SAMPLE = (
    "This is a sample model, trained on a few hundred model-labelled sentences. For a "
    "real one, run the workflow with data=download or data=FOLDER: "
    "`make selftrain DATA=download`, or "
    "`spacy project run selftrain . --vars.data download`."
)
_SETTINGS = {name for name, variable in VARIABLES.items() if variable.in_meta}


def sources(plan: Plan) -> list[dict[str, str]]:
    """All that the model learns from. A test file is not among them."""
    roles = {
        "source treebank": [treebank.path for treebank in plan.source.treebanks],
        "POS corpus": [p for p in plan.target.pos_files if p not in plan.target.trees],
        "target trees": plan.target.trees,
        "raw text": plan.target.raw.paths,
        "translations": plan.target.raw.translations,
        "phrases": plan.phrases.paths if plan.phrases else (),
    }
    found = [
        {"name": _name(plan, path), "role": role, "license": _license(plan, path)}
        for role, paths in roles.items()
        for path in paths
    ]
    if base := plan.base:
        name = f"a base of {len(base.facts.languages)} languages"
        found.append({"name": name, "role": "base", "license": base.facts.license})
    encoders = {
        plan.settings.encoder: "the teacher's encoder",
        plan.encoder.name: "encoder",
    }
    roles_of = list(encoders.items())
    if plan.settings.bitext:
        roles_of.append((plan.weights.encoder, "the aligner's encoder"))
    return found + [encoder_source(*each) for each in roles_of]


def _name(plan: Plan, path: Path) -> str:
    if in_sample(path):
        return f"spacy_xling's sample, model-labelled: {path.name}"
    if plan.settings.data == "download" and path.is_relative_to(DOWNLOADS):
        origin = (
            "Europarl v8"
            if path in plan.target.raw.paths
            else f"UD {plan.settings.ud_release}"
        )
        return f"{origin}: {path.name}"
    return path.name


def _license(plan: Plan, path: Path) -> str:
    return (
        "MIT"
        if in_sample(path)
        else license_of(path) or plan.settings.license or UNKNOWN
    )


def license_warning(plan: Plan) -> str | None:
    restricted = [s for s in sources(plan) if is_non_commercial(s["license"])]
    if not restricted:
        return None
    names = ", ".join(f"{s['name']} ({s['role']}, {s['license']})" for s in restricted)
    for_files = "name other files or another `ud_release`, or set pos_corpus=none"
    remedies = dict.fromkeys(
        "choose another encoder"
        if s["role"].endswith("encoder")
        else "choose another base"
        if s["role"] == "base"
        else for_files
        for s in restricted
    )
    return (
        f"The model will be for non-commercial use only, because of {names}. To avoid "
        f"that, {', and '.join(remedies)}."
    )


def build_meta(
    plan: Plan, before: dict[str, Any], after: dict[str, Any]
) -> dict[str, Any]:
    settings, used = plan.settings, sources(plan)
    description = (
        f"Universal Dependencies parser for {settings.lang!r}, self-trained from "
        f"{plan.origin!r} with spacy_xling."
    )
    sample = is_sample(plan)
    meta: dict[str, Any] = {
        "name": f"xling_{settings.lang}",
        "version": SAMPLE_VERSION if sample else settings.version,
        "description": f"{description} {sample_notice(plan)}"
        if sample
        else description,
        "license": joined_licenses({source["license"] for source in used}),
        "sources": used + (plan.base.treebanks if plan.base else []),
        # No upper bound on spacy_xling: each later release opens this wheel.
        "requirements": [
            f"spacy_xling>={__version__}",
            *requirements(settings.lang, settings.segmenter),
        ],
        "spacy_version": SPACY_VERSION,
        "performance": {},
        "xling": {
            "format": FORMAT_VERSION,
            "sample": sample,
            "settings": settings.model_dump(include=_SETTINGS)
            | {"layers": plan.encoder.config["layers"]},
            "measure": measure(plan),
            "in_base": is_in_base(plan),
            "scores": {"before": before, "after": after},
        },
    }
    if "test" in after:
        suffix = "_agreement" * (measure(plan) == "agreement")
        meta["performance"] = performance(after["test"]["text"]["with_punct"], suffix)
    if trees := plan.target.sentences.trees:
        meta["xling"] |= Corrected().plus(trees).to_meta()
    return meta


def performance(scores: Scores, suffix: str = "") -> dict[str, float]:
    """Under spaCy's names, from scores on running text."""
    names = {"token_f": "tokens", "sents_f": "sentences", "pos_acc": "upos"}
    names |= {"dep_uas": "uas", "dep_las": "las"}
    return {key + suffix: scores[name] / 100 for key, name in names.items()}


def source_meta(plan: Plan, scores: dict[str, Any]) -> dict[str, Any]:
    meta = build_meta(plan, scores, scores)
    trained = f"self-trained from {plan.source.name!r}"
    meta["description"] = meta["description"].replace(trained, "trained on treebanks")
    meta["xling"]["scores"] = {"source": scores}
    return meta


def student_meta(
    plan: Plan, teacher: dict[str, Any], student: dict[str, Any]
) -> dict[str, Any]:
    """`plan` is the teacher's, but has the student's encoder."""
    meta = build_meta(plan, teacher, student)
    meta["description"] = f"A fast student of xx_{meta['name']}. {meta['description']}"
    meta["name"] += "_fast"
    meta["xling"]["scores"] = {"teacher": teacher, "student": student}
    meta["xling"]["settings"]["student_pool"] = plan.settings.student_pool
    return meta


def plain_meta(
    plan: Plan, teacher: dict[str, Any], student: dict[str, Any]
) -> dict[str, Any]:
    meta = student_meta(plan, teacher, student)
    meta["description"] = meta["description"].replace("A fast", "A plain spaCy", 1)
    meta["name"] = meta["name"].removesuffix("_fast") + "_plain"
    return meta | {"requirements": [f"spacy{SPACY_VERSION}"]}


def measure(plan: Plan) -> str:
    """A score against the sample's labels, which a model made, is not an accuracy."""
    return "agreement" if any(map(in_sample, plan.target.test)) else "accuracy"


def is_in_base(plan: Plan) -> bool:
    """Then the base may have learned from the very sentences that are scored."""
    return bool(plan.base and plan.base.learned_from(plan.target.lang))


def sample_notice(plan: Plan) -> str:
    return _FROM_BASE if plan.base else _FROM_SAMPLE


def is_sample(plan: Plan) -> bool:
    """Whether the parser learns from the sample."""
    paths = [treebank.path for treebank in plan.source.treebanks]
    return any(map(in_sample, [*paths, *plan.target.raw.paths]))
