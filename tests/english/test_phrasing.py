import pytest
from hypothesis import given
from hypothesis import strategies as st

from askback.english.generation import ask, capitalise, join, listing, state, state_all, words

BORN = ("X was born in Y", "X was not born in Y", "Where was X born?", "Who was born in Y?", "Was X born in Y?")
WORKS = ("X works at Y", "X does not work at Y", "Where does X work?", "Who works at Y?", "Does X work at Y?")


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        *(
            (name, BORN)
            for name in [
                "born_in",
                "BornIn",
                "was born in",
                "place of birth",
                "has_place_of_birth",
                "/people/person/place_of_birth",
            ]
        ),
        *((name, WORKS) for name in ["works at", "WORKS_AT", "work-at", "http://example.org/terms#worksAt"]),
        ("wrote", ("X wrote Y", "X did not write Y", "What did X write?", "Who wrote Y?", "Did X write Y?")),
        ("has", ("X has Y", "X does not have Y", "What does X have?", "Who has Y?", "Does X have Y?")),
    ],
)
def test_every_form_of_a_relation(relation, expected):
    statements = state("X", relation, "Y"), state("X", relation, "Y", False)
    assert (*statements, ask("X", relation, None), ask(None, relation, "Y"), ask("X", relation, "Y")) == expected


@pytest.mark.parametrize(
    ("relation", "statement", "question"),
    [
        ("CitizenOf", "X is a citizen of Y", "What is X a citizen of?"),
        ("country of citizenship", "X is a citizen of Y", "Which country is X a citizen of?"),
        ("CapitalOfState", "X is the capital of the state Y", "Which state is X the capital of?"),
        (
            "member of political party",
            "X is a member of the political party Y",
            "Which political party is X a member of?",
        ),
        ("country of origin", "the country of origin of X is Y", "What is the country of origin of X?"),
        ("languages spoken", "the languages spoken by X include Y", "What are the languages spoken by X?"),
        ("capital_of", "X is the capital of Y", "What is X the capital of?"),
        ("isLocatedIn", "X is located in Y", "Where is X located?"),
        ("directed_by", "X was directed by Y", "Who directed X?"),
        ("died_in", "X died in Y", "Where did X die?"),
        ("married_to", "X is married to Y", "Who is X married to?"),
        ("_similar_to", "X is similar to Y", "What is X similar to?"),
        ("speaks_language", "X speaks the language Y", "Which language does X speak?"),
        ("spouse", "the spouse of X is Y", "Who is the spouse of X?"),
        ("has_genre", "the genre of X is Y", "What is the genre of X?"),
        ("_hypernym", "the hypernym of X is Y", "What is the hypernym of X?"),
        ("Start date", "the start date of X is Y", "What is the start date of X?"),
        ("Notes", "the notes of X include Y", "What are the notes of X?"),
        ("Founded", 'the "founded" of X is Y', 'What is the "founded" of X?'),
        ("P19", "the P19 of X is Y", "What is the P19 of X?"),
        (
            "/shop/order/total./money/amount/currency",
            "the total currency of X is Y",
            "What is the total currency of X?",
        ),
    ],
)
def test_a_name_is_read_by_its_grammar(relation, statement, question):
    assert (state("X", relation, "Y"), ask("X", relation, None)) == (statement, question)


def test_a_date_changes_the_wording():
    assert state("Ada", "manager_id", "Bo Lind") == "the manager of Ada is Bo Lind"
    assert state("Ada", "user_id", "alind") == "the user id of Ada is alind"
    assert state("Volta", "Founded", "1990") == "Volta was founded in 1990"
    assert state("Ada", "date of birth", "3 May 1990") == "Ada was born on 3 May 1990"
    assert ask("Ada", "born_in", None, like="1990") == "When was Ada born?"


def test_the_verb_agrees_with_a_plural_but_not_with_a_name():
    assert state("cats", "eats", "fish") == "cats eat fish"
    assert state("the Rangers", "was based in", "Rome", False) == "the Rangers were not based in Rome"
    assert state("Athens", "is in", "Greece") == "Athens is in Greece"
    assert state("Jack Moores", "lives in", "Ely") == "Jack Moores lives in Ely"


def test_several_objects_and_names_that_take_an_article():
    assert state_all("Ada", "occupation", ["doctor", "writer"]) == "the occupations of Ada are doctor and writer"
    assert state_all("Ada", "visited", ["Cuba", "United Kingdom"]) == "Ada visited Cuba and the United Kingdom"
    assert ask("Netherlands", "capital", None) == "What is the capital of the Netherlands?"


def test_patterns_with_more_blanks():
    assert ask("Ada", None, "Bo") == "How are Ada and Bo related?"
    assert ask(None, "born_in", None) == 'Can you give me an example of "born in", as in "X was born in Y"?'


def test_lists_and_capitals():
    assert [join(items) for items in (["A"], ["A", "B"], ["A", "B", "C"])] == ["A", "A and B", "A, B and C"]
    assert listing(["A"] * 35).endswith("A and 25 more")
    assert join(["Cork, Ireland", "Oslo", "Rome"]) == "Cork, Ireland; Oslo; and Rome"
    assert [capitalise(text) for text in ("the mill", "iPod sales", "ada@x.org")] == [
        "The mill",
        "iPod sales",
        "ada@x.org",
    ]


@given(st.text(min_size=1).filter(str.strip))
def test_any_relation_keeps_both_names(relation):
    assert words(relation)
    for text in (state("eBay", relation, "McRae", False), ask("eBay", relation, "McRae")):
        assert "eBay" in text and "McRae" in text
