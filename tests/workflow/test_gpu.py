from pathlib import Path

import pytest
import spacy
from thinc.api import require_cpu
from thinc.util import has_cupy_gpu, has_torch_cuda_gpu

from spacy_xling.workflow.commands import run_command
from spacy_xling.workflow.distillation import Distillation
from spacy_xling.workflow.phrasing import Phrasing
from spacy_xling.workflow.plan import Plan

from .. import toy
from ..util import analysis, assert_valid

HAS_GPU = has_cupy_gpu and has_torch_cuda_gpu
TEXT = "Wir warten im Boje. Die Möwe sehen die Fähre."

pytestmark = pytest.mark.usefixtures("project")
needs_gpu = pytest.mark.skipif(not HAS_GPU, reason="There is no GPU with CuPy.")


@pytest.fixture(autouse=True)
def back_to_the_cpu():
    yield
    require_cpu()


@needs_gpu
def test_a_run_on_a_gpu_keeps_features_there_and_loads_on_a_cpu(quick):
    nlp = Plan.of([*quick, "gpu=0"]).assembly(1).whole()
    words = nlp(TEXT, disable=["xling_tokens"])
    assert type(words.tensor).__module__.startswith("cupy")
    assert_valid(nlp(TEXT), TEXT)
    nlp.to_disk("model")
    require_cpu()
    assert_valid(spacy.load("model")(TEXT), TEXT)


@needs_gpu
def test_a_gpu_gives_the_parse_of_a_cpu(nlp, model):
    expected = analysis(nlp(TEXT))
    spacy.require_gpu()
    assert analysis(spacy.load(model)(TEXT)) == expected


@needs_gpu
@pytest.mark.parametrize("kind", ["fast", "plain"])
def test_a_student_from_a_gpu_parses_alike_on_a_cpu(quick, kind):
    variables = [*quick, "gpu=0", "student_pool=50", "steps=30"]
    nlp = getattr(Distillation.of(Plan.of(variables)), kind).whole()
    expected = analysis(nlp(TEXT))
    nlp.to_disk("model")
    require_cpu()
    assert analysis(spacy.load("model")(TEXT)) == expected


@needs_gpu
@pytest.mark.usefixtures("shipped")
@pytest.mark.parametrize("bitext", [False, True])
def test_a_run_from_the_base_gives_a_wheel(weights, bitext):
    texts = [toy.text_of(sentence) for sentence in toy.sentences("de")[:130]]
    Path("raw.txt").write_text("".join(f"{t}\t" * bitext + f"{t}\n" for t in texts))
    variables = ["lang=qaa", "raw=raw.txt", f"bitext={bitext}", f"weights={weights}"]
    run_command("package", [*variables, "steps=2", "batch_size=80", "gpu=0"])
    assert list(Path("packages").glob("xx_xling_qaa-*.whl"))


@needs_gpu
def test_the_commands_give_the_results_of_a_cpu(xling, model, weights):
    Path("text.txt").write_text(f"{TEXT}\n")
    results = []
    for gpu in -1, 0:
        rows = xling("parse", model, "text.txt", "--gpu", gpu).splitlines()
        pair = model, model, "text.txt", "text.txt", "--weights", weights
        xling("align", *pair, "-o", f"pairs{gpu}", "--gpu", gpu)
        links = Path(f"pairs{gpu}/links.txt").read_text()
        results.append(([row.split("\t")[:8] for row in rows], links))
    assert results[0] == results[1]


@needs_gpu
def test_a_span_parser_from_a_gpu_parses_alike_on_a_cpu(quick, data):
    plan = Plan.of([*quick, "gpu=0", "steps=30", f"phrases={data}/phrases/en.mrg"])
    nlp = Phrasing.of(plan).added_to(plan.assembly(0)).whole()
    expected = [sentence._.parse_string for sentence in nlp(TEXT).sents]
    nlp.to_disk("model")
    require_cpu()
    assert [s._.parse_string for s in spacy.load("model")(TEXT).sents] == expected


@needs_gpu
def test_tuning(xling, model):
    trees = "".join(toy.sentences("de")[:200]).replace("\tnsubj\t", "\tclf\t")
    Path("trees.conllu").write_text(trees)
    xling("tune", model, "trees.conllu", "-o", "tuned", "--gpu", 0)
    require_cpu()
    assert spacy.load("tuned")("Die Möwe sehen die Fähre.")[1].dep_ == "clf"


@pytest.mark.skipif(HAS_GPU, reason="There is a GPU.")
def test_asking_for_a_gpu_that_is_not_there(quick, xling):
    for arguments in ("step", "data", *quick, "gpu=0"), ("parse", "model", "--gpu", 0):
        with pytest.raises(SystemExit, match="Cannot use GPU 0"):
            xling(*arguments)
