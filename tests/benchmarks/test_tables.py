import base_estimate
import base_tables
import pytest
import tables

from spacy_xling.base import estimate
from spacy_xling.base.stored import shipped


def test_the_table_of_languages_and_its_mean():
    def result(*stages):
        def scores(uas):
            gold, own = {"uas": uas, "las": uas - 10}, {"uas": uas - 2}
            given = {"gold_upos": gold, "gold_words": own}
            return {"test": {k: {"without_punct": v} for k, v in given.items()}}

        return dict(zip(("before", "teacher", "after"), map(scores, stages)))

    table = tables.languages({"de": result(80, 82, 83), "fi": result(70, 72, 71)})
    assert table.splitlines()[-1] == (
        "| Mean | 75.00 → 77.00 → 77.00 | 65.00 → 67.00 → 67.00 | 73.00 → 75.00 "
        "| +2.00 | +0.00 |"
    )


@pytest.mark.parametrize("name", tables.PAGES)
def test_the_docs_tables_are_those_of_the_result_files(name):
    page = (tables.DOCS / f"{name}.md").read_text(encoding="utf-8")
    assert "<!-- table: " in page and tables.filled(page) == page


def test_the_estimate_is_the_line_through_the_tuning_results():
    slope, intercept, _ = base_estimate.fit()
    assert (round(slope, 2), round(intercept, 1)) == (
        estimate.SLOPE,
        estimate.INTERCEPT,
    )


def test_the_results_are_those_of_the_shipped_weights():
    identities = {base.identity for base in shipped()}
    for run in "unseen", "tuning", "tuning-xlmr":
        assert {r["base"] for r in base_tables.results(run).values()} <= identities
    assert len(base_tables.results("unseen")) == 30
