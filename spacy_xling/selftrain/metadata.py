"""What a packaged model says of itself: sources, licence, settings and scores."""

from pathlib import Path
from typing import Any

from .. import __version__
from ..corpus.catalogue import ENCODER_LICENSES, UNKNOWN, is_non_commercial, license_of
from ..pipeline.segmenters import requirements
from ..storage import FORMAT_VERSION
from .inputs import in_sample
from .run import Run

SAMPLE_VERSION = "0.0.0+sample"
SAMPLE_NOTICE = (
    "This is a sample model, trained on a few hundred model-labelled sentences. For a "
    "real one, run the workflow with data=download or data=FOLDER: "
    "`make selftrain DATA=download`, or "
    "`spacy project run selftrain . --vars.data download`."
)
# The variables that shape the model. The others are paths on the trainer's machine.
_SETTINGS = {
    *("lang", "strategy", "profile", "segmenter", "pool", "select", "rounds", "mix"),
    *("alpha", "confidence", "steps", "batch_size", "seed", "bitext", "adapt"),
}


def sources(run: Run) -> list[dict[str, str]]:
    """All that the model learns from. A test file is not among them."""
    inputs = run.inputs
    roles = {
        "source treebank": list(inputs.source),
        "POS corpus": [path for path in inputs.tagged if path not in inputs.trees],
        "target trees": inputs.trees,
        "raw text": inputs.raw,
    }
    found = [
        {"name": _name(run, path), "role": role, "license": _license(run, path)}
        for role, paths in roles.items()
        for path in paths
    ]
    encoders = {
        run.settings.encoder: "the teacher's encoder",
        run.encoder_name: "encoder",
    }
    roles_of = list(encoders.items())
    if run.settings.bitext:
        roles_of.append((run.weights.encoder, "the aligner's encoder"))
    for encoder, role in roles_of:
        name = Path(encoder).name if Path(encoder).exists() else encoder
        license = ENCODER_LICENSES.get(encoder, UNKNOWN)
        found.append({"name": name, "role": role, "license": license})
    return found


def _name(run: Run, path: Path) -> str:
    if in_sample(path):
        return f"spacy_xling's sample, model-labelled: {path.name}"
    if run.settings.data == "download" and path not in run.inputs.named:
        origin = (
            "Europarl v8" if path in run.inputs.raw else f"UD {run.settings.ud_release}"
        )
        return f"{origin}: {path.name}"
    return path.name


def _license(run: Run, path: Path) -> str:
    return (
        "MIT"
        if in_sample(path)
        else license_of(path) or run.settings.license or UNKNOWN
    )


def license_warning(run: Run) -> str | None:
    restricted = [s for s in sources(run) if is_non_commercial(s["license"])]
    if not restricted:
        return None
    names = ", ".join(f"{s['name']} ({s['role']}, {s['license']})" for s in restricted)
    return (
        f"The model will be for non-commercial use only, because of {names}. To avoid "
        "that, name other files or another `ud_release`, or set pos_corpus=none."
    )


def build_meta(
    run: Run, before: dict[str, Any], after: dict[str, Any]
) -> dict[str, Any]:
    settings, used = run.settings, sources(run)
    licenses = sorted({source["license"] for source in used} - {UNKNOWN})
    if any(source["license"] == UNKNOWN for source in used):
        licenses.append("sources with no stated licence")
    description = (
        f"Universal Dependencies parser for {settings.lang!r}, self-trained from "
        f"{run.source_lang!r} with spacy_xling."
    )
    is_sample = run.inputs.is_sample
    meta: dict[str, Any] = {
        "name": f"xling_{settings.lang}",
        "version": SAMPLE_VERSION if is_sample else settings.version,
        "description": f"{description} {SAMPLE_NOTICE}" if is_sample else description,
        "license": " AND ".join(licenses),
        "sources": used,
        # No upper bound on spacy_xling: each later release opens this wheel.
        "requirements": [
            f"spacy_xling>={__version__}",
            *requirements(settings.lang, settings.segmenter),
        ],
        "spacy_version": ">=3.8.0,<4.0.0",
        "performance": {},
        "xling": {
            "format": FORMAT_VERSION,
            "sample": is_sample,
            "settings": settings.model_dump(include=_SETTINGS)
            | {"layers": run.encoder_config["layers"]},
            "measure": measure(run),
            "scores": {"before": before, "after": after},
        },
    }
    if "test" in after:
        text = after["test"]["text"]["with_punct"]
        names = {"token_f": "tokens", "sents_f": "sentences", "pos_acc": "upos"}
        names |= {"dep_uas": "uas", "dep_las": "las"}
        suffix = "_agreement" * (measure(run) == "agreement")
        meta["performance"] = {
            key + suffix: text[name] / 100 for key, name in names.items()
        }
    return meta


def source_meta(run: Run, scores: dict[str, Any]) -> dict[str, Any]:
    meta = build_meta(run, scores, scores)
    trained = f"self-trained from {run.source_lang!r}"
    meta["description"] = meta["description"].replace(trained, "trained on treebanks")
    meta["xling"]["scores"] = {"source": scores}
    return meta


def student_meta(
    run: Run, teacher: dict[str, Any], student: dict[str, Any]
) -> dict[str, Any]:
    meta = build_meta(run, teacher, student)
    meta["description"] = f"A fast student of xx_{meta['name']}. {meta['description']}"
    meta["name"] += "_fast"
    meta["xling"]["scores"] = {"teacher": teacher, "student": student}
    meta["xling"]["settings"]["student_pool"] = run.settings.student_pool
    return meta


def measure(run: Run) -> str:
    """A score against the sample's labels, which a model made, is not an accuracy."""
    return "agreement" if any(map(in_sample, run.inputs.test)) else "accuracy"
