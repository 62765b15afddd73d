"""Whether two clauses give their participants the same parts to play."""

from askback.english.clause import Clause, Role
from askback.english.lexicon import word_set
from askback.qa.pairs.selection.phrases import Constituent, phrases_of
from askback.qa.pairs.selection.terms import Term, terms_of

PLACES = word_set("in at on inside within throughout across")
_LIKE_MARKERS = (
    PLACES | {"during", ""},
    word_set("to into toward towards onto"),
    word_set("by with through via"),
    {"before", "prior to"},
    {"besides", "along with", "apart from"},
    {"because", "because of", "due to"},
)
_MUTUAL = word_set("marry meet border divorce merge collaborate")


def are_like(marker: str, other: str) -> bool:
    return marker == other or any(marker in group and other in group for group in _LIKE_MARKERS)


def is_copular(clause: Clause) -> bool:
    return clause.lemma.split()[0] == "be"


def slots(asked: Clause, asked_role: Role, stated: Clause, stated_role: Role) -> tuple[str, str]:
    """The two roles' markers in the same voice. "Descends from" and "is descended from" have the same subject."""
    active, passive = (stated, asked) if asked.passive else (asked, stated)
    has_two = "object" in map(active.slot, active.roles) or "subject" in map(passive.slot, passive.roles)
    if asked.passive != stated.passive and not has_two:
        return asked_role.marker, stated_role.marker
    return asked.slot(asked_role), stated.slot(stated_role)


def clash(ours: str, theirs: str, asked: Clause, stated: Clause) -> bool:
    """Whether two slots cannot hold the same participant. A parser often takes another slot for the object."""
    if are_like(*("in" if slot == "of" else slot for slot in (ours, theirs))) or stated.lemma in _MUTUAL:
        return False
    if "subject" in (ours, theirs):
        return not ("object" in (ours, theirs) and (is_copular(asked) or is_copular(stated)))
    return "object" not in (ours, theirs)


def are_confused(asked: Clause, stated: Clause, mentioned: dict[Constituent, list[Term]]) -> bool:
    """ "Does Tess manage Rui?" has all the words of "Rui manages Tess"."""
    ours = [phrase for phrase in phrases_of(asked) if not phrase.role.asks]
    for phrase, used in mentioned.items():
        stems = {term.stem for term in used}
        same = [other for other in ours if stems <= {term.stem for term in other.terms}]
        if same and all({other.marker, phrase.marker} == {"from", "to"} for other in same):
            return True
        pairs = [slots(asked, other.role, stated, phrase.role) for other in same if other.previous is None]
        if pairs and phrase.previous is None and all(clash(*pair, asked, stated) for pair in pairs):
            return True
    return asked.blank is None and is_copular(asked) and not _have_one_subject(asked, stated)


def _have_one_subject(asked: Clause, stated: Clause) -> bool:
    """That cats are mammals does not make mammals cats. "Ada is the pilot" may be asked either way round."""
    ours, theirs = (terms_of(clause.roles[0].text, opens=False) for clause in (asked, stated))
    if not ours or ours[0].stem in {term.stem for term in theirs}:
        return True
    return stated.lemma == "be" and any(role.text.lower().startswith("the ") for role in stated.roles[:2])
