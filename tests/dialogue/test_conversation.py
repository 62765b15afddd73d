import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import askback
from askback import Speaker, demo

ODILE = "Is Odile a citizen of France?"


@pytest.fixture
def world():
    with demo.knowledge_base() as base:
        yield base


def talk(kb, *lines, speaker=None):
    conversation = kb.conversation(speaker)
    return [conversation.say(line) for line in lines][-1]


def test_an_inference_is_stored_only_when_confirmed(world):
    conversation = world.conversation()
    assert conversation.say(ODILE).text == "I don't know Odile yet. Where was Odile born?"
    reply = conversation.say("In Lyon.")
    assert (reply.answer.status, reply.answer.value, reply.question.text) == ("inferred", True, "Am I right?")
    assert world.facts(("Odile", None, None)) == [("Odile", "was born in", "Lyon")]
    assert conversation.say("Yes.").text == "Noted: Odile is a citizen of France."
    assert world.ask(ODILE).status == "known"


def test_an_inference_can_be_corrected(world):
    talk(world, ODILE, "Lyon", "No, she is a citizen of Spain.")
    assert (world.ask(ODILE).status, world.ask(ODILE).value) == ("known", False)
    assert world.facts(("Odile", "is a citizen of", None)) == [("Odile", "is a citizen of", "Spain")]


@pytest.mark.parametrize("reply", ["I don't know.", "Maybe Lyon", "Lyon?", "hmm", "never mind", "some place or other"])
def test_a_reply_that_asserts_nothing_stores_nothing(world, reply):
    talk(world, ODILE, reply)
    assert world.facts(("Odile", None, None)) == []


@pytest.mark.parametrize("reply", ["OK", "I think so", "Thanks!", "Who wrote Hamlet?"])
def test_only_a_yes_confirms(world, reply):
    talk(world, ODILE, "In Lyon.", reply)
    assert world.facts(("Odile", "is a citizen of", None)) == []


def test_the_subject_can_change(world):
    assert talk(world, ODILE, "Who wrote Hamlet?").answer.value == "William Shakespeare"
    assert talk(world, ODILE, "Sam likes jazz.").text == "Noted: Sam likes jazz."


def test_a_speaker_is_not_asked_twice(world):
    first = talk(world, ODILE, speaker="ann").question
    talk(world, ODILE, "No idea", speaker="ann")
    assert talk(world, ODILE, speaker="ann").question != first
    assert talk(world, ODILE, speaker="bo").question == first


def test_a_conversation_resumes_from_its_state(world):
    state = None
    for line in [ODILE, "In Lyon.", "Why?", "Yes."]:
        conversation = world.conversation(state=state)
        conversation.say(line)
        state = json.loads(json.dumps(conversation.state))
    assert world.ask(ODILE).status == "known"


def test_a_callback_may_reply_in_english_and_is_asked_within_the_limit(world):
    asked = []
    answer = world.ask(ODILE, user=lambda question: asked.append(question), max_questions=2)
    assert (answer.status, len(asked)) == ("unknown", 2)
    assert world.ask(ODILE, user=lambda question: "She was born in Lyon.").value is True
    assert world.facts(("Odile", None, None)) == [("Odile", "was born in", "Lyon")]


def test_follow_ups(world):
    assert talk(world, "Where was Marie Curie born?", "And Mozart?").answer.value == "Salzburg"
    assert talk(world, "Who wrote Hamlet?", "Where was he born?").answer.value == "Stratford-upon-Avon"
    assert "world.tsv" in talk(world, "Who wrote Hamlet?", "Why?").text


def test_a_pronoun_follows_the_last_turn_or_is_asked_about(kb):
    talk(kb, "Nora runs a bakery.", "She lives in Cork.")
    assert kb.facts((None, None, "Cork")) == [("Nora", "lives in", "Cork")]
    assert talk(kb, "Ann knows Mia.", "She lives in Oslo.").question.options == ("Ann", "Mia")
    assert kb.facts((None, None, "Oslo")) == []
    talk(kb, "Ann knows Mia.", "She lives in Oslo.", "Mia")
    assert kb.facts((None, None, "Oslo")) == [("Mia", "lives in", "Oslo")]


