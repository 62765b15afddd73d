"""What people tell in their own words: first person, change, corrections, taking back, pastes, hedges and names."""

from datetime import datetime

import pytest

from askback import Speaker


def talk(kb, *lines, speaker="Dana"):
    conversation = kb.conversation(speaker)
    return [conversation.say(line) for line in lines][-1]


def ask(kb, question, **options):
    return kb.ask(question, speaker="Dana", **options)


def objects(kb, subject):
    return {fact.object for fact in kb.facts((subject, None, None))}


def test_a_sentence_that_gives_no_fact_is_kept_and_quoted(kb):
    report = kb.tell("(This doesn\u2019t mean your files are read! Marlin is a nightly backup tool, not a spyglass.)")
    assert (kb.facts(), len(report.rejected)) == ([], 2)
    answer = kb.ask("What is Marlin?")
    assert answer.status == "quoted"
    assert "nightly backup tool" in answer.value


def test_the_reply_says_what_became_of_every_sentence(kb):
    text = talk(kb, "Ada lives in Cork. Perhaps Kai knows Rust. gate code 4471. Bo hopes to sail.").text
    assert all(part in text for part in ["Noted: Ada lives in Cork", "possibility", "gate code 4471", "a wish"])


def test_a_statement_that_opens_like_a_request_is_stored(kb):
    talk(kb, "Count Basie was born in Red Bank.")
    assert kb.facts() == [("Count Basie", "was born in", "Red Bank")]


@pytest.mark.parametrize("speaker", ["Dana", None])
def test_i_is_the_speaker_or_else_the_owner(kb, speaker):
    kb.tell("I live in Cork and work at Volta. We use Postgres.", speaker=speaker)
    assert objects(kb, speaker or "the user") == {"Cork", "Volta"}
    assert kb.ask("Where do I live?", speaker=speaker).value == "Cork"
    assert kb.ask("Where do I live?", speaker="Bo").status == "unknown"
    assert kb.ask("What do we use?", speaker="Bo").value == "Postgres"


def test_a_taught_question_in_the_first_person_is_anyones(kb):
    kb.tell("I live in Cork.", speaker="Dana")
    kb.teach([("Where is my order?", "On the tracking page.")])
    assert ask(kb, "Where is my order?").value == "On the tracking page."


def test_what_is_private_serves_its_speaker_alone(kb):
    kb.tell("I live in Cork. locker combo 07-22", speaker="Dana", private=True)
    assert ask(kb, "Where do I live?").value == "Cork"
    for question in ["Where does Dana live?", "What is the locker combo?"]:
        assert not kb.ask(question, speaker="Bo", private=True).evidence
    assert kb.inbox() == kb.search("locker combo", speaker="Bo") == []


def test_relative_dates_are_resolved_against_when_they_were_said(kb):
    kb.tell("The demo is tomorrow.", at=datetime(2025, 3, 10, 9))
    assert objects(kb, "the demo") == {"Tuesday 11 March 2025"}


def test_questions_about_other_times(kb):
    kb.tell("Elena works at Hooli.", since=2019, until=2024)
    kb.tell("Elena has worked at Initech since March 2024.")
    assert kb.ask("Where does Elena work?").values == ["Initech"]
    assert kb.ask("Where does Elena work?", as_of=2021).values == ["Hooli"]
    assert kb.ask("Where did Elena work in 2021?").values == ["Hooli"]
    assert kb.ask("Where did Elena work before?").values == ["Hooli"]
    assert kb.ask("Does Elena still work at Hooli?").value is False
    assert kb.ask("Since when has Elena worked at Initech?").value == "March 2024"


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ("Elena left Hooli.", {"Pune", "Vim", "Slack"}),
        ("Elena moved to Delhi.", {"Hooli", "Delhi", "Vim", "Slack"}),
        ("Elena switched from Vim to Zed.", {"Hooli", "Pune", "Zed", "Slack"}),
        ("Elena stopped using Slack.", {"Hooli", "Pune", "Vim"}),
    ],
)
def test_a_change_ends_the_right_fact_and_no_other(kb, change, left):
    kb.tell("Elena works at Hooli. Elena lives in Pune. Elena uses Vim and Slack.")
    kb.tell(change)
    assert objects(kb, "Elena") == left


def test_postponing_and_replacing(kb):
    kb.tell("The review is on Monday at 3pm. Ann leads the mobile team.")
    kb.tell("The review has been postponed to Friday. Bo has taken over the mobile team from Ann.")
    assert objects(kb, "the review") == {"Friday", "3pm"}
    assert kb.facts((None, "leads", None)) == [("Bo", "leads", "the mobile team")]


