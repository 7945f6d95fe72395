import signal
import subprocess
import sys
import time

import pytest

from spacy_xling.files import atomic, move_beside
from spacy_xling.scratch import scratch_folder


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize("name", ["SIGTERM", "SIGKILL"])
def test_a_stopped_command_leaves_nothing_past_the_next_run(tmp_path, model, name):
    command = [sys.executable, "-m", "spacy_xling", "parse", model, "-o", "out.conllu"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"Wir warten.\n" * 2000)
        process.stdin.flush()
        while not list(tmp_path.glob(".*/out.conllu")):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(getattr(signal, name))
        assert process.wait()
    assert bool(names(tmp_path)) == (name == "SIGKILL")
    with atomic(tmp_path / "next") as draft:
        draft.touch()
    assert names(tmp_path) == ["next"]


def test_the_folders_of_running_processes_and_of_users_stay(tmp_path):
    (mine := tmp_path / ".xling-notes").mkdir()
    with scratch_folder(tmp_path) as first, scratch_folder(tmp_path) as second:
        assert set(tmp_path.iterdir()) == {mine, first, second}
    assert list(tmp_path.iterdir()) == [mine]


def test_a_folder_takes_another_name_if_its_own_is_in_use(tmp_path):
    (tmp_path / "out").mkdir()
    for expected in "out", "out-2", "out-3":
        (draft := tmp_path / "draft").mkdir()
        (draft / expected).touch()
        assert names(move_beside(draft, tmp_path / "out")) == [expected]
    assert names(tmp_path) == ["out", "out-2", "out-3"]
