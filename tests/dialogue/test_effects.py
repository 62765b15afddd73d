"""The matcher chooses what a turn does to what is stored. None of these wordings is among its samples."""

import pytest

TOLD = ["Sam is allergic to almonds.", "Sam drives a Lada.", "Bob's email is bob@example.org", "Noor earns 71k."]


def told(kb, *lines):
    conversation = kb.conversation("Dana")
    return [conversation.say(line) for line in lines][-1]


def objects(kb):
    return {fact.object for fact in kb.facts()}


@pytest.mark.parametrize(
    "turn",
    [
        "Remove the almonds from the muffin recipe",
        "Drop Sam at the pool at 8",
        "Delete Bob's email from the flyer",
        "Don't forget Sam's allergy",
        "Change the meeting to 4pm",
        "Set my birthday to 4 May",
    ],
)
def test_an_order_about_the_world_changes_nothing_that_is_stored(kb, turn):
    told(kb, *TOLD, turn)
    assert objects(kb) >= {"almonds", "a Lada", "bob@example.org", "71k"}


@pytest.mark.parametrize(
    ("turn", "gone"),
    [("Forget what Noor is paid", "71k"), ("Please delete Sam's car", "a Lada"), ("Forget Sam's allergy", "almonds")],
)
def test_a_thing_is_taken_back_by_another_name(kb, turn, gone):
    told(kb, *TOLD)
    before = objects(kb)
    told(kb, turn)
    assert before - objects(kb) == {gone}


def test_a_correction_replaces_the_value_and_not_what_it_is_of(kb):
    told(kb, *TOLD, "Update Bob's email to rob@example.net")
    assert kb.ask("What is Bob's email?").values == ["rob@example.net"]


@pytest.mark.parametrize(
    ("older", "newer", "question"),
    [
        ("Tariq works at Deloitte.", "Tariq got headhunted by KPMG.", "Where does Tariq work?"),
        ("Ann lives in Oslo.", "Ann has pitched up in Leeds for good.", "Where does Ann live?"),
        ("Ed drives a Lada.", "Ed's Lada has been crushed for scrap.", "What does Ed drive?"),
    ],
)
def test_after_an_idiom_of_change_the_old_fact_is_not_known(kb, older, newer, question):
    told(kb, older, newer)
    answer = kb.ask(question)
    assert (answer.status != "known", newer in answer.text) == (True, True)


def test_a_move_ends_a_home_only_if_it_is_to_a_place(kb):
    told(kb, "Ann lives in Oslo.", "Bo lives in Oslo.", "Ann moved to Turin.", "Bo moved to Marketing.")
    assert kb.facts((None, "lives in", None)) == [("Bo", "lives in", "Oslo"), ("Ann", "lives in", "Turin")]


@pytest.mark.parametrize(
    "lines",
    [("Max works at Sony.", "Max left his laptop at Sony."), ("Jo lives in Rome.", "Jo left Rome for the weekend.")],
)
def test_not_every_leaving_is_a_departure(kb, lines):
    told(kb, *lines)
    assert objects(kb) & {"Sony", "Rome"}
    assert any(fact.relation in ("works at", "lives in") for fact in kb.facts())


def test_news_of_someone_by_their_relationship_bears_on_them(kb):
    told(kb, "My wife is Clara.", "Clara works at Bosch.", "My wife left Bosch.")
    assert kb.ask("Does Clara work at Bosch?").status != "known"


def test_she_is_no_ones_brother(kb):
    told(kb, "My sister Amy lives in Perth.", "My brother Joe lives in Hull.", "She is allergic to peanuts.")
    assert [fact.subject for fact in kb.facts((None, None, "peanuts"))] == ["Amy"]


def test_a_first_name_is_asked_about_once_the_talk_has_moved_on(kb):
    lines = "Priya Nair works in finance.", "Priya Shah works in legal.", "The boiler is broken."
    assert set(told(kb, *lines, "Priya lives in Pune.").question.options) == {"Priya Nair", "Priya Shah"}


def test_a_hope_after_an_unanswered_question_is_kept(kb):
    told(kb, "Tom works at Stripe.", "Does Tom work at Google?", "I'm hoping to move to Lisbon.")
    assert "Lisbon" in kb.search("Lisbon")[0].text


def test_what_is_left_of_a_list_has_one_article(kb):
    told(kb, "Lena plays the oboe and the piano.", "Scratch the oboe bit.")
    assert kb.ask("What does Lena play?").text == "Lena plays the piano."
