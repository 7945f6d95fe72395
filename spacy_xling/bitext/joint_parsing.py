"""Between the joint model's arrays and Docs of words that await their trees."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Self

import numpy as np

from ..pipeline.parser import Distribution, Parse
from ..pipeline.span_parser import Bracketing
from .halves import Half, fitting, unfit
from .model import projection
from .model.decoding import Analysis, Fallback, analyse, pose
from .model.lexicon import Lexicon
from .model.problem import Candidates, Problem
from .model.sides import Floats, Side
from .model.similarity import Similarity
from .model.synchronisation import ByKind
from .model.trust import Pairs, aligner_trust, whole_trust, word_trust
from .model.usage import Usage, Uses, shares
from .model.weights import Trust, Weights

# By the parser. A word's features also tell on which side its head lies.
MOST_BORROWED = 0.5


class Posed(NamedTuple):
    """A pair whose tags are settled, and whose trees and links are not."""

    problem: Problem
    sides: tuple[Side, Side]
    distributions: tuple[Distribution, Distribution]
    spans: tuple[ByKind, ...] = ()  # of both sides, or of neither


class Parsed(NamedTuple):
    """One half's results. They are separate parses where a pair has no analysis."""

    parses: list[Parse]
    phrases: dict[int, Bracketing]  # of the pairs whose phrases were found jointly


