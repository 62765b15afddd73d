import math
import os
import subprocess
import sys

import numpy as np
import pytest

import askback
from askback.papers import ComplEx, TransE

WITH_EXTRAS = dict(os.environ)  # as it is before the `core_install` fixture hides PyTorch

pytest.importorskip("torch")

QUICK = TransE(dimensions=64, margin=2.0, epochs=80)
ENGINES = [QUICK, ComplEx(dimensions=64, epochs=80)]


def world():
    """300 people, each with a town, a country and a language that go together. Every tenth citizenship is missing."""
    facts, missing = [(f"town {town}", "in", f"land {town % 10}") for town in range(30)], []
    for number in range(300):
        person, town = f"person {number}", number // 10
        facts += [(person, "born in", f"town {town}"), (person, "speaks", f"tongue {town % 10}")]
        (facts if number % 10 else missing).append((person, "citizen of", f"land {town % 10}"))
    return facts, missing


FACTS, MISSING = world()
FALSE = [(person, relation, f"land {(int(land[-1]) + 1) % 10}") for person, relation, land in MISSING]


def trained(location=None, engine=QUICK):
    kb = askback.KnowledgeBase(location, engine=engine)
    kb.tell(FACTS)
    kb.train()
    return kb


@pytest.fixture
def kb():
    with trained() as base:
        yield base


@pytest.mark.parametrize("engine", ENGINES, ids=lambda engine: engine.name)
def test_it_predicts_facts_that_it_was_never_taught(engine):
    with trained(engine=engine) as kb:
        assert kb.evaluate(MISSING).mrr > 0.5
        assert np.mean([kb.predict((s, r, None), top=1)[0].key == o for s, r, o in MISSING]) > 0.7
        assert np.mean(kb.score(MISSING)) > 0.7 > 0.4 > np.mean(kb.score(FALSE))


@pytest.mark.parametrize("engine", ENGINES, ids=lambda engine: engine.name)
def test_algorithm_1_learns_new_entities_and_relations_and_keeps_the_rest(engine):
    new = [("Odile", "born in", "town 3"), ("Odile", "owns", "a mill")]
    with trained(engine=engine) as kb:
        assert kb.evaluate(new).hits_at_10 == 0
        kb.tell(new)
        assert kb.evaluate(new).hits_at_10 == 1
        assert kb.evaluate(MISSING).mrr > 0.5


def test_a_mispredicted_fact_climbs_when_it_is_told(kb):
    surprise = ("person 0", "speaks", "tongue 5")
    before = kb.evaluate([surprise]).mr
    kb.tell(surprise)
    assert kb.evaluate([surprise]).mr < before / 2


def test_every_process_arrives_at_the_same_scores(tmp_path):
    asked = [*MISSING, *FALSE, ("Odile", "citizen of", "land 3")]
    with trained(tmp_path / "a.kb") as kb:
        for fact in [("Odile", "born in", "town 3"), ("Odile", "speaks", "tongue 3"), ("Bo", "born in", "town 4")]:
            kb.tell(fact)
            scores, guesses = kb.score(asked), kb.predict(("Odile", "citizen of", None))
    with askback.KnowledgeBase(tmp_path / "a.kb", engine=QUICK) as reopened:
        assert reopened.score(asked).tolist() == scores.tolist()
        assert reopened.predict(("Odile", "citizen of", None)) == guesses


def test_a_seed_decides_the_model(kb):
    def guesses(seed):
        kb.train(seed=seed)
        return kb.predict(("person 0", "citizen of", None))

    assert guesses(1) == guesses(1) != guesses(2)


def test_what_is_stored_denied_or_forgotten_is_not_guessed(kb):
    kb.tell(MISSING[0], holds=False)
    kb.forget(("person 1", "citizen of", None))
    for person in ("person 0", "person 1", "person 2"):
        assert not {"land 0", person} & {guess.key for guess in kb.predict((person, "citizen of", None), top=1000)}
    scores = kb.score([(f"person {number}", "citizen of", "land 0") for number in range(3)] + [("a", "b", "c")])
    np.testing.assert_array_equal(scores, [0, math.nan, 1, math.nan])


