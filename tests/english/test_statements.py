"""What prose states."""

import itertools
import json
import unicodedata

import pytest

from askback.english.clause import Clause
from askback.english.parsing import parse, parse_many

PLAIN = {
    "Odile was born in Lyon in 1990.": ["Odile | was born in | Lyon", "Odile | was born in | 1990"],
    "Oren built the mill in 1900.": ["Oren | built | the mill", "Oren | built the mill in | 1900"],
    "The mill was built by Oren.": ["Oren | built | the mill"],
    "Tess is managed by Rui.": ["Rui | manages | Tess"],
    "The mill is red.": ["the mill | is | red"],
    "The mill was sold.": ["the mill | was | sold"],
    "Cats eat fish.": ["cats | eats | fish"],
    "The fair took place in 1955.": ["the fair | took place in | 1955"],
    "Oren gave Ada a book.": ["Oren | gave | a book", "Oren | gave a book to | Ada"],
    "Al lent Bo 50 euros.": ["Al | lent | 50 euros", "Al | lent 50 euros to | Bo"],
    "Falcon is our billing system.": ["Falcon | is | our billing system"],
    "Ed owes Fay $20.": ["Ed | owes | $20", "Ed | owes $20 to | Fay"],
    "Cork is south of Dublin.": ["Cork | is south of | Dublin"],
    "jo's birthday is may 5": ["jo | birthday | may 5"],
    "There is a mill in Cork.": ["a mill | is in | Cork"],
    "Odile is a citizen of France.": ["Odile | is a citizen of | France"],
    "Ada is taller than Bo.": ["Ada | is taller than | Bo"],
    "The widget costs $4.99.": ["the widget | costs | $4.99"],
    "Odile's employer is Volta.": ["Odile | employer | Volta"],
    "Odile's place of birth is Lyon.": ["Odile | place of birth | Lyon"],
    "Ada's favourite colour is blue.": ["Ada | favourite colour | blue"],
    "Ada's car is blue.": ["Ada's car | is | blue"],
}
NO_MORE_THAN_IS_SAID = {
    "Paris is the largest city in France.": ["Paris | is the largest city in | France"],
    "Rui was the manager of Tess.": ["Rui | was the manager of | Tess"],
    "Ada regards Bo as a friend.": ["Ada | regards Bo as | a friend"],
    "Staff who work at night get a bonus.": ["Staff who work at night | gets | a bonus"],
    "Kai lives in Rome or Milan.": [],
    "Ada failed to pass the exam.": ["Ada | failed to pass | the exam"],
    "Ada hardly knows Bo.": ["Ada | hardly knows | Bo"],
}
NEGATED = {
    "Aspirin does not cure measles.": ["not Aspirin | cures | measles"],
    "Sam doesn\N{RIGHT SINGLE QUOTATION MARK}t like jazz.": ["not Sam | likes | jazz"],
    "sam doesnt like jazz": ["not sam | likes | jazz"],
    "Sam does NOT like jazz.": ["not Sam | likes | jazz"],
    "Sam never visited Rome.": ["not Sam | visited | Rome"],
    "Sam has no children.": ["not Sam | has | children"],
    "Kim has no car.": ["not Kim | has | a car"],
    "Lyon is not in Spain.": ["not Lyon | is in | Spain"],
    "Oren did not build the mill in 1900.": ["not Oren | built the mill in | 1900"],
    "Neither Ada nor Bo speaks Thai.": ["not Ada | speaks | Thai", "not Bo | speaks | Thai"],
    "Ada does not speak Dutch or Thai.": ["not Ada | speaks | Dutch", "not Ada | speaks | Thai"],
    "Ada speaks Dutch but not Thai.": ["Ada | speaks | Dutch", "not Ada | speaks | Thai"],
    "Ada works at Volta, not at Orbit.": ["Ada | works at | Volta", "not Ada | works at | Orbit"],
    "Ada is not a doctor but a nurse.": ["not Ada | is | a doctor", "Ada | is | a nurse"],
    "Ada speaks not only Dutch but also Thai.": ["Ada | speaks | Dutch", "Ada | speaks | Thai"],
}
LISTS = {
    "Ada and Bo speak Dutch and Thai.": [
        f"{who} | speaks | {what}" for who in ("Ada", "Bo") for what in ("Dutch", "Thai")
    ],
    "Ada, Bo, and Cy are doctors.": [f"{who} | is | a doctor" for who in ("Ada", "Bo", "Cy")],
    "Ada and Bo speak Dutch and Thai respectively.": ["Ada | speaks | Dutch", "Bo | speaks | Thai"],
    "Ada lives in Trinidad and Tobago.": ["Ada | lives in | Trinidad and Tobago"],
    "Ada visited Trinidad and Tobago and Cuba.": ["Ada | visited | Trinidad and Tobago", "Ada | visited | Cuba"],
    "Austen wrote Pride and Prejudice.": ["Austen | wrote | Pride and Prejudice"],
    "Marks and Spencer sells socks.": ["Marks and Spencer | sells | socks"],
    "Ada and Bo are friends.": ["Ada | is a friend of | Bo", "Bo | is a friend of | Ada"],
    "Ada and Bo are married.": ["Ada | is married to | Bo", "Bo | is married to | Ada"],
    "Ada and Bo met in 1990.": ["Ada and Bo | met in | 1990"],
    "Volta sells red and blue cars.": ["Volta | sells | red and blue cars"],
    "Oren designed and built the mill.": ["Oren | designed | the mill", "Oren | built | the mill"],
    "Ada was born in Lyon and died in Paris.": ["Ada | was born in | Lyon", "Ada | died in | Paris"],
}
REMARKS = {
    "Ada, a doctor, lives in Cork.": ["Ada | lives in | Cork", "Ada | is | a doctor"],
    "Nora's brother, Tom, lives in Cork.": ["Tom | lives in | Cork", "Nora | brother | Tom"],
    "Tomas Berg, the CTO of Volta, likes tea.": ["Tomas Berg | likes | tea", "Volta | CTO | Tomas Berg"],
    "My friend Ada lives in Cork.": ["Ada | lives in | Cork"],
    "Ada, who was born in Oslo, likes tea.": ["Ada | likes | tea", "Ada | was born in | Oslo"],
    "Emma is a novel written by Austen.": ["Emma | is | a novel", "Austen | wrote | Emma"],
    "Born in Lyon, Odile moved to Paris.": ["Odile | moved to | Paris", "Odile | was born in | Lyon"],
    "Odile (born 1990) lives in Cork, Ireland.": ["Odile | lives in | Cork, Ireland"],
}
AS_PEOPLE_TYPE = {
    "Kai likes AC/DC and C++.": ["Kai | likes | AC/DC", "Kai | likes | C++"],
    "50%_off applies to shoes.": ["50%_off | applies to | shoes"],
    "Ada's email is ada@example.org.": ["Ada | email | ada@example.org"],
    "Łucja lives in Łódź": ["Łucja | lives in | Łódź"],
    unicodedata.normalize("NFD", "Łucja lives in Łódź."): ["Łucja | lives in | Łódź"],
    "李明 lives in 北京.": ["李明 | lives in | 北京"],
    "odile was born in lyon": ["odile | was born in | lyon"],
    "ODILE WAS BORN IN LYON.": ["ODILE | was born in | LYON"],
    "hmm let me check": [],
    "yeah i guess so": [],
    "London I think": [],
    "TODO: ask Tomas about licences": [],
    "Will manages Tess.": ["Will | manages | Tess"],
    "Hope and Art like jazz.": ["Hope | likes | jazz", "Art | likes | jazz"],
    'Austen wrote "Sense and Sensibility".': ["Austen | wrote | Sense and Sensibility"],
}
PRONOUNS = {
    "Nora runs a bakery. She lives in Cork.": ["Nora | runs | a bakery", "Nora | lives in | Cork"],
    "Nora lives in Cork. Her employer is Volta.": ["Nora | lives in | Cork", "Nora | employer | Volta"],
    "Volta is a company. It makes batteries.": ["Volta | is | a company", "Volta | makes | batteries"],
    "Ada and Bo sing. They like tea.": [
        "Ada | does | sing",
        "Bo | does | sing",
        "Ada | likes | tea",
        "Bo | likes | tea",
    ],
    "Nora sold her car.": ["Nora | sold | Nora's car"],
    "Nora met Ada. She lives in Cork.": ["Nora | met | Ada"],
    "Ada owns Volta and chairs its board.": ["Ada | owns | Volta"],
    "She lives in Cork.": [],
    "Tom has a dog. It is called Rex. His wife is Sue.": ["Tom | has | a dog"],
}
CASES = PLAIN | NO_MORE_THAN_IS_SAID | NEGATED | LISTS | REMARKS | AS_PEOPLE_TYPE | PRONOUNS


