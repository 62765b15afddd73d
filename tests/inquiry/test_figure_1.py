"""The dialogue of IKAI's Figure 1: an unknown relation, an unknown entity, a missing link, then an inferred yes."""

import json

import pytest

import askback

GRAPH = [
    ("David Cameron", "BornIn", "London"),
    ("London", "CapitalOfState", "England"),
    ("England", "StateOf", "UK"),
    ("Hawaii", "StateOf", "USA"),
    ("Waikiki", "PartOf", "Honolulu"),
]
QUERY = ("Obama", "CitizenOf", "USA")
CLUE = ("David Cameron", "CitizenOf", "UK")
SUPPORT = [CLUE, ("Obama", "BornIn", "Honolulu"), ("Honolulu", "CapitalOfState", "Hawaii")]
PATH = (*SUPPORT[1:], ("Hawaii", "StateOf", "USA"))


def test_the_supporting_facts_are_stored_and_the_answer_is_not(tmp_path, user):
    helpful = user(*SUPPORT)
    with askback.KnowledgeBase(tmp_path / "figure.kb") as kb:
        kb.tell(GRAPH)
        answer = kb.ask(QUERY, user=helpful)

    assert [question.kind for question in helpful.questions] == ["example", "connecting link", "missing link"]
    assert helpful.questions[1].text == "Where was Obama born?"
    assert (answer.status, answer.value, answer.questions) == ("inferred", True, [])
    assert answer.evidence[0].facts == PATH
    with askback.KnowledgeBase(tmp_path / "figure.kb") as kb:
        assert set(kb.facts()) == {*GRAPH, *SUPPORT}
        assert kb.ask(QUERY).status == "inferred"


@pytest.mark.parametrize("extra", [[], [("Paris", "CapitalOf", "France"), ("Ada", "BornIn", "London")]])
def test_a_user_who_gives_the_facts_in_order(kb, extra):
    kb.tell(GRAPH + extra)
    replies = iter(SUPPORT)
    answer = kb.ask(QUERY, user=lambda question: next(replies, None))
    assert (answer.value, answer.evidence[0].facts) == (True, PATH)


def test_an_example_about_a_stranger_is_asked_about_in_turn(kb, user):
    kb.tell(GRAPH[1:])
    helpful = user(CLUE, GRAPH[0], *SUPPORT[1:])
    assert kb.ask(QUERY, user=helpful).value is True
    assert helpful.patterns[1] == ("David Cameron", None, None)


def test_the_dialogue_resumes_from_json_after_each_turn(kb):
    kb.tell(GRAPH)
    conversation = kb.conversation()
    conversation.ask(QUERY)
    for fact in SUPPORT:
        conversation = kb.conversation(state=json.loads(json.dumps(conversation.state)))
        reply = conversation.reply([fact])
    assert (reply.answer.status, reply.answer.value) == ("inferred", True)


@pytest.mark.parametrize("limit", range(3))
def test_the_limit_on_questions_holds(kb, user, limit):
    kb.tell(GRAPH)
    helpful = user(*SUPPORT)
    answer = kb.ask(QUERY, user=helpful, max_questions=limit)
    assert (len(helpful.questions), answer.status, answer.questions) == (limit, "unknown", [])


def test_without_an_example_nothing_more_is_asked(kb, user):
    kb.tell(GRAPH)
    unhelpful = user(*SUPPORT[1:])
    assert kb.ask(QUERY, user=unhelpful).status == "unknown"
    assert unhelpful.patterns == [(None, "CitizenOf", None)]


def test_the_same_dialogue_fills_a_blank(kb, user):
    kb.tell(GRAPH)
    helpful = user(*SUPPORT)
    answer = kb.ask(("Obama", "CitizenOf", None), user=helpful)
    assert helpful.facts == []
    assert answer.evidence[0].facts == PATH
