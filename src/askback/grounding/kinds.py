"""The noun in "which composers": it narrows the answers wherever the graph can tell."""

from itertools import islice

from askback.grounding import places, senses, suggestions
from askback.grounding.amounts import amount, sort_of
from askback.grounding.findings import Finding, Proof, follow
from askback.grounding.grammar import IS
from askback.grounding.names import loose
from askback.grounding.relations import Match, steps_of
from askback.grounding.scope import Scope
from askback.grounding.senses import REGIONS, TIME_NOUNS, Words
from askback.grounding.titles import Closeness
from askback.language import lexicon
from askback.language.lexicon import word_set
from askback.language.relations import Verbal, wording

MOST_CHECKED = 20
OF_A_KIND = 0.36  # the cosine between a common noun and its kind

ANYONE = word_set("person people one individual human")
ANYTHING = ANYONE | word_set("thing item entity name place location amount")
_STAFF = word_set("employee staff worker colleague member user customer student")
_GENDERS = {"woman": "female", "girl": "female", "lady": "female", "man": "male", "boy": "male"}
_IDLE = word_set("main primary other different all")


def noun_of(kind: Words) -> Words:
    """In the singular, and without words that narrow nothing."""
    words = tuple(word for word in kind if word not in _IDLE) or kind
    return (
        (*words[:-1], {"people": "person", "movies": "movie"}.get(words[-1], lexicon.singular(words[-1])))
        if words
        else ()
    )


def narrow(
    scope: Scope, found: Finding, kind: Words, matches: list[Match] | None = None, *, outward: bool = False
) -> Finding | None:
    """Those of a kind, among what some matches led to. None if the noun says something that cannot be checked."""
    if not (noun := noun_of(kind)):
        return found
    word, meanings = " ".join(noun), {match.meaning.name for match in matches or () if match.meaning}
    if word in TIME_NOUNS:
        return found.keeping(entity for entity in found.proofs if _is_time(scope.name(entity), word))
    if noun[0] == "amount" and noun[1:]:
        return found.keeping(
            entity for entity in found.proofs if (value := amount(scope.name(entity))) and value.unit == noun[1]
        )
    if word == "amount":
        return found.keeping(entity for entity in found.proofs if any(map(str.isdigit, scope.name(entity))))
    if word in ANYONE or word in ("place", "location"):
        return found.keeping(entity for entity in found.proofs if sort_of(scope.name(entity)) != "time")
    own = [match.step for match in scope.matches(senses.noun(noun)) if match.closeness <= Closeness.PARTIAL]
    if word in ANYTHING or (matches and all(match.step in own or match.gives == word for match in matches)):
        return found
    if word in REGIONS:
        return found.narrowed(
            places.of_level(
                scope, found.proofs, word, outward=outward, trusting="location" in meanings or not meanings & _EVENTS
            )
        )
    if members := _members(scope, noun):
        return found.narrowed(
            {entity: proof + members[entity] for entity, proof in found.proofs.items() if entity in members}
        )
    if len(noun) > 1 or word in _GENDERS:
        return None
    is_verbal = any(isinstance(wording(scope.view.graph.relations.name(m.step // 2)), Verbal) for m in matches or ())
    if any(
        phrase.is_copula for m in matches or () for phrase in suggestions.phrases(scope, m.step // 2) if m.step % 2 == 0
    ):
        found = found.keeping(
            entity for entity in islice(found.proofs, MOST_CHECKED) if may_be(scope.name(entity).lower(), word)
        )
    likely = _by_likeness(scope, found, word, own, "location" in meanings)
    if likely and is_verbal and len(likely.proofs) <= MOST_CHECKED:  # one "plays" both chess and the cello
        return likely.keeping(entity for entity in likely.proofs if may_be(scope.name(entity), word))
    return likely


def may_be(name: str, noun: str) -> bool:
    """Whether a common noun can be of a kind: "cello" is an instrument. Of a proper name, nothing can be told."""
    bare = " ".join(senses.without_articles(tuple(name.split())))
    return not bare.islower() or noun in bare.split() or suggestions.likeness(noun, bare) >= OF_A_KIND


_EVENTS = {"birthplace", "death place", "home", "grave", "headquarters", "workplace", "upbringing"}


def every(scope: Scope, kind: Words) -> Finding | None:
    """All the things that the graph shows to be of a kind."""
    if not (noun := noun_of(kind)):
        return None
    if members := _members(scope, noun):
        return Finding(members)
    proofs: dict[int, Proof] = {}
    for match in scope.matches(senses.noun(noun)):
        if match.closeness == Closeness.SAME:
            for subject, relation, object in scope.view.match(None, match.step // 2, None).tolist():
                proofs.setdefault(subject if match.step % 2 else object, ((subject, relation, object),))
    return Finding(proofs) if proofs else None


def _members(scope: Scope, noun: Words) -> dict[int, Proof]:
    """Of the class that has this name."""
    name = " ".join(noun)
    classes = scope.entities.called(scope.view, loose(name), _GENDERS.get(name, ""))
    steps = [
        match.step
        for match in scope.matches(IS.reversed())
        if not match.meaning or match.meaning.name != "genre" or name not in ("film", "movie")
    ]
    return follow(scope.view, dict.fromkeys(classes, ()), list(dict.fromkeys(steps)))


def _by_likeness(scope: Scope, found: Finding, word: str, own: list[int], is_location: bool) -> Finding | None:
    """For a noun that is no class in the graph. A sheet of tickets never says that its rows are tickets."""
    adjacency = scope.view.adjacency
    if scope.is_vast:
        return found.keeping(entity for entity in found.proofs if _is_called(scope, entity, word))
    if own and ((senses.is_role(word) and word not in _STAFF) or is_location):
        return found.keeping(e for e in found.proofs if any(adjacency.fan_out(e, step ^ 1) for step in own))
    sample = list(islice(found.proofs, 5))
    is_one = any(adjacency.fan_out(entity, step ^ 1) for entity in sample for step in own)
    if not is_one and any(scope.relations.fits(scope.view, entity, step) for entity in sample for step in own):
        return None  # they have a genre, and are none: "What genre is X's film?"
    jobs = [match.step for match in scope.matches(senses.noun(("occupation",))) if match.closeness == Closeness.SAME]
    if word not in _STAFF and any(adjacency.fan_out(entity, step) for entity in found.proofs for step in jobs):
        return None  # their occupations are known, and this is not among them
    if is_location and not _are_rows(scope, found):  # anything at all may be in a place
        return found.keeping(entity for entity in found.proofs if _is_called(scope, entity, word))
    return found


def _are_rows(scope: Scope, found: Finding) -> bool:
    """Whether they are like the rows of one table, having more in common than what was asked."""
    steps = [{step for step in steps_of(scope.view, entity) if step % 2 == 0} for entity in islice(found.proofs, 50)]
    return not steps or len(set.intersection(*steps)) > 1


def _is_called(scope: Scope, entity: int, word: str) -> bool:
    return word in loose(f"{scope.name(entity)} {scope.view.graph.entities.description(entity)}").split()


def _is_time(name: str, noun: str) -> bool:
    if name.isdigit():
        return noun not in ("day", "month") and len(name) <= 4
    return sort_of(name) == "time"
