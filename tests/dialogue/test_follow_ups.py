"""Questions that lean on the last answer, and questions that are typed with no mark."""

import pytest

PLANETS = "planet,moons,rings\nMercury,0,no\nEarth,1,no\nMars,2,no\nSaturn,146,yes\nUranus,28,yes\n"


@pytest.fixture
def chat(kb, tmp_path):
    (tmp_path / "planets.csv").write_text(PLANETS)
    kb.load(tmp_path / "planets.csv")
    return kb.conversation("Dana")


@pytest.mark.parametrize("question", ["how many?", "How many is that", "how many are there"])
def test_how_many_counts_the_last_answer(chat, question):
    assert chat.say("Which planets have rings?").answer.values == ["Saturn", "Uranus"]
    assert chat.say(question).answer.value == "2"


def test_a_pronoun_that_stands_for_nothing_is_not_passed_over(chat):
    chat.say("Which planet is made of cheese?")
    assert chat.say("How many moons does it have in total?").answer.status == "unknown"


@pytest.mark.parametrize("question", ["how much does a pen cost", "what was sold on 7/4/21"])
def test_a_question_needs_no_mark(chat, question):
    assert chat.say(question).answer is not None


@pytest.mark.parametrize(
    "statement", ["I live in Cork.", "What a day, the boiler burst", "When it rains the cellar is wet"]
)
def test_a_statement_is_not_taken_for_a_question(kb, statement):
    assert kb.conversation().say(statement).can_undo


@pytest.mark.parametrize("request_", ["i need priya's email", "wondering what priya's email is"])
def test_a_request_is_answered_and_not_stored(kb, request_):
    kb.tell("Priya's email is p@example.org.")
    reply = kb.conversation("Dana").say(request_)
    assert ("p@example.org" in reply.text, reply.can_undo) == (True, False)
