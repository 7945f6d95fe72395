import gzip
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from spacy_xling import XlingError
from spacy_xling.workflow.commands import run_command
from spacy_xling.workflow.data.catalogue import EUROPARL
from spacy_xling.workflow.plan import Plan
from spacy_xling.workflow.release.metadata import sources

from ... import toy

RAW = gzip.compress(b"Wir warten am alten Steg.\n")


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        body = RAW if self.path.endswith(".gz") else toy.conllu("a/X/0/root").encode()
        if "README" in self.path:
            body = b"Genre: news\nLicense: CC BY 4.0\n"
        fault = self.server.fault if self.server.faulty in self.path else None
        self.send_response({"missing": 404, "busy": 503}.get(fault, 200))
        body = b"<html>Sign in</html>" if fault == "portal" else body
        self.send_header("Content-Length", str(len(body) + (fault == "cut off")))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def server(project):
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked, server.faulty, server.fault = [], "de_gsd", None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(server, *variables):
    url = f"http://127.0.0.1:{server.server_port}"
    return Plan.of(
        [
            "data=download",
            "base=false",
            f"ud_url={url}/ud",
            f"europarl_url={url}/v8",
            *variables,
        ]
    )


def test_it_asks_for_pinned_files_once(server):
    plan = fetch(server)
    fetch(server)
    assert server.asked == [
        "/ud/UD_English-EWT/r2.2/en_ewt-ud-train.conllu",
        "/ud/UD_English-EWT/r2.2/en_ewt-ud-dev.conllu",
        "/ud/UD_English-EWT/r2.2/en_ewt-ud-test.conllu",
        "/ud/UD_German-GSD/r2.2/de_gsd-ud-dev.conllu",
        "/ud/UD_German-GSD/r2.2/de_gsd-ud-test.conllu",
        "/v8/de.txt.gz",
    ]
    assert list(plan.target.raw_lines()) == ["Wir warten am alten Steg."]


@pytest.mark.parametrize("release, has_dev", [("r2.13", False), ("r2.14", True)])
def test_a_dev_file_is_fetched_from_the_release_that_added_it(server, release, has_dev):
    fetch(server, "lang=sl", f"ud_release={release}")
    assert any("sl_sst-ud-dev" in path for path in server.asked) == has_dev


def test_all_eleven_languages(server):
    found = {lang: fetch(server, f"lang={lang}").target for lang in EUROPARL}
    assert len(found) == 11
    assert all(each.dev and each.test and each.raw.paths for each in found.values())
    assert (len(found["sl"].dev), len(found["sl"].test)) == (1, 2)
    assert "/ud/UD_Polish-PDB/r2.2/pl_sz-ud-test.conllu" in server.asked


def test_another_release_has_its_own_licences(server):
    licenses = [
        source["license"] for source in sources(fetch(server, "ud_release=r2.10"))
    ]
    assert licenses[:2] == ["CC BY 4.0", "CC BY 4.0"]
    assert "/ud/UD_German-GSD/r2.10/de_gsd-ud-dev.conllu" in server.asked


@pytest.mark.parametrize("fault", ["missing", "cut off", "portal"])
def test_a_failure_names_the_other_choices_and_leaves_no_file(server, project, fault):
    server.fault = fault
    with pytest.raises(XlingError, match="de_gsd-ud-dev.*data=FOLDER.*data=sample"):
        fetch(server)
    assert not list(project.glob("downloads/**/*de_gsd*"))
    server.fault = None
    assert fetch(server).target.dev


def test_a_treebank_that_the_release_lacks_is_left_out_and_asked_for_once(server):
    server.faulty, server.fault = "Portuguese-GSD", "missing"
    for _ in range(2):
        server.asked.clear()
        with pytest.warns(UserWarning, match="Left out pt_gsd-ud-dev.*r2.12 has no"):
            target = fetch(server, "lang=pt", "ud_release=r2.12").target
        assert [path.name for path in target.dev] == ["pt_bosque-ud-dev.conllu"]
    assert not server.asked


def test_a_release_that_is_not_there_yet_is_asked_for_again(server):
    server.faulty, server.fault = "r2.99", "missing"
    with (
        pytest.warns(UserWarning, match="UD r2.99 has no such file"),
        pytest.raises(XlingError, match="no training treebank"),
    ):
        fetch(server, "ud_release=r2.99")
    server.fault = None
    assert fetch(server, "ud_release=r2.99").target.dev


def test_a_busy_server_is_not_taken_for_a_missing_treebank(server):
    server.fault = "busy"
    with pytest.raises(XlingError, match="503.*Try again"):
        fetch(server, "ud_release=r2.12")


@pytest.mark.parametrize("fault", ["missing", "busy", "cut off", "portal"])
def test_the_next_run_fetches_a_readme_that_failed(server, fault):
    server.faulty, server.fault = "PDB/r2.10/README", fault
    with pytest.warns(UserWarning, match="licence of UD_Polish-PDB may be stricter"):
        fetch(server, "lang=pl", "ud_release=r2.10")
    server.fault = None
    found = sources(fetch(server, "lang=pl", "ud_release=r2.10"))
    assert [s["license"] for s in found if "pl_pdb" in s["name"]] == ["CC BY 4.0"]


def test_a_release_with_other_file_names_is_refused_by_name(server):
    with pytest.raises(XlingError, match="files of r2.1 have other names"):
        fetch(server, "ud_release=r2.1")
    assert not server.asked


def test_the_base_needs_no_source_treebank(server):
    assert fetch(server, "base=true").origin == "base"
    assert server.asked and not any("English" in path for path in server.asked)


def test_the_workflow_base_fetches_the_files_of_its_recipe(server, encoder):
    recipe = Path("configs/base.yml")
    listed = recipe.read_text().partition("  UD_Chinese")[0]
    recipe.write_text(listed)
    url = f"ud_url=http://127.0.0.1:{server.server_port}"
    run_command("package-base", ["data=download", url, f"encoder={encoder}", "steps=1"])
    assert server.asked[:2] == [
        "/UD_Arabic-PUD/r2.16/ar_pud-ud-test.conllu",
        "/UD_Arabic-PUD/r2.16/README.md",
    ]
    (credits,) = Path("bases").glob("*/CREDITS.md")
    assert "- UD_Armenian-ArmTDP (CC BY 4.0)" in credits.read_text()
