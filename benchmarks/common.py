"""What the benchmarks beside the peers share."""

import subprocess
import venv
from pathlib import Path

from spacy_xling.formats.conllu import read_conllu

HERE = Path(__file__).parent
MBERT = "google-bert/bert-base-multilingual-cased"
PEERS = HERE / ".venv"
# Hides AVX-512, and with it the bfloat16 and int8 instructions, from every library.
MASK = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
}


def environment(threads, mask=False):
    variables = {
        "OMP_NUM_THREADS": str(threads),
        "TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD": "1",  # SuPar's models are pickles
        "TRANSFORMERS_VERBOSITY": "error",
        "HF_HUB_DISABLE_PROGRESS_BARS": "1",
        "TQDM_DISABLE": "1",
        "PYTHONWARNINGS": "ignore",
    }
    return variables | MASK if mask else variables


def peers_python(folder):
    """The interpreter of the peers' environment, which is made if need be."""
    python = folder / "bin/python"
    if not python.exists():
        venv.create(folder, with_pip=True)
    files = "-c", HERE.parent / "constraints.txt", "-r", HERE / "peers.txt"
    subprocess.run([python, "-m", "pip", "install", "--quiet", *files], check=True)
    return python


def read_rows(treebank):
    return [
        [(word.form, word.upos, int(word.head), word.deprel) for word in sentence.words]
        for sentence in read_conllu(treebank)
    ]
