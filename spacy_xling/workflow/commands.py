"""The commands of project.yml. Each does what it needs of the earlier ones too."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

from wasabi import msg

from ..base.estimate import outlook
from ..base.stored import AUTO
from ..errors import XlingError
from ..evaluation.tables import score_table
from . import checks
from .assembly import Assembly
from .base.commands import BASE_COMMANDS, run_base_command
from .data.corrections import note_subtypes
from .distillation import Distillation
from .last_run import as_last_run, note_run
from .phrasing import Phrasing
from .plan import Plan
from .release import metadata, trials
from .release.comparison import comparison, phrase_comparison
from .release.packages import library_wheel, model_wheel
from .release.report import write_report
from .release.wheels import install_command
from .steps import cluster, pruning, scoring
from .store import Result
from .variables import check_runner, given_values


def run_command(name: str, assignments: Iterable[str]) -> None:
    if name not in (names := [*COMMANDS, *BASE_COMMANDS]):
        raise XlingError(
            f"There is no command {name!r}. The commands are: {', '.join(names)}."
        )
    # spaCy rewrites this after each command, and fails on one that a kill left empty.
    if (lock := Path("project.lock")).exists() and not lock.stat().st_size:
        lock.unlink(missing_ok=True)
    check_runner()
    assignments = list(assignments)
    if name in BASE_COMMANDS:
        return run_base_command(name, assignments)
    if name in ("evaluate-source", "package-source"):  # about the source alone
        assignments = [*assignments, "base=false", "base_path="]
        if given_values(assignments).get("encoder") == AUTO:
            assignments.append("encoder=")
    if name.endswith(("-source", "-plain", "-student")):  # which learn no phrases
        assignments = [*assignments, "phrases=", "phrases_test="]
    if name == "label" or name.endswith(("-plain", "-student")):
        assignments = as_last_run(assignments)
    COMMANDS[name](plan := Plan.of(assignments))
    if name in ("retrain", "package"):
        note_run(plan.target.lang, assignments)


def data(plan: Plan) -> None:
    """Making the plan has checked the settings and fetched the files."""
    shown = plan.settings.model_dump(include={"lang", "data", "strategy", "profile"})
    shown["starts from"] = plan.origin
    print(", ".join(f"{name}: {value}" for name, value in shown.items()))
    for source in metadata.sources(plan):
        print(f"{source['role']}: {source['name']} (licence: {source['license']})")
    for path in plan.target.test:
        print(f"test file: {path.name}")
    if warning := metadata.license_warning(plan):
        msg.warn(warning)
    if plan.settings.ray:
        with cluster.connected(plan.settings.ray) as ray:
            print(f"Ray: {ray.cluster_resources().get('CPU', 0):.0f} cores")


def convert(plan: Plan) -> None:
    """Reads every input, so that mistakes show before the long work starts."""
    _done(plan.pos_corpus, plan.target_trees)
    if not plan.settings.subtypes:
        note_subtypes(plan.target.sentences.trees, "subtypes=true")
    plan.encoder.loaded()
    _done(*plan.source_treebanks, plan.pool)
    if plan.settings.prune:
        pruning.check_pruning(plan.encoder, plan.pool)
    if plan.settings.bitext:
        checks.check_translations(plan)
    if phrasing := Phrasing.of(plan):
        _done(phrasing.treebank)
        checks.check_phrases(phrasing)
    checks.check_vocabulary(plan)
    if (confidence := plan.base_confidence) is not None:
        msg.info("What to expect", outlook(confidence, plan.settings.bitext))
    if plan.base and plan.source.treebanks:
        msg.warn(
            "The parser takes on the conventions of the `source` treebank, which can "
            "do more harm than good. With a `test` file, the run shows which it does."
        )


def train_parser(plan: Plan) -> None:
    _done(plan.source_parser)
    if phrasing := Phrasing.of(plan):
        _done(phrasing.parser(0))


def retrain(plan: Plan) -> None:
    for number in range(1, plan.settings.rounds + 1):
        _select(plan, number)
        _done(plan.tagger_after(number), plan.parser(number))
    if plan.target.trees:
        _done(*plan.finished.components)
    if phrasing := Phrasing.of(plan):
        _done(phrasing.finished)


def evaluate(plan: Plan) -> None:
    show_scores(plan)
    if phrasing := Phrasing.of(plan):
        print(phrase_comparison(phrasing))


def show_scores(plan: Plan) -> None:
    before, after = plan.scored(0), plan.scored(plan.settings.rounds)
    if plan.base and plan.source.treebanks and before.scores:
        alone = replace(plan, source=replace(plan.source, treebanks=())).scored(0)
        print(comparison(plan, {"base only": alone, f"{plan.origin} only": before}))
    print(comparison(plan, {f"{plan.origin} only": before, "Self-trained": after}))
    if plan.target.sentences.trees:
        print(trials.summary(plan))


def show_source_scores(plan: Plan) -> None:
    source = plan.source
    if not source.test:
        raise XlingError(f"data={plan.settings.data} has no test file for the source.")
    scored = scoring.source_scored(plan.store, plan.encoder, source, plan.source_parser)
    print(f"Scores on the test file ({source.langs[0]}), given words and UPOS")
    print(score_table(scored.scores))


def package(plan: Plan) -> None:
    before, whole = plan.scored(0), plan.final_scores
    shipped = scoring.scored(plan.store, plan.shipped)
    meta = metadata.build_meta(plan, before.scores, shipped.scores)
    if plan.shipped.pruned:
        meta["xling"]["settings"]["prune"] = plan.settings.prune
    parts = plan.shipped
    if phrasing := Phrasing.of(plan):
        parts = phrasing.added_to(parts)
        if phrasing.given.test_paths:
            scored = phrasing.scored(phrasing.finished)
            meta["xling"]["scores"]["phrases"] = scored.scores
    wheel = model_wheel(plan.store, parts, meta)
    report = write_report(plan)
    show_scores(plan)
    if plan.shipped.pruned and shipped.scores:
        print(comparison(plan, {"Whole": whole, "Pruned": shipped}))
    if phrasing:
        print(phrase_comparison(phrasing))
    print(f"Report: {report}")
    _hand_over(plan, wheel)


def package_source(plan: Plan) -> None:
    own = plan.for_source()
    scores = own.scored(0).scores
    wheel = model_wheel(own.store, own.assembly(0), metadata.source_meta(own, scores))
    if "test" in scores:
        print(f"Scores from the running text of the test file ({own.target.lang})")
        print(score_table(scores["test"]["text"]))
    _hand_over(own, wheel)


def label(plan: Plan) -> None:
    students = Distillation.of(plan)
    students.check()
    _done(students.labelled)


def train_student(plan: Plan, kind: str = "fast") -> None:
    student = getattr(Distillation.of(plan), kind)
    print(comparison(plan, _beside_teacher(plan, student)))


def package_student(plan: Plan, kind: str = "fast") -> None:
    students = Distillation.of(plan)
    student = getattr(students, kind)
    columns = _beside_teacher(plan, student)
    scores = (scored.scores for scored in columns.values())
    describe = metadata.student_meta if kind == "fast" else metadata.plain_meta
    meta = describe(replace(plan, encoder=students.encoder), *scores)
    wheel = model_wheel(plan.store, student, meta)
    print(comparison(plan, columns))
    _hand_over(plan, wheel)


def _beside_teacher(plan: Plan, student: Assembly) -> dict[str, scoring.Scored]:
    return {
        "Teacher": plan.final_scores,
        "Student": scoring.scored(plan.store, student),
    }


def _hand_over(plan: Plan, wheel: Path) -> None:
    library = library_wheel(plan.store)
    if warning := metadata.license_warning(plan):
        msg.warn(warning)
    if metadata.is_sample(plan):
        msg.warn(metadata.sample_notice(plan))
    print(f"To install it: {install_command(library, wheel)}")
    print(f"Wheel: {wheel}")


def _select(plan: Plan, number: int) -> None:
    if plan.judged and number == 1:
        trust = plan.judged.trust
        msg.info(
            f"The parser's encoder finds {trust.known:.0%} of the links between words. "
            f"So the trust in the parser's own trees is {trust.trees:.0%}. That in the "
            f"aligner's encoder is {trust.aligner:.0%}."
        )
    chosen, pool = plan.selected(number), plan.pool
    selected, all_of = (corpus.words / corpus.sentences for corpus in (chosen, pool))
    msg.good(
        f"Round {number}: {plan.settings.strategy} selected {chosen.sentences:,} of "
        f"{pool.sentences:,} sentences, of {selected:.1f} words on average "
        f"(the pool has {all_of:.1f})."
    )


def _done(*results: Result | None) -> None:
    for result in filter(None, results):
        msg.good(f"Up to date: {result.folder}")


COMMANDS: dict[str, Callable[[Plan], None]] = {
    "data": data,
    "convert": convert,
    "train-tagger": lambda plan: _done(plan.tagger, plan.morphology),
    "train-parser": train_parser,
    "annotate": lambda plan: _done(plan.annotated(1)),
    "select": lambda plan: _select(plan, 1),
    "retrain": retrain,
    "evaluate": evaluate,
    "evaluate-source": show_source_scores,
    "report": lambda plan: print(f"Report: {write_report(plan)}"),
    "package": package,
    "package-source": package_source,
    "label": label,
    "train-plain": partial(train_student, kind="plain"),
    "package-plain": partial(package_student, kind="plain"),
    "train-student": train_student,
    "package-student": package_student,
}
