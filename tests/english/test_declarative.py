import pytest

import askback
from askback.english.declaratives import statements_of
from askback.english.facts import facts_of

PAIRS = [
    ("Who built the mill?", "Oren", "Oren built the mill."),
    ("What did Oren build?", "a mill", "Oren built a mill."),
    ("What does Ada teach?", "law", "Ada teaches law."),
    ("What do otters eat?", "fish.", "Otters eat fish."),
    ("What did Oren design and build?", "a mill", "Oren designed and built a mill."),
    ("Where does Nora live?", "Cork", "Nora lives in Cork."),
    ("Where does Nora live?", "near the river", "Nora lives near the river."),
    ("Where did Odile move?", "United States", "Odile moved to the United States."),
    ("When was the mill sold?", "1906", "The mill was sold in 1906."),
    ("When was the mill sold?", "3 May 1906", "The mill was sold on 3 May 1906."),
    ("What year did the mill open?", "1900", "The mill opened in 1900."),
    ("In what year did Ada leave Volta?", "in 2019", "Ada left Volta in 2019."),
    ("Why did the mill close?", "the drought", "The mill closed because of the drought."),
    ("Why did the mill close?", "the river was dry", "The mill closed because the river was dry."),
    ("How is cheese made?", "curdling milk", "Cheese is made by curdling milk."),
    ("How tall is the tower?", "30 metres", "The tower is 30 metres."),
    ("How many wheels does the mill have?", "two", "The mill has two wheels."),
    ("How many kinds of tea are there?", "six", "There are six kinds of tea."),
    ("How long did it take to build the mill?", "two years", "It took two years to build the mill."),
    ("Whose design won the prize?", "Mira", "Mira's design won the prize."),
    ("Which courts hear such cases?", "civil", "Civil courts hear such cases."),
    ("What is the mill made of?", "stone", "The mill is made of stone."),
    ("To whom did Ada write in May?", "Bo", "Ada wrote to Bo in May."),
    ("What was the mill called?", "Old Tom", "The mill was called Old Tom."),
    ("What did Ada ask Bo to buy?", "milk", "Ada asked Bo to buy milk."),
    ("What did Oren do in 1900?", "sold the mill", "Oren sold the mill in 1900."),
    ("Who has rebuilt the mill?", "local farmers", "Local farmers have rebuilt the mill."),
    ("What could Ada not find?", "her keys", "Ada could not find her keys."),
    ("After the flood, who repaired the mill?", "Oren", "After the flood, Oren repaired the mill."),
    ("The mill was built in what year?", "1900", "The mill was built in 1900."),
    ("The owner of what mill lives in Cork?", "Old Tom", "The owner of Old Tom lives in Cork."),
    ("Name a river in Spain.", "Ebro", "Ebro is a river in Spain."),
    ("Does Ada speak Thai?", "Yes", "Ada speaks Thai."),
    ("Does Ada speak Thai?", "No.", "Ada does not speak Thai."),
    ("Can Sam swim?", "no", "Sam cannot swim."),
    ("Is the mill red or blue?", "blue", "The mill is blue."),
    ("Where does Nora live?", "She lives in Cork.", "Nora lives in Cork."),
    ("What did Jack write?", "Call of the Wild", "Jack wrote Call of the Wild."),
    ("Who built the mill?", "Mark Lee.", "Mark Lee built the mill."),
    ("Who manages Tess?", "Rui manages Tess.", "Rui manages Tess."),
]


@pytest.mark.parametrize(("question", "answer", "sentence"), PAIRS)
def test_a_pair_becomes_a_sentence(question, answer, sentence):
    assert askback.declarative(question, answer) == sentence


def test_each_of_those_sentences_has_a_fact():
    statements = statements_of((question, answer) for question, answer, _ in PAIRS)
    assert [s.text for s in statements if not any(facts_of(clause) for clause in s.clauses)] == []


def test_the_answer_is_marked_and_its_fact_comes_first():
    (statement,) = statements_of([("Where did Ada meet Bo in 1990?", "Oslo")])
    (clause,) = statement.clauses
    assert [role.text for role in clause.roles if role.answer] == ["Oslo"]
    assert facts_of(clause) == [("Ada", "met Bo in", "Oslo"), ("Ada", "met", "Bo"), ("Ada", "met Bo in", "1990")]
    assert statement.question.clauses[0].blank.asks == "where"


def test_a_condition_stays_in_the_fact():
    (statement,) = statements_of([("What does Volta send if a parcel is lost?", "a voucher")])
    assert facts_of(statement.clauses[0]) == [("Volta", "sends if a parcel is lost", "a voucher")]


@pytest.mark.parametrize(
    ("question", "answer", "text"),
    [
        ("How do I reset my password?", "Open Settings and choose Reset.", "Open Settings and choose Reset."),
        ("What is the mill?", "It is old.\n\nIt grinds corn.", "It is old.\n\nIt grinds corn."),
        ("Can Ada return the lamp?", "Yes, with a receipt", "Can Ada return the lamp? Yes, with a receipt."),
        ("Is the mill red or blue?", "yes", "Is the mill red or blue? yes."),
        ("Who books the hall?", "Ask Nora.", "Ask Nora."),
        ("Who books the hall?", "Call the office", "Call the office"),
        ("Who orders the clay?", "Ines orders it every Monday.", "Ines orders it every Monday."),
        ("Who orders the clay?", "Ines Roy handles the orders", "Ines Roy handles the orders"),
        ("Opening hours", "9 to 5", "Opening hours: 9 to 5."),
    ],
)
def test_a_pair_that_makes_no_one_sentence_is_kept_whole_and_states_nothing(question, answer, text):
    (statement,) = statements_of([(question, answer)])
    assert (statement.text, statement.clauses) == (text, ())


@pytest.mark.parametrize(("question", "answer"), [("", "Oren"), ("Who?", " "), ("Who?", None), ("Who? " * 500, "Oren")])
def test_a_bad_pair_is_refused(question, answer):
    with pytest.raises(askback.InputError):
        askback.declarative(question, answer)
