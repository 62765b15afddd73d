"""The triples that a clause states, in the one form that is stored."""

from askback.english import lexicon, verbs
from askback.english.clause import Clause, Role
from askback.english.lexicon import word_set
from askback.values import Pattern

# Roles that only set the scene: a clause stays true, and whole, without them.
_SETTINGS = word_set("in on at during near since after before until throughout when while because")
# Roles that make no fact of their own.
_ASIDES = word_set("and but besides despite unlike") | {"along with", "in addition to", "in contrast to", "other than"}
# Roles without which a clause may be false.
_CONDITIONS = word_set("if unless except without whether than") | {"according to", "as if", "in case of", "as long as"}
_ASKED_MARKERS = {"where": "in", "when": "in", "why": "because of", "how": "by"}


def facts_of(clause: Clause) -> list[Pattern]:
    """What a clause states or asks, with `None` for a blank. The main triple is first; in a question, the blank's.

    A passive with an agent is made active, and "Paris is the capital of France" is (France, capital, Paris). For a
    clause that does not hold, this is the one triple to deny. There is none for what is not asserted or asked, and
    none that a pronoun would be part of.
    """
    if clause.modality not in ("asserted", "asked") or not clause.roles:
        return []
    subject, *others = clause.roles
    if not others:
        split = without_object(clause.predicate)
        return [Pattern(_value(subject), *split)] if split and not subject.pronoun else []
    if not clause.holds or any(role.marker in _CONDITIONS for role in others):
        # "Oren did not build the mill in 1900" does not deny that he built it, so the roles stay together.
        last = next((role for role in others if role.asks or role.answer), others[-1])
        groups = [[*(role for role in others if role is not last), last]]
    else:
        stated = [role for role in others if role.marker not in _ASIDES or role.asks or role.answer]
        groups = [_with_what_it_needs(role, others, clause) for role in stated]
        groups.sort(key=lambda group: not (group[-1].asks or group[-1].answer))
    usable = (group for group in groups if not any(role.pronoun for role in (subject, *group)))
    return list(dict.fromkeys(_triple(clause, subject, group) for group in usable if _is_triple(group)))


def _with_what_it_needs(role: Role, others: list[Role], clause: Clause) -> list[Role]:
    """A role, after those that give it its sense: "built the mill in 1900", but "was born in 1990"."""
    position = next(i for i, other in enumerate(others) if other is role)
    if clause.slot(role) == "subject":
        return [*(other for other in others if other.marker == "object"), role]
    needed = [other for other in others[:position] if not _is_optional(other, clause)]
    completing = [other for other in others[position + 1 :] if _completes(other, role)]
    return [*needed, *completing, role] if role.asks or role.answer or not completing else [*needed, role, *completing]


def _completes(later: Role, role: Role) -> bool:
    """ "regards Ada as a friend" does not say "regards Ada"."""
    if later.marker == "object":
        return True
    forms = lexicon.verb_forms(later.text.partition(" ")[0])
    is_action = (later.marker == "to" and "base" in forms) or (later.marker == "from" and "gerund" in forms)
    return role.marker in ("object", "to", "of") and (later.marker == "as" or is_action)


def _is_optional(role: Role, clause: Clause) -> bool:
    if role is clause.roles[1] and clause.lemma.startswith("be ") and not role.is_time:
        return False
    is_bare_setting = role.marker == "" and (role.is_time or role.asks is not None)
    return is_bare_setting or role.marker in _SETTINGS | _ASIDES or clause.slot(role) == "subject"


def _is_triple(group: list[Role]) -> bool:
    return not any(role.asks for role in group[:-1])


def _triple(clause: Clause, subject: Role, group: list[Role]) -> Pattern:
    *inner, last = group
    if not inner and clause.attribute and last is clause.roles[1]:
        return Pattern(_value(last), clause.attribute, _value(subject))
    if not inner and clause.slot(last) == "subject" and (active := verbs.active(clause.predicate)):
        return Pattern(_value(last), active, _value(subject))
    marker = last.marker or _ASKED_MARKERS.get(last.asks or "", "")
    relation = [clause.predicate, *map(spoken, inner), "" if marker == "object" else marker]
    return Pattern(_value(subject), " ".join(filter(None, relation)), _value(last))


def spoken(role: Role) -> str:
    """A role as a sentence has it: "in Lyon"."""
    return role.text if role.marker in ("subject", "object", "") else f"{role.marker} {role.text}"


def _value(role: Role) -> str | None:
    return None if role.asks else role.text


def without_object(predicate: str) -> tuple[str, str] | None:
    """A relation and an object for a verb that has none: "was sold" is "was" and "sold"; "burned", "did" and "burn"."""
    auxiliary, rest = verbs.split(predicate)
    if rest[:1] == ["not"]:
        auxiliary, rest = f"{auxiliary} not", rest[1:]
    return (auxiliary, " ".join(rest)) if rest and rest not in (["have"], ["do"]) else None
