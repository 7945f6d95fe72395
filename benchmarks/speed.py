"""From running text to trees, beside other parsers. Linux only.

    python benchmarks/speed.py de_gsd-ud-test.conllu xx_xling_de_fast --peer cnn

All get the treebank's text and the same threads, and take turns, a block at a time.
None sees a block twice, so their caches of words start cold. Each peer first tries its
batch settings, and keeps the fastest. With --no-tune it keeps the first, its default.
"""

import statistics
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import typer
from common import MBERT, PEERS, environment, peers_python, read_rows
from peers import Cnn, Stock, Supar, Udpipe
from spacy.util import minibatch
from wasabi import table
from worker import Worker

from spacy_xling.formats.conllu import read_conllu

BLOCK = 250  # sentences
LATENCY_SENTENCES = 30
SYSTEMS = {peer.__name__.lower(): peer for peer in (Cnn, Udpipe, Stock, Supar)}
LEMMAS, FEATURES = "trainable_lemmatizer", "morphologizer"


@dataclass
class Entry:
    name: str
    worker: Worker
    folder: Path
    setting: tuple | None = None  # a peer's
    has_encoder: bool = False  # a frozen one of ours
    seconds: float = 0.0
    ideal_seconds: float = 0.0
    heads: list[int] = field(default_factory=list)
    latencies: list[float] = field(default_factory=list)

    def __post_init__(self):
        self.time({"texts": ["Hello."], "words": [["Hello", "."]]})
        self.start_seconds = self.worker.start_seconds + self.worker.seconds

    def time(self, block):
        self.worker.call("parse", block, self.setting)
        return self.worker.seconds


def as_block(sentences, in_a_doc):
    return {
        "texts": [
            " ".join(s.text for s in doc) for doc in minibatch(sentences, in_a_doc)
        ],
        "words": [[word.form for word in sentence.words] for sentence in sentences],
    }


def start_ours(model, variables):
    """Whole, and without what its peers lack."""

    def start(*disable):
        arguments = {"model": model, "disable": disable}
        worker = Worker(sys.executable, "ours.Pipeline", variables, **arguments)
        precision, folder = worker.call("describe")
        name = ", ".join(filter(None, [Path(model).name, precision]))
        name += "".join(f" -{component}" for component in disable)
        return Entry(name, worker, Path(folder), has_encoder=bool(precision))

    whole = start()
    return [whole, start(LEMMAS, *[FEATURES] * whole.has_encoder)]


def start_peer(python, name, rows, samples, variables, tune, **build):
    peer, folder = SYSTEMS[name], Path(build["folder"])
    builder = Worker(python, "peers.Builder", variables, **build)
    builder.call(name, rows)
    builder.close()

    def start():
        system, model = f"peers.{peer.__name__}", str(folder / "model")
        return Worker(python, system, variables, model=model)

    best = peer.SETTINGS[0]
    if tune:  # in a process apart, or it would count towards peak memory
        worker, seconds = start(), {}
        for setting in [best, *peer.SETTINGS]:  # the first pass fills its caches
            worker.call("parse", samples, setting)
            seconds[setting] = worker.seconds
        worker.close()
        best = min(seconds, key=seconds.get)
    encoder = f", {Path(build['encoder']).name}" if peer.HAS_TRANSFORMER else ""
    return Entry(f"{name} {best}{encoder}", start(), folder, best)


def report(entries, rows):
    words = [row for sentence in rows for row in sentence]
    scored = [i for i, row in enumerate(words) if row[1] != "PUNCT"]
    fastest_peer = min(entry.seconds for entry in entries if entry.setting)
    lines = []
    for entry in entries:
        size = sum(p.stat().st_size for p in entry.folder.rglob("*") if p.is_file())
        uas = "-"
        if entry.heads:
            right = sum(entry.heads[i] == words[i][2] for i in scored)
            uas = f"{100 * right / len(scored):.2f}"
        lines.append(
            [
                entry.name,
                f"{len(words) / entry.seconds:,.0f}",
                f"{fastest_peer / entry.seconds:.2f}",
                f"{1000 * statistics.median(entry.latencies):.1f}",
                f"{entry.start_seconds:.1f}",
                f"{entry.worker.peak_mib:,.0f}",
                f"{size / 1e6:,.0f}",
                uas,
                f"{entry.ideal_seconds / entry.seconds:.0%}" * entry.has_encoder or "-",
            ]
        )
    header = "System,Words/s,Ratio,Latency ms,Start s,Peak MiB,Disk MB,UAS,Matrix share"
    print(table(lines, header=header.split(","), divider=True, max_col=70))


def main(
    treebank: Path,
    models: list[str],
    peer: Annotated[list[str], typer.Option(help=f"Of {[*SYSTEMS]}.")] = (*SYSTEMS,),
    encoder: Annotated[str, typer.Option(help="For the peers.")] = MBERT,
    threads: int = 2,
    sentences: Annotated[int, typer.Option(help="In each text.")] = 10,
    mask: Annotated[bool, typer.Option(help="Hide bfloat16 and int8.")] = False,
    tune: Annotated[bool, typer.Option(help="Try the peers' batch settings.")] = True,
    every: Annotated[int, typer.Option(help="Take each n-th sentence.")] = 1,
    peers: Annotated[Path, typer.Option(help="Their environment.")] = PEERS,
):
    gold, rows = list(read_conllu(treebank))[::every], read_rows(treebank)[::every]
    blocks = [as_block(some, sentences) for some in minibatch(gold, BLOCK)]
    python, variables = peers_python(peers), environment(threads, mask)
    build = {"treebank": str(treebank), "encoder": encoder}
    build["lang"] = treebank.name.partition("_")[0]
    with tempfile.TemporaryDirectory() as scratch:
        entries = [entry for model in models for entry in start_ours(model, variables)]
        for name in peer:
            build["folder"] = tempfile.mkdtemp(dir=scratch)
            arguments = python, name, rows, blocks[0], variables, tune
            entries.append(start_peer(*arguments, **build))
        for block in blocks:
            for entry in entries:
                entry.seconds += entry.time(block)
                if entry.has_encoder:
                    ideal = entry.worker.call("ideal_seconds", block["words"])
                    entry.ideal_seconds += ideal
        for entry in entries:
            for sentence in gold[:: max(len(gold) // LATENCY_SENTENCES, 1)]:
                entry.latencies.append(entry.time(as_block([sentence], 1)))
            for block in blocks if not entry.setting else ():
                entry.heads += entry.worker.call("heads", block["words"])
            entry.worker.close()
        report(entries, rows)


if __name__ == "__main__":
    typer.run(main)
