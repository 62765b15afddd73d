import json
import random
import re

import numpy as np
import pytest

import askback
from askback.papers.ikai import Ikai, Settings
from benchmarks.simulation.published import TABLE_8

pytest.importorskip("torch")

FORM = re.compile("01?3?42*5")
SMALL = {"dimensions": 16, "learning_rate": 0.02, "sample": 16}
LANDS = 8


def by_land(names):
    """Stands for word vectors: names that end in the same number are alike."""
    rows = []
    for name in names:
        row = np.random.default_rng(list(name.encode())).normal(size=32) / 8
        row[int(name.split()[-1])] += 1
        rows.append(row / np.linalg.norm(row))
    return np.array(rows, np.float32).reshape(-1, 32)


def world():
    facts = []
    for land in range(LANDS):
        facts += [(f"town {town} {land}", "is in", f"land {land}") for town in range(3)]
        for n in range(9):
            person = f"person {n} {land}"
            facts += [(person, "born in", f"town {n % 3} {land}"), (person, "citizen of", f"land {land}")]
            facts += [(person, "knows", f"person {(n + 1) % 9} {land}")] * (n % 4 > 0)
    return facts


def base(facts, **settings):
    engine = Ikai(Settings(**SMALL | settings), encode=by_land)
    kb = askback.KnowledgeBase(engine=engine)
    kb.tell(facts)
    return kb, engine


def stream(limit, enough, count=150):
    """Questions about known and new entities and relations, to a user who gives examples and now and then a link."""
    chance, facts = random.Random(0), world()
    kb, engine = base(facts, enough_paths=enough, epochs_if_learned=0, epochs_if_new=0)
    entities = sorted({end for fact in facts for end in fact[::2]})
    asked = []

    def user(question):
        asked.append(question)
        if question.kind == "example":
            subject, _, object = chance.choice(facts)
            return [(subject, question.relation, object)]
        return [(question.subject, "near", question.object)] if chance.random() < 0.1 else None

    for number in range(count):
        subject, object = chance.sample(entities, 2) if number % 2 else chance.choice(facts)[::2]
        subject = f"stranger {number} {subject.split()[-1]}" if chance.random() < 0.4 else subject
        relation = f"relation {number}" if chance.random() < 0.4 else "near"
        asked.clear()
        kb.ask((subject, relation if limit else "knows", object), user=user, max_questions=limit, confidence=0.5)
        assert len(asked) <= limit
    return {"".join(map(str, strategy)) for strategy in engine.strategies}


@pytest.mark.parametrize(("limit", "enough"), TABLE_8)
def test_every_strategy_has_the_published_form_and_each_of_table_8_is_reached(limit, enough):
    strategies = stream(limit, enough)
    for strategy in strategies:
        assert FORM.fullmatch(strategy)
        assert sum(map(strategy.count, "123")) <= limit
    assert strategies >= set(TABLE_8[limit, enough][1])


def test_it_learns_to_tell_true_from_false():
    hidden = [(f"person 1 {land}", "citizen of", f"land {land}") for land in range(LANDS)]
    kb, _ = base([fact for fact in world() if fact not in hidden])
    false = [(f"person 1 {land}", "citizen of", f"land {(land + 1) % LANDS}") for land in range(LANDS)]
    answers = [kb.ask(query, user=lambda question: None, confidence=0.5) for query in hidden + false]
    assert sum(answer.value is (n < LANDS) for n, answer in enumerate(answers)) >= 14


def test_a_guessed_link_is_neither_stored_nor_shown_and_lasts_one_question():
    kb, _ = base(world(), poorly_learned=0)
    for _ in range(2):
        asked = []
        answer = kb.ask(("stranger 3", "citizen of", "land 3"), user=asked.append, confidence=0.5)
        assert (asked[0].kind, asked[0].subject, asked[0].object[-1]) == ("connecting link", "stranger 3", "3")
        assert (answer.status, answer.evidence) == ("inferred", [])
        assert "Related" not in answer.text
    assert set(kb.facts()) == set(world())


def test_a_link_that_the_user_gives_is_stored_and_used():
    kb, _ = base(world(), poorly_learned=0)
    conversation = kb.conversation(confidence=0.5)
    question = conversation.ask(("stranger 3", "citizen of", "land 3")).question
    link = ("stranger 3", "near", question.object)
    reply = conversation.reply([link])
    while reply.answer.questions:
        conversation = kb.conversation(state=json.loads(json.dumps(conversation.state)), confidence=0.5)
        reply = conversation.reply(None)
    assert kb.facts(("stranger 3", None, None)) == [link]
    assert reply.answer.status == "inferred"


@pytest.mark.parametrize(("learns", "expected"), [(True, True), (False, False)])
def test_extra_clues_are_asked_for_unless_past_tasks_are_left_alone(learns, expected):
    kb, _ = base(world(), learns_past_tasks=learns)
    asked = []
    for land in range(1, LANDS):
        kb.ask(("person 0 0", "citizen of", f"land {land}"), user=asked.append, confidence=0.5)
    assert any(question.kind == "example" for question in asked) is expected


@pytest.mark.parametrize(("blindly", "guess"), [(False, "NotRelatedTo"), (True, "RelatedTo")])
def test_blind_guessing_ignores_similarity(blindly, guess):
    kb, _ = base(world(), guesses_blindly=blindly, low_similarity=0.4, high_similarity=0.5)
    conversation = kb.conversation(confidence=0.5)
    conversation.ask(("person 0 0", "citizen of", "land 5"))
    conversation.reply(None)
    assert set(re.findall(r"\w*RelatedTo", json.dumps(conversation.state))) == {guess}


@pytest.mark.parametrize("name", ["ikai", "ikai-bg", "ikai-no-ptl"])
def test_each_variant_is_one_option_and_leaves_blanks_to_the_default(name):
    with askback.KnowledgeBase(engine=name) as kb:
        kb.tell([("Ada", "born in", "Lyon"), ("Lyon", "is in", "France"), ("Ada", "citizen of", "France")])
        kb.tell(("Bo", "born in", "Lyon"))
        answer = kb.ask(("Bo", "citizen of", "France"), user=lambda question: None, confidence=0.5)
        assert answer.status == "inferred"
        assert 0.26 < answer.probability < 0.74  # the sigmoid of a cosine
        assert kb.ask(("Bo", "citizen of", None), confidence=0.5).probability is not None