def test_it_asks_which_of_several_a_change_replaces(kb):
    lines = ["Bea uses Vim.", "Bea uses Slack.", "Bea now uses Zed instead."]
    conversation = kb.conversation()
    reply = [conversation.say(line) for line in lines][-1]
    assert (len(reply.question.options), objects(kb, "Bea")) == (2, {"Vim", "Slack", "Zed"})
    conversation.say("Vim")
    assert objects(kb, "Bea") == set(kb.ask("What does Bea use?").values) == {"Slack", "Zed"}


def test_a_fact_that_a_newer_sentence_may_bear_on_is_not_given_alone(kb):
    kb.tell([("Elena", "works at", "Hooli"), ("Elena", "speaks", "Thai")])
    kb.tell("Elena just started a new job over at Initech, she loves it")
    answer = kb.ask("Where does Elena work?")
    assert answer.status == "quoted"
    assert answer.value.index("Initech") < answer.value.index("Hooli")
    assert kb.ask("What does Elena speak?").status == "known"


@pytest.mark.parametrize(
    ("older", "newer", "question"),
    [
        ("Greg is dating Simone.", "Greg and Simone split up.", "Is Greg dating Simone?"),
        ("Sven works at Ikea.", "Sven retired.", "Does Sven work at Ikea?"),
    ],
)
def test_what_a_newer_sentence_rules_out_is_a_probable_no_and_stays_stored(kb, older, newer, question):
    talk(kb, older, newer)
    answer = kb.ask(question)
    assert (answer.status, answer.value, len(kb.facts())) == ("inferred", False, 1)
    assert newer in answer.text


def test_other_news_of_the_same_person_leaves_an_answer_known(kb):
    talk(kb, "I like sushi and hiking.", "I live in Cork.", "I don't like sushi anymore.", "I sold my old sofa.")
    assert [ask(kb, one).value for one in ("What do I like?", "Where do I live?")] == ["hiking", "Cork"]


def test_one_persons_leaving_says_nothing_of_another(kb):
    talk(kb, "Ann works at Volta.", "Bo works at Volta.", "Bo left Volta.")
    assert kb.ask("Who works at Volta?").values == ["Ann"]


@pytest.mark.parametrize("count", [13, 130])
def test_a_long_list_is_checked_against_newer_sentences(kb, count):
    kb.tell([(f"Worker {number}", "works at", "Volta") for number in range(count)] + [("Zola", "works at", "Volta")])
    kb.tell("Zola plays chess.")
    assert len(kb.ask("Who works at Volta?").values) == count + 1
    kb.tell("Zola got the sack on Friday.")
    answer = kb.ask("Who works at Volta?")
    assert answer.status == "quoted"
    assert answer.value.startswith("Zola got the sack")


@pytest.mark.parametrize(
    ("told", "question"),
    [("Lena hates coriander.", "Does Lena like coriander?"), ("Ivo will join Acme.", "Does Ivo work at Acme?")],
)
def test_a_fact_that_is_merely_close_is_no_yes(kb, told, question):
    kb.tell(told)
    assert kb.ask(question).value is not True


@pytest.mark.parametrize(
    "turn",
    [
        "I don\u2019t like jazz any more.",
        "Delete the old photos from my phone.",
        "Remove the walnuts from the cake recipe.",
        "Cancel my gym membership tomorrow.",
        "Forget what I said about knitting",
    ],
)
def test_a_turn_about_something_else_removes_nothing(kb, turn):
    told = ["I like jazz.", "I am allergic to walnuts.", "I like sailing.", "My phone number is 07700 900456."]
    talk(kb, *told, turn)
    assert objects(kb, "Dana") >= {"walnuts", "sailing", "07700 900456"}


def test_he_is_never_the_speaker(kb):
    talk(kb, "Sunil lives in Pune.", "I met him at a fair, he is an optician.")
    assert "an optician" not in objects(kb, "Dana")


def test_numbers_stay_whole(kb):
    reply = talk(kb, "Bill's mobile is 07700 900123.", "We have two kids, Aoife (9) and Cian (6)")
    assert kb.facts() == [("Bill", "mobile", "07700 900123")]
    assert "Aoife (9) and Cian (6)" in reply.text


def test_the_owner_can_give_their_name(kb):
    kb.tell("My name is Sam Reed.")
    kb.tell("I live in Oslo.")
    assert kb.ask("Where does Sam Reed live?").value == "Oslo"


