import copy
import operator
import pickle

import numpy as np
import pytest
import srsly
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_xling.columns import (
    UserData,
    defer_column,
    drop_columns,
    entries,
    get_column,
    set_column,
)

FIRST, SECOND = (("._.", "head_prob", offset, None) for offset in (0, 3))
EAGER = {"own": 1, FIRST: 0.5, SECOND: 0.25}


@pytest.fixture
def doc():
    doc = Doc(Vocab(), ["am", "Steg"], user_data={"own": 1})
    set_column(doc, "head_prob", np.array([0.5, 0.25]))
    return doc


USES = {
    "__contains__": lambda data: FIRST in data,
    "__delitem__": lambda data: operator.delitem(data, FIRST),
    "__eq__": lambda data: (data == EAGER, operator.eq(EAGER, data)),
    "__getitem__": lambda data: data[FIRST],
    "__ior__": lambda data: operator.ior(data, {FIRST: 2}),
    "__iter__": lambda data: (list(data), dict(data), {**data}),
    "__len__": len,
    "__ne__": lambda data: data != EAGER,
    "__or__": lambda data: data | {},
    "__reduce_ex__": lambda data: pickle.loads(pickle.dumps(data)),
    "__repr__": repr,
    "__reversed__": lambda data: list(reversed(data)),
    "__ror__": lambda data: {} | data,
    "__setitem__": lambda data: operator.setitem(data, FIRST, 2),
    "clear": lambda data: data.clear(),
    "copy": lambda data: data.copy(),
    "get": lambda data: data.get(FIRST),
    "items": lambda data: list(data.items()),
    "keys": lambda data: list(data.keys()),
    "pop": lambda data: data.pop(FIRST),
    "popitem": lambda data: data.popitem(),
    "setdefault": lambda data: data.setdefault(FIRST, 2),
    "update": lambda data: data.update({FIRST: 2}),
    "values": lambda data: list(data.values()),
    "as an argument": dict,
    "copied": copy.copy,
    "copied deeply": copy.deepcopy,
    "packed": srsly.msgpack_dumps,
}


@pytest.mark.parametrize("name", USES)
def test_it_is_the_dict_that_spacy_expects(doc, name):
    eager = EAGER.copy()
    assert USES[name](doc.user_data) == USES[name](eager)
    assert doc.user_data == eager


def test_no_method_of_a_dict_is_forgotten():
    harmless = {"fromkeys", "__class_getitem__", "__getattribute__", "__new__"}
    harmless |= {"__hash__", "__sizeof__", "__lt__", "__le__", "__gt__", "__ge__"}
    assert vars(dict).keys() - vars(UserData).keys() <= harmless


def test_spacy_stores_moves_and_copies_a_column(doc):
    (stored,) = DocBin(store_user_data=True, docs=[doc.copy()]).get_docs(Vocab())
    assert stored.user_data == EAGER and type(stored.user_data) is dict
    del doc.user_data["own"]
    both = Doc.from_docs([doc, doc])
    assert [token._.head_prob for token in both] == [0.5, 0.25] * 2


def test_values_are_computed_once_and_only_on_request(doc):
    calls = []
    defer_column(doc, "dep_prob", lambda: calls.append(1) or [0.1, 0.2])
    doc.user_data["other"] = doc.user_data.get("own")
    assert get_column(doc, "head_prob") == [0.5, 0.25]
    assert not calls and dict(entries(doc)) == {"own": 1, "other": 1}
    assert [token._.dep_prob for token in doc] == [0.1, 0.2] and calls == [1]


def test_a_column_follows_its_tokens_through_a_merge_and_a_split(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:])
    with doc.retokenize() as retokenizer:
        retokenizer.split(doc[0], ["a", "m Steg"], [(doc[0], 0)] * 2)
    assert get_column(doc, "head_prob") == [0.5, None]
    drop_columns(doc, ["head_prob"])
    assert doc.user_data == {"own": 1}


def test_a_column_needs_a_value_for_each_token(doc):
    with pytest.raises(ValueError, match="1 values of 'head_prob' for 2 tokens"):
        set_column(doc, "head_prob", [1.0])
