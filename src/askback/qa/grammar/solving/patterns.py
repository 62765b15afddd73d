"""The one triple that a request comes to, if it does. The dialogue can then infer it, or ask back."""

from itertools import product

from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.solving import hops
from askback.qa.grammar.solving.findings import Finding, fact_of
from askback.values import Pattern


def about(scope: Scope, things: Finding) -> Pattern | None:
    key = _only(scope, things)
    return None if key is None else Pattern(key)


def with_blank(scope: Scope, things: Finding) -> Pattern | None:
    """A longer path comes to one triple too, when all but its last step is known."""
    if not things.whole or things.vague or things.source is None or (things.proofs and things.source.name is None):
        return None
    source = _only(scope, things.source)
    return None if source is None else _pattern(scope, source, things.steps[0], None)


def to_verify(scope: Scope, things: Finding, subject: Finding) -> tuple[Pattern | None, bool]:
    """And whether the subject is a misfit."""
    source = things.source
    if source is None and things.refuted is not None and things.steps and subject.name is not None:
        is_blank = subject.proofs.keys().isdisjoint([*things.proofs, *things.refuted])  # in a column of yes and no
        return (_pattern(scope, subject.name, things.steps[0], None) if is_blank else None), False
    if source is None or things.vague or subject.vague:
        return None, False
    start, end = _only(scope, source), _only(scope, subject)
    if start is None or end is None:
        return None, False
    facts = product(things.steps, source.proofs, subject.proofs)
    told = {step: holds for step, a, b in facts if (holds := scope.view.holds(fact_of(a, step, b))) is not None}
    is_shown = not subject.proofs.keys().isdisjoint(things.proofs)
    is_direct = bool(told) and subject.name is not None and source.name is not None
    if (is_shown and not is_direct) or (not is_shown and any(told.values())):
        return None, False  # it takes several facts, or it is told but not of the kind that was asked
    steps = list(told) or [step for step in things.steps if hops.fits(scope, subject, step ^ 1)]
    return _pattern(scope, start, (steps or things.steps)[0], end), not steps


def _pattern(scope: Scope, start: str, step: int, end: str | None) -> Pattern:
    relation = scope.view.graph.relations.key(step // 2)
    return Pattern(end, relation, start) if step % 2 else Pattern(start, relation, end)


def _only(scope: Scope, found: Finding) -> str | None:
    if found.name is not None:
        return found.name
    return scope.key(next(iter(found.proofs))) if len(found.proofs) == 1 else None