def test_a_value_alone_replaces_nothing_until_it_is_confirmed(kb):
    conversation = kb.conversation()
    for line in ["Ann's extension is 204.", "What is Ann's extension?", "1"]:
        reply = conversation.say(line)
    assert (reply.question.kind, objects(kb, "Ann")) == ("confirm", {"204"})
    conversation.say("yes")
    assert objects(kb, "Ann") == {"1"}


def test_a_question_before_a_correction_names_what_was_wrong(kb):
    talk(kb, "The conference is in Vienna.", "Did I say Vienna? I meant Venice.")
    assert objects(kb, "the conference") == {"Venice"}


@pytest.mark.parametrize("correction", ["Actually it's Goa.", "It's Goa, not Pune.", "No, that's wrong. It's Goa."])
def test_a_known_answer_is_corrected(kb, correction):
    talk(kb, "Ravi lives in Pune.", "Where does Ravi live?", correction)
    assert kb.facts() == [("Ravi", "lives in", "Goa")]
    assert kb.ask("Does Ravi live in Pune?").value is False


def test_a_correction_replaces_the_value_that_was_asked_about(kb):
    talk(kb, "Zoe manages Will.", "Yan manages Xia.", "Who manages Xia?", "No, Zoe manages Xia now.")
    assert set(kb.facts()) == {("Zoe", "manages", "Will"), ("Zoe", "manages", "Xia")}


def test_a_correction_needs_no_parse_and_can_be_undone(kb):
    conversation = kb.conversation()
    conversation.say("dentist thurs 3pm, room 4")
    assert "dentist Thursday 4pm, room 4" in conversation.say("sorry, I meant 4pm").text
    assert "3pm" not in kb.ask("When is the dentist?").text
    conversation.say("undo")
    assert "3pm" in kb.ask("When is the dentist?").value


def test_the_last_of_several_answers_is_wrong(kb):
    kb.tell([("Ada", "speaks", "Dutch"), ("Ada", "speaks", "Thai")])
    talk(kb, "What does Ada speak?", "The last one is wrong.")
    assert objects(kb, "Ada") == {"Dutch"}


def test_a_complaint_about_the_reading_denies_nothing(kb):
    talk(kb, "Ada lives in Cork.", "Where does Ada live?", "That's not what I asked.")
    assert objects(kb, "Ada") == {"Cork"}


def test_one_thing_of_four_is_taken_back(kb):
    told = "Rita lives in Cork. Rita works at Volta. Rita speaks Thai. Bo lives in Cork."
    reply = talk(kb, told, "Scratch that, Rita does not live in Cork.")
    assert 'removed "Rita lives in Cork."' in reply.text
    assert (objects(kb, "Rita"), objects(kb, "Bo")) == ({"Volta", "Thai"}, {"Cork"})
    assert kb.ask("Where does Rita live?").status == "unknown"


def test_a_named_part_is_forgotten_and_restored(kb):
    conversation = kb.conversation()
    conversation.say("Kasia lives in Graz and her salary is 70,000.")
    assert "salary" in conversation.say("please remove her salary").text
    assert "70,000" not in kb.ask("What is Kasia's salary?").text
    assert kb.ask("Where does Kasia live?").value == "Graz"
    conversation.say("undo")
    assert "70,000" in kb.ask("What is Kasia's salary?").value


def test_a_tables_fact_can_be_forgotten_but_not_by_a_contributor(kb):
    kb.tell([("Ben", "salary", "82000"), ("Ben", "phone", "555-0102")])
    assert "changed nothing" in talk(kb, "Forget Ben's salary.", speaker=Speaker("cy", "contributor")).text
    talk(kb, "Forget Ben's salary.")
    assert objects(kb, "Ben") == {"555-0102"}


def test_it_asks_when_a_removal_could_mean_several_things(kb):
    kb.tell("Ann's salary is 50,000. Bo's salary is 60,000.")
    assert len(talk(kb, "Delete the salary.").question.options) == 2
    assert len(kb.facts()) == 2


def test_lines_and_bullets_are_read_under_their_heading(kb):
    talk(kb, "Marisol:\n- lives in Seville\n- email: m@example.org\n\nShopping list:\neggs\noat milk")
    assert objects(kb, "Marisol") == {"Seville", "m@example.org"}
    assert "eggs; oat milk" in kb.ask("What is on the shopping list?").value


def test_a_hope_is_never_an_answer_but_to_a_question_about_it(kb):
    talk(kb, "I'm hoping to move to Lisbon.")
    assert (kb.facts(), ask(kb, "Where do I live?").status) == ([], "unknown")
    assert "Lisbon" in ask(kb, "Where am I hoping to move?").value


