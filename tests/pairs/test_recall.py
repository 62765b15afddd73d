import pytest

import askback

PAIRS = [
    ("To whom did the Virgin Mary allegedly appear in 1858 in Lourdes France?", "Saint Bernadette Soubirous"),
    ("When did Ilse Varga's first novel appear?", "1962"),
    ("Who manages Tess?", "Rui"),
    ("How many barges did Oren sell to Cork?", "seven"),
    ("What is the population of Tarnby?", "5,200"),
    ("Who is the deputy head of sales?", "Lena Marsh"),
    ("What colour is the mill?", "red"),
    ("When did the siege of Karsk begin?", "1702"),
    ("How long is the ferry trip from Oslo to Kiel?", "It takes twenty hours. Book early."),
    ("How do I reset my password?", "Press Forgot password. Then follow the link."),
    ("Which browsers are supported?", "All of the current ones are. Keep yours updated."),
    ("How do I turn on alerts?", "Open Settings. Then press Alerts."),
    ("Where was Einstein born?", "Ulm"),
    ("Who owns a yacht?", "the mayor of Tarnby"),
    ("Who flew from Lima to Quito in 2019?", "Nora"),
    ("Who plays chess?", "Ada"),
    ("Who did not win in 2020?", "Bo"),
]
CLOSE = [("How do I reset my password?", "Press Forgot password."), ("How do I change my password?", "Open Settings.")]
VAGUE = "Help with my password?"


@pytest.fixture(scope="module")
def taught():
    with askback.KnowledgeBase() as kb:
        kb.teach(PAIRS)
        yield kb


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("In what year did the first novel of Ilse Varga appear?", "1962"),
        ("In which year did the siege of Karsk start?", "1702"),
        ("By whom is Tess managed?", "Rui"),
        ("what's tarnby's population", "5,200"),
        ("How can I reset my pasword?", PAIRS[9][1]),
        ("What browsers do you support?", PAIRS[10][1]),
    ],
)
def test_a_rewording_is_answered(taught, question, value):
    assert taught.ask(question).value == value


@pytest.mark.parametrize(
    ("question", "value"),
    [
        ("When did she appear in Lourdes?", "1858"),
        ("Where did the Virgin Mary appear in 1858?", "Lourdes France"),
        ("Who appeared to Saint Bernadette Soubirous?", "the Virgin Mary"),
        ("Whose first novel appeared in 1962?", "Ilse Varga"),
        ("Whom does Rui manage?", "Tess"),
        ("Who sold seven barges to Cork?", "Oren"),
        ("Which town has a population of 5,200?", "Tarnby"),
        ("Where did Nora fly from?", "Lima"),
        ("When did Nora fly to Quito?", "2019"),
        ("Did the Virgin Mary appear in Lourdes in 1858?", True),
        ("Did Oren sell barges to Cork?", True),
        ("Did Bo win in 2020?", False),
    ],
)
def test_any_part_of_a_statement_can_be_asked_for(taught, question, value):
    answer = taught.ask(question)
    assert (answer.status, str(answer.value).lower()) == ("known", str(value).lower())
    assert answer.evidence


@pytest.mark.parametrize(
    "question",
    [
        "To whom did the Virgin Mary allegedly appear in 1859 in Lourdes France?",
        "To whom did the Virgin Mary appear in Fatima?",
        "When did Ilse Varga's second novel appear?",
        "When did Ilse Varga's last novel appear?",
        "When did Anna Varga's first novel appear?",
        "Where did Ilse Varga's first novel appear?",
        "Whom does Tess manage?",
        "Does Tess manage Rui?",
        "Who does not manage Tess?",
        "How many barges did Oren buy from Cork?",
        "Who sold eight barges to Cork?",
        "Who is the head of sales?",
        "What size is the mill?",
        "When did the siege of Karsk end?",
        "How long is the ferry trip from Kiel to Oslo?",
        "How do I reset my router?",
        "Which browsers are not supported?",
        "Which browsers are unsupported?",
        "What does Tarnby own?",
        "When did Nora fly from Quito to Lima?",
        "What instrument does Ada play?",
        "Did Bo win?",
        "How do I turn alerts off?",
        "Where was Einstein's wife born?",
        "when did the siege of minsk begin",
    ],
)
def test_a_near_miss_is_not_answered(taught, question):
    assert taught.ask(question).status == "unknown"


def test_a_pronoun_that_fits_two_statements_is_not_answered(kb):
    kb.teach([("Who arrived in Cork in 1900?", "Ada"), ("Who arrived in Cork in 1950?", "Nora")])
    assert kb.ask("When did she arrive in Cork?").status == "unknown"