class JointModel(NamedTuple):
    """The weights, with what was learned from the user's pairs."""

    weights: Weights
    lexicon: Lexicon | None = None
    trust: Trust = Trust()
    usage: Usage = Usage()

    def judged(self, batches: Iterable[tuple[Half, Half]]) -> Self:
        """With the usage and the trust that these pairs bear out. It changes no Doc.

        The first batch alone shows how well the models agree.
        """
        model, usage, witnesses = self, Usage(), None
        for source, target in batches if self.weights.untrusted else ():
            if witnesses is None:
                model, witnesses = self._witnessed(source, target)
            results, sides = model._candidates(source, target)
            for i, own in zip(sides, target.tag_probs(list(sides))):
                links = model._links(results[i])
                uses = Uses.of(sides[i][0], own, links)
                if source.encoder == target.encoder:
                    uses = uses.finding(links, source.features(i), target.features(i))
                usage.add(sides[i][1].words, uses)
        if not (witnesses and usage.rows):
            return model
        trust = whole_trust(model.trust.aligner, witnesses, usage.of([*usage.rows]))
        return model._replace(trust=trust, usage=usage)

    def pose(self, source: Half, target: Half) -> list[Posed | Fallback]:
        """This revises the target's guessed tags, which its parser then reads.

        As far as a model does not know a word, it reads that word's translation.
        """
        results, sides = self._candidates(source, target)
        fit, links = list(sides), {i: self._links(results[i]) for i in sides}
        first, second = ([pair[k] for pair in sides.values()] for k in (0, 1))

        def borrowing(taught: float, most: float) -> AbstractContextManager[None]:
            doubts = (1 - self._trust_in(side, taught) for side in second)
            needy = ((i, d.clip(max=most)) for i, d in zip(fit, doubts) if d.any())
            return target.borrowing(
                source, {i: shares(links[i]).T * d for i, d in needy}
            )

        if target.tagger and self.weights.projects:
            with borrowing(self.trust.tagger, 1):
                own = zip(fit, target.tag_probs(fit))
            tags = [self._tags(*sides[i], probs, links[i]) for i, probs in own]
            second = target.retagged(fit, second, tags, self.trust.trees)
        with borrowing(self.trust.parser, MOST_BORROWED):
            spans = {}
            if self.weights.synchronises and source.span_parser and target.span_parser:
                spans = dict(zip(fit, zip(source.spans(fit), target.spans(fit))))
            parsed = zip(fit, source.parsed(fit, first), target.parsed(fit, second))
            for i, (a, of_a), (b, of_b) in parsed:
                if both := spans.get(i, ()):
                    a, b = (s._replace(spans=x.scores) for s, x in zip((a, b), both))
                problem = Problem.of(a, b, results[i])
                results[i] = Posed(problem, (a, b), (of_a, of_b), both)
        return results

    def parse(
        self, source: Half, target: Half
    ) -> tuple[Parsed, Parsed, list[Analysis | Fallback]]:
        results: list[Any] = self.pose(source, target)
        parses: tuple[dict[int, Parse], dict[int, Parse]] = {}, {}
        phrases: tuple[dict[int, Bracketing], dict[int, Bracketing]] = {}, {}
        for i, posed in enumerate(results):
            if isinstance(posed, Posed):
                theta = self.theta(posed.problem.names)
                results[i] = found = analyse(
                    posed.problem, theta, self.weights.threshold
                )
                parses[0][i] = source.parse(found.source, posed.distributions[0])
                parses[1][i] = self._labelled(target, posed, found)
                for k, half in enumerate((source, target) if posed.spans else ()):
                    phrases[k][i] = half.bracketing(found.phrases[k], posed.spans[k])
        rest = [i for i, result in enumerate(results) if isinstance(result, Fallback)]
        for half, own in zip((source, target), parses):
            own.update(zip(rest, half.parser.predict([half.docs[i] for i in rest])))
        first, second = ([own[i] for i in range(len(results))] for own in parses)
        return Parsed(first, phrases[0]), Parsed(second, phrases[1]), results

    def theta(self, names: Sequence[str]) -> Any:
        return self.weights.vector(names, self.trust)

    def _witnessed(self, source: Half, target: Half) -> tuple[Self, Pairs]:
        """With its trust in the aligner, and the pairs as they are parsed alone."""
        fit = fitting(source, target)
        sides = ([s for s, _ in h.parsed(fit, h.sides(fit))] for h in (source, target))
        pairs = [(a, b, self._similarity(a, b)) for a, b in zip(*sides)]
        model = self._replace(trust=Trust(aligner_trust(pairs)))
        return model, [(a, b, model._similarity(a, b)) for a, b, _ in pairs]

    def _candidates(
        self, source: Half, target: Half
    ) -> tuple[list[Any], dict[int, tuple[Side, Side]]]:
        """Each pair's Candidates or Fallback, and the sides of the former by number."""
        results: list[Any] = list(map(unfit, source.docs, target.docs))
        fit, sides = [i for i, reason in enumerate(results) if not reason], {}
        for i, a, b in zip(fit, source.sides(fit), target.sides(fit)):
            results[i] = pose(a, b, self._similarity(a, b), self.weights)
            if isinstance(results[i], Candidates):
                sides[i] = a, b
        return results, sides

    def _similarity(self, source: Side, target: Side) -> Similarity:
        links = self.lexicon and self.lexicon.links(source.words, target.words)
        return Similarity.of(source, target, links, self.trust.aligner)

    def _links(self, candidates: Candidates) -> Floats:
        return candidates.marginals(self.theta(candidates.names))

    def _trust_in(self, target: Side, taught: float) -> Floats:
        return word_trust(self.trust, self.usage.of(target.words), taught)

    def _tags(self, source: Side, target: Side, own: Floats, links: Floats) -> Floats:
        here, usual = Uses.of(source, own, links), self.usage.of(target.words)
        trust = self._trust_in(target, self.trust.tagger)
        theta = self.weights.between(projection.TAG_NAMES, trust)
        return projection.choose(projection.tag_features(here, usual), theta)

    def _labelled(self, target: Half, posed: Posed, found: Analysis) -> Parse:
        tree, distribution = found.target, posed.distributions[1]
        if not self.weights.projects:
            return target.parse(tree, distribution)
        own = target.relation_probs(tree, distribution)
        features = projection.relation_features(
            posed.sides[0], own, tree.heads, found.grid
        )
        trust = self._trust_in(posed.sides[1], self.trust.parser)
        theta = self.weights.between(projection.RELATION_NAMES, trust)
        probs = projection.choose(features, theta)
        odds = np.log(probs + 1e-12) - np.log(own + 1e-12)
        return target.parse(tree, distribution, odds)
