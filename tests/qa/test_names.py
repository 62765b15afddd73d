"""Mentions link to entities, and a stranger is never taken for someone known."""

import pytest

import askback


@pytest.mark.parametrize("name", ["albert lindqvist", "Lindqvist", "Albert", "Albert Lindqivst", "Lindqvst"])
def test_a_question_links_a_part_or_a_slip(films, known, name):
    assert known(films, f"Where was {name} born?") == {"Uppsala"}


@pytest.mark.parametrize("name", ["Albert Dupont", "Anna Lindqvist", "Alberta Lindqvist", "Ida Brand"])
def test_a_similar_name_is_someone_else(films, known, name):
    assert known(films, f"Where was {name} born?") is None


def test_a_near_name_or_number_is_new(kb, known):
    kb.tell([("Odise", "was born in", "Paris"), ("the mill", "was built in", "1858")])
    assert known(kb, "Where was Odile born?") is None
    assert known(kb, "What was built in 1859?") is None
    kb.conversation().say("Odile was born in Lyon.")
    assert kb.facts(("Odile", None, None)) == [("Odile", "was born in", "Lyon")]


def test_articles_punctuation_and_accents(kb, known):
    kb.tell(
        [("USA", "capital", "Washington"), ("Łucja", "lives in", "Łódź"), ("Bo", "knows", "C++"), ("Al", "knows", "C")]
    )
    assert known(kb, "What is the capital of the U.S.A.?") == {"Washington"}
    assert known(kb, "What is the capital of the United States?") == {"Washington"}
    assert known(kb, "Who lives in Lodz?") == {"Łucja"}
    assert known(kb, "Who knows C++?") == {"Bo"}


def test_one_text_spells_a_new_thing_one_way(kb):
    kb.tell("Nora runs a bakery. The bakery is in Cork.")
    assert kb.facts((None, "runs", None))[0].object == kb.facts((None, None, "Cork"))[0].subject


def test_a_statement_about_part_of_a_name_joins_the_one_who_has_it(films):
    reply = films.conversation().say("Lindqvist died in Lyon.")
    assert "Albert Lindqvist" in reply.text
    assert films.facts((None, "place of death", "Lyon")) == [("Albert Lindqvist", "place of death", "Lyon")]


@pytest.fixture
def namesakes(kb, tmp_path):
    (tmp_path / "facts.tsv").write_text(
        "e1\tborn in\tLyon\ne2\tborn in\tCork\ne3\tdirected by\te1\ne4\tpopulation\t9000\nAloft\tdirected by\te2\n"
    )
    names = ["e1\tJo Smith\tsinger", "e2\tJo Smith\tpilot", "e3\tSalem\tfilm", "e4\tSalem\ttown"]
    (tmp_path / "names.tsv").write_text("\n".join(names))
    kb.load(tmp_path / "facts.tsv", names=tmp_path / "names.tsv")
    return kb


def test_namesakes_are_asked_about(namesakes):
    talk = namesakes.conversation()
    options = talk.say("Where was Jo Smith born?").question.options
    assert set(options) == {"Jo Smith (singer)", "Jo Smith (pilot)"}
    assert talk.say(str(options.index("Jo Smith (pilot)") + 1)).answer.value == "Cork"


def test_a_new_relation_of_namesakes_is_unknown(namesakes):
    assert namesakes.ask("Who conquered Salem?").status == "unknown"


def test_the_namesake_that_fits_is_meant(namesakes, known):
    assert known(namesakes, "What is the population of Salem?") == {"9000"}


def test_names_follow_writes_and_erasure(films, known):
    assert known(films, "Where was Zeno Quist born?") is None
    films.tell(("Zeno Quist", "place of birth", "Basel"))
    assert known(films, "Where was Quist born?") == {"Basel"}
    films.erase("Zeno Quist")
    assert "Zeno" not in films.ask("Where was Quist born?").text


def test_a_name_that_awaits_confirmation_is_the_speakers_alone(films, known):
    guest = askback.Speaker("guest", "contributor")
    films.tell(("Zeno Quist", "place of birth", "Basel"), speaker=guest)
    assert known(films, "Where was Quist born?", speaker=guest) == {"Basel"}
    assert "Zeno" not in films.ask("Where was Quist born?").text


def test_a_shared_surname_is_not_settled_by_the_answer(staff):
    answer = staff.ask("Is Park in Sales?")
    assert answer.status == "unknown"
    assert set(answer.questions[0].options) == {"Cleo Park", "Will Park"}


def test_a_stored_short_name_does_not_hide_the_full_one(films):
    films.tell(("Kurt", "likes", "tea"))
    assert films.ask("What does Kurt like?").value == "tea"
    assert films.ask("Where was Kurt born?").questions[0].options == ("Kurt Vale",)


def test_a_first_name_cut_short_rules_out_other_holders_of_the_last(kb, known):
    kb.tell([("Benjamin Okonjo", "place of birth", "Boston"), ("Aretha Okonjo", "place of birth", "Memphis")])
    assert known(kb, "where was ben okonjo born?") == {"Boston"}
    assert known(kb, "Where was B. Okonjo born?") == {"Boston"}


def test_a_code_stands_for_its_row_beside_a_link(kb, known, tmp_path):
    (tmp_path / "statuses.csv").write_text("status_code,description\nSHP,Shipped\nRTN,Returned\nOPN,Open\n")
    (tmp_path / "orders.csv").write_text("order_id,status_code,customer\n1,SHP,Acme\n2,RTN,Acme\n3,SHP,Birch\n")
    kb.load(tmp_path)
    assert known(kb, "How many orders have the status code SHP?") == {"2"}


def test_a_middle_initial_rules_out_other_holders_of_the_last_name(kb, known):
    kb.tell([("Harriet Eudora Okonjo", "place of birth", "Boston"), ("Joel Okonjo", "place of birth", "Memphis")])
    assert known(kb, "where was harriet e. okonjo born?") == {"Boston"}


@pytest.mark.parametrize("facts", [1, 6])
def test_one_who_lacks_a_fact_is_not_taken_for_another_with_a_longer_name(kb, known, facts):
    kb.tell([("Ezra Quincy Holt", "place of birth", "Boston"), ("Ezra Quincy Holt", "occupation", "lawyer")])
    kb.tell(("Ezra Quincy Holt", "wrote", f"Essay {n}") for n in range(30))
    kb.tell([("Ezra Holt", "occupation", "lawyer"), *(("Ezra Holt", "wrote", f"Letter {n}") for n in range(facts))])
    assert known(kb, "Where was Ezra Holt born?") is None


def test_a_part_of_a_name_is_not_settled_by_a_longer_name_being_better_known(kb):
    kb.tell([("Zenta Corporation", "headquarters", "Tokyo"), ("Zenta Pictures Group", "headquarters", "Burbank")])
    kb.tell(("Zenta Pictures Group", "produced", f"Film {n}") for n in range(24))
    kb.tell(("Zenta Corporation", "makes", f"Radio {n}") for n in range(6))
    assert kb.ask("Where are Zenta's headquarters?").questions[0].options[0] == "Zenta Corporation"


def test_a_known_name_after_an_article_is_no_stranger(kb):
    kb.tell([("Diego", "member_of", "Web Team"), ("Storefront", "owned_by", "Web Team")])
    assert "web team yet" not in kb.ask("who founded the web team", max_questions=0).text.lower()
