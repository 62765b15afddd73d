"""For words that match no relation: the relations that may be meant, to ask about. Likeness is never acted on."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from askback.english import encoder, generation
from askback.english.lexicon import FUNCTION_WORDS
from askback.qa.context import Choice
from askback.qa.grammar.linking.relations import steps_of
from askback.qa.grammar.linking.remembered import NOTHING, meaning
from askback.qa.grammar.linking.scope import Scope
from askback.qa.grammar.vocabulary import thesaurus, titles
from askback.qa.grammar.vocabulary.senses import QUALIFIERS, Phrase

OPTIONS = 3
MOST_COMPARED = 40
ALIKE = 0.6  # the cosine from which a relation is worth asking about


def choice(scope: Scope, phrase: Phrase, steps: Iterable[int]) -> Choice | None:
    """None if the user has just said that it is none of them."""
    steps = list({step // 2: step for step in reversed(list(steps))}.values())[::-1][:OPTIONS]
    if not steps or scope.remembered.get("relation", phrase.sense, scope.context) == NOTHING:
        return None
    options = {title(scope, step // 2): meaning(scope.stored([step ^ phrase.backward])) for step in steps}
    return Choice("relation", phrase.sense, f'What do you mean by "{_spoken(phrase)}"?', options)


def similar(scope: Scope, phrase: Phrase, entities: Iterable[int], *, least: float = ALIKE) -> list[int]:
    """The steps from these entities whose names are like the phrase, and are not known to mean something else."""
    graph, words = scope.view.graph, _content(phrase)
    if not words or scope.is_vast:
        return []
    steps = set().union(*(steps_of(scope.view, entity) for entity in entities))
    if len(graph.relations) <= MOST_COMPARED:
        others = (step for step in range(2 * len(graph.relations)) if graph.counts[step // 2] and step ^ 1 not in steps)
        steps |= {step for step in others if any(scope.relations.fits(scope.view, entity, step) for entity in entities)}
    usable = [step for step in steps if not differs(scope, phrase, step)]
    if not phrase.is_noun and " " not in phrase.sense:  # "killed" takes an object, and "place of death" gives none
        usable = [step for step in usable if not phrases(scope, step // 2)[0].noun]
    usable = [step for step in usable if step ^ 1 not in usable or step % 2 == _runs_backward(scope, phrase, step // 2)]
    usable = sorted(usable, key=lambda step: (-graph.counts[step // 2], step))[:MOST_COMPARED]
    scores = {step: resemblance(scope, words, step // 2) for step in usable}
    return sorted((step for step in scores if scores[step] >= least), key=lambda step: -scores[step])


def differs(scope: Scope, phrase: Phrase, step: int) -> bool:
    """Whether the thesaurus knows both, and as different things: "died in" and "place of birth"."""
    asked = {member.meaning for member in thesaurus.members(phrase.sense)}
    if not any(member.plain or not member.asks for member in thesaurus.members(phrase.sense)):
        return False
    held = {
        member.meaning for own in phrases(scope, step // 2) for member in thesaurus.members(own.sense) if member.tells
    }
    return bool(held) and asked.isdisjoint(held)


def title(scope: Scope, relation: int) -> str:
    return generation.words(scope.view.graph.relations.name(relation))


def resemblance(scope: Scope, words: str, relation: int) -> float:
    """To its name, or to the first verb that the thesaurus has for it."""
    verbs = (other.phrase for _, other in thesaurus.alternatives(phrases(scope, relation)[0].sense) if other.plain)
    said = next((phrase.said for phrase in verbs if not phrase.is_noun), None)
    return max(likeness(words, text) for text in filter(None, [title(scope, relation), said]))


def likeness(first: str, second: str) -> float:
    return float(_vector(first) @ _vector(second))


@lru_cache(maxsize=4096)
def _vector(text: str) -> np.ndarray:
    return encoder.encode([text])[0]


def phrases(scope: Scope, relation: int) -> list[Phrase]:
    relations = scope.view.graph.relations
    names = dict.fromkeys([relations.key(relation), relations.name(relation)])
    return [phrase for name in reversed(names) for phrase, _ in titles.phrases_of(name) if phrase.sense[0] != "?"]


def _runs_backward(scope: Scope, phrase: Phrase, relation: int) -> bool:
    """A verb is taken to run as a verb does, and a noun as a noun; a person's role runs against the verb."""
    own = phrases(scope, relation)[0]
    return phrase.backward ^ own.backward ^ (phrase.is_noun and own.backward)


def _spoken(phrase: Phrase) -> str:
    return phrase.said or phrase.sense.removeprefix("'s ")


def _content(phrase: Phrase) -> str:
    """Nothing if no relation could be the same: "is in", "first wrote", "was born in 1867 in"."""
    words = _spoken(phrase).split()
    is_qualified = not QUALIFIERS.isdisjoint(words) or any(word[0].isdigit() for word in words) or len(words) > 4
    return "" if is_qualified or FUNCTION_WORDS.issuperset(words) else " ".join(words)
