"""Comparisons of numbers and dates."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.solving import hops
from askback.qa.grammar.solving.findings import Finding, Proof, joined, starts_of
from askback.qa.grammar.syntax.logical_form import Bounded, Measure, Scale
from askback.qa.grammar.vocabulary.amounts import Amount, amount, compare, sort_of
from askback.qa.grammar.vocabulary.titles import Closeness

CITED = 10  # facts behind a count


class Value(NamedTuple):
    entity: int
    amount: Amount
    proof: Proof


def tables(scope: Scope, measure: Measure) -> Iterator[tuple[Scale, list[Value]]]:
    """Each way to measure that the graph has values for, with them all."""
    for scale in measure:
        matches = hops.candidates(scope, scale.phrase, ("time",) if scale.dated else ())
        usable = [match for match in matches if match.closeness < Closeness.PARTIAL]
        if not usable and len({match.step for match in matches}) == 1 and matches[0].closeness == Closeness.PARTIAL:
            usable = matches
        for closeness in sorted({match.closeness for match in usable}):
            steps = dict.fromkeys(match.step for match in usable if match.closeness == closeness)
            if values := [value for step in steps for value in _values(scope, step, scale)]:
                yield scale, values


def bounded(scope: Scope, shape: Bounded, limit: Finding, text: str | None) -> Finding | None:
    """`text` is the limit as typed, if it is one mention."""
    literal = amount(f"{text} {shape.unit}") if text else None
    for scale, values in tables(scope, shape.measure):
        if literal and scale.dated and sort_of(text or "") != "time":
            continue
        limits = [Value(-1, literal, ())] if literal else [value for value in values if value.entity in limit.proofs]
        if len(limits) != 1 or (not literal and (shape.unit or shape.sides == (0,))):
            continue
        (bound,) = limits
        inside: dict[int, Proof] = {}
        outside: dict[int, Proof] = {}
        for value in values:
            if (side := compare(value.amount, bound.amount)) is not None:
                proof = limit.proofs.get(bound.entity, ()) + value.proof + bound.proof
                (inside if side * scale.sign in shape.sides else outside)[value.entity] = proof
        return replace(joined(inside, limit), refuted=outside)
    return None


def extreme(scope: Scope, measure: Measure, side: int, among: Finding, *, all_needed: bool) -> Finding | None:
    for scale, values in tables(scope, measure):
        values = [value for value in values if value.entity in among.proofs]
        measured = {value.entity for value in values}
        if not values or (all_needed and len(measured) < len(among.proofs)):
            continue
        wanted = side * scale.sign
        best = max(values, key=lambda value: value.amount.high if wanted > 0 else -value.amount.low)
        sides = [compare(value.amount, best.amount) for value in values]
        if None in sides:  # in other units, or too close to tell
            return None
        shown = tuple(fact for value in values for fact in value.proof) if all_needed else ()
        ties = (value for value, side in zip(values, sides, strict=True) if side == 0)
        proofs = {value.entity: among.proofs[value.entity] + (shown or value.proof) for value in ties}
        return replace(joined(proofs, among), measured=len(measured))
    return joined({}, among) if any(tables(scope, measure)) else None


def _values(scope: Scope, step: int, scale: Scale) -> list[Value]:
    facts = list(starts_of(scope.view, step))
    amounts = {end: amount(scope.name(end)) for end in {end for _, end, _ in facts}}
    if scale.counted and 2 * sum(value is None for value in amounts.values()) > len(amounts):
        counted = defaultdict(list)
        for entity, _, fact in facts:
            counted[entity].append(fact)
        return [Value(entity, Amount(len(own), len(own)), tuple(own[:CITED])) for entity, own in counted.items()]
    values = ((entity, amounts[end], fact) for entity, end, fact in facts)
    return [Value(entity, value, (fact,)) for entity, value, fact in values if value and scale.unit in ("", value.unit)]
