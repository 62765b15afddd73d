"""Open information extraction: what a text asserts, as subject, relation and object."""

from askback.english import verbs
from askback.english.clause import Clause, Sentence
from askback.english.facts import spoken, without_object
from askback.english.parsing import parse
from askback.values import Extraction


def extract(text: str) -> list[Extraction]:
    """One extraction for each clause that the text asserts, with all that follows the verb as its object.

    A negated clause keeps its "not" in the relation. Questions, conditions, wishes and hearsay give nothing.
    """
    found = (
        _extraction(clause, sentence)
        for sentence in parse(text)
        for clause in sentence.clauses
        if clause.modality == "asserted"
    )
    return list(dict.fromkeys(extraction for extraction in found if extraction))


def _extraction(clause: Clause, sentence: Sentence) -> Extraction | None:
    subject, *others = clause.roles
    verb = clause.predicate if clause.holds else verbs.negate(clause.predicate)
    if others:
        first, *rest = others
        relation = verb if first.marker in ("object", "") else f"{verb} {first.marker}"
        object = " ".join([first.text, *map(spoken, rest)])
    elif split := without_object(verb):
        relation, object = split
    else:
        return None
    opening = sentence.text[: len(subject.text)]
    as_typed = opening if opening.lower() == subject.text.lower() else subject.text
    return Extraction(as_typed, verbs.agree(relation, subject.text), object, clause.confidence)
