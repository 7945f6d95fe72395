import segmentation

from .. import toy


def test_it_prints_a_score_for_each_layout(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(segmentation.msg, "no_print", False)
    data = toy.write_data(tmp_path)
    segmentation.main(data, ["de"], scored=20)
    assert capsys.readouterr().out.splitlines()[1] == "| de |" + " 100.0 |" * 4


def test_it_scores_the_untrained_steps(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(segmentation.msg, "no_print", False)
    segmentation.main(toy.write_data(tmp_path), ["de"], scored=20, untrained=True)
    head, row = capsys.readouterr().out.splitlines()
    assert head == "| | Tokens | Words | Sentences |"
    tokens, words, sentences = map(float, row.split("|")[2:5])
    assert 50 < words < tokens and sentences > 50  # it expands no `im`
