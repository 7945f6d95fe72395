"""The encoder alone in int8, through other run times and through ours.

    pip install onnx onnxruntime onnxscript openvino nncf torchao
    python benchmarks/runtimes.py de_gsd-ud-dev.conllu

Each uses its standard quantisation, on batches of sentences of one length, so without
padding. The error is that of the last layer, as a share of its standard deviation.
"""

import copy
import tempfile
import time
from itertools import groupby
from pathlib import Path

import torch
import transformers
import typer

from spacy_xling.encoder.frozen import FrozenTransformer
from spacy_xling.formats.conllu import read_conllu

LAYERS = 10
THREADS = 2


class LastLayer(torch.nn.Module):
    def __init__(self, model):
        super().__init__()
        self.model = model

    def forward(self, ids):
        return self.model(ids).last_hidden_state


def export(model, example, path):
    axes = {"ids": {0: "batch", 1: "length"}}
    torch.onnx.export(
        model, (example,), path, input_names=["ids"], dynamic_axes=axes, dynamo=False
    )
    return path


def onnx_runtime(path):
    import onnxruntime
    from onnxruntime.quantization import quantize_dynamic

    small = path.with_stem("int8")
    quantize_dynamic(path, small, op_types_to_quantize=["MatMul"], per_channel=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = THREADS
    session = onnxruntime.InferenceSession(small, options)
    return lambda ids: torch.tensor(session.run(None, {"ids": ids.numpy()})[0])


def open_vino(path, batches):
    import nncf
    import openvino

    core = openvino.Core()
    model = nncf.quantize(
        core.read_model(path),
        nncf.Dataset([ids.numpy() for ids in batches[::4]]),
        model_type=nncf.ModelType.TRANSFORMER,
        ignored_scope=nncf.IgnoredScope(types=["Gather"]),  # or it fails to compile
    )
    compiled = core.compile_model(model, "CPU", {"INFERENCE_NUM_THREADS": THREADS})
    return lambda ids: torch.tensor(compiled(ids.numpy())[0])


def torch_ao(model):
    from torchao.quantization import Int8DynamicActivationInt8WeightConfig, quantize_

    model = copy.deepcopy(model)
    quantize_(model, Int8DynamicActivationInt8WeightConfig())
    return model


def ours(encoder, precision):
    runner = FrozenTransformer(encoder, [LAYERS], precision).initialize()._runner()

    def run(ids):
        *_, last = runner(ids.flatten(), [ids.shape[1]] * len(ids))
        return last[: ids.numel()]

    return run


@torch.no_grad()
def main(
    treebank: Path, encoder: str = "FacebookAI/xlm-roberta-base", pieces: int = 16
):
    """On the sentences of `pieces` to twice as many pieces."""
    torch.set_num_threads(THREADS)
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    texts = [sentence.text for sentence in read_conllu(treebank)]
    inputs = [i for i in tokenizer(texts).input_ids if pieces <= len(i) < 2 * pieces]
    batches = [torch.tensor([*g]) for _, g in groupby(sorted(inputs, key=len), key=len)]
    model = transformers.AutoModel.from_pretrained(
        encoder, num_hidden_layers=LAYERS, add_pooling_layer=False
    )
    model = LastLayer(model).eval()
    with tempfile.TemporaryDirectory() as folder:
        path = export(model, batches[0], Path(folder) / "float.onnx")
        systems = {
            "transformers, float32": model,
            "ONNX Runtime": onnx_runtime(path),
            "OpenVINO": open_vino(path, batches),
            "torchao": torch_ao(model),
            "ours, float32": ours(encoder, "float32"),
            "ours, in integers": ours(encoder, "auto"),
        }
    seconds, outputs = dict.fromkeys(systems, 0.0), {name: [] for name in systems}
    for ids in batches:
        for name, run in systems.items():
            time.sleep(0.2)  # for the threads of the one before to stop spinning
            start = time.perf_counter()
            outputs[name].append(run(ids).view(ids.numel(), -1))
            seconds[name] += time.perf_counter() - start
    exact = torch.cat(outputs["transformers, float32"])
    for name, parts in outputs.items():
        error = (
            (torch.cat(parts) - exact).square().mean() / exact.var(0).mean()
        ).sqrt()
        print(f"{name}: {len(exact) / seconds[name]:,.0f} pieces a second, {error:.0%}")


if __name__ == "__main__":
    typer.run(main)
