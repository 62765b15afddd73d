"""Questions about the whole graph: `suggest`, `doubts` and `evaluate`."""

import tracemalloc

import pytest

import askback
from tests.prediction.world import world as make_world

CITIZEN = "is a citizen of"


def test_suggestions_are_the_missing_facts(base, world):
    suggestions = base.suggest()
    assert len(suggestions) == 20
    assert {suggestion.fact for suggestion in suggestions} <= set(world.missing)
    assert all(suggestion.evidence for suggestion in suggestions)


def test_suggestions_fit_their_pattern(base, world):
    person, _, land = fact = world.missing[0]
    assert base.suggest((person, None, None))[0].fact == fact
    assert {suggestion.fact.object for suggestion in base.suggest((None, None, land))} == {land}
    assert {suggestion.fact.relation for suggestion in base.suggest((None, CITIZEN, None))} == {CITIZEN}
    assert base.suggest((None, "works at", None)) == []  # everyone has one already
    assert base.suggest(("Nobody", None, None)) == []


def test_not_every_town_is_suggested_as_a_capital(kb):
    kb.tell([(f"Town {n}", "is in", f"Land {n % 12}") for n in range(60)])
    kb.tell([(f"Town {n}", "is the capital of", f"Land {n}") for n in range(12)])
    assert all(suggestion.probability < 0.1 for suggestion in kb.suggest((None, "is the capital of", None)))


def test_suggesting_among_100_000_entities_takes_little_memory(kb):
    large = make_world(people=54_000)
    kb.tell(large.facts)
    tracemalloc.start()
    suggestions = kb.suggest((None, CITIZEN, None))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(suggestions) == 20
    assert {suggestion.fact for suggestion in suggestions} <= set(large.missing)
    assert peak < 200e6


def test_doubts_find_planted_errors(base, world):
    base.tell(world.wrong[:3])
    doubted = {doubt.fact for doubt in base.doubts(top=10)}
    assert set(world.wrong[:3]) <= doubted <= set(base.facts())


def test_an_empty_base_has_nothing_to_review(kb):
    assert kb.suggest() == kb.doubts() == []


def test_evaluation_agrees_with_predict(trained):
    for subject in ["Person 0", "Person 1", "Person 2"]:
        tails = [candidate.key for candidate in trained.predict((subject, "works at", None), top=1000)]
        heads = [candidate.key for candidate in trained.predict((None, "works at", tails[3]), top=1000)]
        assert trained.evaluate([(subject, "works at", tails[3])]).mr == (4 + heads.index(subject) + 1) / 2


def test_evaluation_filters_and_keeps_unseen_entities(base, world):
    result = base.evaluate(world.missing)
    assert result.hits_at_1 > 0.9  # each country has several missing citizens, and they do not compete
    assert result.by_relation[CITIZEN].mrr == result.mrr
    assert base.evaluate(world.missing[:1], also_true=world.missing).mrr == 1
    unseen = base.evaluate([("Nobody", CITIZEN, "Nowhere")])
    assert (unseen.queries, unseen.hits_at_10) == (2, 0)
    assert "MRR" in str(result)
    with pytest.raises(askback.InputError, match="no triples"):
        base.evaluate([])
