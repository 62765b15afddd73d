import pytest

import askback
from askback import Speaker

ANN, CY = Speaker("ann", "reader"), Speaker("cy", "contributor")
BADGE = "How do I get a new badge?"


def talk(kb, *lines, speaker=None):
    conversation = kb.conversation(speaker)
    return [conversation.say(line) for line in lines][-1]


def test_a_contributors_answer_waits_for_an_expert_and_the_asker_is_told(kb):
    kb.ask(BADGE, speaker=ANN)
    assert "once an expert confirms" in talk(kb, BADGE, "The answer is reception", speaker=CY).text
    [item] = kb.inbox(kind="answer")
    assert (item.answer, item.speaker, kb.notices(ANN)) == ("reception", "cy", [])
    kb.answer(item, True)
    assert kb.inbox() == []
    assert "reception" in talk(kb, "Hello", speaker=ANN).text
    assert kb.notices(ANN) == []


def test_a_contributors_words_that_give_no_fact_wait_too(kb):
    kb.tell("gate code 4471", speaker=CY)
    assert kb.ask("What is the gate code?", private=True).status == "unknown"
    kb.answer(kb.inbox(kind="statement")[0], True)
    assert "4471" in kb.ask("What is the gate code?", speaker=ANN).value


def test_what_an_expert_rejected_goes_back_to_one(kb):
    fact = ("Ada", "lives in", "Cork")
    kb.tell(fact, holds=False)
    for name in ("cy", "di"):
        kb.tell(fact, speaker=Speaker(name, "contributor"))
    assert (kb.facts(), [item.facts for item in kb.inbox()]) == ([], [(fact,)])


@pytest.mark.parametrize(("reply", "is_a_fact"), [("555-0199", True), ("Ask HR", False), ("Nobody", False)])
def test_a_dry_run_shows_what_an_answer_will_store(kb, reply, is_a_fact):
    kb.tell([("Ada", "phone", "555-0101"), ("Bo", "team", "Sales")])
    kb.ask("What is Bo's phone?")
    [item] = kb.inbox()
    preview = kb.answer(item, reply, dry_run=True)
    assert (kb.inbox(), kb.answer(item, reply).noted) == ([item], preview.noted)
    assert bool(kb.facts(("Bo", "phone", None))) == is_a_fact


def test_undoing_an_answer_reopens_its_question(kb):
    kb.ask(BADGE)
    kb.undo(kb.answer(BADGE, "Ask at reception.\nBring a photo."))
    assert [item.text for item in kb.inbox()] == [BADGE]


def test_an_experts_correction_reaches_every_wording(kb):
    kb.teach([("What is the wifi password?", "swordfish")])
    talk(kb, "what's the password for the wifi?", "No, it's marlin")
    assert kb.ask("What is the wifi password?", speaker=ANN).value == "marlin"


def test_rewordings_are_one_item_and_a_near_miss_is_another(kb):
    staff, guest = (
        ("What is the staff Wi-Fi password?", "what's the wifi password for staff"),
        "What is the guest Wi-Fi password?",
    )
    for question in (guest, *staff):
        kb.ask(question, speaker=ANN)
    assert [item.wordings for item in kb.inbox()] == [staff, (guest,)]
    kb.answer(staff[1], "swordfish")
    assert [item.text for item in kb.inbox()] == [guest]


def test_only_an_expert_answers(kb):
    kb.ask(BADGE)
    with pytest.raises(askback.InputError, match="expert"):
        kb.answer(BADGE, "Reception", speaker=CY)


def test_a_taught_answer_that_a_reader_calls_wrong_is_disputed_and_not_given_again_as_its_fact():
    with askback.KnowledgeBase() as kb:
        kb.teach([("How long is the warranty?", "Three years for gateways and two for sensors.")])
        talk = kb.conversation(Speaker("rita", "reader"))
        talk.say("How long is the warranty?")
        assert talk.say("That's wrong.").answer.status == "unknown"
        assert [item.rejected for item in kb.inbox()] == [("Three years for gateways and two for sensors.",)]


def test_a_misreading_disputes_nothing():
    with askback.KnowledgeBase() as kb:
        kb.tell([("Ada", "lives in", "Cork"), ("Bo", "lives in", "Oslo")])
        talk = kb.conversation(Speaker("rita", "reader"))
        talk.say("Where does Ada live?")
        talk.say("That's not what I meant")
        assert [(item.text, item.rejected) for item in kb.inbox()] == [("Where does Ada live?", ())]
