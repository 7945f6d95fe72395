import inspect
import io
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from spacy.training import Example

from spacy_xling.formats.conllu import parse_conllu
from spacy_xling.formats.conllu_docs import sentence_to_doc
from spacy_xling.structures.trees import is_tree
from spacy_xling.training.readers import unannotated

BIN = Path(sys.executable).parent


def parse(text):
    lines = ((n, line.rstrip("\n")) for n, line in enumerate(io.StringIO(text), 1))
    return list(parse_conllu("text", lines, check_trees=True))


def examples_of(nlp, sentences, keep_pos=True, **user_data):
    examples = []
    for sentence in parse("".join(sentences)):
        reference = sentence_to_doc(nlp.vocab, sentence)
        reference.user_data.update(user_data)
        examples.append(Example(unannotated(reference, keep_pos), reference))
    return examples


def analysis(doc):
    """What must not change with batching, reloading or the process."""
    return [(t.text, t.pos_, t.head.i, t.dep_, t.lemma_, str(t.morph)) for t in doc]


def assert_valid(doc, text):
    assert doc.text == text
    assert doc.tensor.size == 0
    for sentence in doc.sents:
        heads = [0 if t.head == t else t.head.i - sentence.start + 1 for t in sentence]
        assert is_tree(heads)
        assert [t for t in sentence if t.dep_ == "ROOT"] == [sentence.root]
        words = [word for token in sentence for word in token._.words]
        assert not text.strip() or is_tree([word["head"] for word in words])
    for token in doc:
        assert not token.head.is_space or not text.strip()
        assert all(0 <= token._.get(f"{x}_prob") <= 1 for x in ("head", "dep", "pos"))


def assert_passes_validator(path):
    command = [BIN / "udvalidate", "--lang", "ud", "--level", "2", path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def calls_of(monkeypatch, owner, name):
    """A list that gets the positional arguments of every later call of a function."""
    calls, function = [], getattr(owner, name)

    def recorded(*arguments, **options):
        calls.append(arguments)
        return function(*arguments, **options)

    monkeypatch.setattr(owner, name, recorded)
    return calls


@contextmanager
def low_recursion_limit(frames):
    """Only so many more than there are now."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(len(inspect.stack(0)) + frames)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
