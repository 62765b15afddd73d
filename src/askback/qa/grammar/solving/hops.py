"""One step of a question: which relation a phrase means for these things, and where it leads."""

import re
from collections.abc import Iterator
from itertools import islice

from askback.english.lexicon import word_set
from askback.qa.context import Choice
from askback.qa.grammar.linking import suggestions
from askback.qa.grammar.linking.relations import SUITS, Match, sort_of_noun
from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.solving import kinds, places
from askback.qa.grammar.solving.findings import Finding, follow, without
from askback.qa.grammar.vocabulary import senses, thesaurus
from askback.qa.grammar.vocabulary.amounts import sort_of
from askback.qa.grammar.vocabulary.senses import REGIONS, Phrase, Words
from askback.qa.grammar.vocabulary.titles import Closeness

FITS_TRIED = 3  # things of a set
# With these verbs, the noun says which relation is meant: "Which department does Ann work in?"
_LIGHT = word_set(
    "be have belong use follow fall practice practise play work live speak hold locate base sit make come"
)
_LIGHT_BACKWARD = ("speak in", "use in", "be in", "be on", "be for")


def hop(scope: Scope, source: Finding, phrase: Phrase, kind: Words = ()) -> Finding | None:
    matches = candidates(scope, phrase, kind)
    if not matches:
        return None
    wider = _with_places_inside(scope, source, phrase, kind, matches)
    starts = {match.step: wider if match.meaning and match.meaning.located else source for match in reversed(matches)}
    fitting = [match for match in matches if fits(scope, starts[match.step], match.step)]
    if phrase.is_copula and not source.proofs and (phrase.backward or not kind):  # of a new word, "is" says nothing
        fitting = [match for match in fitting if match.closeness == Closeness.SAME]
    same = [match for match in matches if match.closeness == Closeness.SAME]
    best, doubt = _best(scope, starts, phrase, fitting or same) if fitting or same else ([], None)
    if not best:
        return None
    steps = tuple(dict.fromkeys(match.step for match in best))
    proofs = direct = follow(scope.view, source.proofs, steps[:1])
    for step in steps if steps[1:] or wider is not source else ():
        proofs = proofs | without(follow(scope.view, starts[step].proofs, [step]), proofs)
    misfits, whole = source.misfits + (not fitting), len(proofs) == len(direct)
    found = Finding(proofs, misfits, source.doubt or doubt, source.vague, source=source, steps=steps, whole=whole)
    if best[0].closeness == Closeness.DOUBTFUL:
        found = kinds.of_gender(scope, found, phrase.sense.removeprefix("'s ") if not phrase.backward else "")
        if not found.proofs and found.vague:
            return None
    if sort := sort_of_noun(best[0].gives):  # one relation may hold both where and when someone was born
        found = kinds.narrow(scope, found, (sort,)) or found
    return kinds.narrow(scope, found, kind, best, outward=not phrase.backward)


def candidates(scope: Scope, phrase: Phrase, kind: Words = ()) -> list[Match]:
    """What a phrase can mean where things of a kind are asked for, closest first."""
    noun = kinds.noun_of(kind)
    sort = sort_of_noun(" ".join(noun))
    found = [
        match._replace(closeness=max(closeness, match.closeness))
        for variant, closeness in _variants(phrase, sort)
        for match in scope.matches(variant)
        if phrase.backward or _suits(match, sort)
    ]
    if noun and noun[-1] not in kinds.ANYTHING:
        found = _by_noun(scope, phrase, noun, found)
    if noun and not phrase.backward and not phrase.is_noun:  # "plays instrument"
        found = scope.matches(Phrase(" ".join([phrase.sense, *map(senses.stem, noun)]))) + found
    if noun and noun[-1] in REGIONS and not _is_light(phrase):  # "birth city" beside "birth country"
        found = [match for match in found if match.gives == noun[-1]] or found
    found += [match._replace(step=match.step ^ 1) for match in found if match.meaning and match.meaning.mutual]
    return sorted(found, key=lambda match: match.closeness)


def _with_places_inside(scope: Scope, source: Finding, phrase: Phrase, kind: Words, matches: list[Match]) -> Finding:
    is_located = any(match.meaning and match.meaning.located for match in matches)
    if not (phrase.backward and phrase.sense.endswith((" in", " at", " from")) and is_located):
        return source
    wants_towns = phrase.sense == "be in" and " ".join(kinds.noun_of(kind)) in REGIONS
    return source.narrowed(places.within(scope, source.proofs, countries_only=wants_towns))


