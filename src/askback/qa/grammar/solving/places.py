"""Places lie inside others: whoever was born in Lyon was born in France."""

from itertools import islice

from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.solving.findings import Proof, follow, without
from askback.qa.grammar.vocabulary import countries, senses
from askback.qa.grammar.vocabulary.senses import Phrase
from askback.qa.grammar.vocabulary.thesaurus import Meaning
from askback.qa.grammar.vocabulary.titles import Closeness
from askback.search.name_index import loose

DEPTH = 4
MOST_PLACES = 20_000
_LISTED = ("country", "nation", "continent")
_TOWNS = ("city", "town", "village")
_OF_TOWNS = (Phrase("bear in", noun="place"), Phrase("live in"), Phrase("base in"), Phrase("'s capital"))


def within(scope: Scope, places: dict[int, Proof], *, countries_only: bool = False) -> dict[int, Proof]:
    """These places, and those inside them."""
    steps, found, last = [step ^ 1 for step in _outward(scope)], dict(places), places
    for _ in range(DEPTH if steps else 0):
        last = without(follow(scope.view, last, steps), found)
        if countries_only:
            last = {place: proof for place, proof in last.items() if _level(scope, place)}
        found |= islice(last.items(), MOST_PLACES)
    return found


def of_level(
    scope: Scope, places: dict[int, Proof], noun: str, meanings: list[Meaning], *, outward: bool
) -> dict[int, Proof]:
    """Those that are a city, say, given the meanings that led to them. `outward` looks around each for one."""
    are_places = all(meaning.located or meaning.mutual for meaning in meanings)
    # People are born and live in towns. What merely "is in" something may be in a place of any level.
    trusting = are_places and all(meaning.mutual or meaning.name == "location" for meaning in meanings)
    found: dict[int, Proof] = {}
    steps = _outward(scope)
    for place, proof in places.items():
        around = last = {place: proof}
        for _ in range(DEPTH if outward else 0):
            last = without(follow(scope.view, last, steps), around)
            around = around | last
        shown = next((other for other in around if _is_shown(scope, other, noun)), None)
        may_be = are_places if noun in _TOWNS else trusting and (len(around) == 1 or noun not in _LISTED)
        if shown is not None:
            found.setdefault(shown, around[shown])
        elif may_be and not _level(scope, place):
            found.setdefault(place, proof)
    return found


def _outward(scope: Scope) -> list[int]:
    phrases = (Phrase("be in"), Phrase("'s country"), Phrase("'s continent"))
    return list(dict.fromkeys(step for phrase in phrases for step in scope.steps_meaning(phrase)))


def _level(scope: Scope, place: int) -> str:
    name = loose(scope.name(place))
    return "continent" if name in countries.CONTINENTS else "country" if countries.names_of(name) else ""


def _is_shown(scope: Scope, place: int, noun: str) -> bool:
    noun = "country" if noun == "nation" else noun
    if level := _level(scope, place):
        return level == noun
    description = scope.view.graph.entities.description(place).lower().split()
    if noun in description[: next((at for at, word in enumerate(description) if word in ("in", "of")), None)]:
        return True
    phrases = [senses.noun((noun,)), *(_OF_TOWNS if noun in _TOWNS else ())]
    steps = (step for phrase in phrases for step in scope.steps_meaning(phrase, Closeness.LOOSE))
    return any(scope.view.adjacency.fan_out(place, step ^ 1) for step in steps)
