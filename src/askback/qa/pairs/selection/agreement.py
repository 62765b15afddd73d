"""Whether a taught clause agrees with all that a question says, and which of its phrases the question leaves out."""

from dataclasses import dataclass

from askback.english.clause import Clause, Role
from askback.english.lexicon import AUXILIARIES, verb_forms, word_set
from askback.qa.pairs.selection import roles
from askback.qa.pairs.selection.likeness import are_same, is_limiting
from askback.qa.pairs.selection.phrases import OWNER, Constituent, phrases_of
from askback.qa.pairs.selection.roles import PLACES, is_copular
from askback.qa.pairs.selection.terms import Term, is_english, terms_of
from askback.qa.pairs.stems import NOT, stems_in

_OF_EVENTS = word_set("happen occur")
_OF_BEING = _OF_EVENTS | word_set("be name call know term locate situate")  # these say no more than "is"
_FILLERS = _OF_BEING | word_set("kind type sort back")
_PREDICATE = "predicate"
_NAMED_BY_OF = word_set("city town village region state province county island country nation kingdom month year")
_PROVISOS = {"if", "unless", "except", "as long as", "in case of"}
_UNREAL = word_set("will would might may should must")


@dataclass
class Agreement:
    """`mentioned` has, for each phrase that the question speaks of, the terms that it uses."""

    clause: Clause
    phrases: list[Constituent]
    mentioned: dict[Constituent, list[Term]]
    has_predicate: bool

    @property
    def left_out(self) -> list[Constituent]:
        return [phrase for phrase in self.phrases if phrase not in self.mentioned]

    def words_left_out(self, answer: list[Constituent]) -> int:
        rest = (phrase for phrase in self.phrases if phrase not in answer)
        return sum(len(phrase.terms) - len(self.mentioned.get(phrase, ())) for phrase in rest)


def agreement(asked: Clause, terms: list[Term], stated: Clause, implied: set[str]) -> Agreement | None:
    """None if the question says anything that is not in the clause, or among the stems that it implies."""
    predicate = stated.predicate
    verb = Constituent(Role(_PREDICATE, predicate), "", 0, len(predicate), terms_of(predicate, opens=False))
    phrases = phrases_of(stated)
    markers = stems_in(" ".join(role.marker for role in stated.roles))
    wanted = [term for term in terms if term.stem not in markers and (term.stem != NOT or asked.holds)]
    mentioned = _mentioned(wanted, [verb, *phrases])
    if any(term.stem not in _FILLERS | implied for term in wanted):
        return None
    found = Agreement(stated, phrases, mentioned, _has_predicate(asked, stated, verb, mentioned))
    if _is_at_another_time(asked, stated) or roles.are_confused(asked, stated, mentioned):
        return None
    return found


def is_whole(found: Agreement, answer: list[Constituent]) -> bool:
    """Whether the question, with this answer, leaves out nothing that changes what the clause is about."""
    covered = {*found.mentioned, *answer}
    for phrase, following in zip(found.phrases, [*found.phrases[1:], None], strict=False):
        if phrase.marker == "or" and (phrase in covered) != (phrase.previous in covered) and not phrase.role.answer:
            return False  # "in Rome or Milan" is not "in Rome"
        if phrase not in covered:
            if phrase.previous is None and (phrase.marker in _PROVISOS or not found.clause.holds):
                return False
        elif phrase not in answer:
            if not _is_meant(phrase, found.mentioned[phrase]) or (phrase.owns and following not in covered):
                return False
            if phrase.previous and phrase.previous not in covered and not _stands_without(phrase, phrase.previous):
                return False
    return True


def _stands_without(phrase: Constituent, previous: Constituent) -> bool:
    """ "The city of Cork" is Cork, but "the mayor of Cork" is not."""
    if not previous.terms:
        return True
    if phrase.marker == "of":
        return len(previous.terms) == 1 and previous.terms[0].stem in _NAMED_BY_OF and previous.previous is None
    return phrase.marker in {*PLACES, "and", "or", OWNER}


def telling(terms: list[Term]) -> list[Term]:
    """Those that an agreeing clause would have in some form."""
    return [term for term in terms if term.stem not in _FILLERS and term.stem != NOT]


def _mentioned(wanted: list[Term], phrases: list[Constituent]) -> dict[Constituent, list[Term]]:
    """Takes the terms that it matches out of `wanted`. A word said twice goes to the phrase that it fills best."""

    def share(phrase: Constituent) -> tuple[float, int]:
        shared = sum(any(are_same(term, other) for other in wanted) for term in phrase.terms)
        return shared / max(1, len(phrase.terms)), shared

    mentioned: dict[Constituent, list[Term]] = {}
    for phrase in sorted(phrases, key=share, reverse=True):
        for term in phrase.terms:
            if same := next((other for other in wanted if are_same(term, other)), None):
                wanted.remove(same)
                mentioned.setdefault(phrase, []).append(term)
    used = {term.stem for terms in mentioned.values() for term in terms}
    wanted[:] = [term for term in wanted if term.stem not in used]
    return mentioned


def _has_predicate(asked: Clause, stated: Clause, verb: Constituent, mentioned: dict[Constituent, list[Term]]) -> bool:
    if used := mentioned.pop(verb, None):
        return _is_meant(verb, used)
    ours, theirs = set(asked.lemma.split()), set(stated.lemma.split())
    if theirs <= _OF_BEING:
        if ours <= _OF_EVENTS and asked.roles[0].asks:  # "What happened in Cork?" is not "What is in Cork?"
            return theirs <= _OF_EVENTS
        return is_copular(asked) or ours <= _OF_BEING
    return not verb.terms and ours == theirs


def _is_meant(phrase: Constituent, used: list[Term]) -> bool:
    """ "The mill" may stand for "the old red mill", but not for "the mill pond" or "the second mill"."""
    if phrase.role.is_time:
        return True
    unused = [term for term in phrase.terms if term not in used]
    if any(map(is_limiting, unused)):
        return False
    if phrase.role.marker == _PREDICATE and any(term.after == "to" for term in unused):
        return False  # "used to work", "failed to win"
    head = phrase.terms[-1] if phrase.role.marker == _PREDICATE else phrase.head
    is_surname = head.sort == "name" and not is_english(head.stem) and used[-1].sort == "name"
    is_list = ", " in phrase.text or " and " in phrase.text
    return head in used or phrase.role.answer or is_surname or is_list or head.text.endswith("ly")


def _is_at_another_time(asked: Clause, stated: Clause) -> bool:
    """What was so, or will or should be, is not what is."""
    ours, theirs = asked.predicate.split(), stated.predicate.split()
    if ours[0] in ("can", "may") and theirs[0] in ("must", "should", "may") and not stated.holds:
        return False
    if _UNREAL.isdisjoint(ours) != _UNREAL.isdisjoint(theirs):
        return True
    is_state = asked.blank is None or not (asked.passive or asked.blank.is_time)
    return is_state and _tense(ours) == "present" and _tense(theirs) == "past" and not _is_perfect(asked)


def _tense(predicate: list[str]) -> str | None:
    for word in predicate:
        forms = verb_forms(word)
        if word in ("was", "had") or (word not in AUXILIARIES and "past" in forms):
            return "past"
        if word in ("is", "has") or "singular" in forms:
            return "present"
    return None


def _is_perfect(clause: Clause) -> bool:
    return clause.predicate.startswith("has ") and clause.lemma != "have"