def _variants(phrase: Phrase, sort: str) -> Iterator[tuple[Phrase, Closeness]]:
    yield phrase, Closeness.SAME
    verb, _, marker = phrase.sense.rpartition(" ")
    if marker not in ("in", "at", "on") or phrase.is_noun:
        return
    for other in ("in", "at", "on") if sort == "time" else ("in", "at") if marker != "on" else ():
        if other != marker:
            yield phrase._replace(sense=f"{verb} {other}"), Closeness.LOOSE
    if sort == "time" and verb != "be":  # columns headed "Expires" and "Due"
        for sense in (verb, f"'s {re.sub('^(?:gain|get|achieve|receive) ', '', verb)}"):
            yield phrase._replace(sense=sense, noun="time"), Closeness.LOOSE


def _suits(match: Match, sort: str) -> bool:
    """ "Where is Ann?" does not ask for her department, though she "is in" that too."""
    if sort and match.gives:
        return sort_of_noun(match.gives) == sort
    if sort == "place" and match.closeness == Closeness.LOOSE and match.meaning:
        return match.meaning.located or match.meaning.name in ("employer", "school", "citizenship", "address")
    return True


def _is_light(phrase: Phrase) -> bool:
    if phrase.backward:
        return phrase.sense in _LIGHT_BACKWARD
    words = phrase.sense.split()
    return words[0] in _LIGHT and len(words) <= 2


def _by_noun(scope: Scope, phrase: Phrase, noun: Words, by_verb: list[Match]) -> list[Match]:
    named = senses.noun(noun)
    by_noun = scope.matches(named)
    steps = {match.step for match in by_noun if match.closeness < Closeness.DOUBTFUL}
    if both := [match for match in by_verb if match.step in steps]:
        by_verb = both + [match for match in by_verb if match.closeness == Closeness.SAME and noun[-1] in REGIONS]
    if not _is_light(phrase):
        return by_verb
    if noun[-1] in REGIONS and not phrase.sense.startswith("be"):  # where one lives is not one's "country" of any sort
        by_noun = [match for match in by_noun if match.closeness == Closeness.SAME]
    by_noun = [match._replace(closeness=max(match.closeness, Closeness.LOOSE)) for match in by_noun]
    is_specific = bool(by_noun) or any(member.plain for member in thesaurus.members(named.sense))
    if is_specific and not both and not phrase.backward and noun[-1] not in REGIONS:
        by_verb = [match for match in by_verb if match.closeness == Closeness.SAME and not by_noun]
    return by_verb + by_noun if both else by_noun + by_verb


def fits(scope: Scope, source: Finding, step: int) -> bool:
    return _leads_on(scope, source, step) or _suitability(scope, source, step) >= SUITS


def _suitability(scope: Scope, source: Finding, step: int) -> float:
    if not source.proofs:
        sorts = scope.relations.profile(scope.view, step).sorts
        return float(source.name is None or not sorts or sort_of(source.name) in sorts)
    return max(scope.relations.suitability(scope.view, entity, step) for entity in islice(source.proofs, FITS_TRIED))


def _leads_on(scope: Scope, source: Finding, step: int) -> bool:
    return any(scope.view.adjacency.fan_out(entity, step) for entity in source.proofs)


def _best(
    scope: Scope, starts: dict[int, Finding], phrase: Phrase, matches: list[Match]
) -> tuple[list[Match], Choice | None]:
    """The closest matches that have facts, or else the closest. A name that is only near the words may need asking."""
    sure = [match for match in matches if match.closeness <= Closeness.LOOSE]
    if sure:
        pool = [match for match in sure if _leads_on(scope, starts[match.step], match.step)]
        pool = pool or sorted(
            sure, key=lambda match: (match.closeness, -_suitability(scope, starts[match.step], match.step))
        )
        return [match for match in pool if match.closeness == pool[0].closeness], None
    best = [match for match in matches if match.closeness == matches[0].closeness]
    if best[0].closeness == Closeness.DOUBTFUL or len({match.step // 2 for match in best}) == 1:
        return best, None
    choice = suggestions.choice(scope, phrase, [match.step for match in best])
    return (best, choice) if choice else ([], None)
