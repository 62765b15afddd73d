import pytest

import askback

ODILE = ("Odile", "citizen of", "France")
BIRTH = ("Odile", "born in", "Lyon")


def test_it_asks_what_a_person_finds_easy_and_stops_when_sure(people, user):
    helpful = user(BIRTH, ("Odile", "email", "odile@example.org"))
    answer = people.ask(ODILE, user=helpful)
    assert [question.text for question in helpful.questions] == ["Where was Odile born?"]
    assert answer.text.startswith("Probably yes")
    assert "Odile was born in Lyon, and Lyon is in France." in answer.text
    assert answer.probability == pytest.approx(people.score([ODILE])[0])


def test_a_reply_can_lead_to_a_no(people, user):
    answer = people.ask(ODILE, user=user(("Odile", "born in", "Lima")))
    assert (answer.status, answer.value) == ("inferred", False)


def test_a_who_or_what_question_follows_the_path_a_link_at_a_time(people, user):
    helpful = user(("Odile", "born in", "Brest"), ("Brest", "is in", "France"))
    answer = people.ask(("Odile", "citizen of", None), user=helpful)
    assert helpful.patterns == [("Odile", "born in", None), ("Brest", "is in", None)]
    assert (answer.status, answer.value) == ("inferred", "France")


def test_with_no_one_to_ask_it_says_what_it_would_ask(people):
    before = people.facts()
    answer = people.ask(ODILE)
    assert (answer.status, answer.text) == ("unknown", "I don't know Odile yet.")
    assert answer.questions[0].pattern == ("Odile", "born in", None)
    assert people.facts() == before


@pytest.mark.parametrize("confidence", [0.5, 0.7])
def test_being_unknown_never_makes_a_thing_true(people, user, confidence):
    for query in [ODILE, ("Lyon 0", "citizen of", "Atlantis"), ("Lyon 0", "admires", "Lyon 1"), ("A", "b", "C")]:
        assert people.ask(query, user=user(), confidence=confidence).value is not True


@pytest.mark.parametrize("person", ["Odile", "Zed"])
def test_a_value_that_cannot_be_inferred_is_asked_for(people, user, person):
    people.tell([BIRTH, ODILE])
    answer = people.ask((person, "email", None))
    assert (answer.status, answer.value, answer.values) == ("unknown", None, [])
    assert "@" not in answer.text
    assert answer.questions[0].pattern == (person, "email", None)
    answer = people.ask((person, "email", None), user=user((person, "email", "me@example.org")))
    assert (answer.status, answer.value) == ("known", "me@example.org")


def test_a_speaker_is_never_asked_again_what_they_could_not_answer(people, user, tmp_path):
    first, again, other = user(), user(), user()
    with askback.KnowledgeBase(tmp_path / "people.kb") as kb:
        kb.tell(people.facts())
        kb.ask(ODILE, user=first, speaker="Ann")
    with askback.KnowledgeBase(tmp_path / "people.kb") as kb:
        kb.ask(("odile", "citizen of", "France"), user=again, speaker="Ann")
        kb.ask(ODILE, user=other, speaker="Bo")
    assert len(set(first.patterns)) == len(first.patterns) > 0
    assert {str(pattern).lower() for pattern in first.patterns}.isdisjoint(str(p).lower() for p in again.patterns)
    assert other.patterns == first.patterns


def test_it_learns_which_form_of_question_a_speaker_can_answer(people):
    def links_only(question):
        is_link = question.relation is None and question.object in ("Lyon", "Paris", "Nice")
        return [(question.subject, "born in", question.object)] if is_link else None

    for number in range(12):
        people.ask((f"Newcomer {number}", "citizen of", "France"), user=links_only, speaker="Ann")
    assert people.ask(ODILE, speaker="Ann").questions[0].relation is None
    assert people.ask(ODILE, speaker="Bo").questions[0].relation == "born in"


def test_it_asks_for_more_examples_only_of_what_it_predicts_badly(people):
    people.tell([("Lyon 0", "admires", "Vigo 1"), BIRTH])
    question = people.ask(("Rome 0", "admires", "Lima 2")).questions[0]
    assert (question.pattern, "another example" in question.text) == ((None, "admires", None), True)
    assert people.ask(ODILE).questions == people.ask(("Odile", "citizen of", "Peru")).questions == []


def test_ask_me_something_picks_the_gap_that_most_depends_on(people):
    people.tell([(f"Breton {number}", "born in", "Brest") for number in range(12)])
    conversation = people.conversation("Ann")
    assert conversation.say("Ask me something.").question.pattern == ("Brest", "is in", None)
    conversation.reply(None)
    assert conversation.say("Ask me something.").question.subject != "Brest"


def test_an_empty_base_has_nothing_to_ask(kb):
    assert kb.conversation().say("Ask me something.").question is None


def test_a_guess_below_the_confidence_is_put_to_the_user(people):
    people.tell([BIRTH, ("Odile", "email", "odile@example.org")])
    answer = people.ask(("Odile", "citizen of", None), confidence=0.999)
    assert (answer.status, answer.questions[0].kind, answer.questions[0].pattern) == ("unknown", "confirm", ODILE)
    assert people.ask(("Odile", "citizen of", None), user=lambda question: True, confidence=0.999).status == "known"


def test_a_speaker_who_does_not_know_a_value_is_not_quizzed_on_candidates(people, user):
    unhelpful = user()
    people.ask(ODILE, user=unhelpful)
    assert not {question.object for question in unhelpful.questions} & {"Lyon", "Paris", "Nice"}


def test_an_empty_base_asks_for_the_answer_itself(kb):
    conversation = kb.conversation()
    assert conversation.ask(("Omar", "lives in", None)).question.pattern == ("Omar", "lives in", None)
    assert conversation.reply(None).question.kind == "example"
    assert kb.ask(("Bo", "likes", "tea"), user=lambda question: True).status == "known"


def test_a_user_who_repeats_one_fact_is_not_asked_for_it_again_and_again(people):
    asked = []

    def parrot(question):
        asked.append(question)
        return [("Odile", "owns", "a kayak")] if question.relation is None else None

    for _ in range(3):
        asked.clear()
        people.ask(ODILE, user=parrot, max_questions=20)
        assert len(asked) <= 4
