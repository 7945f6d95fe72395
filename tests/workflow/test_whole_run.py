"""From spacy_xling's wheel to a model's, as a user without a checkout does it."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

from spacy_xling import __version__

from .. import tiny

ROOT = Path(__file__).parents[2]
APPLICATION = """
import json, spacy
nlp = spacy.load("xx_xling_de")
doc = nlp("Die Fähre legt später ab. Wir warten.")
import spacy_xling
assert "<svg" in spacy.displacy.render(doc)
print(json.dumps({
    "meta": nlp.meta,
    "library": spacy_xling.__file__,
    "sentences": [[s.text, s.root.dep_, all(t.pos_ for t in s)] for s in doc.sents],
}))
"""


def python(*arguments, cwd, site=None):
    """With `site`, the packages there hide those installed for the tests."""
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "OMP_NUM_THREADS": "1"}
    environment |= {"HF_HOME": str(cwd / "no-models"), "PYTHONPATH": str(site or "")}
    command = [sys.executable, *map(str, arguments)]
    result = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def install(site, *packages):
    options = "--no-deps", "--no-index", "--no-build-isolation", "--target", site
    python("-m", "pip", "install", *options, *packages, cwd=site.parent)
    return site


def test_the_whole_workflow_on_the_sample(tmp_path, encoder):
    python("-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT, cwd=tmp_path)
    site = install(tmp_path / "site", *tmp_path.glob("*.whl"))
    assert len(list(site.glob("spacy_xling/base/weights/*/*/model"))) == 4
    python(
        "-m",
        "spacy_xling",
        "init",
        "it's mine",
        "--lang",
        "de",
        cwd=tmp_path,
        site=site,
    )
    project = tmp_path / "it's mine"
    tiny.shrink_networks(project)
    (project / "the ä encoder's").symlink_to(encoder)
    variables = (
        "--vars.encoder",
        "the ä encoder's",
        "--vars.steps",
        2,
        "--vars.rounds",
        1,
    )
    output = python(
        "-m",
        "spacy",
        "project",
        "run",
        "selftrain",
        ".",
        *variables,
        cwd=project,
        site=site,
    )

    wheel = "packages/xx_xling_de-0.0.0+sample-py3-none-any.whl"
    ending = " ".join(output.splitlines()[-30:])
    assert output.splitlines()[-1] == f"Wheel: {wheel}"
    assert (
        "Agreement with the sample's" in ending and "This is a sample model" in ending
    )
    with zipfile.ZipFile(project / wheel) as archive:
        metadata = archive.read("xx_xling_de-0.0.0+sample.dist-info/METADATA").decode()
    assert f"Requires-Dist: spacy_xling>={__version__}\n" in metadata

    site = install(tmp_path / "application", *project.glob("packages/*.whl"))
    result = json.loads(python("-c", APPLICATION, cwd=tmp_path, site=site))
    assert Path(result["library"]).is_relative_to(site)
    assert result["sentences"] == [
        ["Die Fähre legt später ab.", "ROOT", True],
        ["Wir warten.", "ROOT", True],
    ]
    meta = result["meta"]
    assert "data=download" in meta["description"]
    assert (meta["xling"]["measure"], meta["xling"]["settings"]["steps"]) == (
        "agreement",
        2,
    )
    assert str(tmp_path) not in json.dumps(meta)