def test_a_close_question_is_offered_and_the_choice_remembered(kb):
    kb.teach(CLOSE)
    chat = kb.conversation()
    reply = chat.say(VAGUE)
    assert reply.text.startswith("Did you mean") and set(reply.question.options) == set(dict(CLOSE))
    picked = reply.question.options[1]
    assert chat.say("2").answer.value == dict(CLOSE)[picked]
    kb.teach([(picked, "Call the help desk. They know.")])
    assert kb.ask(VAGUE.lower()).value == "Call the help desk. They know."


def test_a_refused_choice_goes_to_the_inbox(kb):
    kb.teach(CLOSE)
    chat = kb.conversation()
    chat.say(VAGUE)
    assert chat.say("no").answer.status == "unknown"
    assert len(kb.inbox()) == 1


@pytest.mark.parametrize(
    ("taught", "asked"),
    [("いつ開きますか", "どこにありますか"), ("Где склад?", "Где офис?"), ("👍", "👎"), ("What is 水?", "What is 火?")],
)
def test_a_script_that_the_encoder_cannot_read_matches_nothing_by_accident(kb, taught, asked):
    kb.teach([(taught, "See the guide.")])
    assert (kb.ask(taught).status, kb.ask(asked).status) == ("known", "unknown")


def test_a_bare_yes_does_not_say_how(kb):
    kb.teach([("Can I renew my pass?", "Yes.")])
    assert kb.ask("May I renew my pass?").value is True
    assert kb.ask("How can I renew my pass?").status == "unknown"


def test_questions_that_share_an_answer_do_not_add_up_to_another(kb):
    kb.teach([("Do you deliver to Peru?", "Yes."), ("Do you deliver to Chile?", "Yes."), ("Is Cuba sunny?", "Yes.")])
    assert kb.ask("Do you deliver to Cuba?").status == "unknown"


def test_after_a_wrong_answer_the_next_is_offered(kb):
    kb.teach([("Who opened a shop in Cork in 1900?", "Ada"), ("Who opened a shop in Cork in 1950?", "Nora")])
    chat = kb.conversation()
    first = chat.say("When did someone open a shop in Cork?").answer.value
    assert {first, chat.say("No, that's wrong.").answer.value} == {"1900", "1950"}


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Ian refused to sign the contract.", "Did Ian sign the contract?"),
        ("Kai lives in Rome or Milan.", "Does Kai live in Rome?"),
        ("Kai drinks tea or coffee.", "Does Kai drink tea?"),
        ("Bo worked at Orbit.", "Does Bo work at Orbit?"),
        ("Cork is south of Dublin.", "Is Dublin south of Cork?"),
        ("The flight from Oslo to Rome leaves at 9am.", "When does the flight from Rome to Oslo leave?"),
        ("All cats are mammals.", "Is a mammal a cat?"),
        ("Few staff speak Greek.", "Do staff speak Greek?"),
    ],
)
def test_a_sentence_with_all_of_a_questions_words_may_say_something_else(kb, text, question):
    kb.tell(text)
    assert kb.ask(question).status != "known"


def test_what_held_until_a_past_year_is_known_not_to_hold(kb):
    kb.tell("Priya was a nurse until 2015.")
    answer = kb.ask("Is Priya a nurse?")
    assert (answer.status, answer.value) == ("known", False)


def test_what_must_not_be_done_cannot_be(kb):
    kb.tell("Warfarin must not be taken with aspirin.")
    assert kb.ask("Can warfarin be taken with aspirin?").value is False


@pytest.mark.parametrize(
    ("pair", "question"),
    [
        (("Can I return a sale item?", "No, sale items are final."), "Can I return an item?"),
        (("Where did Ann work?", "Zed"), "Where does Ann work?"),
    ],
)
def test_a_wider_or_later_question_is_no_rewording(kb, pair, question):
    kb.teach([pair])
    assert kb.ask(question).status != "known"


def test_a_fact_told_later_joins_a_pairs_answer(kb):
    kb.teach([("Who founded Acme?", "Bob")])
    kb.tell("Cy founded Acme.")
    assert sorted(kb.ask("Who founded Acme?").values) == ["Bob", "Cy"]


def test_a_wrong_choice_is_forgotten_and_its_pair_kept(kb):
    kb.teach(CLOSE)
    chat = kb.conversation()
    for text in [VAGUE, "1", VAGUE, "That's wrong."]:
        chat.say(text)
    assert kb.ask(VAGUE).status == "unknown"
    assert [kb.ask(question).value for question, _ in CLOSE] == [answer for _, answer in CLOSE]