def test_a_first_name_joins_the_one_person_or_is_asked_about(kb):
    talk(kb, "Priya Nair works in Berlin.", "Priya's email is p@example.org.")
    assert objects(kb, "Priya Nair") == {"Berlin", "p@example.org"}
    kb.tell([("Sam Lee", "team", "Sales"), ("Sam Roy", "team", "Legal")])
    talk(kb, "Sam plays chess.", "Sam Roy")
    assert kb.facts((None, "plays", None)) == [("Sam Roy", "plays", "chess")]


def test_a_nickname_joins_once_it_is_told(kb):
    talk(kb, "Robert Achebe runs finance.", "Everyone calls him Tiger.", "Tiger lives in Lagos.")
    assert objects(kb, "Robert Achebe") == {"finance", "Lagos"}
    assert kb.ask("What does Tiger run?").value == "finance"


@pytest.mark.parametrize(
    ("reply", "places"), [("Born and raised in Munich.", ["Munich"]), ("Madrid, Spain", ["Madrid"]), ("OK Thanks", [])]
)
def test_a_short_reply_gives_only_its_value(kb, reply, places):
    kb.tell(("Ann", "was born in", "Paris"))
    talk(kb, "Where was Odile born?", reply)
    assert [fact.object for fact in kb.facts(("Odile", "was born in", None))] == places


def test_a_short_reply_may_deny(kb):
    kb.tell(("Ann", "was born in", "Paris"))
    talk(kb, "Where was Odile born?", "Not Paris.")
    assert (kb.facts(("Odile", None, None)), kb.ask("Was Odile born in Paris?").value) == ([], False)


def test_an_erasure_reaches_a_live_conversation(kb):
    conversation = kb.conversation()
    for line in ["Ilse lives in Graz.", "Where does Ilse live?"]:
        conversation.say(line)
    kb.erase("Ilse")
    assert "Graz" not in conversation.say("Why?").text + str(conversation.state)


def test_a_released_state_still_resumes(kb):
    question = {
        "subject": "Odile",
        "relation": "was born in",
        "object": None,
        "text": "?",
        "kind": "value",
        "options": [],
    }
    waiting = {
        "purpose": "curiosity",
        "question": question,
        "facts": [],
        "choice": None,
        "retry": "",
        "interrupted": None,
        "held_back": "",
    }
    state = {"speaker": None, "confidence": 0.7, "max_questions": 5, "chatty": True, "turns": 1, "quiet_until": 0}
    state |= {"topics": [], "chosen": {}, "exchange": None, "waiting": waiting, "written": None}
    kb.conversation(state=state).say("In Lyon.")
    assert kb.facts() == [("Odile", "was born in", "Lyon")]


def test_each_undo_goes_further_back_and_the_last_can_be_redone(kb):
    conversation, seen = kb.conversation(), []
    told = ["Pia lives in Turin.", "Pia drives a Saab.", "Sorry, I meant a Volvo.", "Forget Pia's car."]
    for line in [*told, *["undo"] * 5, "redo"]:
        conversation.say(line)
        seen.append(objects(kb, "Pia"))
    assert seen[3:] == [{"Turin"}, {"Turin", "a Volvo"}, {"Turin", "a Saab"}, {"Turin"}, set(), set(), {"Turin"}]


def test_undoing_a_change_says_what_holds_again(kb):
    reply = talk(kb, "Elena lives in Pune.", "Elena moved to Delhi.", "undo")
    assert ("again that Elena lives in Pune" in reply.text, objects(kb, "Elena")) == (True, {"Pune"})


@pytest.mark.parametrize("turn", ["Scratch that.", "delete that permanently", "Forget that Sam has flu."])
def test_taking_back_says_how_to_undo_it_and_how_to_erase(kb, turn):
    text = talk(kb, "Sam has flu.", turn).text
    assert ('"undo"' in text, '"erase"' in text, kb.facts()) == (True, True, [])


@pytest.mark.parametrize("asked", [[], ["Who manages Bo?"]])
def test_the_other_way_round(kb, asked):
    talk(kb, "Ann manages Bo.", *asked, "Sorry, the other way round")
    assert kb.facts() == [("Bo", "manages", "Ann")]


@pytest.mark.parametrize("news", ["Ann moved to Leeds.", "Ann has settled down in Leeds for good."])
@pytest.mark.parametrize("turn", ["Forget Ann's salary.", "Ann earns 60k, not 50k."])
def test_what_is_left_of_a_sentence_stays_older_than_the_news_since(kb, news, turn):
    talk(kb, "Ann lives in Oslo and earns 50k.", news, turn)
    answer = kb.ask("Where does Ann live?")
    assert ("Leeds" in answer.text, "50k" in answer.text, answer.values == ["Oslo"]) == (True, False, False)