def test_a_second_value_of_a_single_valued_relation_is_doubted(kb):
    answer = kb.ask(("person 1", "citizen of", "land 1"), max_questions=0)
    assert answer.value is False
    assert answer.evidence[0].facts == (("person 1", "citizen of", "land 0"),)


def test_an_unconfirmed_fact_does_not_reach_the_model(kb):
    before, guest = kb.predict(("person 0", "citizen of", None)), askback.Speaker("guest", "contributor")
    kb.tell([("person 0", "born in", "town 7"), ("Odile", "born in", "town 7")], speaker=guest)
    assert kb.predict(("person 0", "citizen of", None)) == before
    assert kb.predict(("Odile", "citizen of", None), speaker=guest) == []


def test_it_turns_to_the_expert_for_a_new_entity_and_learns_the_reply(kb):
    asked, fact = [], ("Odile", "citizen of", "land 3")
    answer = kb.ask(("Odile", "citizen of", None), user=lambda question: asked.append(question.pattern) or [fact])
    assert asked == [("Odile", "citizen of", None)]
    assert (answer.status, answer.value) == ("known", "land 3")
    assert kb.evaluate([fact]).hits_at_3 == 1


def test_a_guess_is_shown_as_one(kb):
    answer = kb.ask(("person 0", "citizen of", None), confidence=0.5)
    assert (answer.status, answer.value) == ("inferred", "land 0")
    assert kb.facts(("person 0", "citizen of", None)) == []


def test_a_tiny_graph_needs_no_training_and_claims_no_confidence():
    with askback.KnowledgeBase(engine=QUICK) as kb:
        assert kb.train().facts == 0
        kb.tell([("Ada", "likes", "tea"), ("Bo", "likes", "jazz")])
        assert kb.score([("Ada", "likes", "jazz")]).tolist() == [0.5]
        assert kb.ask(("jazz", "likes", None), max_questions=0).status == "unknown"


def test_erasing_discards_the_model(kb):
    kb.erase("land 0")
    assert kb.needs_training()
    assert "land 0" not in {guess.key for guess in kb.predict(("person 0", "citizen of", None), top=1000)}


def test_a_time_limit_cuts_the_epochs_short():
    with askback.KnowledgeBase(engine=TransE(dimensions=8, epochs=10**9)) as kb:
        kb.tell(FACTS)
        summary = kb.train(held_out=MISSING, negatives=FALSE, seconds=0.3)
        assert (summary.facts, summary.held_out) == (len(FACTS), len(MISSING))
        assert summary.epochs < 10**9
        assert not kb.needs_training()


def test_chat_takes_the_engine_by_name(run, tmp_path):
    with askback.KnowledgeBase(tmp_path / "a.kb") as kb:
        kb.tell([("Ada", "born in", "Cork"), ("Bo", "born in", "Lyon"), ("Odile", "likes", "jazz")])
    result = run("chat", "a.kb", "--engine", "transe", input="Where was Odile born?\nIn Lyon.\n", env=WITH_EXTRAS)
    assert result.returncode == 0, result.stderr
    with askback.KnowledgeBase(tmp_path / "a.kb", engine="transe") as kb:
        assert kb.facts(("Odile", "born in", None)) == [("Odile", "born in", "Lyon")]
        assert kb.evaluate([("Odile", "born in", "Lyon")]).hits_at_1 == 1


def test_bad_choices_name_their_cause(kb):
    with pytest.raises(askback.InputError, match=r"ikai.*transe, complex"):
        askback.KnowledgeBase(engine="rotate")
    with pytest.raises(askback.InputError, match="even"):
        ComplEx(dimensions=7)
    with pytest.raises(askback.InputError, match="epochs"):
        TransE(epochs=0)
    with pytest.raises(askback.InputError, match="abacus"):
        kb.train(device="abacus")


@pytest.mark.parametrize(
    ("call", "extra"), [("askback.KnowledgeBase(engine='transe')", "torch"), ("cloze.ClozeExtractor()", "cloze")]
)
def test_a_missing_extra_says_what_to_install(call, extra):
    code = f"import sys; sys.modules['torch'] = None; import askback.papers.incremental.cloze as cloze, askback; {call}"
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr.splitlines()[-1]
    assert "ModelError" in error
    assert f"the `{extra}` extra" in error