def test_a_misreading_can_be_taken_back(kb):
    talk(kb, "Sam likes jazz.", "No, that's wrong.")
    assert kb.facts() == []
    assert [event.action for event in kb.history()] == ["told", "retracted"]


def test_a_wrong_answer_is_superseded(kb):
    talk(kb, "Ada lives in Cork.", "Where does Ada live?", "That's wrong. It's Oslo.")
    assert kb.facts() == [("Ada", "lives in", "Oslo")]
    assert [event.action for event in kb.history("Cork")] == ["told", "retracted", "denied"]


def test_which_of_several_is_wrong(kb):
    talk(kb, "Ada speaks Dutch and Thai.", "What does Ada speak?", "That's wrong.", "Thai")
    assert kb.facts() == [("Ada", "speaks", "Dutch")]


@pytest.mark.parametrize(("reply", "places"), [("Yes", ["Lyon"]), ("No", ["Lyon", "Warsaw"])])
def test_a_second_value_is_asked_about(world, reply, places):
    conversation = world.conversation()
    assert "Warsaw" in conversation.say("Marie Curie was born in Lyon.").question.text
    conversation.say(reply)
    assert sorted(fact.object for fact in world.facts(("Marie Curie", "was born in", None))) == places


def test_a_fragment_is_kept_as_words(kb):
    assert "in your words" in talk(kb, "The big red mill").text
    assert kb.stats()["facts"] == 0


def test_the_inbox_merges_orders_and_learns(kb):
    kb.tell(("Ada", "email", "ada@example.org"))
    for question in ["Who waters the plants?", "What is Bo's email?", "what is the email of Bo", "What is Bo's email?"]:
        kb.ask(question)
    email, plants = kb.inbox()
    assert (email.text, email.count, plants.count) == ("What is Bo's email?", 3, 1)
    kb.answer(email, "bo@example.org")
    assert kb.facts(("Bo", None, None)) == [("Bo", "email", "bo@example.org")]
    kb.teach([("Who waters the plants?", "Cy")])
    assert kb.inbox() == []


def test_a_rejected_answer_goes_to_the_experts_and_a_reader_changes_nothing(kb):
    kb.teach([("Who waters the plants?", "Cy")])
    reply = talk(kb, "Who waters the plants?", "No, that's wrong.", speaker=Speaker("ann", "reader"))
    assert reply.answer.status == "unknown"
    assert kb.ask("Who waters the plants?").value == "Cy"
    kb.answer(kb.inbox()[0], "Di")
    assert kb.ask("Who waters the plants?").value == "Di"


def test_a_second_person_is_asked_in_passing(kb):
    kb.tell(("Ada", "lives in", "Cork"))
    assert "once someone confirms" in talk(kb, "Bo lives in Oslo.", speaker=Speaker("ann", "contributor")).text
    conversation = kb.conversation(Speaker("cy", "contributor"))
    assert conversation.say("Where does Ada live?").text.endswith("Does Bo live in Oslo?")
    conversation.say("Yes")
    assert kb.facts(("Bo", None, None)) == [("Bo", "lives in", "Oslo")]


def test_ask_me_something(world):
    assert talk(world, "Ask me something.").question is not None


def test_asking_never_stores_a_statement(kb):
    kb.ask("Ada lives in Cork.")
    assert kb.facts() == []


LINES = [
    "Ada knows Bo.",
    "Who knows Bo?",
    "Does Cy know Bo?",
    "yes",
    "no",
    "that's wrong",
    "why?",
    "And Di?",
    "1",
    "Bo",
]


@settings(max_examples=20)
@given(st.lists(st.sampled_from([*LINES, "She is tall.", "no idea", "ask me"]) | st.text(max_size=30), max_size=8))
def test_any_turns_raise_only_askback_errors(lines):
    with askback.KnowledgeBase() as kb:
        conversation = kb.conversation()
        for line in lines:
            try:
                assert conversation.say(line).text
            except askback.AskbackError as error:
                assert str(error)