@pytest.mark.parametrize(("text", "expected"), CASES.items())
def test_the_facts_of_a_text(triples, text, expected):
    assert triples(text) == expected


def test_three_wordings_give_one_clause(clauses):
    wordings = ["Paris is the capital of France.", "The capital of France is Paris.", "France's capital is Paris."]
    assert len({(clause.predicate, clause.roles) for text in wordings for clause in clauses(text)}) == 1


@pytest.mark.parametrize(
    ("text", "modality"),
    [
        ("If Kai joins Orbit, Ada will move to Cork.", "conditional"),
        ("Ada will stay in Cork unless Kai joins Orbit.", "conditional"),
        ("Suppose Kai knows Rust.", "conditional"),
        ("Kai would join Orbit.", "conditional"),
        ("Perhaps Kai knows Rust.", "possible"),
        ("Kai probably knows Rust and likes Go.", "possible"),
        ("Kai might know Rust.", "possible"),
        ("Kai wants to join Orbit.", "wished"),
        ("I wish Kai knew Rust.", "wished"),
        ("Kai is said to know Rust.", "reported"),
        ("Kai allegedly stole the car.", "reported"),
        ("According to Mira, Kai knows Rust.", "reported"),
    ],
)
def test_what_is_not_asserted_states_no_fact(clauses, triples, text, modality):
    assert {clause.modality for clause in clauses(text)} == {modality}
    assert triples(text) == []


