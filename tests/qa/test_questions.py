"""Questions in a person's words, on graphs that word things otherwise."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where was Ida Brandt born?", {"Lyon"}),
        ("What is Ida Brandt's birthplace?", {"Lyon"}),
        ("In which city did Ida Brandt pass away?", {"Basel"}),
        ("Is Ida Brandt a citizen of France?", {True}),
        ("Is Kurt Vale a composer?", {True}),
        ("What does Kurt Vale do for a living?", {"composer"}),
        ("What instrument does Kurt Vale play?", {"piano"}),
        ("Who is Lena Fox married to?", {"Kurt Vale"}),
        ("Who wrote Ember?", {"Omar Reyes"}),
        ("who directed who goes there", {"Ida Brandt"}),
        ("Who is the director of Gone with the Tide?", {"Ida Brandt"}),
        ("Who starred in Night Train?", {"Tess Wu", "Hal Moss"}),
        ("When did Aloft come out?", {"2009"}),
        ("What kind of film is Ember?", {"crime"}),
        ("Can you name a film directed by Noor Amin?", {"Aloft"}),
    ],
)
def test_one_hop(films, known, question, expected):
    assert known(films, question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Where was the director of Ember born?", {"Basel"}),
        ("What genres are the films written by Lena Fox?", {"comedy", "animation"}),
        ("Which films have the same director as Night Train?", {"Gone with the Tide", "Who Goes There"}),
        ("Who co-starred with Hal Moss?", {"Tess Wu", "Pia Lund"}),
        ("Who directed the films whose writer also wrote Aloft?", {"Ida Brandt"}),
        ("Which films were directed by Ida Brandt and starred Pia Lund?", {"Who Goes There"}),
        ("How many films did Ida Brandt direct?", {"3"}),
        ("Which films came out after 2000?", {"Who Goes There", "Aloft"}),
        ("Which films came out between 1990 and 2005?", {"Ember", "Gone with the Tide"}),
    ],
)
def test_hops_counts_and_comparisons(films, known, question, expected):
    assert known(films, question) == expected


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("Which department does Ann work in?", {"Research"}),
        ("What is Ann's manager's email?", {"bob@volta.org"}),
        ("Who is Will's boss?", {"Bob Stone"}),
        ("WHO MANAGES ANN LEE?", {"Bob Stone"}),
        ("When did Dev start?", {"2021-11-30"}),
        ("Who is the CEO?", {"Cleo Park"}),
        ("Who works in Sales in Cork?", {"Dev Rao"}),
        ("How many engineers are there?", {"2"}),
        ("Who is older, Ann or Dev?", {"Ann Lee"}),
        ("Is Dev older than Ann?", {False}),
        ("Who earns more than 90,000?", {"Bob Stone", "Cleo Park"}),
        ("Who has the lowest salary in Research?", {"Ann Lee"}),
        ("Who started in 2021?", {"Dev Rao", "Will Park"}),
        ("Who is remote?", {"Ann Lee", "Dev Rao"}),
        ("Is Bob Stone remote?", {False}),
        ("Who is not in Sales?", {"Ann Lee", "Bob Stone", "Cleo Park"}),
    ],
)
def test_a_spreadsheet(staff, known, question, expected):
    assert known(staff, question) == expected


@pytest.mark.parametrize(
    "question",
    [
        "Where did Kurt Vale die?",
        "When was Kurt Vale born?",
        "Where was Kurt Vale born in 1950?",
        "Who first directed Ember?",
        "Who directed Ember 2?",
        "Who directed the sequel of Ember?",
        "Who is Kurt Vale's former wife?",
        "Who did not direct Ember?",
        "Which country was Albert Lindqvist born in?",
        "Did Ember direct Kurt Vale?",
        "Who plays the harp and was born in Lyon?",
    ],
)
def test_a_related_fact_is_not_given_as_the_answer(films, known, question):
    assert known(films, question) is None


@pytest.mark.parametrize(
    ("base", "question", "expected"),
    [
        ("films", "Is Kurt Vale Swiss?", {True}),
        ("films", "Which came out first, Aloft or Ember?", {"Ember"}),
        ("films", "Who directed the most films?", {"Ida Brandt"}),
        ("staff", "Where does Ann live?", {"Lyon"}),
        ("staff", "How much does Dev earn?", {"64,000"}),
        ("staff", "Who reports to Bob Stone?", {"Ann Lee", "Will Park"}),
        ("staff", "Who is the CEO of Volta?", {"Cleo Park"}),
    ],
)
def test_a_less_sure_reading_is_at_least_offered_first(request, meant, base, question, expected):
    assert meant(request.getfixturevalue(base), question) == expected


@pytest.mark.parametrize(
    ("question", "right"),
    [
        ("Where was the spouse of the writer of Aloft born?", {"Basel"}),
        ("Which country was Omar Reyes born in?", {"France"}),
        ("Was Omar Reyes born in France?", {True}),
        ("Which composers were born in Lyon?", {"Omar Reyes"}),
        ("How many films did the director of Night Train direct?", {"3"}),
        ("What is Ida Brandt's latest film?", {"Who Goes There"}),
    ],
)
def test_a_question_that_is_too_hard_gets_no_wrong_answer(films, known, question, right):
    assert known(films, question) in (None, right)


@pytest.mark.parametrize("kind", ["women", "poets"])
def test_a_kind_that_cannot_be_checked_is_said_to_be_unchecked(films, kind):
    answer = films.ask(f"Which {kind} were born in Lyon?", max_questions=0)
    assert answer.status != "known" or "could not check" in answer.text


def test_a_kind_of_which_nothing_is_found(films):
    assert films.ask("Which prizes did the director of Zardoz win?", max_questions=0).status == "unknown"
    assert films.ask("Which town was Zeno born in?", max_questions=0).status == "unknown"


def test_countries_are_told_from_cities(kb, known):
    kb.tell([(place, "is in", "South America") for place in ("Peru", "Chile", "Lima")])
    assert known(kb, "How many countries are in South America?") == {"2"}


def test_many_unrelated_relations_change_nothing(films, known):
    films.tell([(f"part {number}", f"gauge {number}", f"reading {number}") for number in range(2000)])
    assert known(films, "Where was Ida Brandt born?") == {"Lyon"}
    assert known(films, "Who wrote Ember?") == {"Omar Reyes"}


def test_an_answer_says_how_it_was_read(staff):
    answer = staff.ask("Who has the highest salary in Sales?")
    assert answer.value == "Dev Rao"
    assert answer.reading == "the staff whose department is Sales, with the highest salary"


def test_a_column_is_not_taken_for_its_neighbour(staff, known):
    for question in ["What is Ann's address?", "Who is Ann's mentor?", "Who hates Ann?", "Who does Ann manage?"]:
        assert known(staff, question) is None


def test_a_city_does_not_say_what_one_does_there(staff, known):
    assert known(staff, "Does Dev work in Cork?") is None
    assert known(staff, "Does Dev live in Cork?") is None


def test_only_a_mutual_relation_holds_both_ways(kb, known):
    kb.tell([("Ann Lee", "sibling", "Bo Lind"), ("Ann Lee", "spouse employer", "Dee Fox")])
    kb.tell([("Ann Lee", "was married by", "Cy Park"), ("Dee Fox", "city", "Oslo")])
    assert known(kb, "Who is Bo Lind's sibling?") == {"Ann Lee"}
    assert known(kb, "Who is Dee Fox's spouse employer?") is None
    assert known(kb, "Was Cy Park married by Ann Lee?") is None


def test_a_mutual_relation_that_is_stored_partly_each_way_is_listed_whole(kb, known):
    kb.tell([("Ann Lee", "sibling", "Bo Lind"), ("Cy Park", "sibling", "Ann Lee"), ("Dee Fox", "city", "Oslo")])
    assert known(kb, "Who are Ann Lee's siblings?") == {"Bo Lind", "Cy Park"}
    assert known(kb, "How many siblings does Ann Lee have?") == {"2"}


def test_each_hop_is_in_the_evidence(films):
    answer = films.ask("Where was the director of Ember born?")
    assert answer.evidence[0].facts == (("Ember", "directed_by", "Kurt Vale"), ("Kurt Vale", "place of birth", "Basel"))
    assert "Kurt Vale was born in Basel" in answer.text


def test_a_missing_last_hop_is_asked_about(films):
    asked = films.ask("Where was the director of Aloft born?").questions
    assert asked and "Noor Amin" in asked[0].text


def test_how_two_things_are_related(films):
    answer = films.ask("How are Omar Reyes and Kurt Vale related?")
    assert answer.status == "known"
    assert any({fact.subject for fact in item.facts} == {"Ember"} for item in answer.evidence)


def test_what_is_known_about_something(films):
    text = films.ask("What do you know about Kurt Vale?").text
    assert "Basel" in text and "composer" in text


def test_amounts_in_other_units_are_converted(kb, known):
    kb.tell([("Anvil", "weight", "50 kg"), ("Rope", "weight", "80 lb"), ("Lamp", "weight", "2 kg")])
    assert known(kb, "Which is heavier, the Anvil or the Lamp?") == {"Anvil"}
    assert known(kb, "Which is heavier, the Anvil or the Rope?") == {"Anvil"}


def test_a_graph_told_in_english(kb, known):
    kb.tell("Odile was born in Lyon in 1990. Rui manages Odile. Volta has 120 employees. Orbit has 30 employees.")
    kb.tell("Ada plays chess. Ada plays the cello. The mill is red. Ada is 12 years old. Rui is 40 years old.")
    assert known(kb, "Where was Odile born?") == {"Lyon"}
    assert known(kb, "When was Odile born?") == {"1990"}
    assert "Rui" in kb.ask("Who is Odile's boss?").text
    assert known(kb, "What instrument does Ada play?") == {"the cello"}
    assert "red" in kb.ask("What is the colour of the mill?").value
    assert known(kb, "What size is the mill?") is None
    assert known(kb, "Who is older, Ada or Rui?") in (None, {"Rui"})
    assert "120" in kb.ask("How many employees does Volta have?").value


WORDS = "who what which how many is the of 's and or not than same as in by Ann Bob Stone 2021 manager older , ? X0 co-"


@settings(max_examples=150)
@given(st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=10))
def test_any_jumble_of_words_gets_a_reply(staff, words):
    assert staff.ask(" ".join(words), max_questions=0).text


def test_two_settings_must_belong_to_one_occasion(kb):
    kb.tell("Ann worked at Acme in 2010. Ann worked at Zed in 2020.")
    assert kb.ask("Did Ann work at Acme in 2020?", max_questions=0).value is not True


def test_a_child_is_not_taken_for_a_son_or_a_grandchild(kb, known):
    kb.tell([("Nina", "child", "Sven"), ("Nina", "child", "Tara"), ("Sven", "child", "Ulf")])
    assert known(kb, "Who is Nina's son?") is None
    assert known(kb, "Who is Nina's grandchild?") in (None, {"Ulf"})


def test_the_past_does_not_answer_for_the_present(kb, known):
    kb.tell([("Priya", "was", "a nurse"), ("Priya", "worked at", "Orbit")])
    assert known(kb, "Is Priya a nurse?") is None
    assert known(kb, "Where does Priya work?") is None
    assert known(kb, "Where did Priya work?") == {"Orbit"}


def test_negative_questions(staff, known):
    assert known(staff, "Isn't Ann an engineer?") == {True}
    assert known(staff, "Is Ann not an engineer?") == {False}


def test_a_field_beside_a_figure_divides_the_groups(staff):
    select = [{"path": ["Department"]}, {"path": ["Employer"]}, {"aggregate": "count"}]
    rows = staff.query({"type": "staff", "select": select, "group_by": ["City"]}).rows
    assert sorted(map(tuple, rows)) == [
        ("Board", "Volta", "1"),
        ("Research", "Volta", "1"),
        ("Research", "Volta", "1"),
        ("Sales", "Orbit", "1"),
        ("Sales", "Orbit", "1"),
    ]


def test_a_noun_that_starts_with_a_participle_has_no_tense(kb, known):
    kb.tell([("Ember", "starred_actors", "Pia Lund"), ("Aloft", "starred_actors", "Sol Ortiz")])
    assert known(kb, "What does Pia Lund star in?") == {"Ember"}


def test_a_title_in_lower_case_is_not_judged_by_its_words(kb, known):
    kb.tell([("the amber falcon", "written_by", "Pia Lund"), ("Aloft", "written_by", "Sol Ortiz")])
    assert known(kb, "Which movie did Pia Lund write?") == {"the amber falcon"}


def test_a_relation_stored_both_ways_round_is_one_reading(kb, known):
    kb.tell(("Lyon", "natives", name) for name in ("Al", "Bo", "Cy"))
    kb.tell((name, "birthplace", "Lyon") for name in ("Al", "Bo", "Cy"))
    assert known(kb, "Who was born in Lyon?") == {"Al", "Bo", "Cy"}


def test_a_number_is_accounted_for_by_so_many_answers(kb, known):
    kb.tell([*(("Vell", "borders", other) for other in ("Arn", "Bex", "Cor")), ("Vell", "capital", "Ost")])
    assert known(kb, "Which three does Vell border?") == {"Arn", "Bex", "Cor"}
    assert known(kb, "Which two does Vell border?") is None


def test_a_fact_in_other_words_is_no_yes_to_its_reverse(kb, known):
    kb.tell([("Lind", "studiedUnder", "Moss"), ("Lind", "birthPlace", "Bonn"), ("Moss", "birthPlace", "Graz")])
    assert known(kb, "Was Lind a pupil of Moss?") == {True}
    assert known(kb, "Was Moss a pupil of Lind?") is None


def test_among_very_many_facts_a_pair_does_not_answer_a_question_that_says_more(kb, known):
    kb.tell((f"Item {n}", "shelf", f"Shelf {n}") for n in range(2000))
    kb.teach([("Who is the commander of Orla Brigade?", "Ida Moss")])
    assert known(kb, "Who leads Orla Brigade?") == {"Ida Moss"}
    assert known(kb, "Who led Orla Brigade in battle?") is None
