"""Open information extraction: what a text asserts, as subject, relation and object."""

from askback.language import verbs
from askback.language.clause import Clause
from askback.language.facts import spoken
from askback.language.parsing import parse
from askback.values import Extraction


def extract(text: str) -> list[Extraction]:
    """One extraction for each clause that the text asserts, with all that follows the verb as its object.

    A negated clause keeps its "not" in the relation. Questions, conditions, wishes and hearsay give nothing.
    """
    clauses = (clause for sentence in parse(text) for clause in sentence.clauses)
    found = (_extraction(clause) for clause in clauses if clause.modality == "asserted")
    return list(dict.fromkeys(extraction for extraction in found if extraction))


def _extraction(clause: Clause) -> Extraction | None:
    subject, *others = clause.roles
    if not others:
        return None
    first, *rest = others
    verb = verbs.agree(clause.predicate if clause.holds else verbs.negate(clause.predicate), subject.text)
    relation = verb if first.marker in ("object", "") else f"{verb} {first.marker}"
    return Extraction(subject.text, relation, " ".join([first.text, *map(spoken, rest)]), clause.confidence)