def test_that_something_was_said_is_a_fact_but_what_was_said_is_not(triples):
    assert triples("Mira said that Kai knows Rust.") == ["Mira | said | that Kai knows Rust"]


@pytest.mark.parametrize(
    ("text", "holds", "change", "replaces"),
    [
        ("Jon is now assigned to Birch.", True, "now", None),
        ("Jon is now assigned to Birch instead.", True, "instead", None),
        ("Jon is assigned to Birch instead of Alder.", True, "instead", "Alder"),
        ("Jon is no longer assigned to Birch.", False, "no longer", None),
        ("Jon isn't assigned to Birch any more.", False, "no longer", None),
    ],
)
def test_a_change_of_mind_is_marked(clauses, text, holds, change, replaces):
    (clause,) = clauses(text)
    assert (clause.predicate, [role.text for role in clause.roles]) == ("is assigned", ["Jon", "Birch"])
    assert (clause.holds, clause.change, clause.replaces) == (holds, change, replaces)


def test_any_name_and_verb_keep_their_direction_and_polarity():
    names = ["Rui", "Ngozi", "Chip", "Dawn", "Ana Silva", "Jean-Luc Moreau"]
    verbs = ["manages", "mentors", "hosts", "funds", "uses", "blocks", "studies at", "reports to"]
    cases = list(itertools.product(names, ["", "no longer "], verbs))
    parsed = parse_many(f"{name} {adverb}{verb} Tess." for name, adverb, verb in cases)
    read = [
        [(c.roles[0].text, c.holds, c.predicate, c.roles[-1].text) for c in sentence.clauses] for (sentence,) in parsed
    ]
    assert read == [[(name, not adverb, verb.split()[0], "Tess")] for name, adverb, verb in cases]


@pytest.mark.parametrize("text", ["The big red barn.", "Quarterly sales figures for Europe", "Blue", "In Lyon.", "..."])
def test_a_fragment_is_a_sentence_with_no_clause(text):
    assert [(sentence.text, sentence.clauses) for sentence in parse(text)] == [(text, ())]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Smith works at St. Mary's Hospital.", "He lives in the U.S.", "He likes tea."],
        ["Ada knows C.", "Bo knows C#."],
        ["Emma was filmed by J. K. Daly.", "It costs $4.99."],
        ["Ada works at Volta Inc.", "Bo works at Orbit."],
        ["ada likes tea.", "bo likes jazz.", "who likes rain?"],
    ],
)
def test_where_sentences_end(sentences):
    assert [sentence.text for sentence in parse(" ".join(sentences))] == sentences


def test_lines_and_bullets_end_sentences_but_wrapping_does_not():
    text = "- Ada likes tea\n- Bo likes jazz\n\nOdile was born in\nLyon."
    assert [sentence.text for sentence in parse(text)] == ["Ada likes tea", "Bo likes jazz", "Odile was born in Lyon."]


def test_a_known_name_is_one_word_but_a_known_everyday_word_is_still_grammar(triples):
    known = {"gone with the wind", "salt and pepper", "born", "the director"}

    def names(span):
        return span.lower() in known

    assert triples("Ada likes Gone with the Wind.", names) == ["Ada | likes | Gone with the Wind"]
    assert triples("who directed gone with the wind", names) == ["_ | directed | gone with the wind"]
    assert triples("Ada owns Salt and Pepper.", names) == ["Ada | owns | Salt and Pepper"]
    assert triples("Where was the director of Emma born?", names) == ["the director of Emma | was born in | _"]


def test_a_clause_survives_json(clauses):
    (clause,) = clauses("The mill is now owned by Ada instead of Oren.")
    assert Clause.from_json(json.loads(json.dumps(clause.to_json()))) == clause


def test_both_voices_have_the_same_slots(clauses):
    active, passive = clauses("Oren built the mill. The mill was built by Oren.")
    assert active.lemma == passive.lemma
    assert {active.slot(r): r.text for r in active.roles} == {passive.slot(r): r.text for r in passive.roles}
