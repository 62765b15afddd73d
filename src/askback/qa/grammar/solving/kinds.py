"""The noun in "which composers": it narrows the answers wherever the graph can tell."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

from askback.english import lexicon
from askback.english.lexicon import word_set
from askback.english.relations import Verbal, wording
from askback.qa.grammar.linking import suggestions
from askback.qa.grammar.linking.relations import Match, steps_of
from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.solving import places
from askback.qa.grammar.solving.findings import Finding, Proof, follow, starts_of
from askback.qa.grammar.vocabulary import senses
from askback.qa.grammar.vocabulary.amounts import amount, sort_of
from askback.qa.grammar.vocabulary.senses import GENDERS, IS, REGIONS, TIME_NOUNS, Words
from askback.qa.grammar.vocabulary.titles import Closeness
from askback.search.name_index import loose

MOST_CHECKED = 20
OF_A_KIND = 0.36  # the cosine between a common noun and its kind

ANYONE = word_set("person one individual human")
ANYTHING = ANYONE | word_set("thing item entity name place location amount")
_STAFF = word_set("employee staff worker colleague member user customer student")
_OF_STAFF = ("department", "employer", "salary", "manager")
_SEXES = {noun: gender for noun, gender in GENDERS.items() if noun in ("woman", "girl", "lady", "man", "boy")}
_SINGULARS = {"people": "person", "movies": "movie"}
_IDLE = word_set("main primary other different all famous notable")


def noun_of(kind: Words) -> Words:
    """In the singular, and without words that narrow nothing."""
    if not kind:
        return ()
    *before, head = [word for word in kind if word not in _IDLE] or kind
    return (*before, _SINGULARS.get(head, lexicon.singular(head)))


def narrow(
    scope: Scope, found: Finding, kind: Words, matches: Sequence[Match] = (), *, outward: bool = False
) -> Finding | None:
    """Those of a kind, among what some matches led to. None if the noun says something that cannot be checked."""
    noun = noun_of(kind)
    word = " ".join(noun)
    if test := _test_of_value(noun):
        return found.keeping(lambda entity: test(scope.name(entity)))
    if not noun or word in ANYTHING:
        return found
    named = scope.steps_meaning(senses.noun(noun), Closeness.PARTIAL)
    if matches and all(match.step in named or match.gives == word for match in matches):
        return found
    if word in REGIONS:
        meanings = [match.meaning for match in matches if match.meaning]
        return found.narrowed(places.of_level(scope, found.proofs, word, meanings, outward=outward))
    if members := _members(scope, word):
        return found.narrowed(
            {entity: proof + members[entity] for entity, proof in found.proofs.items() if entity in members}
        )
    if len(noun) > 1 or word in _SEXES:
        return None
    likely = _by_likeness(scope, found, word, named, matches)
    return likely and _by_meaning(scope, likely, word, matches)


def every(scope: Scope, kind: Words) -> Finding | None:
    """All the things that the graph shows to be of a kind."""
    if not (noun := noun_of(kind)):
        return None
    if members := _members(scope, " ".join(noun)):
        return Finding(members)
    steps = [step ^ 1 for step in scope.steps_meaning(senses.noun(noun))]
    steps = steps or scope.steps_meaning(senses.noun((*noun, "id")))
    if not steps and noun in (("employee",), ("staff",), ("worker",)):
        steps = [step for attribute in _OF_STAFF for step in scope.steps_meaning(senses.noun((attribute,)))]
    proofs: dict[int, Proof] = {entity: (fact,) for step in steps for entity, _, fact in starts_of(scope.view, step)}
    return Finding(proofs) if proofs else None


def of_gender(scope: Scope, found: Finding, noun: str) -> Finding:
    """The sons among some children. They stay `vague` unless the graph gives the gender of each."""
    steps = scope.steps_meaning(senses.noun(("gender",)))
    genders = {entity: follow(scope.view, {entity: proof}, steps) for entity, proof in found.proofs.items()}
    if noun not in GENDERS or not genders or not all(genders.values()):
        return replace(found, vague=True, whole=False)
    wanted = (GENDERS[noun], GENDERS[noun][0])
    proofs = {
        entity: proof
        for entity, own in genders.items()
        for id, proof in own.items()
        if scope.name(id).lower() in wanted
    }
    return replace(found, proofs=proofs, whole=False)


def may_be(name: str, noun: str) -> bool:
    """Whether a common noun can be of a kind: "cello" is an instrument. Of a proper name, nothing can be told."""
    bare = " ".join(senses.without_articles(tuple(name.split())))
    return not bare.islower() or noun in bare.split() or suggestions.likeness(noun, bare) >= OF_A_KIND


def _test_of_value(noun: Words) -> Callable[[str], bool] | None:
    """For the kinds that show in a value's own text. The grammar writes "how many dogs" as ("amount", "dogs")."""
    word = " ".join(noun)
    if word in TIME_NOUNS:
        return lambda name: (
            word not in ("day", "month") and len(name) <= 4 if name.isdigit() else sort_of(name) == "time"
        )
    if word == "amount":
        return lambda name: any(map(str.isdigit, name))
    if noun[:1] == ("amount",):
        return lambda name: (value := amount(name)) is not None and value.unit == noun[1]
    if word in ANYONE or word in ("place", "location"):
        return lambda name: sort_of(name) != "time"
    return None