def test_an_objection_is_to_the_last_thing_said(kb):
    talk(kb, "Ada lives in Cork.", "Where does Ada live?", "Sam likes jazz.", "Thanks", "That's wrong.")
    assert kb.facts() == [("Ada", "lives in", "Cork")]


def test_a_hedge_before_a_comma_still_counts(kb):
    talk(kb, "Maybe, Kai knows Rust.")
    assert kb.facts() == []


def test_a_later_fact_settles_an_open_question(world):
    reply = talk(world, ODILE, "Sam likes jazz.", "Odile was born in Lyon.")
    assert (reply.answer.status, reply.answer.value) == ("inferred", True)


def test_a_reply_of_the_wrong_sort_is_checked_first(world):
    assert talk(world, ODILE, "Hamlet").question.text == "Do you mean that Odile was born in Hamlet?"
    assert world.facts(("Odile", None, None)) == []


def test_the_user_can_supply_an_answer(kb):
    talk(kb, "What is the wifi password?", "It's swordfish")
    assert kb.ask("What is the wifi password?").value == "swordfish"


def test_a_statement_whose_pronoun_is_never_settled_is_kept(kb):
    reply = talk(kb, "Ann knows Mia.", "She lives in Oslo.", "Who knows Mia?")
    assert reply.answer.value == "Ann"
    assert "She (Ann or Mia) lives in Oslo." in [hit.text for hit in kb.search("lives in Oslo")]


def test_a_few_words_may_be_a_question_or_an_answer(kb):
    kb.tell([("Ben", "salary", "82000"), ("Ben", "phone", "555-0102")])
    assert talk(kb, "ben's salary").answer.value == "82000"
    assert talk(kb, "ben's salary", "and phone?").answer.value == "555-0102"
    talk(kb, "What is the wifi password?", "hunter2", "yes")
    assert kb.ask("What is the wifi password?").value == "hunter2"


def test_a_slip_is_corrected_or_undone(kb):
    talk(kb, "Ann lives in Hull.", "no wait, York", "Sorry, I meant Leeds")
    assert kb.facts() == [("Ann", "lives in", "Leeds")]
    talk(kb, "Bo lives in Oslo.", "Where does Bo live?", "Scratch that")
    assert kb.facts() == [("Ann", "lives in", "Leeds")]
    assert kb.ask("Does Bo live in Oslo?").status == "unknown"


def test_two_sentences_in_one_turn(kb):
    assert talk(kb, "Ann likes tea. Who likes tea?").answer.value == "Ann"
    talk(kb, "Nora runs a bakery. She lives in Cork.")
    talk(kb, "Carl met Tom. He lives in Bath.", "Tom")
    assert kb.facts((None, "lives in", None)) == [("Nora", "lives in", "Cork"), ("Tom", "lives in", "Bath")]


def test_an_inbox_answer_is_read_as_a_reply(kb):
    kb.tell([("Ada Okafor", "manager", "Ines Kim"), ("Bo Carter", "office", "Cork")])
    kb.ask("Who is Bo's manager?")
    with pytest.raises(askback.InputError, match="no answer"):
        kb.answer("Who is Bo's manager?", "I don't know")
    kb.answer("Who is Bo's manager?", "It's Ines.")
    assert kb.facts(("Bo Carter", "manager", None)) == [("Bo Carter", "manager", "Ines Kim")]


def test_a_preamble_is_no_part_of_the_fact(kb):
    kb.tell("Remember that Cy likes tea. Please note that Bo lives in Oslo. FYI, Di speaks Thai.")
    assert [fact.subject for fact in kb.facts()] == ["Cy", "Bo", "Di"]


def test_a_correction_asks_whether_it_replaces(kb):
    talk(kb, "Omar lives in Cairo", "actually Omar lives in Giza", "yes")
    assert kb.facts() == [("Omar", "lives in", "Giza")]


def test_a_pairs_facts_do_not_answer_for_another_kind_of_thing(kb):
    kb.teach([("Which browsers are supported?", "Chrome, Firefox and Edge.")])
    assert kb.ask("Which languages are supported?").status == "unknown"
    assert kb.ask("Is Firefox supported?").value is True
