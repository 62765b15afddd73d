"""The facts that clauses tell and deny, in the graph's own keys."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, cast

from askback.graph import View, fold
from askback.grounding import Grounder
from askback.grounding.context import Choice, Context
from askback.language.clause import Clause
from askback.language.lexicon import word_set
from askback.teaching.lessons import Paragraph, triples_of
from askback.values import Pattern, Triple

# With these, "now" alone means "instead". "Sam now speaks Thai" takes nothing away.
_ONE_AT_A_TIME = word_set("base belong cost headquarter live locate marry report reside work")
_SUBJECT, _OBJECT = 0, 2


class Told(NamedTuple):
    fact: Triple
    holds: bool


def first_choice(grounder: Grounder, view: View, paragraphs: Iterable[Paragraph], context: Context) -> Choice | None:
    triples = (triple for paragraph in paragraphs for clause in paragraph.clauses for triple in triples_of(clause))
    linked = (grounder.fact(view, triple, context, ask=True) for triple in triples)
    return next((found for found in linked if isinstance(found, Choice)), None)


class Teller:
    """Reads one lesson in order, so that a later clause can supersede an earlier one that is not yet stored."""

    def __init__(self, grounder: Grounder, view: View, context: Context) -> None:
        self.view = view
        self._grounder = grounder
        self._context = context
        self._pending: defaultdict[Pattern, dict[Triple, bool]] = defaultdict(dict)

    def tell(self, clause: Clause) -> list[Told]:
        facts = self.linked(triples_of(clause))
        superseded = self._superseded(clause, facts) if clause.holds and clause.change else []
        told = [Told(fact, clause.holds) for fact in facts] + [Told(fact, False) for fact in superseded]
        for fact, holds in told:
            for end in (_SUBJECT, _OBJECT):
                self._pending[_without(_folded(fact), end)][fact] = holds
        return told

    def linked(self, triples: list[Triple]) -> list[Triple]:
        linked = (self._grounder.fact(self.view, triple, self._context, ask=False) for triple in triples)
        return list(dict.fromkeys(cast(Iterator[Triple], linked)))

    def _superseded(self, clause: Clause, facts: list[Triple]) -> list[Triple]:
        if not facts:
            return []
        if clause.replaces:
            return self._replaced(clause, facts)
        fact = facts[0]
        if clause.change == "now" and not (clause.attribute or clause.lemma in _ONE_AT_A_TIME or self._has_one(fact)):
            return []
        # "Birch is now led by Ann" is stored as (Ann, leads, Birch), and says nothing of what else Ann leads.
        is_turned = clause.passive and len(clause.roles) > 1 and clause.slot(clause.roles[1]) == "subject"
        return self._rivals(fact, _SUBJECT if is_turned else _OBJECT)

    def _replaced(self, clause: Clause, facts: list[Triple]) -> list[Triple]:
        """ "Instead of Alder" may be in place of any role: it is the one in which Alder has been told."""
        for position in reversed(range(len(clause.roles))):
            roles = list(clause.roles)
            roles[position] = replace(roles[position], text=clause.replaces or "")
            as_before = self.linked(triples_of(replace(clause, roles=tuple(roles))))
            old = [fact for fact in as_before if fact not in facts]
            if held := [fact for fact in old if _folded(fact) in map(_folded, self._holding(fact, _OBJECT))]:
                return held
        return []

    def _rivals(self, fact: Triple, end: int) -> list[Triple]:
        return [other for other in self._holding(fact, end) if _folded(other) != _folded(fact)]

    def _holding(self, fact: Triple, end: int) -> list[Triple]:
        """The facts that hold, or are about to, and differ from this one at that end or not at all."""
        ids = self.view.ids(_without(fact, end))
        stored: list[Triple] = [*self.view.graph.facts(self.view.match(*ids))] if ids else []
        standing = dict.fromkeys(stored, True) | self._pending.get(_without(_folded(fact), end), {})
        return [other for other, holds in standing.items() if holds]

    def _has_one(self, fact: Triple) -> bool:
        relation = self.view.graph.relations.find_key(fact[1])
        return relation is not None and self.view.graph.single_valued(relation)


def _folded(fact: Triple) -> Triple:
    return fold(fact[0]), fold(fact[1]), fold(fact[2])


def _without(fact: Triple, end: int) -> Pattern:
    return Pattern(None, fact[1], fact[2]) if end == _SUBJECT else Pattern(fact[0], fact[1], None)
