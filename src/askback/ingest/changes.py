"""What a clause does to the facts: which it tells, for what time, and which it ends. If that is not plain, it ends
none.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache

from askback.english import dates, generation, lexicon, phrases, times, verbs
from askback.english.assertions import triples_of
from askback.english.clause import Clause, Role
from askback.english.lexicon import word_set
from askback.english.relations import is_past, words
from askback.graph import When, fold
from askback.graph.names import fold_relation
from askback.ingest import readings
from askback.ingest.linking import Linker
from askback.values import Triple

# Verbs that tell of a change.
_LEAVING = word_set("leave quit resign retire depart step graduate")
_GIVING_UP = word_set("stop quit sell cancel drop ditch give")
_MOVING = word_set("move relocate transfer switch change migrate postpone reschedule push delay shift bring upgrade")
_REPLACING = word_set("replace succeed take swap")
_POSITIONS = word_set("job post position role place seat")
# Words of the relations that such a change can end.
_LIVING = word_set("live reside residence base city town address location locate")
_BELONGING = _LIVING | word_set(
    "work employ employer company team department office member study attend assign belong stay teach school club"
)
_HAVING = word_set("own have drive ride use subscribe rent play drink eat take")
# With these, "now" alone means "instead". "Sam now speaks Thai" takes nothing away.
_ONE_AT_A_TIME = word_set("base belong cost headquarter live locate marry report reside work start open close expire")
_DONE_BY_ONE = word_set("chair coach direct head lead maintain manage own run")
_SUBJECT, _OBJECT = 0, 2


@dataclass
class Claim:
    fact: Triple
    holds: bool = True
    since: When = None
    until: When = None


@dataclass
class Change:
    claims: list[Claim] = field(default_factory=list)
    ended: list[Triple] = field(default_factory=list)
    when: When = None  # at which they ended, if that was said
    is_new: bool = False  # its claims begin then too
    rivals: list[Triple] = field(default_factory=list)  # facts that it may replace, and that are left to ask about


class Changes:
    """Takes the clauses of one write in order, so that a later one can end what an earlier one told."""

    def __init__(self, linker: Linker, now: datetime) -> None:
        self._linker = linker
        self._view = linker.view
        self._now = now
        self._pending: list[Claim] = []
        self._gone: set[Triple] = set()
        self._linked = cache(linker.fact)

    def of_sentence(self, text: str, clauses: Iterable[Clause]) -> list[Change]:
        """One clause never ends another of its own sentence: "Max now lives in Oslo and Lima"."""
        changes = [self._of_clause(text, clause) for clause in clauses]
        told = {_folded(claim.fact) for change in changes for claim in change.claims if claim.holds}
        for change in changes:
            ended = [*change.ended, *(detail for fact in change.ended for detail in self._details(fact))]
            change.ended = [fact for fact in dict.fromkeys(ended) if _folded(fact) not in told | self._gone]
            change.rivals = [fact for fact in change.rivals if _folded(fact) not in told]
            self._gone.update(map(_folded, change.ended))
        claims = [claim for change in changes for claim in change.claims]
        self._pending += claims
        self._gone = self._gone - told | {_folded(claim.fact) for claim in claims if not claim.holds}
        return changes

    def _of_clause(self, text: str, clause: Clause) -> Change:
        if clause.holds and (change := self._event(clause)) and self._is_meant(text, change):
            return change
        clause, since, until, is_over = self._with_period(_without_new(clause))
        said = filter(None, (self._dated(clause, triple) for triple in triples_of(clause)))
        facts = list(dict.fromkeys(map(self._linked, said)))
        if not clause.holds:
            held = [old for fact in facts for old in self._matching(fact)]
            if held and clause.change:
                return Change(ended=held)
            return Change(
                [Claim(fact, holds=False) for fact in facts + [one for old in held for one in self._details(old)]]
            )
        change = Change([Claim(fact, True, since, until) for fact in facts], when=since)
        if is_over:
            change.ended = [fact for fact in facts if fact in self._holding(fact[0])]
            return Change(ended=change.ended, when=until) if change.ended else change
        rivals, is_sure = self._replaced(clause, facts) if clause.replaces else self._rivals(clause)
        is_sure = is_sure and all(self._outdates(text, one) for one in rivals)
        change.ended, change.rivals = (rivals, []) if is_sure else ([], rivals)
        change.is_new = bool(change.ended)
        return change

    def _is_meant(self, text: str, change: Change) -> bool:
        """A move to a value that others have in the same column needs no second opinion."""
        old, new = change.ended[0], next((claim.fact for claim in change.claims), None)
        is_among_peers = new is not None and new[:2] == old[:2] and bool(self._matching((None, *new[1:])))
        id = self._view.graph.entities.find_key(old[0])
        is_a_row = id is not None and bool(self._linker.schema.types_of(self._view, id))
        return (is_among_peers and is_a_row) or self._outdates(text, old)

    def _outdates(self, text: str, fact: Triple) -> bool:
        """The clause says which fact it may be. The matcher knows a move to Rome from a move to Finance."""
        said = generation.state(self._linker.name(fact[0]), fact[1], self._linker.name(fact[2]))
        return readings.chance(text, readings.OUTDATE.format(said)) >= readings.MAY_OUTDATE

    def _dated(self, clause: Clause, triple: Triple) -> Triple | None:
        """ "Tomorrow" is a date. "Next week" is too vague for a fact, and "is in Oslo this week" too brief."""
        subject, relation, value = triple
        is_brief = not _is_past(clause) and any(dates.RELATIVE.search(role.text) for role in clause.roles[2:])
        if not (relative := dates.RELATIVE.search(" ".join(triple))):
            return None if is_brief and clause.lemma in ("be", "work", "stay") else triple
        span = dates.span_of(value, self._now.date()) if relative["day"] and relative[0] == value else None
        marker = (
            " on" if relation.startswith(clause.predicate) and relation.split()[-1] not in lexicon.PREPOSITIONS else ""
        )
        return span and (subject, relation + marker, str(span))

    def _with_period(self, clause: Clause) -> tuple[Clause, When, When, bool]:
        """ "Has worked at Volta since 2021" is "works at Volta", from then. "Used to work" is "works", until now."""
        verb = clause.lemma.removeprefix("use ")
        if clause.predicate.startswith("used to ") and clause.holds:
            return _in_the_present(replace(clause, lemma=verb)), None, self._now, True
        marked = {role.marker: role for role in clause.roles[1:] if role.is_time}
        start = marked.get("since") or marked.get("as of") or marked.get("from")
        end = marked.get("until") or marked.get("till") or (marked.get("to") if "from" in marked else None)
        roles = tuple(role for role in clause.roles if role not in (start, end))
        today, ahead = self._now.date(), not _is_past(clause)
        first = dates.span_of(start.text, today, ahead=ahead and start.marker == "from") if start else None
        last = dates.span_of(end.text, today, ahead=ahead) if end else None
        if first and first.start > today and verb == "be":  # "The fair is in Ghent from 3 June" is so already
            return clause, None, None, False
        if len(roles) < 2 or not (first or last) or bool(start) != bool(first) or bool(end) != bool(last):
            return clause, None, None, False
        if first and last and min(last.end, last.end if ahead else today) <= first.start:
            return clause, None, None, False
        until = (last.end if ahead else min(last.end, today)) if last else None
        since = first.iso if first else None
        return _in_the_present(replace(clause, roles=roles)), since, until, bool(until and until <= today)

    def _event(self, clause: Clause) -> Change | None:
        """Leaving, giving up, moving or replacing, if it has happened and exactly one fact is what it changed."""
        verb = clause.lemma.split()[0]
        if not _is_past(clause) or verb not in _LEAVING | _GIVING_UP | _MOVING | _REPLACING:
            return None
        timing = next((role for role in clause.roles[1:] if self._when(role)), None)
        roles = {role.marker: role.text for role in clause.roles if role is not timing}
        if len(roles) + bool(timing) < len(clause.roles):
            return None
        if verb in _REPLACING:
            swaps = self._replacement(roles, passive=clause.passive)
        elif verb in _MOVING and "to" in roles:
            swaps = self._move(roles, verb)
        else:
            swaps = self._departure(roles, verb)
        if not swaps:
            return None
        when = self._when(timing) if timing else None
        for old, new in [(old, new) for old, new in swaps if new and new[0] == old[0]]:
            swaps += [(one, (one[0], one[1].replace(old[2], new[2]), one[2])) for one in self._details(old)]
        return Change([Claim(new) for _, new in swaps if new], [old for old, _ in swaps], when, is_new=True)

    def _when(self, role: Role) -> str | None:
        """The time of the event, and not the time that something was moved to."""
        span = dates.span_of(role.text, self._now.date()) if role.marker in ("", "in", "on") else None
        return span.iso if span and span.start <= self._now.date() else None

    def _departure(self, roles: dict[str, str], verb: str) -> list[tuple[Triple, Triple | None]]:
        left = roles.get("at") or roles.get("from") or roles.get("out of") or roles.get("of") or roles.get("object", "")
        if set(roles) - {"subject", "object", "at", "from", "out of", "of", "for"} or (
            verb in _MOVING and "object" in roles
        ):
            return []
        has_both = "object" in roles and left != roles["object"]
        is_of_a_thing = has_both and verb in _LEAVING and verbs.head_of(roles["object"]) not in _POSITIONS
        if is_of_a_thing or not roles.get("for", "X")[0].isupper():  # "left his coat at Volta", "left Rome for a week"
            return []
        held, stems = (
            self._holding(self._linker.key(roles["subject"])),
            set(phrases.stems_of(f"{roles.get('object', '')} {left}")),
        )
        if "gerund" in lexicon.verb_forms(roles.get("object", "").partition(" ")[0]):  # "stopped drinking coffee"
            olds = [fact for fact in held if verb in _GIVING_UP and self._stems(fact[1], fact[2]) == stems]
        else:
            ends = (_BELONGING if verb in _LEAVING | _MOVING else frozenset()) | (
                _HAVING if verb in _GIVING_UP else set()
            )
            olds = [fact for fact in held if self._is(fact[2], left) and _is_one_of(fact[1], ends)]
        if len(olds) != 1:
            return []
        return [(olds[0], self._with(olds[0], _OBJECT, roles["for"]) if "for" in roles else None)]

    def _move(self, roles: dict[str, str], verb: str) -> list[tuple[Triple, Triple | None]]:
        held = self._holding(self._linker.key(roles.get("object") or roles["subject"]))
        values = [roles["to"], *filter(times.is_time, [roles.get("at", "")])]
        if len(set(roles) - {"subject", "object", "from"}) > len(values):
            return []
        swaps: list[tuple[Triple, Triple | None]] = []
        for value in values:
            if "from" in roles and value is values[0]:
                olds = [fact for fact in held if self._is(fact[2], roles["from"]) and not fact[1].endswith(" from")]
                olds = [fact for fact in olds if times.is_time(value) or _is_one_of(fact[1], _BELONGING | _HAVING)]
            else:
                olds = self._like(value, held, is_a_removal=verb in ("move", "relocate"))
            if len(olds) != 1:
                return []
            swaps.append((olds[0], self._with(olds[0], _OBJECT, value)))
        return swaps

    def _like(self, value: str, held: list[Triple], *, is_a_removal: bool) -> list[Triple]:
        """The facts whose value is of the same kind: a day, an hour, a room, a team that others are in, a place."""
        if times.is_time(value):
            is_exact = not dates.RELATIVE.search(value)
            return [
                fact for fact in held if is_exact and _sort_of_time(self._linker.name(fact[2])) == _sort_of_time(value)
            ]
        held = [fact for fact in held if _is_one_of(fact[1], _BELONGING | _HAVING) and not times.is_time(fact[2])]
        common = {stem for stem in phrases.stems_of(value) if lexicon.is_noun(stem)}
        if sharing := [fact for fact in held if common & self._stems(fact[2])]:
            return sharing
        if peers := [fact for fact in held if self._matching((None, fact[1], self._linker.key(value)))]:
            return peers
        return [fact for fact in held if is_a_removal and self._stems(fact[1]) & _LIVING]

    def _replacement(self, roles: dict[str, str], *, passive: bool) -> list[tuple[Triple, Triple | None]]:
        if (new := roles.get("with") or roles.get("for")) and "object" in roles:  # "We replaced Jira with Linear"
            return self._move({"subject": roles["subject"], "from": roles["object"], "to": new}, "switch")
        old, new = (
            (roles["subject"], roles.get("by"))
            if passive
            else (roles.get("from") or roles.get("object"), roles["subject"])
        )
        post = set(phrases.stems_of(" ".join(text for text in roles.values() if text not in (old, new))))
        if not old or not new or not post:
            return []
        key = self._linker.key(old)
        held = [(fact, end) for end in (_SUBJECT, _OBJECT) for fact in self._holding(key, end)]
        olds = [(fact, end) for fact, end in held if post <= self._stems(fact[1], fact[_OBJECT - end])]
        return [(fact, self._with(fact, end, new)) for fact, end in olds if len(olds) == 1]

    def _rivals(self, clause: Clause) -> tuple[list[Triple], bool]:
        """The values that a new one may take the place of, and whether it surely does."""
        # "Birch is now led by Ann" is stored as (Ann, leads, Birch), and says nothing of what else Ann leads.
        is_turned = clause.passive and len(clause.roles) > 1 and clause.slot(clause.roles[1]) == "subject"
        is_taken_over = clause.change is not None and clause.lemma in _DONE_BY_ONE
        for end in (
            [_SUBJECT]
            if is_turned or (is_taken_over and clause.change == "now")
            else [_OBJECT, _SUBJECT][: 1 + is_taken_over]
        ):
            for said in triples_of(clause):
                fact = self._linked(said)
                is_reversed = fact[_SUBJECT] != fact[_OBJECT] and fact[_OBJECT] == self._linker.key(said[_SUBJECT])
                has_one = is_taken_over or clause.change == "instead" or self._has_one(clause, fact)
                if has_one and (rivals := self._others(fact, _OBJECT - end if is_reversed else end)):
                    is_vague = fact[1] in ("is", "is in", "is at", "is on") and not times.is_time(fact[2])
                    is_alike = not is_vague or self._like(fact[2], rivals, is_a_removal=False) == rivals
                    return rivals, clause.change is not None and len(rivals) == 1 and is_alike
        return [], False

    def _replaced(self, clause: Clause, facts: list[Triple]) -> tuple[list[Triple], bool]:
        """ "Instead of Alder" may be in place of any role: it is the one in which Alder has been told."""
        for position in reversed(range(len(clause.roles))):
            roles = list(clause.roles)
            roles[position] = replace(roles[position], text=clause.replaces or "")
            before = self._linker.linked(triples_of(replace(clause, roles=tuple(roles))))
            if held := [old for fact in before if fact not in facts for old in self._matching(fact)]:
                return held, True
        return [], False

    def _others(self, fact: Triple, end: int) -> list[Triple]:
        """Other values at one end. A place is no rival to a time."""
        others = self._matching((None, *fact[1:]) if end == _SUBJECT else (*fact[:2], None))
        if _folded(fact) in map(_folded, others):
            return []
        return [other for other in others if _sort_of_time(other[end]) == _sort_of_time(fact[end])]

    def _has_one(self, clause: Clause, fact: Triple) -> bool:
        relation = self._view.graph.relations.find_key(fact[1])
        if relation is not None and (declared := self._view.graph.declared_single_valued(relation)) is not None:
            return declared
        is_named = bool(clause.attribute) and clause.attribute not in lexicon.KIN - {
            "wife",
            "husband",
            "mother",
            "father",
        }
        is_valued = fact[1] in ("is in", "is at", "is on", "is") and (clause.change or not fact[0][0].isupper())
        is_usual = is_named or bool(is_valued) or (clause.lemma in _ONE_AT_A_TIME and not _is_past(clause))
        return is_usual or (relation is not None and self._view.graph.single_valued(relation))

    def _details(self, fact: Triple) -> list[Triple]:
        """(Kim, flies to Oslo on, Monday) goes when (Kim, flies to, Oslo) does."""
        opening = fold(f"{fact[1]} {fact[2]}") + " "
        return [other for other in self._holding(fact[0]) if fold(other[1]).startswith(opening)]

    def _matching(self, pattern: tuple[str | None, str, str | None]) -> list[Triple]:
        subject, relation, object = pattern
        held = self._holding(subject, _SUBJECT, relation) if subject else self._holding(object or "", _OBJECT, relation)
        return [fact for fact in held if object is None or fold(fact[2]) == fold(object)]

    def _holding(self, key: str, end: int = _SUBJECT, relation: str | None = None) -> list[Triple]:
        """The facts with an entity at one end that hold, or are about to."""
        graph = self._view.graph
        id, link = graph.entities.find_key(key), graph.relations.find_key(relation) if relation else None
        pattern = (id, link, None) if end == _SUBJECT else (None, link, id)
        is_new = id is None or (relation and link is None)
        stored: list[Triple] = [] if is_new else [*graph.facts(self._view.match(*pattern))]
        pending = (
            one.fact
            for one in self._pending
            if one.holds and not one.until and fold(one.fact[end]) == fold(key)
            if relation is None or fold_relation(one.fact[1]) == fold_relation(relation)
        )
        return [fact for fact in dict.fromkeys([*stored, *pending]) if not (self._gone and _folded(fact) in self._gone)]

    def _is(self, key: str, mention: str) -> bool:
        return bool(mention) and (
            fold(self._linker.key(mention)) == fold(key) or self._stems(key) == set(phrases.stems_of(mention)) != set()
        )

    def _stems(self, *keys: str) -> set[str]:
        return {stem for key in keys for stem in phrases.stems_of(words(self._linker.name(key)))}

    def _with(self, fact: Triple, end: int, mention: str) -> Triple:
        subject, relation, object = fact
        if end == _SUBJECT:
            return self._linker.key(mention), relation, object
        verb, _, marker = relation.rpartition(" ")
        is_dated = marker in ("in", "on", "at") and times.is_time(mention)
        return subject, f"{verb} {times.preposition_for(mention)}" if is_dated else relation, self._linker.key(mention)


def _folded(fact: Triple) -> Triple:
    return fold(fact[0]), fold_relation(fact[1]), fold(fact[2])


def _is_past(clause: Clause) -> bool:
    return verbs.split(clause.predicate)[0] in ("did", "was", "had", "has")


def _in_the_present(clause: Clause) -> Clause:
    verb, *rest = clause.lemma.split()
    if verb == "be" or clause.passive:
        said = clause.predicate.split()
        rest = said[max(i for i, word in enumerate(said) if word in lexicon.BE) + 1 :]
    return replace(clause, predicate=" ".join(["is" if clause.passive else lexicon.inflect(verb, "singular"), *rest]))


def _without_new(clause: Clause) -> Clause:
    """ "Ann's new number is 204" says what her number now is."""
    if not (clause.attribute or "").startswith(("new ", "current ")):
        return clause
    return replace(clause, predicate=f"is the {clause.predicate.split(maxsplit=3)[3]}", change="now")


def _is_one_of(relation: str, stems: frozenset[str]) -> bool:
    """Whether a relation has one of these words and is in the present. "Is in" stands for any."""
    if is_past(relation) and not relation.startswith("has "):
        return False
    said = set(phrases.stems_of(words(relation)))
    return relation in ("is in", "is at", "is on", "is with") or (
        bool(said & stems) and not said & {"birth", "bear", "origin", "home"}
    )


def _sort_of_time(text: str) -> str | None:
    return ("hour" if times.preposition_for(text) == "at" else "day") if times.is_time(text) else None
