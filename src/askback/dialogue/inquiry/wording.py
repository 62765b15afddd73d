"""Answers and questions in English, with names in place of keys."""

from collections.abc import Sequence
from typing import Any

from askback.graph import Graph, Ids, Vocabulary
from askback.language import phrasing
from askback.values import Answer, Candidate, Evidence, Pattern, Question, Triple

LISTED = 10  # things that one sentence names
WORTH_A_GUESS = 0.2


def entity_name(graph: Graph, key: str) -> str:
    return _name(graph, graph.entities, key)


def names(graph: Graph, pattern: Pattern | Triple) -> Any:
    vocabularies = graph.entities, graph.relations, graph.entities
    return tuple(key and _name(graph, v, key) for v, key in zip(vocabularies, pattern, strict=True))


def clause(graph: Graph, triple: Ids, holds: bool = True) -> str:
    subject, relation, object = names(graph, graph.fact(triple))
    return phrasing.state(subject, relation, object, holds)


def sentence(text: str) -> str:
    text = phrasing.capitalise(text)
    return text if text.endswith((".", "?", "!")) else f"{text}."


def listing(items: Sequence[str]) -> str:
    if len(items) <= LISTED + 1:
        return phrasing.join(items)
    return phrasing.join([*items[:LISTED], f"{len(items) - LISTED:,} more"])


def percent(probability: float) -> str:
    """An inference is never shown as certain."""
    return f"{min(0.99, max(0.01, probability)):.0%}"


def question(graph: Graph, pattern: Pattern, kind: Any, *, like: str | None = None) -> Question:
    """`like` is a sample answer, which tells "when" from "where"."""
    return Question(*pattern, text=phrasing.ask(*names(graph, pattern), like=like), kind=kind)


def unknown(strangers: Sequence[str] = (), relation: str | None = None) -> Answer:
    """That there is nothing to go on, naming the entities and the relation that were never heard of."""
    missing = [phrasing.join(strangers, "or")] if strangers else []
    if relation is not None:
        missing.append(f'what "{phrasing.words(relation)}" means')
    return Answer(
        "unknown",
        f"I don't know {', or '.join(missing)}{',' * (len(missing) > 1)} yet." if missing else "I don't know.",
    )


def verdict(fact: Triple, probability: float, evidence: list[Evidence], confidence: float) -> Answer:
    """The answer to a yes/no question."""
    if probability >= confidence:
        text = f"Probably yes ({percent(probability)}).{_reason(evidence)}"
        return Answer("inferred", text, True, [True], probability, evidence)
    if probability <= 1 - confidence:
        against = [item for item in evidence if item.weight and not _joins(item, fact)]
        text = f"Probably not ({percent(1 - probability)} sure).{_reason(against)}"
        return Answer("inferred", text, False, [False], probability, evidence)
    return Answer(
        "unknown", f"I'm not sure ({percent(probability)} likely).{_reason(evidence)}", None, [], probability, evidence
    )


def choice(candidates: list[Candidate], confidence: float) -> Answer:
    """The answer to a who or what question, from at least one candidate, best first."""
    best = candidates[0]
    if best.probability < confidence:
        guess = f"I'm not sure. My best guess is {best.name} ({percent(best.probability)})."
        text = guess if best.probability >= WORTH_A_GUESS else "I don't know."
        return Answer("unknown", text, probability=best.probability, evidence=best.evidence)
    sure = [candidate for candidate in candidates if candidate.probability >= confidence]
    listed = listing([f"{candidate.name} ({percent(candidate.probability)})" for candidate in sure])
    values = [candidate.name for candidate in sure]
    return Answer(
        "inferred", f"Probably {listed}.{_reason(best.evidence)}", best.name, values, best.probability, best.evidence
    )


def _joins(evidence: Evidence, fact: Triple) -> bool:
    """Evidence that reaches both ends of a fact speaks for it, however weakly."""
    return {end for told in evidence.facts for end in told[::2]}.issuperset(fact[::2])


def _reason(evidence: list[Evidence]) -> str:
    return f" {sentence(evidence[0].text)}" if evidence else ""


def _name(graph: Graph, vocabulary: Vocabulary, key: str) -> str:
    """A names file may name a key that no fact mentions."""
    if (id := vocabulary.find_key(key)) is not None:
        return vocabulary.name(id)
    return next((label.name for label in graph.labels.of_key.get(key, ()) if label.declares and label.name), key)
