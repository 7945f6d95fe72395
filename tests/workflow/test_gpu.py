import pytest
import spacy
from thinc.api import require_cpu
from thinc.util import has_cupy_gpu, has_torch_cuda_gpu

from spacy_xling.workflow.plan import Plan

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


@pytest.mark.skipif(HAS_GPU, reason="There is a GPU.")
def test_asking_for_a_gpu_that_is_not_there(quick, xling):
    for arguments in ("step", "data", *quick, "gpu=0"), ("parse", "model", "--gpu", 0):
        with pytest.raises(SystemExit, match="Cannot use GPU 0"):
            xling(*arguments)
