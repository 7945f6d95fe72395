"""The study's tables and plots, from made-up results."""

import plots
import pytest
import records
import study
import tables

from spacy_xling.files import write_json


@pytest.fixture(autouse=True)
def results(tmp_path, monkeypatch):
    """Every variant gains a point, but that Finnish loses one."""
    monkeypatch.setattr(records, "RESULTS", tmp_path)
    for languages, variants in study.PARTS.values():
        for lang, name in ((lang, name) for lang in languages for name in variants):
            gain = -1.0 if lang == "fi" else 1.0
            result = {
                "selected": {"sentences": 10, "words": 150 if name == "pos" else 90},
                "overlap": {"prob": 100.0, "delta": 95.0, "pos": 40.0},
                "before": {"uas": 80.0, "las": 70.0},
                "after": {"uas": 80 + gain, "las": 70 + gain},
                "p": 0.0001 if lang == "de" else 0.01,
                "by_upos": dict.fromkeys(plots.TAGS, (300, 80, 81)),
                "by_length": dict.fromkeys(plots.LENGTHS, (300, 80, 81)),
            }
            write_json(tmp_path / f"study/{name}/{lang}.json", result)


def test_table_1_marks_significance_and_losses_beside_the_paper():
    ours, theirs = tables.study("uas").splitlines()[8:10]
    assert ours.startswith("| `pos` | 81.00‡ | 81.00 |")
    assert ours.endswith("| 79.00↓ | 80.82 | +0.82 |")
    assert theirs.endswith("| *73.94* | *77.83* | *+1.82* |")
    assert "‡" not in tables.study("las")


def test_a_missing_result_does_not_shift_the_columns(tmp_path):
    (tmp_path / "study/delta/nl.json").unlink()
    with pytest.raises(SystemExit, match="lacks delta for nl"):
        tables.study("uas")


def test_the_papers_rows_have_the_papers_means():
    for *scores, mean in tables.papers_table().values():
        assert not any(scores) or sum(scores) / 11 == pytest.approx(mean, abs=0.006)


def test_selections_and_seeds():
    assert tables.selections().endswith("| 15.0 | 15.0 | 15.2 |")
    assert tables.german().endswith("| 81.00 | 0.00 | 81.00 |")


def test_the_plots_need_only_what_the_study_runs(tmp_path):
    plots.main(tmp_path)
    assert len(list(tmp_path.glob("study-*.png"))) == 4
