"""Works out what a shape stands for, from its names outward."""

from dataclasses import replace

from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.solving import hops, kinds, measuring
from askback.qa.grammar.solving.findings import Finding, Proof, follow, joined, starts_of, without
from askback.qa.grammar.syntax.logical_form import (
    Both,
    Bounded,
    Either,
    Every,
    Extreme,
    Flagged,
    Kind,
    Lacking,
    Linked,
    Name,
    Shape,
    Sharing,
)
from askback.qa.grammar.vocabulary.amounts import YES_OR_NO
from askback.qa.grammar.vocabulary.senses import Phrase, Words
from askback.qa.grammar.vocabulary.titles import Closeness

_NONE = ("no", "n", "false", "0", "none")


class Solver:
    """For one template, with each name bound to an entity, or to None if it is new."""

    def __init__(self, scope: Scope, texts: list[str], ids: tuple[int | None, ...], *, others: bool) -> None:
        self.scope = scope
        self.unread: dict[Phrase, Finding] = {}  # the phrases that match no relation, and what each was put to
        self._texts, self._ids = texts, ids
        self._others = others  # "also" or "other" was said, so a path may not come back to where it began
        self._solved: dict[tuple[Shape, Words], Finding | None] = {}

    def solve(self, shape: Shape, kind: Words = ()) -> Finding | None:
        """None if some word cannot be linked."""
        if (shape, kind) not in self._solved:
            self._solved[shape, kind] = self._solve(shape, kind)
        return self._solved[shape, kind]

    def along(self, steps: list[int]) -> Finding:
        """From the one name, by a path that pairs have taught."""
        found = self._name(0)
        for step in steps:
            proofs = follow(self.scope.view, found.proofs, [step])
            misfits = found.misfits + (not hops.fits(self.scope, found, step))
            found = self._onward(Finding(proofs, misfits, source=found, steps=(step,), whole=True))
        return found

    def _solve(self, shape: Shape, kind: Words) -> Finding | None:
        match shape:
            case Every():
                return kinds.every(self.scope, kind)
            case Linked():
                return self._linked(shape, kind)
            case Extreme():
                return self._extreme(shape, kind)
            case Kind():
                found = self.solve(shape.things, shape.noun)
            case Name():
                found = self._name(shape.slot)
            case Sharing():
                found = self._sharing(shape)
            case Bounded():
                found = self._bounded(shape)
            case Flagged():
                found = self._flagged(shape)
            case Lacking():
                found = self._lacking(shape)
            case Both() | Either():
                found = self._combined(shape)
        return found and kinds.narrow(self.scope, found, kind)

    def _name(self, slot: int) -> Finding:
        id = self._ids[slot]
        return Finding({}, name=self._texts[slot]) if id is None else Finding({id: ()}, name=self.scope.key(id))

    def _linked(self, shape: Linked, kind: Words) -> Finding | None:
        if isinstance(shape.source, Every):
            return self._having_any(shape.phrase.reversed(), kind)
        if isinstance(shape.source, Kind) and isinstance(shape.source.things, Every):
            return None  # "Who directed a film?" is seldom meant, and hides better readings
        if (source := self.solve(shape.source)) is None:
            return None
        if not hops.candidates(self.scope, shape.phrase, kind):
            self.unread.setdefault(shape.phrase, source)
            return None
        found = hops.hop(self.scope, source, shape.phrase, kind)
        return found and self._onward(found)

    def _having_any(self, phrase: Phrase, kind: Words) -> Finding | None:
        steps = [match.step for match in hops.candidates(self.scope, phrase) if match.closeness == Closeness.SAME]
        facts = (fact for step in dict.fromkeys(steps) for fact in starts_of(self.scope.view, step))
        proofs: dict[int, Proof] = {
            entity: (fact,) for entity, value, fact in facts if self.scope.name(value).lower() not in _NONE
        }
        return kinds.narrow(self.scope, Finding(proofs), kind) if proofs and not self.scope.is_vast else None

    def _onward(self, found: Finding) -> Finding:
        """A path that comes back to a name in the question is the least wanted."""
        if found.source is None or found.source.name is not None:
            return found
        elsewhere = without(found.proofs, (id for id in self._ids if id is not None))
        return found.narrowed(elsewhere if self._others else elsewhere | found.proofs)

    def _sharing(self, shape: Sharing) -> Finding | None:
        shared = self.solve(Linked(shape.phrase, shape.source), shape.kind)
        if shared is None or shared.source is None:
            return None
        back = follow(self.scope.view, shared.proofs, [step ^ 1 for step in shared.steps])
        return joined(without(back, shared.source.proofs), shared)

    def _combined(self, shape: Both | Either) -> Finding | None:
        first, second = self.solve(shape.first), self.solve(shape.second)
        if first is None or second is None:
            return None
        if isinstance(shape, Either):
            return joined(first.proofs | second.proofs, first, second)
        both = {
            entity: proof + second.proofs[entity] for entity, proof in first.proofs.items() if entity in second.proofs
        }
        found = joined(both, first, second)
        if not shape.together:
            return found
        # Triples do not say which value goes with which, so each relation must have just one.
        adjacency = self.scope.view.adjacency
        steps = {step ^ 1 for step in (*first.steps, *second.steps)}
        return found.keeping(lambda entity: all(adjacency.fan_out(entity, step) < 2 for step in steps))

    def _flagged(self, shape: Flagged) -> Finding | None:
        sides: dict[bool | None, dict[int, Proof]] = {True: {}, False: {}, None: {}}
        steps = tuple(self.scope.steps_meaning(shape.phrase))
        for step in steps:
            for entity, value, fact in starts_of(self.scope.view, step):
                sides[YES_OR_NO.get(self.scope.name(value).lower())][entity] = (fact,)
        is_flag = len(sides[True]) + len(sides[False]) > len(sides[None])
        return Finding(sides[True], steps=steps, refuted=sides[False]) if is_flag else None

    def _lacking(self, shape: Lacking) -> Finding | None:
        """That a fact is missing shows nothing. Another value of a single-valued relation does."""
        found = self.solve(shape.things)
        if found is None or found.refuted is not None:
            return found and replace(found, proofs=found.refuted or {}, refuted=found.proofs)
        if not found.whole or not found.proofs or found.steps[0] % 2 == 0:
            return None
        if not self.scope.view.graph.single_valued(found.steps[0] // 2):
            return None
        others: dict[int, Proof] = {
            entity: (fact,) for entity, _, fact in starts_of(self.scope.view, found.steps[0] ^ 1)
        }
        return joined(without(others, found.proofs), found)

    def _bounded(self, shape: Bounded) -> Finding | None:
        limit = self.solve(shape.limit)
        text = self._texts[shape.limit.slot] if isinstance(shape.limit, Name) else None
        return limit and measuring.bounded(self.scope, shape, limit, text)

    def _extreme(self, shape: Extreme, kind: Words) -> Finding | None:
        among = shape.among
        if isinstance(among, Kind) and isinstance(among.things, Every):
            kind, among = among.noun, among.things
        if isinstance(among, Every):
            values = (value for _, values in measuring.tables(self.scope, shape.measure) for value in values)
            everything: dict[int, Proof] = dict.fromkeys((value.entity for value in values), ())
            found = kinds.narrow(self.scope, Finding(everything), kind)
        else:
            found = self.solve(among, kind)
        if found is None:
            return None
        if isinstance(among, Either | Every) and len(found.proofs) < 2:
            return replace(found, proofs={})
        return measuring.extreme(self.scope, shape.measure, shape.side, found, all_needed=isinstance(among, Either))
