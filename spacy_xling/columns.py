"""Keeps an attribute of all a Doc's tokens as one column, until it is asked for.

spaCy expects an entry of `Doc.user_data` for each token and attribute. That is what it
stores in a DocBin, moves in `Doc.from_docs` and writes in `Doc.to_json`. Such entries
are slow to make and take a kilobyte a token, so they are made on first need.
"""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc


class Column(NamedTuple):
    offsets: Any  # of the tokens, when it was set
    values: Callable[[], list[Any]]


def _on_key(method: Any) -> Any:
    def call(self: "UserData", key: Any, *arguments: Any) -> Any:
        if self.columns and is_attribute(key):
            self.spread(key[1])
        return method(self, key, *arguments)

    return call


def _on_all(method: Any) -> Any:
    def call(*arguments: Any, **keywords: Any) -> Any:
        for data in (each for each in arguments if isinstance(each, UserData)):
            for name in list(data.columns):
                data.spread(name)
        return method(*arguments, **keywords)

    return call


class UserData(dict[Any, Any]):
    """To any reader it is the dict that has the entries of its columns."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.columns: dict[str, Column] = {}

    def spread(self, name: str) -> None:
        """Turn that column into entries, if there is one."""
        if column := self.columns.get(name):
            dict.update(self, zip(_keys(name, column.offsets), column.values()))
            self.columns.pop(name, None)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return dict, (self.copy(),)


# fmt: off
for _name in (
    "get", "pop", "setdefault", "__contains__", "__delitem__", "__getitem__",
    "__setitem__",
):
    setattr(UserData, _name, _on_key(getattr(dict, _name)))
for _name in (
    "clear", "copy", "items", "keys", "popitem", "update", "values", "__eq__",
    "__ior__", "__iter__", "__len__", "__ne__", "__or__", "__repr__", "__reversed__",
    "__ror__",
):
    setattr(UserData, _name, _on_all(getattr(dict, _name)))
# fmt: on


def is_attribute(key: Any) -> bool:
    """Whether a key of `Doc.user_data` is that of a custom attribute."""
    return isinstance(key, tuple) and len(key) == 4 and key[0] == "._."


def entries(doc: Doc) -> Iterable[tuple[Any, Any]]:
    """Those of `Doc.user_data`, without any that are still in a column."""
    data = doc.user_data
    return dict.items(data) if isinstance(data, UserData) else data.items()


def get_column(doc: Doc, name: str) -> list[Any]:
    """An attribute of every token. `Token._` takes far longer."""
    return column_reader(doc, name)()


def has_column(doc: Doc, name: str) -> bool:
    """Whether the first token has that attribute. It makes no entries."""
    return name in _columns(doc) or dict.__contains__(doc.user_data, token_key(name, 0))


def column_reader(doc: Doc, name: str) -> Callable[[], list[Any]]:
    """Gives the values that it has now, whenever it is called."""
    offsets, column = doc.to_array(IDX), _columns(doc).get(name)
    if column and column.offsets.tobytes() == offsets.tobytes():
        return column.values
    data = doc.user_data
    get = partial(dict.get, data) if _columns(doc) and not column else data.get
    return list(map(get, _keys(name, offsets))).copy


def set_column(doc: Doc, name: str, values: Iterable[Any]) -> None:
    kept: Any = values if isinstance(values, np.ndarray) else list(values)
    if len(kept) != len(doc):
        raise ValueError(f"{len(kept)} values of {name!r} for {len(doc)} tokens.")
    defer_column(doc, name, kept.copy if isinstance(kept, list) else kept.tolist)


def defer_column(doc: Doc, name: str, values: Callable[[], list[Any]]) -> None:
    """The same for values that are computed on first need."""
    if not isinstance(doc.user_data, UserData):
        doc.user_data = UserData(doc.user_data)
    _columns(doc)[name] = Column(doc.to_array(IDX), values)


def drop_columns(doc: Doc, names: Collection[str]) -> None:
    """With any entries that a merge of tokens has left behind."""
    for name in _columns(doc).keys() & names:
        del _columns(doc)[name]
    for key in [key for key, _ in entries(doc) if is_of_token(key) and key[1] in names]:
        del doc.user_data[key]


def is_of_token(key: Any) -> bool:
    return is_attribute(key) and key[2] is not None and key[3] is None


def token_key(name: str, offset: int) -> Any:
    return "._.", name, offset, None


def _keys(name: str, offsets: Any) -> list[Any]:
    return [("._.", name, offset, None) for offset in offsets.tolist()]


def _columns(doc: Doc) -> dict[str, Column]:
    return getattr(doc.user_data, "columns", {})
