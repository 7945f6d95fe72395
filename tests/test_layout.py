"""The rules of docs/development.md on how the source is laid out."""

import ast
import re
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# A package imports only from those before it, and from the modules at the top.
LAYERS = (
    "structures formats encoder models base pipeline training evaluation tuning "
    "bitext workflow cli"
)
SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path.read_text("utf-8")
    for path in (ROOT / "spacy_xling").rglob("*.py")
}


@pytest.fixture(scope="module")
def imports():
    """Each module's imports of our modules, wherever they stand in it."""
    found = {name: set() for name in SOURCES}
    for name, source in SOURCES.items():
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom):
                relative = "." * node.level + (node.module or "")
                module = resolve_name(relative, name.rpartition(".")[0])
                found[name] |= {_home(module, alias.name) for alias in node.names}
            elif isinstance(node, ast.Import):
                found[name] |= {_home(alias.name, "") for alias in node.names}
        found[name] -= {None}
    return found


def _home(module, name):
    """A name that is no module comes from the module, or from its `__init__`."""
    places = (
        f"{module}.{name}",
        f"{module}.{name}.__init__",
        module,
        f"{module}.__init__",
    )
    return next((place for place in places if place in SOURCES), None)


def test_a_name_from_a_package_counts_as_an_import_of_it():
    assert _home("spacy_xling", "XlingError") == "spacy_xling.__init__"
    assert _home("spacy_xling", "extensions") == "spacy_xling.extensions"


def test_imports_flow_one_way(imports):
    order = [*LAYERS.split(), "__main__", "__init__"]  # the last has `load`
    ranks = {name: rank for rank, name in enumerate(order)}

    def rank(module):
        return ranks.get(module.split(".")[1], -1)

    packages = {name.split(".")[1] for name in SOURCES if name.count(".") > 1}
    assert packages == set(LAYERS.split())
    assert not [(a, b) for a in imports for b in imports[a] if rank(b) > rank(a)]


def test_no_modules_import_each_other(imports):
    assert len(list(TopologicalSorter(imports).static_order())) == len(SOURCES)


def test_one_module_has_torchs_private_operators():
    users = [
        n for n, text in SOURCES.items() if re.search(r"torch\.(ops\b|_[^_])", text)
    ]
    assert users == ["spacy_xling.encoder.backends.operators"]
