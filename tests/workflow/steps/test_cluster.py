"""Annotation on a real Ray cluster of two nodes, on loopback."""

import os
import shutil
import signal
import subprocess
import sys

import pytest

from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.steps import annotation, pool

from ...util import analysis

pytestmark = pytest.mark.usefixtures("started")


@pytest.fixture
def address(monkeypatch):
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # so loopback alone
    monkeypatch.setenv("RAY_worker_niceness", "0")  # or a busy machine starves them
    nodes = pytest.importorskip("ray.cluster_utils").Cluster()
    options = {"num_cpus": 1, "object_store_memory": 2**28, "include_dashboard": False}
    try:
        for _ in range(2):
            nodes.add_node(node_ip_address="127.0.0.1", **options)
        yield nodes.address
    finally:
        nodes.shutdown()


def workers():
    from ray._private.state import actors

    return [
        actor
        for actor in actors().values()
        if "Worker" in actor["ActorClassName"] and actor["State"] == "ALIVE"
    ]


def test_two_nodes_select_the_same_though_a_worker_is_killed(
    quick, address, monkeypatch
):
    monkeypatch.setattr(pool, "SHARD_SENTENCES", 2)
    here = Plan.of(quick)
    expected = list(map(analysis, here.selected(1).docs()))
    for step in here.selected(1), here.annotated(1):
        shutil.rmtree(step.folder)

    annotate_on_ray, seen = annotation.annotate_on_ray, {}

    def with_a_kill(*arguments):
        for done, result in enumerate(annotate_on_ray(*arguments)):
            if not seen and len(alive := workers()) == 2:
                seen.update(done=done, nodes={a["Address"]["NodeID"] for a in alive})
                os.kill(alive[0]["Pid"], signal.SIGKILL)
            yield result

    monkeypatch.setattr(annotation, "annotate_on_ray", with_a_kill)
    step = Plan.of([*quick, f"ray={address}"]).selected(1)
    assert list(map(analysis, step.docs())) == expected
    assert len(seen["nodes"]) == 2 and seen["done"] < 30  # of 40 shards


def test_nothing_imports_ray_unless_it_is_asked_for(quick, xling, monkeypatch):
    script = (
        "import sys; from spacy_xling.workflow.commands import run_command;"
        "run_command('annotate', sys.argv[1:]);"
        "sys.exit('ray' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, *quick], check=True)
    monkeypatch.setitem(sys.modules, "ray.data", None)
    with pytest.raises(SystemExit, match="needs the extra"):
        xling("step", "data", *quick, "ray=local")
