from importlib.metadata import version


def test_it_prints_the_installed_version(xling):
    assert xling("--version") == f"spacy_xling {version('spacy_xling')}\n"
