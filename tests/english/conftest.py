import pytest

from askback.english.facts import facts_of
from askback.english.parsing import parse


@pytest.fixture
def clauses():
    return lambda text, names=None: [clause for sentence in parse(text, names) for clause in sentence.clauses]


@pytest.fixture
def triples(clauses):
    """What a text states or asks, each as "subject | relation | object", with _ for a blank and "not" if denied."""

    def triples(text, names=None):
        return [
            "not " * (not clause.holds) + " | ".join(part or "_" for part in fact)
            for clause in clauses(text, names)
            for fact in facts_of(clause)
        ]

    return triples
