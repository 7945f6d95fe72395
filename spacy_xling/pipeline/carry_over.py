"""Carries other components' results between a Doc and the Doc of its words."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from spacy.attrs import ENT_IOB, ENT_TYPE, NORM, ORTH, TAG
from spacy.tokens import Doc, Span, Token
from spacy.util import filter_spans

from ..columns import entries, is_attribute
from ..extensions import is_ours

_DICTS = ("cats", "user_hooks", "user_span_hooks", "user_token_hooks")

Stretch = tuple[int, int, str, str, str]  # a span's start, end, label and two IDs


class Results(NamedTuple):
    """What components have put on a Doc, other than tags, trees and our attributes."""

    ents: list[Stretch] | None = None
    spans: Mapping[str, list[Stretch]] = {}
    strings: Mapping[tuple[int, str], str] = {}  # by token and attribute
    user_data: Mapping[Any, Any] = {}

    @classmethod
    def of(cls, doc: Doc) -> "Results":
        rows: Any = doc.to_array([ORTH, NORM, TAG, ENT_TYPE, ENT_IOB])
        orths, norms = rows[:, 0].tolist(), rows[:, 1].tolist()
        usual = {orth: doc.vocab[orth].norm for orth in set(orths)}
        strings = {
            (i, "norm_"): doc[i].norm_
            for i, (orth, norm) in enumerate(zip(orths, norms))
            if norm != usual[orth]
        }
        has_ents = False
        if rows[:, 2:].any():
            has_ents = rows[:, 4].any()
            strings |= {(t.i, "tag_"): t.tag_ for t in doc if t.tag}
            strings |= {
                (t.i, "ent_type_"): t.ent_type_
                for t in doc
                if t.ent_type and t.ent_iob_ not in ("B", "I")
            }
        return cls(
            _stretches(doc.ents) if has_ents else None,
            {name: _stretches(group) for name, group in doc.spans.items()},
            strings,
            {key: value for key, value in entries(doc) if not is_ours(key)},
        )

    def since(self, earlier: "Results") -> "Results":
        """Only what is new, since a way there and back may shift a span's edges."""
        return Results(
            None if self.ents == earlier.ents else self.ents,
            {k: v for k, v in self.spans.items() if v != earlier.spans.get(k)},
            {k: v for k, v in self.strings.items() if v != earlier.strings.get(k)},
            self.user_data,  # whose values may have been changed in place
        )


@dataclass
class Bridge:
    """Each of the source's `origins` matches the target's token at that of `places`."""

    source: Doc
    target: Doc
    origins: Any
    places: Any
    winners: Any = ()  # of the source's tokens, where several have one counterpart

    @cached_property
    def counterparts(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for origin, place in zip(self.origins.tolist(), self.places.tolist()):
            found.setdefault(origin, []).append(place)
        return found

    @cached_property
    def highest(self) -> set[int]:
        return set(map(int, self.winners))

    def carry(self, results: Results) -> None:
        source, target = self.source, self.target
        for name in _DICTS:
            setattr(target, name, dict(getattr(source, name)))
        if results.ents is not None:
            target.set_ents(filter_spans(self._spans(results.ents)))
        for name, stretches in results.spans.items():
            target.spans[name] = list(self._spans(stretches))
        for name, group in source.spans.items():
            target.spans[name].attrs = group.attrs
        for i, name in sorted(results.strings, key=lambda key: key[0] in self.highest):
            for j in self.counterparts.get(i, ()):
                setattr(target[j], name, results.strings[i, name])
        for key, value in list(self._user_data(results.user_data)):
            target.user_data[key] = value

    def carry_back(self, earlier: Results) -> None:
        """What has changed on the source since it had the `earlier` results."""
        results = Results.of(self.source)
        for name in earlier.spans.keys() - results.spans.keys():
            self.target.spans.pop(name, None)
        removed = dict.fromkeys(earlier.user_data.keys() - results.user_data.keys())
        for key, _ in self._user_data(removed):
            self.target.user_data.pop(key, None)
        self.carry(results.since(earlier))

    def _user_data(self, data: Mapping[Any, Any]) -> Iterator[tuple[Any, Any]]:
        """spaCy files the attributes of tokens and spans under their offsets."""
        placed = [key for key in data if is_attribute(key) and key[2] is not None]
        for key in data.keys() - placed:
            yield key, self._moved(data[key])
        index = {token.idx: token.i for token in self.source} if placed else {}
        for key in sorted(placed, key=lambda key: index.get(key[2]) in self.highest):
            mark, name, start, end = key
            if end is None:
                for j in self.counterparts.get(index.get(start, -1), ()):
                    yield (mark, name, self.target[j].idx, None), self._moved(data[key])
            elif span := self._moved(self.source.char_span(start, end)):
                yield (
                    (mark, name, span.start_char, span.end_char),
                    self._moved(data[key]),
                )

    def _moved(self, value: Any) -> Any:
        """A value that points into the source comes to point into the target."""
        if not self._points(value):
            return value
        if type(value) is dict:
            return {key: self._moved(item) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(self._moved, value))
        if isinstance(value, Span):
            return next(self._spans(_stretches([value])), None)
        return next((self.target[j] for j in self.counterparts.get(value.i, ())), None)

    def _points(self, value: Any, depth: int = 4) -> bool:
        if depth and type(value) in (list, tuple, dict):
            items = value.values() if type(value) is dict else value
            return any(self._points(item, depth - 1) for item in items)
        return isinstance(value, Span | Token) and value.doc is self.source

    def _spans(self, stretches: list[Stretch]) -> Iterator[Span]:
        for start, end, label, kb_id, span_id in stretches:
            found = [j for i in range(start, end) for j in self.counterparts.get(i, ())]
            if found:
                edges = found[0], found[-1] + 1
                yield Span(self.target, *edges, label, kb_id=kb_id, span_id=span_id)


def _stretches(spans: Any) -> list[Stretch]:
    return [(s.start, s.end, s.label_, s.kb_id_, s.id_) for s in spans]
