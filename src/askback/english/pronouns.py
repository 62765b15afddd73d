"""Replaces a pronoun with its antecedent, when exactly one fits."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from askback.english import lexicon, verbs
from askback.english.clause import Clause, Role
from askback.english.lexicon import PERSON_NOUNS, POSSESSIVES, word_set

_PERSON, _THING, _PLURAL = word_set("he him his she her"), word_set("it its"), word_set("they them their")
_PLACE_MARKERS = word_set("in at on near into inside across throughout since during")
_GOING = word_set("move go come travel fly return emigrate be graduate work belong assign")
# Verbs whose object is not a person.
_DONE_TO_THINGS = word_set(
    "attend build buy chair compose create design develop direct discover drive eat establish found invent join "
    "launch learn make open own paint play produce publish read release run sell speak start study use win write"
)
_OF_PEOPLE = word_set("bear die marry live study graduate speak write")


def resolve(clauses: Sequence[Clause], earlier: Sequence[Clause]) -> list[Clause]:
    """One sentence's clauses, given those of the sentence before. "They" may make several clauses of one."""
    resolved: list[Clause] = []
    for clause in clauses:
        versions = [clause]
        for position, role in enumerate(clause.roles):
            if role.pronoun:
                context = [*earlier, *resolved]
                versions = [new for version in versions for new in _resolved(version, position, context)]
        resolved += versions
    return resolved


def with_referent(clause: Clause, role: Role, name: str) -> Clause:
    """The clause with a name in a pronoun's place: "her car" becomes "Nora's car"."""
    owned = role.text.partition(" ")[2]
    mark = "'" if name.endswith("s") and verbs.is_plural(name.lower()) else "'s"
    named = replace(role, text=f"{name}{mark} {owned}" if owned else name, pronoun=False)
    return replace(clause, roles=tuple(named if other is role else other for other in clause.roles))


def candidates(pronoun: str, clauses: Sequence[Clause]) -> list[str]:
    """What a pronoun could stand for, among the things that some clauses mention."""
    pronoun = pronoun.lower().partition(" ")[0]
    found = (role.text for clause in clauses for role in _mentions(clause) if _fits(pronoun, role, clause))
    return list({text.casefold(): text for text in found}.values())


def _resolved(clause: Clause, position: int, context: Sequence[Clause]) -> list[Clause]:
    role, subject = clause.roles[position], clause.roles[0]
    pronoun, _, owned = role.text.lower().partition(" ")
    if _is_empty_it(clause, role):
        return [clause]
    is_owner = (pronoun in POSSESSIVES and bool(owned)) or (role.marker == "of" and position == 1)
    names = candidates(pronoun, context)
    is_free = pronoun != "its" or set(names) <= {subject.text}  # not in "Ada owns Volta and chairs its board"
    if position and owned and is_free and not subject.pronoun and not subject.asks and _could_own(pronoun, subject):
        return [with_referent(clause, role, subject.text)]
    if position and not is_owner:
        names = [name for name in names if name != subject.text]  # "Ada met her" is not about Ada twice
    if any(other.pronoun and other.text.lower() == pronoun for earlier in context for other in earlier.roles):
        return [clause]  # it goes on from a pronoun that is itself in doubt
    if pronoun == "they" and position == 0 and not names and (listed := _listed_subjects(context)):
        return [with_referent(clause, role, name) for name in listed]
    return [with_referent(clause, role, names[0])] if len(names) == 1 else [clause]


def _could_own(pronoun: str, subject: Role) -> bool:
    """A possessive means its own clause's subject, if that fits: "Volta moved its office"."""
    head = verbs.head_of(subject.text)
    if pronoun in _PERSON:
        is_name = not head.islower() or not lexicon.is_known(head)
        return head in PERSON_NOUNS or (is_name and subject.text.endswith(head))  # not "The March from his sonata"
    return pronoun in _PLURAL or (pronoun in _THING and not verbs.is_plural(subject.text))


def _is_empty_it(clause: Clause, role: Role) -> bool:
    """ "It is said that ...", "It rains"."""
    is_anticipating = any(other.text.startswith("that ") or other.marker == "to" for other in clause.roles[1:])
    is_empty = (is_anticipating and clause.lemma.startswith("be")) or clause.lemma in ("rain", "snow", "seem", "take")
    return (
        role.text.lower() == "it"
        and role.marker == "subject"
        and (is_empty or clause.roles[-1].text.startswith("that "))
    )


def _listed_subjects(context: Sequence[Clause]) -> list[str]:
    """The subjects, if the clauses came from a list of them, as in "Ada and Bo speak Thai"."""
    subjects = list(dict.fromkeys(clause.roles[0].text for clause in context))
    return subjects if len(subjects) > 1 and len({clause.predicate for clause in context}) == 1 else []


def _mentions(clause: Clause) -> Iterator[Role]:
    for role in clause.roles:
        is_description = role.marker == "object" and (clause.lemma == "be" or clause.passive)  # "is called Rex"
        if not (role.pronoun or role.asks or role.is_time or is_description or role.marker == ""):
            yield role


def _fits(pronoun: str, role: Role, clause: Clause) -> bool:
    head = verbs.head_of(role.text)
    if verbs.is_plural(role.text) or (role.marker == "subject" and " and " in role.text):
        return pronoun in _PLURAL
    is_name = not head[0].islower() or not lexicon.is_known(head)
    slot = clause.slot(role)
    is_place = slot in _PLACE_MARKERS or (slot in ("to", "from", "for") and clause.lemma in _GOING)
    if pronoun in _PERSON:
        is_owned = slot == "of" and (clause.lemma.removeprefix("be ") not in lexicon.KIN)
        is_thing = is_place or (is_owned and clause.lemma.removeprefix("be ") in PERSON_NOUNS | {"citizen"})
        is_thing = is_thing or (slot == "object" and clause.lemma in _DONE_TO_THINGS) or not head[0].isalpha()
        is_thing = is_thing or role.text.split()[0].lower() in lexicon.ARTICLES
        is_cased = not clause.roles[0].text.islower()  # then an unknown word in lower case is a drug, say, and no name
        return head in PERSON_NOUNS or (is_name and not is_thing and not (is_cased and head.islower()))
    is_person = head in PERSON_NOUNS or (role.marker == "subject" and not clause.passive and clause.lemma in _OF_PEOPLE)
    return pronoun in _THING and not is_person and not (is_name and (is_place or role.marker == "by"))
