import pytest

from spacy_xling import XlingError
from spacy_xling.evaluation.link_scores import alignment_error_rate
from spacy_xling.formats.links import format_links, parse_links


def test_sure_and_possible_links():
    sure, possible = parse_links(" 0-1\t1p0 1?2 0p1 0-1 ", (2, 3), "here")
    assert (sure, possible) == ({(0, 1)}, {(1, 0), (1, 2)})
    assert parse_links("", (0, 0), "here") == (set(), set())


@pytest.mark.parametrize(
    "item", ["0", "0-", "-1-0", "0-1-1", "a-b", "0:1", "٠-١", "9" * 5000 + "-0"]
)
def test_malformed_links(item):
    with pytest.raises(XlingError, match=r"^x, line 2: .{1,42} is not a link"):
        parse_links(f"0-0 {item}", (2, 3), "x, line 2")


@pytest.mark.parametrize("item", ["2-0", "0-3", "2p2"])
def test_links_out_of_range(item):
    with pytest.raises(XlingError, match=f"^x: the link {item} is out of range"):
        parse_links(item, (2, 3), "x")


def test_links_are_written_in_numeric_order():
    assert format_links({(10, 0), (2, 11), (2, 3)}) == "2-3 2-11 10-0"
    assert format_links([]) == ""


def test_error_rate_worked_out_on_paper():
    predicted = [{(0, 0), (1, 1), (2, 2)}, {(0, 0)}]
    sure = [{(0, 0), (2, 1)}, {(0, 0), (1, 1)}]
    possible = [{(1, 1)}, set()]
    # |A ∩ S| = 2, |A ∩ P| = 3, |A| = 4 and |S| = 4.
    assert alignment_error_rate(predicted, sure, possible) == 37.5
    assert alignment_error_rate(sure, sure, possible) == 0
    assert alignment_error_rate([set(), set()], sure, possible) == 100
    assert alignment_error_rate([], [], []) == 0
