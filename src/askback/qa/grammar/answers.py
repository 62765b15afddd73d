"""Answers to the readings that are more than one triple, from stored facts alone."""

from collections.abc import Iterable
from itertools import islice

from askback.english import generation
from askback.english.generation import listing, sentence
from askback.graph import Ids, View
from askback.qa.grammar.reading import Reading
from askback.qa.grammar.solving import paths
from askback.qa.grammar.solving.findings import Finding, Proof
from askback.qa.grammar.vocabulary.amounts import YES_OR_NO, amount
from askback.values import Answer, Evidence

CITED = 100  # answers that get evidence
CONNECTIONS = 3
STATED = 4
UNSURE = 0.75  # how often a wording that one pair taught is taken to be right


def answer(view: View, reading: Reading) -> Answer | None:
    things, subject = reading.things, reading.subject
    if things is None:
        return None
    if things.vague or (subject and subject.vague):
        evidence = _evidence(view, things.proofs.values())
        said = " ".join(item.text for item in evidence[:STATED])
        return Answer("unknown", f"I can't tell, but this may help. {said}", evidence=evidence) if evidence else None
    if reading.mode == "between" and subject:
        return _between(view, subject, things)
    if reading.mode == "verify" and subject:
        return _verdict(view, subject, things, negated=reading.negated)
    if not things.proofs:
        return None
    names = [view.graph.entities.name(entity) for entity in things.proofs]
    evidence = _evidence(view, things.proofs.values())
    if not reading.sure:
        text = f"Probably {listing(names)}, if I understand the question. {evidence[0].text}"
        return Answer("inferred", text, names[0], names, UNSURE, evidence)
    if reading.mode == "count" and not all(map(_is_quantity, names)):
        count = str(len(names))
        return Answer("known", sentence(f"I know of {len(names):,}: {listing(names)}"), count, [count], 1.0, evidence)
    if reading.mode == "count" and len(names) > 1:
        return None
    return Answer("known", _text(names, evidence, things), names[0], names, 1.0, evidence)


def _is_quantity(name: str) -> bool:
    """ "120" and "seven schools" already say how many."""
    return amount(name.split()[0]) is not None and name.lower() == name


def _text(names: list[str], evidence: list[Evidence], things: Finding) -> str:
    listed = sentence(
        f"{listing(names)}, of the {things.measured:,} that I can compare" if things.measured > 2 else listing(names)
    )
    facts = [item.facts[0] for item in evidence if len(item.facts) == 1]
    if len(facts) == len(names) <= STATED and len({fact.relation for fact in facts}) > 1:
        return " ".join(item.text for item in evidence)  # a bare list would hide that they answer in different ways
    if len(names) > 1 or not evidence:
        return listed
    return evidence[0].text if len(evidence[0].facts) == 1 and not things.measured else f"{listed} {evidence[0].text}"


def _verdict(view: View, subject: Finding, things: Finding, *, negated: bool) -> Answer | None:
    for holds, shown in ((True, things.proofs), (False, things.refuted or {})):
        if subject.proofs and all(entity in shown for entity in subject.proofs):
            evidence = _evidence(
                view, (proof + shown[entity][:: -1 if things.steps else 1] for entity, proof in subject.proofs.items())
            )
            reason = evidence[0].text if evidence else ""
            text = reason if negated else f"{'Yes' if holds else 'No'}. {reason}"
            value = holds != negated
            return Answer("known", text.strip(), value, [value], float(value), evidence)
    return None


def _between(view: View, first: Finding, second: Finding) -> Answer | None:
    routes = (route for a in first.proofs for b in second.proofs for route in paths.shortest(view, a, b))
    evidence = _evidence(view, islice(routes, CONNECTIONS))
    if not evidence:
        return None
    values = [item.text.removesuffix(".") for item in evidence]
    return Answer("known", " ".join(item.text for item in evidence), values[0], values, 1.0, evidence)


def _evidence(view: View, proofs: Iterable[Proof]) -> list[Evidence]:
    evidence = []
    for proof in islice(filter(None, proofs), CITED):
        facts = list(dict.fromkeys(proof))
        clauses = [_clause(view, fact) for fact in facts]
        text = f"{', '.join(clauses[:-1])}, and {clauses[-1]}" if clauses[1:] else clauses[0]
        evidence.append(Evidence("path" if clauses[1:] else "told", sentence(text), tuple(map(view.graph.fact, facts))))
    return evidence


def _clause(view: View, fact: Ids) -> str:
    graph = view.graph
    subject, relation, object = (
        graph.entities.name(fact[0]),
        graph.relations.name(fact[1]),
        graph.entities.name(fact[2]),
    )
    if object.lower() in YES_OR_NO:
        return f'{subject} is marked "{generation.words(relation).rstrip("?")}: {object}"'
    return generation.state(subject, relation, object)