def _members(scope: Scope, word: str) -> dict[int, Proof]:
    """Of the class that has this name."""
    classes = scope.entities.called(scope.view, loose(word), _SEXES.get(word, ""))
    return follow(scope.view, dict.fromkeys(classes, ()), scope.steps_meaning(IS.reversed(), Closeness.LOOSE))


def _by_likeness(scope: Scope, found: Finding, word: str, named: list[int], matches: Sequence[Match]) -> Finding | None:
    """For a noun that is no class in the graph. A sheet of tickets never says that its rows are tickets."""
    view, sample = scope.view, list(islice(found.proofs, MOST_CHECKED))
    is_location = any(match.meaning and match.meaning.name == "location" for match in matches)

    def is_one(entity: int) -> bool:
        return any(view.adjacency.fan_out(entity, step ^ 1) for step in named)

    def is_called_so(entity: int) -> bool:
        return word in loose(f"{scope.name(entity)} {view.graph.entities.description(entity)}").split()

    if scope.is_vast:
        return found.keeping(is_called_so)
    if named and (is_location or (senses.is_role(word) and word not in _STAFF)):
        return found.keeping(is_one)
    has_one = [entity for entity in sample if any(scope.relations.fits(view, entity, step) for step in named)]
    if has_one and not any(map(is_one, sample)) and word not in ("product", "item", "title"):
        return None  # they have a genre, and are none: "What genre is X's film?"
    jobs = scope.steps_meaning(senses.noun(("occupation",)))
    if word not in _STAFF and any(view.adjacency.fan_out(entity, step) for entity in sample for step in jobs):
        return None  # their occupations are known, and this is not among them
    return found.keeping(is_called_so) if is_location and not _are_rows(scope, sample) else found


def _are_rows(scope: Scope, entities: list[int]) -> bool:
    """Whether they are like the rows of one table, having more in common than what was asked."""
    steps = [{step for step in steps_of(scope.view, entity) if step % 2 == 0} for entity in entities]
    return not steps or len(set.intersection(*steps)) > 1


def _by_meaning(scope: Scope, found: Finding, word: str, matches: Sequence[Match]) -> Finding:
    """A noun says what its values are, but a verb does not: one "plays" both chess and the cello."""
    forms = [wording(scope.view.graph.relations.name(match.step // 2)) for match in matches]
    verbs = [senses.verb(form.verb.split()) for form in forms if isinstance(form, Verbal)]
    if not verbs or len(found.proofs) > MOST_CHECKED:
        return found
    is_quality = verbs[0].is_copula and matches[0].step % 2 == 0  # "is French" names no colour, capital or not
    return found.keeping(lambda entity: may_be(scope.name(entity).lower() if is_quality else scope.name(entity), word))
