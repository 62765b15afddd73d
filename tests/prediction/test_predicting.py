"""What is predicted, and what never is, with and without training."""

import math
import random

import numpy as np
import pytest

import askback

CITIZEN = "is a citizen of"


def test_a_missing_fact_is_predicted_with_its_path(base, world):
    for person, _, land in world.missing:
        best = base.predict((person, CITIZEN, None))[0]
        assert (best.key, best.fact) == (land, (person, CITIZEN, land))
        assert best.probability > 0.7
    path = next(evidence for evidence in best.evidence if evidence.kind == "path")
    town = base.facts((person, "was born in", None))[0].object
    assert path.text == f"{person} was born in {town}, and {town} is in {land}."


def test_candidates_are_unstored_ordered_and_explained_by_stored_facts(base):
    stored = set(base.facts())
    for pattern in [("Person 8", CITIZEN, None), (None, CITIZEN, "Land 3"), ("Person 3", "works at", None)]:
        candidates = base.predict(pattern)
        probabilities = [candidate.probability for candidate in candidates]
        assert probabilities == sorted(probabilities, reverse=True) != []
        assert not stored & {candidate.fact for candidate in candidates}
        assert all(candidate.evidence for candidate in candidates[:3])
        assert {
            fact for candidate in candidates for evidence in candidate.evidence for fact in evidence.facts
        } <= stored


def test_the_relation_may_be_the_blank(base, world):
    person, _, land = world.missing[0]
    assert base.predict((person, None, land))[0].key == CITIZEN


def test_true_and_false_triples_are_told_apart(base, world):
    assert (base.score(world.missing) > 0.7).all()
    assert (base.score(world.wrong) < 0.3).all()


def test_stored_denied_and_unknown(base, world):
    base.tell(world.missing[0], holds=False)
    scores = base.score(
        [world.facts[0], world.missing[0], ("Nobody", CITIZEN, "Land 1"), ("Person 1", "owns", "Land 1")]
    )
    np.testing.assert_array_equal(scores, [1, 0, np.nan, np.nan])
    assert world.missing[0] not in [candidate.fact for candidate in base.predict((*world.missing[0][:2], None))]
    assert base.predict(("Nobody", CITIZEN, None)) == []


def test_no_evidence_is_never_a_no(base):
    base.tell(("Zed", "collects", "stamps"))
    assert math.isnan(base.score([("Zed", CITIZEN, "Land 1")])[0])
    assert base.ask(("Zed", CITIZEN, "Land 1")).status == "unknown"


def test_another_value_of_a_single_valued_relation_is_evidence(base):
    known = base.facts(("Person 1", CITIZEN, None))[0]
    answer = base.ask(("Person 1", CITIZEN, "Land 0" if known.object != "Land 0" else "Land 1"))
    assert (answer.status, answer.value) == ("inferred", False)
    assert (answer.evidence[0].kind, answer.evidence[0].facts) == ("other value", (known,))


def test_nobody_is_married_to_themselves(base):
    for person in ["Person 0", "Person 1", "Person 3"]:
        assert person not in [candidate.key for candidate in base.predict((person, "is married to", None), top=1000)]
        assert not base.score([(person, "is married to", person)])[0] > 0.3


@pytest.mark.parametrize("relation", ["email", "salary"])
def test_a_value_that_cannot_be_inferred_is_not_guessed(base, relation):
    for person in ["Person 0", "Person 8", "Person 16"]:
        assert all(candidate.probability < 0.2 for candidate in base.predict((person, relation, None)))
        assert base.ask((person, relation, None)).status == "unknown"


def test_a_long_list_goes_past_the_shortlist(trained):
    keys = [candidate.key for candidate in trained.predict((None, "works at", "Firm 1"), top=300)]
    assert len(set(keys)) == 300


def test_one_example_is_enough(kb):
    for person, town, region in [("Marie", "Nantes", "Loire"), ("Odile", "Lyon", "Rhone")]:
        kb.tell([(person, "was born in", town), (town, "is in", region), (region, "is part of", "France")])
    kb.tell([("Marie", CITIZEN, "France"), ("Rui", "manages", "Tess")])
    answer = kb.ask(("Odile", CITIZEN, "France"))
    assert (answer.status, answer.value, len(answer.evidence[0].facts)) == ("inferred", True, 3)
    assert np.isnan(kb.score([("Rui", CITIZEN, "France"), ("Tess", "manages", "Rui")])).all()


def test_a_sparse_graph_claims_no_confidence(kb):
    chance = random.Random(0)
    kb.tell([(f"a{n}", chance.choice("pqr"), f"b{n}") for n in range(30)])
    assert "Nothing to train" in str(kb.train())
    assert all(candidate.probability < 0.3 for n in range(30) for candidate in kb.predict((f"a{n}", "p", None)))
    assert not (kb.score([(f"a{n}", "q", f"b{(n + 1) % 30}") for n in range(30)]) > 0.7).any()


def test_a_reflexive_relation_may_lead_back(kb):
    kb.tell([(f"school {n}", "is a", "school") for n in range(12)])
    kb.tell([(f"school {n}", "has campus", f"school {n}") for n in range(1, 12)])
    best = kb.predict(("school 0", "has campus", None))[0]
    assert best.key == "school 0"
    assert best.evidence


@pytest.fixture
def staff(kb):
    for n in range(12):
        kb.tell([(f"P{n}", "team", f"T{n % 3}"), (f"P{n}", "office", f"O{n % 3}")])
        kb.tell([(f"P{n}", "reports to", f"P{n % 3}")] if n > 2 else [])
        kb.tell([(f"P{n}", "phone", f"555-01{n:02}")] if n != 5 else [])
    return kb


def test_a_one_way_relation_is_not_turned_round(staff):
    assert staff.ask(("P0", "reports to", "P3"), confidence=0.5).value is not True
    assert all(candidate.probability < 0.3 for candidate in staff.predict(("P0", "reports to", None)))


def test_a_colleagues_phone_is_not_ones_own(staff):
    answer = staff.ask(("P5", "phone", "555-0102"), confidence=0.5)
    assert (answer.value, answer.evidence[0].facts) == (False, (("P2", "phone", "555-0102"),))


def test_one_unrelated_example_suggests_nothing(kb):
    kb.tell([("Rex", "wife", "Sue"), ("Tom", "plays", "chess")])
    assert kb.predict(("Tom", "wife", None)) == []
    assert kb.evaluate([("Tom", "wife", "Sue")]).hits_at_1 == 0


def test_a_declaration_outweighs_a_path(kb):
    kb.tell([(f"P{n}", "was born in", f"L{n}") for n in range(4)] + [(f"P{n}", "lives in", f"L{n}") for n in range(3)])
    kb.tell(("P3", "lives in", "L0"))
    kb.declare("lives in", single_valued=True)
    assert kb.ask(("P3", "lives in", "L3")).value is False


def test_a_pattern_needs_exactly_one_blank(kb):
    with pytest.raises(askback.InputError, match="exactly one"):
        kb.predict(("Odile", None, None))
