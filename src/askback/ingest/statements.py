"""The facts that clauses tell and deny, in the graph's own keys."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, cast

from askback.english.clause import Clause, Sentence
from askback.english.lexicon import word_set
from askback.english.times import is_time
from askback.graph import View, fold
from askback.graph.names import fold_relation
from askback.qa.context import Choice, Context
from askback.qa.grammar import Grounder
from askback.qa.pairs.lessons import Paragraph, triples_of
from askback.search.name_index import loose
from askback.values import Triple

# With these, "now" alone means "instead". "Sam now speaks Thai" takes nothing away.
_ONE_AT_A_TIME = word_set("base belong cost headquarter live locate marry report reside work")
# With these, "instead" may be in place of the one who did it before.
_DONE_BY_ONE = word_set("chair coach direct head lead maintain manage own run")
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
        self._pending: defaultdict[tuple[int, str], list[Triple]] = defaultdict(list)  # told, by each end's key
        self._latest: dict[Triple, bool] = {}

    def tell(self, sentence: Sentence) -> list[tuple[Clause, list[Told]]]:
        """The clauses that state something. One never supersedes another of its own sentence."""
        clauses = [] if sentence.is_question else list(sentence.clauses)
        clauses = [*clauses, *(home for clause in clauses for home in self._new_home(clause))]
        stated = [(clause, facts) for clause in clauses if (facts := self.linked(triples_of(clause)))]
        kept = {_folded(fact) for clause, facts in stated if clause.holds for fact in facts}
        found = []
        for clause, facts in stated:
            ended = self._superseded(clause, facts) if clause.holds else facts
            ended = [*ended, *(detail for fact in ended for detail in self._details(fact))]
            told = [Told(fact, clause.holds) for fact in facts]
            told += [Told(fact, False) for fact in ended if _folded(fact) not in kept and fact not in facts]
            for one in told:
                self._note(one)
            found.append((clause, told))
        return found

    def linked(self, triples: list[Triple]) -> list[Triple]:
        linked = (self._grounder.fact(self.view, triple, self._context, ask=False) for triple in triples)
        return list(dict.fromkeys(cast(Iterator[Triple], linked)))

    def _note(self, told: Told) -> None:
        self._latest[_folded(told.fact)] = told.holds
        for end in (_SUBJECT, _OBJECT) if told.holds else ():
            self._pending[end, fold(told.fact[end])].append(told.fact)

    def _new_home(self, clause: Clause) -> list[Clause]:
        """Of one who lived elsewhere, "has moved to Delhi" says "now lives in Delhi"."""
        if clause.predicate not in ("has moved", "has relocated") or not clause.holds:
            return []
        places = (replace(role, marker="in") for role in clause.roles if role.marker == "to")
        living = replace(clause, predicate="lives", lemma="live", change="now")
        homes = (replace(living, roles=(clause.roles[0], place)) for place in places)
        return [home for home in homes if self._superseded(home, self.linked(triples_of(home)))]

    def _superseded(self, clause: Clause, facts: list[Triple]) -> list[Triple]:
        if clause.replaces:
            return self._replaced(clause, facts)
        if not clause.change:
            return []
        # "Birch is now led by Ann" is stored as (Ann, leads, Birch), and says nothing of what else Ann leads.
        is_turned = clause.passive and len(clause.roles) > 1 and clause.slot(clause.roles[1]) == "subject"
        is_taken_over = clause.change == "instead" and clause.lemma in _DONE_BY_ONE
        for end in [_SUBJECT] if is_turned else [_OBJECT, _SUBJECT] if is_taken_over else [_OBJECT]:
            for said in triples_of(clause):
                [fact] = self.linked([said])
                rivals = self._rivals(fact, _OBJECT - end if self._is_reversed(said, fact) else end)
                if rivals and (clause.change == "instead" or self._has_one(clause, fact)):
                    return rivals
        return []

    def _is_reversed(self, said: Triple, fact: Triple) -> bool:
        """The graph may keep "Jon reports to Ann" as (Ann, manages, Jon)."""
        entities = self.view.graph.entities

        def overlap(mention: str, key: str) -> int:
            id = entities.find_key(key)
            names = [key] if id is None else entities.names(id)
            return len(set(loose(mention).split()).intersection(" ".join(map(loose, names)).split()))

        straight = overlap(said[_SUBJECT], fact[_SUBJECT]) + overlap(said[_OBJECT], fact[_OBJECT])
        return overlap(said[_SUBJECT], fact[_OBJECT]) + overlap(said[_OBJECT], fact[_SUBJECT]) > straight

    def _replaced(self, clause: Clause, facts: list[Triple]) -> list[Triple]:
        """ "Instead of Alder" may be in place of any role: it is the one in which Alder has been told."""
        for position in reversed(range(len(clause.roles))):
            roles = list(clause.roles)
            roles[position] = replace(roles[position], text=clause.replaces or "")
            as_before = self.linked(triples_of(replace(clause, roles=tuple(roles))))
            old = [fact for fact in as_before if fact not in facts]
            if held := [fact for fact in old if self._holds(fact)]:
                return held
        return []

    def _rivals(self, fact: Triple, end: int) -> list[Triple]:
        """The values that a new one takes the place of. A place is no rival to a time."""
        if self._holds(fact):
            return []
        relation, fixed = fold_relation(fact[1]), _OBJECT - end
        others = (other for other in self._holding(fact[fixed], fixed) if fold_relation(other[1]) == relation)
        return [other for other in others if is_time(other[end]) == is_time(fact[end])]

    def _details(self, fact: Triple) -> list[Triple]:
        """(Kim, flies to Oslo on, Monday) goes when (Kim, flies to, Oslo) does."""
        opening = fold(f"{fact[1]} {fact[2]}") + " "
        return [other for other in self._holding(fact[0], _SUBJECT) if fold(other[1]).startswith(opening)]

    def _holds(self, fact: Triple) -> bool:
        return _folded(fact) in map(_folded, self._holding(fact[0], _SUBJECT))

    def _holding(self, key: str, end: int) -> list[Triple]:
        """The facts with an entity at one end that hold, or are about to."""
        id = self.view.graph.entities.find_key(key)
        pattern = (id, None, None) if end == _SUBJECT else (None, None, id)
        stored: list[Triple] = [] if id is None else [*self.view.graph.facts(self.view.match(*pattern))]
        facts = dict.fromkeys([*stored, *self._pending.get((end, fold(key)), ())])
        return [fact for fact in facts if self._latest.get(_folded(fact), True)]

    def _has_one(self, clause: Clause, fact: Triple) -> bool:
        if clause.attribute or clause.lemma in _ONE_AT_A_TIME or fact[1] in ("is in", "is at", "is on"):
            return True
        relation = self.view.graph.relations.find_key(fact[1])
        return relation is not None and self.view.graph.single_valued(relation)


def _folded(fact: Triple) -> Triple:
    return fold(fact[0]), fold_relation(fact[1]), fold(fact[2])
