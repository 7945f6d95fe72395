import stat

import pytest

from spacy_xling.files import atomic


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("old", [0o600, 0o640, 0o444, 0o775])
def test_a_replaced_file_keeps_its_mode_and_its_draft_is_private(tmp_path, old):
    (path := tmp_path / "file").touch()
    path.chmod(old)
    with atomic(path) as scratch:
        scratch.write_text("new")
        assert mode(scratch.parent) == 0o700
    assert (path.read_text(), mode(path)) == ("new", old)


def test_a_new_file_has_the_usual_mode(tmp_path):
    (tmp_path / "usual").touch()
    with atomic(tmp_path / "file") as scratch:
        scratch.write_text("new")
    assert mode(tmp_path / "file") == mode(tmp_path / "usual")