def test_an_answer_that_was_called_wrong_is_not_quoted_again(kb):
    talk(kb, "Bob's email is bob@example.org", "What is Bob's email?", "That's wrong.")
    assert kb.ask("What is Bob's email?").status == "unknown"


@pytest.mark.parametrize(
    ("told", "facts"),
    [
        ("We use Slack and we meet on Fridays.", {"Slack", "Fridays"}),
        ("Right now I live in Bonn", {"Bonn"}),
        ("Honestly the lift is best avoided on Mondays.", set()),
    ],
)
def test_clauses_give_their_own_facts_and_no_others(kb, told, facts):
    talk(kb, told)
    assert {fact.object for fact in kb.facts()} == facts


@pytest.mark.parametrize("turn", ["I forgot my password", "I forgot my password, what do I do?"])
def test_a_complaint_gets_the_answer_that_was_taught_for_it(kb, turn):
    kb.teach([("How do I reset my password?", "Use the portal."), ("Where do I park?", "Behind the depot.")])
    assert "Use the portal." in talk(kb, turn).text


def test_a_sentence_that_gave_no_fact_is_forgotten_by_its_words_but_not_anothers_private_one(kb):
    kb.tell("gate code 4471")
    kb.tell("gate code 4471", speaker="Dana", private=True)
    kb.forget("Gate code 4471.")
    assert [len(kb.search("gate code", speaker=who)) for who in (None, "Dana")] == [0, 1]


def test_not_any_more_ends_the_answer_and_keeps_its_past(kb):
    kb.tell("Ivo works at Shell.", since=2019)
    talk(kb, "Where does Ivo work?", "Not anymore")
    assert (kb.facts(), kb.ask("Where does Ivo work?", as_of=2021).value) == ([], "Shell")


def test_a_no_to_a_yes_teaches_no_answer(kb):
    talk(kb, "The wifi password is sunflower9", "Is the wifi password sunflower9?", "no it's changed")
    assert (kb.pairs(), kb.facts()) == ([], [])


def test_a_figure_goes_with_the_part_that_it_follows(kb):
    talk(kb, "Notes:\n- Budget approved, 40k\n- Tom sends the deck", "Forget the budget.")
    assert [hit.text for hit in kb.search("budget 40k deck", kinds=["observation"])] == ["Notes: Tom sends the deck"]


@pytest.mark.parametrize(
    ("told", "question"),
    [
        ("Ari nearly bought a boat.", "Did Ari buy a boat?"),
        ("Ari nearly bought a boat.", "What did Ari buy?"),
        ("Cy failed to join Acme.", "Did Cy join Acme?"),
        ("Pam denies working at Enron.", "Did Pam work at Enron?"),
    ],
)
def test_a_verb_that_another_word_governs_is_only_quoted(kb, told, question):
    assert talk(kb, told).text == f"Noted: {told}"
    answer = ask(kb, question)
    assert (answer.status != "known", told in answer.text) == (True, True)


def test_words_that_were_told_for_a_time_answer_only_for_it(kb):
    kb.tell("bike shed code 4471", since=2019, until=2024)
    now = ask(kb, "What is the bike shed code?")
    assert (now.status, "until 2024" in now.text) == ("unknown", True)
    assert "4471" in ask(kb, "What is the bike shed code?", as_of=2022).value


def test_a_closing_aside_is_no_value(kb):
    kb.tell("The lift is slow on Mondays, sadly.")
    assert "sadly" not in str(kb.facts())


def test_who_someone_is_does_not_say_what_they_do(kb):
    talk(kb, "My brother Teo lives in Basel.", "He's a chemist.")
    assert "chemist" in ask(kb, "What does my brother do?").text


def test_they_are_not_the_thing_last_spoken_of(kb):
    talk(kb, "The wedding is on June 14.", "They hired a band.")
    assert "a band" not in objects(kb, "the wedding")


def test_a_correction_goes_to_the_sentence_that_it_names(kb):
    talk(kb, "My locker is 118.", "My bike lock is 4402.", "I gave you the wrong locker, it's 181.")
    assert objects(kb, "Dana") == {"181", "4402"}


def test_a_disputed_answer_does_not_come_back_as_its_fact(kb):
    kb.teach([("What is the guest wifi password?", "It is sunflower42.")])
    reply = talk(kb, "What is the guest wifi password?", "That's wrong", speaker=Speaker("Bo", "reader"))
    assert (reply.answer.status, [item.rejected for item in kb.inbox()]) == ("unknown", [("It is sunflower42.",)])
