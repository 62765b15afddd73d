"""What a question asks. Its triple must meet that of the statement that answers it."""

import pytest

from askback.english.parsing import parse

ASKED = {
    "Where was Odile born?": "Odile | was born in | _",
    "where does odile work": "odile | works in | _",
    "Who built the mill?": "_ | built | the mill",
    "Who was the mill built by?": "_ | built | the mill",
    "By whom was the mill built?": "_ | built | the mill",
    "What does Mira chair?": "Mira | chairs | _",
    "Whom is Ravi married to?": "Ravi | is married to | _",
    "Which films did Tom Baker star in?": "Tom Baker | starred in | _",
    "What country is Odile a citizen of?": "Odile | is a citizen of | _",
    "Where is Odile from?": "Odile | is from | _",
    "Where is Lyon?": "Lyon | is in | _",
    "Who is Odile?": "Odile | is | _",
    "Who is a doctor?": "_ | is | a doctor",
    "What's Ada's email?": "Ada | email | _",
    "What is the capital of France?": "France | capital | _",
    "Whose manager is Rui?": "_ | manager | Rui",
    "What was the mill called?": "the mill | was called | _",
    "The mill was built in what year?": "the mill | was built in | _",
    "Odile lives in?": "Odile | lives in | _",
    "Who Wrote Emma?": "_ | wrote | Emma",
    "Which elected official owns the mill?": "_ | owns | the mill",
    "Do you know where Odile lives?": "Odile | lives in | _",
    "Tell me who built the mill.": "_ | built | the mill",
    "Is Odile a citizen of France?": "Odile | is a citizen of | France",
    "is lyon in france": "lyon | is in | france",
    "Is Odile French?": "Odile | is | French",
    "Is Rui Tess's manager?": "Tess | manager | Rui",
    "Is the capital of France Paris?": "France | capital | Paris",
    "Does Tess manage Rui?": "Tess | manages | Rui",
    "Did Nora study jazz?": "Nora | studied | jazz",
    "Was Emma written by Austen?": "Austen | wrote | Emma",
    "Isn't Ada a doctor?": "Ada | is | a doctor",
    "Does Sam not like jazz?": "not Sam | likes | jazz",
    "Odile lives in Lyon?": "Odile | lives in | Lyon",
    "I want to know whether Ada speaks Thai.": "Ada | speaks | Thai",
}


@pytest.mark.parametrize(("question", "expected"), ASKED.items())
def test_the_triple_of_a_question(triples, question, expected):
    (sentence,) = parse(question)
    assert sentence.is_question
    assert [clause.modality for clause in sentence.clauses] == ["asked"]
    assert triples(question) == [expected]


@pytest.mark.parametrize(
    ("question", "marker", "asks", "noun"),
    [
        ("When was Volta founded?", "", "when", ""),
        ("How many languages does Ada speak?", "object", "how many", "languages"),
        ("In which city was Odile born?", "in", "which", "city"),
        ("Which river flows through Cork?", "subject", "which", "river"),
        ("How old is Ada?", "object", "how", "old"),
    ],
)
def test_the_blank_says_what_kind_of_thing_is_asked_for(clauses, question, marker, asks, noun):
    (clause,) = clauses(question)
    assert (clause.blank.marker, clause.blank.asks, clause.blank.text) == (marker, asks, noun)


def test_a_pronoun_is_left_for_the_conversation(clauses):
    (clause,) = clauses("When did she appear in Lourdes?")
    assert [(role.text, role.pronoun) for role in clause.roles] == [("she", True), ("Lourdes", False), ("", False)]


def test_a_nested_phrase_stays_whole(triples):
    assert triples("Who directed the films that Ada starred in?") == ["_ | directed | the films that Ada starred in"]
