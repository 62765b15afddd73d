"""Statements join the relations that the graph has, and pairs and choices teach new wording."""

import pytest

import askback


@pytest.mark.parametrize(
    ("sentence", "fact"),
    [
        ("Odile was born in Lyon.", ("Odile", "place of birth", "Lyon")),
        ("Odile is a citizen of France.", ("Odile", "country of citizenship", "France")),
        ("Odile is a composer.", ("Odile", "occupation", "composer")),
        ("Odile plays the piano.", ("Odile", "instrument", "piano")),
        ("Odile directed Aloft.", ("Aloft", "directed_by", "Odile")),
        ("Odile is the director of Ember.", ("Ember", "directed_by", "Odile")),
        # These only resemble a known relation.
        ("Odile was born in 1990.", ("Odile", "was born in", "1990")),
        ("Odile is from France.", ("Odile", "is from", "France")),
        ("Odile plays chess.", ("Odile", "plays", "chess")),
        ("Odile produced Ember.", ("Odile", "produced", "Ember")),
    ],
)
def test_a_statement_is_stored_in_the_graphs_terms(films, sentence, fact):
    before = set(films.facts())
    films.tell(sentence)
    assert set(films.facts()) - before == {fact}


def test_the_same_fact_in_other_words_adds_nothing(kb):
    kb.tell(
        [("Mira", "employer", "Volta"), ("Tess", "manager", "Rui"), ("Ada", "spouse", "Bo"), ("Cy", "spouse", "Di")]
    )
    report = kb.tell("Mira works at Volta. Rui manages Tess. Ada is married to Bo.")
    assert (report.added, report.already_known) == (0, 3)


@pytest.mark.parametrize("sentence", ["Sam hates jazz.", "Mira chairs Volta.", "Bo worked at Volta."])
def test_what_differs_is_kept_apart(kb, sentence):
    kb.tell("Ada likes jazz. Ada works at Volta.")
    kb.tell(sentence)
    assert len({fact.relation for fact in kb.facts()}) == 3


def test_a_doubtful_wording_is_asked_about_once(kb):
    kb.tell([("Ann", "work phone", "555-0101"), ("Ann", "home phone", "555-0199"), ("Bo", "work phone", "555-0102")])
    talk = kb.conversation()
    options = talk.say("What is Ann's phone?").question.options
    assert set(options) == {"the work phone of Ann", "the home phone of Ann"}
    assert talk.say(str(options.index("the work phone of Ann") + 1)).answer.value == "555-0101"
    assert kb.ask("What is Bo's phone?").value == "555-0102"


BRAINS = [("Who is the brains behind Ember?", "Kurt Vale"), ("Who is the brains behind Aloft?", "Noor Amin")]


def test_pairs_that_the_graph_yields_teach_wording_and_no_facts(films, known):
    before = films.facts()
    films.teach(BRAINS, source="faq")
    assert films.facts() == before
    assert known(films, "Who is the brains behind Night Train?") == {"Ida Brandt"}
    films.forget(source="faq")
    assert known(films, "Who is the brains behind Night Train?") != {"Ida Brandt"}


def test_one_pair_is_a_guess_until_another_bears_it_out(films):
    films.teach(BRAINS[:1])
    answer = films.ask("Who is the brains behind Night Train?")
    assert (answer.status, answer.value) == ("inferred", "Ida Brandt")
    films.teach(BRAINS[1:])
    assert films.ask("Who is the brains behind Night Train?").status == "known"


def test_pairs_teach_a_path(films, known):
    films.teach([("Ember has its roots where?", "Basel"), ("Night Train has its roots where?", "Lyon")])
    assert known(films, "Who Goes There has its roots where?") == {"Lyon"}


def test_a_taught_phrase_serves_in_other_questions(films, known):
    films.teach([("Who masterminded Ember?", "Kurt Vale"), ("Who masterminded Aloft?", "Noor Amin")])
    assert known(films, "What did Noor Amin mastermind?") == {"Aloft"}


@pytest.mark.parametrize("question", ["Where did {} die?", "Where did {} retire?", "Where did {} first perform?"])
def test_a_coincidence_does_not_swallow_a_pair(films, known, question):
    before = len(films.facts())
    films.teach([(question.format("Kurt Vale"), "Basel")])
    assert len(films.facts()) > before
    assert films.ask(question.format("Kurt Vale")).value == "Basel"
    assert known(films, question.format("Albert Lindqvist")) is None


def test_a_contributors_wording_serves_no_one_else(films, known):
    guest = askback.Speaker("guest", "contributor")
    films.teach(BRAINS, speaker=guest)
    assert known(films, "Who is the brains behind Night Train?", speaker=guest) == {"Ida Brandt"}
    assert known(films, "Who is the brains behind Night Train?") != {"Ida Brandt"}


def test_a_year_does_not_join_a_relation_of_places(kb, known):
    kb.tell([(name, "was born in", "Lyon") for name in ("Al", "Bo", "Cy", "Di", "Ed")])
    report = kb.tell("Al was born in 1990.")
    assert not report.conflicts
    assert known(kb, "When was Al born?") == {"1990"}
    assert known(kb, "Where was Al born?") == {"Lyon"}


def test_a_taught_phrase_leaves_other_relations_alone(kb, known):
    made = [("Ember", "Kurt Vale", "heist"), ("Aloft", "Noor Amin", "aviation"), ("Tide", "Ida Brandt", "sailing")]
    kb.tell([fact for film, who, tag in made for fact in [(film, "director", who), (film, "tag", tag)]])
    kb.teach([("heist movies", "Ember"), ("aviation movies", "Aloft")])
    assert known(kb, "sailing movies") == {"Tide"}
    assert known(kb, "Which movies did Noor Amin direct?") == {"Aloft"}


def test_a_pair_about_a_path_stores_no_fact(films):
    before = films.facts()
    films.teach([("Which genres do the films that share a director with Night Train have?", ["drama", "comedy"])])
    assert films.facts() == before


def test_a_wording_that_was_met_gives_each_name_its_own_answer(films, known):
    born = {"Ida Brandt": {"Lyon"}, "Kurt Vale": {"Basel"}, "Lena Fox": None, "Ember": None, "Omar Reyes": {"Lyon"}}
    assert {name: known(films, f"Where was {name} born?") for name in born} == born
