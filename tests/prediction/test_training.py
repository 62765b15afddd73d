import random
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import askback
from askback import progress


def tastes():
    """No path or trait shows a person's taste exactly; the embeddings can find it."""
    chance = random.Random(0)
    facts = {(f"p{p}", "likes", f"film{p % 6}x{chance.randrange(20)}") for p in range(120) for _ in range(8)}
    facts = chance.sample(sorted(facts), len(facts))
    return facts[80:], facts[:80]


@pytest.mark.parametrize("device", ["cpu", "cpu:0"])  # NumPy, and PyTorch's CPU tensors
def test_each_source_learns_and_the_fusion_keeps_up(kb, device):
    facts, missing = tastes()
    kb.tell(facts)
    summary = kb.train(device=device)
    result = kb.evaluate(missing)
    assert summary.facts == len(facts)
    assert set(result.by_source) == {"paths", "similar entities", "TransE", "ComplEx"}
    assert all(ranks.hits_at_10 > 0.5 for ranks in result.by_source.values())  # chance is below 0.1
    assert result.mrr > max(ranks.mrr for ranks in result.by_source.values()) - 0.05


def test_the_same_seed_gives_the_same_model(kb, trained, world):
    kb.tell(world.facts)
    kb.train()
    np.testing.assert_allclose(kb.score(world.missing), trained.score(world.missing), atol=1e-5)


def test_given_triples_teach_and_are_not_stored(trained, world):
    """Here the usual path misleads, and only the given triples can show it."""
    before, stored = trained.score(world.missing[:5]), trained.facts()
    trained.train(held_out=world.wrong[5:], negatives=world.missing[5:] * 2)
    assert trained.facts() == stored
    assert (trained.score(world.missing[:5]) < before).all()


def test_an_interrupted_training_changes_nothing(trained, world):
    def interrupt(stage, fraction):
        if stage == "Trying held-out facts":
            raise KeyboardInterrupt

    before = trained.score(world.missing)
    with pytest.raises(KeyboardInterrupt), progress.listening(interrupt):
        trained.train(seed=1)
    np.testing.assert_array_equal(trained.score(world.missing), before)


def test_an_erasure_during_a_training_is_reported(kb, world):
    kb.tell(world.facts)

    def erase(stage, fraction):
        if stage == "Fitting the ranker":
            kb.erase("Person 1")

    with pytest.raises(askback.StoreError, match="Train again"), progress.listening(erase):
        kb.train(seconds=0.001)
    assert kb.needs_training()


def test_even_no_time_gives_a_working_model(kb, world):
    kb.tell(world.facts)
    kb.train(seconds=0.001)
    assert kb.evaluate(world.missing).hits_at_10 > 0.8


def test_a_graph_with_no_relation_used_twice(kb):
    kb.tell([(f"a{n}", f"r{n}", f"b{n}") for n in range(520)])
    kb.train(seconds=2)
    assert all(candidate.probability < 0.5 for candidate in kb.predict(("a1", "r2", None)))


def test_a_graph_with_self_loops(kb, world):
    kb.tell(world.facts + [(f"Person {n}", "answers to", f"Person {n}") for n in range(240)])
    kb.train()
    assert kb.evaluate(world.missing).hits_at_1 > 0.9


def test_a_damaged_model_is_ignored(path, world):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE askback_checkpoints SET data = substr(data, 1, 1000)")
    with askback.KnowledgeBase(path) as kb:
        assert kb.needs_training()
        assert (kb.score(world.missing) > 0.7).all()


@pytest.mark.parametrize(
    ("options", "cause"), [({"seconds": 0}, "seconds"), ({"seed": -1}, "seed"), ({"device": "abacus"}, "abacus")]
)
def test_bad_options(kb, options, cause):
    with pytest.raises(askback.AskbackError, match=cause):
        kb.train(**options)
