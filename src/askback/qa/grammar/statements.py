"""Links what is to be stored. Nothing is guessed: what is not sure is asked about, or keeps its words."""

from askback.english import generation
from askback.graph import fold
from askback.qa.context import Choice
from askback.qa.grammar.linking import suggestions
from askback.qa.grammar.linking.entities import Referent
from askback.qa.grammar.linking.relations import Match
from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.solving.findings import fact_of
from askback.qa.grammar.vocabulary import countries, senses
from askback.qa.grammar.vocabulary.amounts import sort_of
from askback.qa.grammar.vocabulary.senses import REGIONS, Phrase
from askback.qa.grammar.vocabulary.titles import phrases_of
from askback.search.name_index import loose, plain
from askback.values import Triple

ENOUGH_FACTS = 5  # fewer do not show what suits a relation
VERY_ALIKE = 0.65  # the cosine from which a new wording is asked about


def entity(scope: Scope, mention: str, step: int | None) -> str | Choice:
    """The key of a mention from which a step is to lead, or the mention itself if it is new."""
    return _settle(scope, _referent(scope, mention, ask=True), step, ask=True)


def fact(scope: Scope, triple: Triple, *, ask: bool) -> Triple | Choice:
    subject = scope.row_named(_referent(scope, triple[0], ask=ask))
    object = _referent(scope, triple[2], ask=ask)
    step = None
    if len(scope.view.graph.relations) and (ask or not scope.entities.exact):
        phrase = next(phrases_of(triple[1]))[0]
        step = _step(scope, triple[1], phrase, subject, object)
        if step is None and phrase.is_copula:
            step, object = _nationality(scope, object.text) or (None, object)
        if step is None and ask and (choice := _suggestion(scope, phrase, subject, object)):
            return choice
    if isinstance(first := _settle(scope, subject, step, ask=ask), Choice):
        return first
    if isinstance(second := _settle(scope, object, None if step is None else step ^ 1, ask=ask), Choice):
        return second
    if step is None:
        return first, triple[1], second
    if _is_stray_year(scope, step, object) and triple[1].endswith(" in"):
        return first, f"{triple[1]} the year", second
    relation = scope.view.graph.relations.key(step // 2)
    return (second, relation, first) if step % 2 else (first, relation, second)


def suits(scope: Scope, triple: Triple) -> bool:
    graph = scope.view.graph
    relation = graph.relations.find_key(triple[1])
    if relation is None or graph.counts[relation] < ENOUGH_FACTS:
        return True
    ids = (graph.entities.find_key(key) for key in triple[::2])
    ends = [Referent(key, () if id is None else (id,)) for key, id in zip(triple[::2], ids, strict=True)]
    return _fit(scope, ends[0], 2 * relation) and _fit(scope, ends[1], 2 * relation + 1)


def _referent(scope: Scope, mention: str, *, ask: bool) -> Referent:
    mention = mention.strip()
    if ask:
        return scope.entities.referent(scope.view, mention, scope.context)
    return scope.entities.named(scope.view, mention, scope.context) or Referent(mention)


def _settle(scope: Scope, referent: Referent, step: int | None, *, ask: bool) -> str | Choice:
    ids = list(referent.ids)
    if step is not None and (referent.certainty == "possible" or (len(ids) > 1 and referent.certainty == "named")):
        fitting = [id for id in ids if scope.relations.fits(scope.view, id, step)]
        ids = fitting if fitting or referent.certainty == "possible" else ids
    topical = [id for id in ids if scope.key(id) in scope.context.topics]
    if len(topical) == 1 and referent.certainty != "possible" and not referent.misspelt:
        return scope.key(topical[0])
    if len(ids) == 1 and referent.certainty == "named":
        return scope.key(ids[0])
    if ids and ask:
        return scope.entities.choice(scope.view, referent, ids)
    if scope.entities.exact:
        return referent.text
    first = scope.context.newcomers.setdefault(plain(referent.text), referent.text)
    return referent.text if fold(first) == fold(referent.text) else first


def _step(scope: Scope, words: str, phrase: Phrase, subject: Referent, object: Referent) -> int | None:
    """None to keep the words."""
    view = scope.view
    matches = _matches(scope, phrase, subject, object)
    matches = [match for match in matches if _suits(scope, match, object) and _agrees(scope, words, phrase, match)]
    for match in matches:  # said before, in other words
        for step in (match.step, match.step ^ 1) if match.meaning and match.meaning.mutual else (match.step,):
            if any(view.holds(fact_of(a, step, b)) is not None for a in subject.ids for b in object.ids):
                return step
    own = view.graph.relations.find_key(words)
    if own is not None and scope.is_in_view(own) and not any(match.by_value for match in matches):
        return 2 * own
    steps = list(dict.fromkeys(match.step for match in matches))
    if len(steps) > 1 and not scope.is_vast:
        steps = [step for step in steps if _fit(scope, subject, step) and _fit(scope, object, step ^ 1)] or steps
    return max(steps, key=lambda step: view.graph.counts[step // 2], default=None)


def _is_stray_year(scope: Scope, step: int, object: Referent) -> bool:
    """In a relation that holds only places, a year would mislead inference and count as a second birthplace."""
    is_year = object.text.isdigit() and sort_of(object.text) == "time"
    is_settled = is_year and not scope.is_vast and scope.view.graph.counts[step // 2] >= ENOUGH_FACTS
    return is_settled and "time" not in scope.relations.profile(scope.view, step ^ 1).sorts


def _suggestion(scope: Scope, phrase: Phrase, subject: Referent, object: Referent) -> Choice | None:
    if subject.certainty != "named":
        return None
    related = {match.step for match in scope.matches(phrase)}  # and known not to be the same
    similar = [
        step for step in suggestions.similar(scope, phrase, subject.ids, least=VERY_ALIKE) if step not in related
    ]
    return suggestions.choice(scope, phrase, [step for step in similar if _fit(scope, object, step ^ 1)])


def _agrees(scope: Scope, words: str, phrase: Phrase, match: Match) -> bool:
    """ "Is losing" is not "lost", nor "was sold to" "sold to". But those who "married" "are married"."""
    name = generation.words(scope.view.graph.relations.name(match.step // 2))
    said, held = (senses.form_of(tuple(text.lower().split())) for text in (words, name))
    if match.meaning and match.meaning.name == "spouse":
        return True
    if said is None or held is None:  # a column's heading has no tense, but a relation drawn from prose has
        return said == held or not scope.is_vast
    is_turned = phrase.backward or match.step % 2 == 1 or name.endswith(" by")
    return said[0] == held[0] and (said[1] == held[1] or is_turned or match.meaning is not None)


def _nationality(scope: Scope, adjective: str) -> tuple[int, Referent] | None:
    """What "is French" states, in a graph of citizenships."""
    ids = scope.entities.called(scope.view, *countries.of_people(loose(adjective)))
    matches = [match for match in scope.matches(senses.noun(("citizenship",))) if match.states] if len(ids) == 1 else []
    valued = (match.step for match in matches if scope.view.adjacency.fan_out(ids[0], match.step ^ 1))
    return next(((step, Referent(adjective, (ids[0],), "named")) for step in valued), None)


def _matches(scope: Scope, phrase: Phrase, subject: Referent, object: Referent) -> list[Match]:
    """ "Is a composer" states an occupation if others have that one, and nothing of the kind is kept under "is"."""
    matches, adjacency = scope.matches(phrase), scope.view.adjacency
    valued = [match for match in matches if any(adjacency.fan_out(id, match.step ^ 1) for id in object.ids)]
    if not any(match.states for match in valued) and object.certainty == "named":
        is_vague = phrase.sense != "be in"
        if by_value := [m for m in valued if m.by_value and (is_vague or _fit(scope, subject, m.step))]:
            return by_value
    verb, _, marker = phrase.sense.rpartition(" ")
    is_dated = marker in ("in", "on") and sort_of(object.text) == "time"
    phrases = [phrase._replace(sense=f"{verb} {other}") for other in ("in", "on")] if is_dated else [phrase]
    return [match for phrase in phrases for match in scope.matches(phrase) if match.states]


def _suits(scope: Scope, match: Match, object: Referent) -> bool:
    """A year is no place of birth, and a new place is not surely a birth *country*."""
    is_time = sort_of(object.text) == "time"
    if match.gives in REGIONS and object.ids:
        return _fit(scope, object, match.step ^ 1)
    if match.gives in REGIONS:
        return match.gives in ("city", "town") and not is_time
    return not match.gives or is_time == (match.gives in senses.TIME_NOUNS)


def _fit(scope: Scope, referent: Referent, step: int) -> bool:
    if not referent.ids:
        return sort_of(referent.text) in scope.relations.profile(scope.view, step).sorts
    return any(scope.relations.fits(scope.view, id, step) for id in referent.ids)
