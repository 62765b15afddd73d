"""Answers and questions in English, with names in place of keys."""

from collections.abc import Sequence
from typing import Any

from askback.english import generation
from askback.graph import Graph, Ids, Vocabulary
from askback.values import Answer, Candidate, Evidence, Pattern, Question, Triple


def entity_name(graph: Graph, key: str) -> str:
    return _name(graph, graph.entities, key)


def names(graph: Graph, pattern: Pattern | Triple) -> Any:
    vocabularies = graph.entities, graph.relations, graph.entities
    return tuple(key and _name(graph, v, key) for v, key in zip(vocabularies, pattern, strict=True))


def clause(graph: Graph, triple: Ids, holds: bool = True) -> str:
    subject, relation, object = names(graph, graph.fact(triple))
    return generation.state(subject, relation, object, holds)


def percent(probability: float) -> str:
    """An inference is never shown as certain."""
    return f"{min(0.99, max(0.01, probability)):.0%}"


def question(graph: Graph, pattern: Pattern, kind: Any, *, like: str | None = None, again: bool = False) -> Question:
    """`like` is a sample answer, which tells "when" from "where"."""
    text = generation.ask(*names(graph, pattern), like=like)
    relation = graph.relations.find(pattern.relation) if kind == "example" and pattern.relation else None
    if relation is not None and graph.counts[relation]:
        text = text.replace("an example", "another example", 1)
    if again:  # "How else", "What else"
        text = text.replace(" ", " else ", 1)
    return Question(*pattern, text=text, kind=kind)


def never_heard_of(strangers: Sequence[str], relation: str | None) -> str:
    missing = [generation.join(strangers, "or")] if strangers else []
    if relation is not None:
        missing.append(f'what "{generation.words(relation)}" means')
    return f"I don't know {', or '.join(missing)}{',' * (len(missing) > 1)} yet."


def do_not_know(graph: Graph, pattern: Pattern, *, like: str | None) -> str:
    """Say the question back, so that a misreading shows: "I don't know where Ada was born." """
    subject, relation, object = names(graph, pattern)
    if relation is None or subject is object is None:
        return "I don't know."
    if subject is not None and object is not None:
        return generation.ended(f"I don't know whether {generation.state(subject, relation, object)}")
    asked = generation.ask(subject, relation, object, like=like).removesuffix("?").split(" ")
    word = asked[0].lower().replace("which", "what")
    if subject is None:
        return generation.ended(" ".join(["I don't know", word, *asked[1:]]))
    stated = generation.state(subject, relation, "\0").replace(" \0", "").split(" ")
    is_absorbed = word in ("where", "when") and stated[-1] != asked[-1]  # "where" stands for "in what"
    return generation.ended(" ".join(["I don't know", word, *stated[: -1 if is_absorbed else None]]))


def verdict(probability: float, evidence: list[Evidence], confidence: float) -> Answer:
    """The answer to a yes/no question."""
    if probability >= confidence:
        text = f"Probably yes ({percent(probability)}).{_reason(evidence)}"
        return Answer("inferred", text, True, [True], probability, evidence)
    if probability <= 1 - confidence:
        text = f"Probably not ({percent(1 - probability)} sure).{_reason(evidence)}"
        return Answer("inferred", text, False, [False], probability, evidence)
    return Answer(
        "unknown", f"I'm not sure ({percent(probability)} likely).{_reason(evidence)}", None, [], probability, evidence
    )


def choice(candidates: list[Candidate], confidence: float) -> Answer:
    """The answer to a who or what question, from at least one candidate, best first."""
    best = candidates[0]
    if best.probability < confidence:
        text = f"I'm not sure. My best guess is {best.name} ({percent(best.probability)})."
        return Answer("unknown", text, probability=best.probability, evidence=best.evidence)
    sure = [candidate for candidate in candidates if candidate.probability >= confidence]
    listed = generation.listing([f"{candidate.name} ({percent(candidate.probability)})" for candidate in sure])
    values = [candidate.name for candidate in sure]
    return Answer(
        "inferred", f"Probably {listed}.{_reason(best.evidence)}", best.name, values, best.probability, best.evidence
    )


def inapplicable(unknown: Answer, objection: Evidence) -> Answer:
    return Answer("unknown", f"{unknown.text} It does not seem to apply. {objection.text}", evidence=[objection])


def _reason(evidence: list[Evidence]) -> str:
    """The first reason, how often it held, and the first objection."""
    counts = [item for item in evidence[1:2] if item.kind == "rule"]
    objections = [item for item in evidence[1:] if item.kind == "against"]
    return "".join(f" {item.text}" for item in [*evidence[:1], *counts, *objections[:1]])


def _name(graph: Graph, vocabulary: Vocabulary, key: str) -> str:
    """A names file may name a key that no fact mentions."""
    if (id := vocabulary.find_key(key)) is not None:
        return vocabulary.name(id)
    return next((label.name for label in graph.labels.of_key.get(key, ()) if label.declares and label.name), key)
