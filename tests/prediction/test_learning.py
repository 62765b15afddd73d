"""What is told or forgotten after training counts at once, and the same in every process."""

import numpy as np

import askback

CITIZEN = "is a citizen of"
ODILE = "Odile", CITIZEN, "Land 3"


def test_a_new_entity_counts_in_the_next_answer(trained):
    trained.tell(("Odile", "was born in", "Town 3"))
    best = trained.predict(("Odile", CITIZEN, None))[0]
    assert best.fact == ODILE
    assert ("Odile", "was born in", "Town 3") in best.evidence[0].facts
    assert trained.score([ODILE])[0] > 0.7
    assert "Odile" in [candidate.key for candidate in trained.predict((None, CITIZEN, "Land 3"))]


def test_a_new_relation_is_learnt_from_a_few_examples(trained, world):
    votes = [(person, "votes in", land) for person, _, land in world.missing]
    trained.tell(votes[:3])
    assert np.mean(trained.score(votes[3:]) > 0.5) > 0.9


def test_a_new_relation_predicts_an_old_one(trained):
    jobs = trained.facts((None, "works at", None))[:6]
    trained.tell([(firm, "employs", person) for person, _, firm in jobs] + [("Firm 1", "employs", "Odile")])
    assert trained.predict(("Odile", "works at", None))[0].evidence[0].facts == (("Firm 1", "employs", "Odile"),)


def test_a_relation_is_studied_again_as_it_grows(kb, world):
    kb.tell([fact for fact in world.facts if fact[1] != CITIZEN])
    kb.tell(("Person 1", CITIZEN, "Atlantis"))
    kb.predict(("Person 0", CITIZEN, None))
    kb.tell(world.missing[1:])
    assert kb.predict(("Person 0", CITIZEN, None))[0].fact == world.missing[0]


def test_a_new_name_leaves_the_other_rankings_alone(path, world):
    patterns = [(person, CITIZEN, None) for person, _, _ in world.missing]
    with askback.KnowledgeBase(path) as kb:
        before = [kb.predict(pattern) for pattern in patterns]
        kb.tell(("Aaron", "email", "aaron@example.org"))
    with askback.KnowledgeBase(path) as kb:
        assert [kb.predict(pattern) for pattern in patterns] == before


def test_a_score_does_not_depend_on_the_route(path, world):
    newcomers = [(f"New {n}", "was born in", f"Town {n % 32}") for n in range(90)]
    asked = [*world.missing, *world.wrong, *((name, CITIZEN, "Land 1") for name, _, _ in newcomers[:9])]
    asked += [(person, "votes in", land) for person, _, land in world.missing[20:]]
    with askback.KnowledgeBase(path) as kb:
        for n, fact in enumerate(newcomers):  # this one asks between writes, and the other only at the end
            kb.tell([fact, (world.missing[n % 20][0], "votes in", world.missing[n % 20][2])])
            kb.score(asked[-1:])
        kb.forget(newcomers[0])
        together, alone = kb.score(asked), [kb.score([triple])[0] for triple in asked]
        answered = kb.ask(asked[0]).probability
    with askback.KnowledgeBase(path) as kb:
        reopened = kb.score(asked[::-1])[::-1]
    np.testing.assert_allclose(alone, together, atol=1e-5)
    np.testing.assert_allclose(reopened, together, atol=1e-5)
    np.testing.assert_allclose(answered, together[0], atol=1e-5)


def test_a_model_does_not_bring_back_a_forgotten_fact(trained):
    for n in range(1, 8):  # nothing but memory could tell these
        for fact in [*trained.facts((f"Person {n}", "email", None)), *trained.facts((f"Person {n}", "works at", None))]:
            trained.forget(fact)
            assert not trained.score([fact])[0] > 0.7
            assert all(c.probability < 0.3 for c in trained.predict((*fact[:2], None)) if c.fact == fact)


def test_a_forgotten_or_denied_fact_stops_being_evidence(trained, world):
    for (person, _, land), forget in zip(world.missing, [True, False], strict=False):
        [born] = trained.facts((person, "was born in", None))
        trained.forget(born) if forget else trained.tell(born, holds=False)
        assert all(c.probability < 0.5 for c in trained.predict((person, CITIZEN, None)) if c.key == land)


def test_denials_lower_like_guesses(trained, world):
    before = trained.score(world.missing[:1])[0]
    trained.tell(world.missing[1:], holds=False)
    assert 0.5 < trained.score(world.missing[:1])[0] < before


def test_unconfirmed_facts_count_for_their_speaker_alone(trained):
    ana = askback.Speaker("Ana", "contributor")
    trained.tell(("Odile", "was born in", "Town 3"), speaker=ana)
    assert trained.score([ODILE], speaker=ana)[0] > 0.7
    assert np.isnan(trained.score([ODILE])[0])


def test_an_open_base_takes_up_a_training_done_elsewhere(tmp_path, world):
    with askback.KnowledgeBase(tmp_path / "a.kb") as here, askback.KnowledgeBase(tmp_path / "a.kb") as there:
        here.tell(world.facts)
        assert "TransE" not in here.evaluate(world.missing).by_source
        assert here.needs_training()
        there.train(seconds=1)
        assert not here.needs_training()
        np.testing.assert_allclose(here.score(world.missing), there.score(world.missing), atol=1e-5)
        assert here.evaluate(world.missing).by_source["TransE"] == there.evaluate(world.missing).by_source["TransE"]
