import json

import pytest

from askback import AskbackError, formats
from askback.formats.faq import Pair

FACT = {"subject": "Ada", "relation": "knows", "object": "Bo"}


def lines(*records):
    return "\n".join(map(json.dumps, records))


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        lines(FACT),
        lines(FACT, FACT),
        lines({"s": "Ada", "p": "knows", "o": "Bo", "source": "the minutes"}),
        json.dumps([FACT], indent=2),
        json.dumps({"name": "Team", "version": 2, "facts": [FACT]}),
        json.dumps({"data": {"edges": [{"source": "Ada", "target": "Bo", "type": "knows"}]}}),
        json.dumps([["head", "relation", "tail"], ["Ada", "knows", "Bo"]]),
        lines(["Ada", "knows", "Bo"], ["Ada", "knows", "Bo"]),
        json.dumps([{"knows": "Bo", "name": "Ada", "phone": None}]),
        json.dumps({"Ada": {"knows": ["Bo"]}}),
    ],
)
def test_the_shapes_of_a_fact(loaded, name, content):
    assert loaded(name, content) == {("Ada", "knows", "Bo")}


def test_numbers_stay_as_written_and_nested_values_are_kept(loaded):
    record = '{"name": "Ada", "price": 1.50, "ok": true, "address": {"city": "Cork"}, "pets": [{"name": "Rex"}]}'
    said = {("price", "1.50"), ("ok", "true"), ("address city", "Cork"), ("pets", "Rex")}
    assert {fact[1:] for fact in loaded("a.jsonl", record)} == said


def test_a_record_that_does_not_hold_is_a_denial(kb, file):
    kb.load(file("a.jsonl", lines(FACT | {"holds": False})))
    assert kb.facts() == []
    assert kb.score([("Ada", "knows", "Bo")])[0] == 0


def test_fields_can_be_named(loaded):
    assert loaded("a.jsonl", lines({"x": "Bo", "y": "Ada", "z": "knows"}), columns="y,z,x") == {("Ada", "knows", "Bo")}


ASKED = {"id": "1", "question": "Who built the mill?", "answers": [{"text": "Oren", "answer_start": 4}] * 2}
UNANSWERABLE = {"question": "Who burnt it?", "answers": [], "is_impossible": True}


@pytest.mark.parametrize(
    "document",
    [
        {"version": "v2", "data": [{"title": "Mill", "paragraphs": [{"context": "x", "qas": [ASKED, UNANSWERABLE]}]}]},
        {"title": "Mill", "question": "Who built the mill?", "answers": {"text": ["Oren"], "answer_start": [4]}},
        {"faq": [{"q": "Who built the mill?", "a": "Oren"}]},
        {"Who built the mill?": "Oren"},
        [["Who built the mill?", ["Oren"]]],
    ],
)
def test_the_shapes_of_a_pair(file, document):
    [contents] = formats.read(file("a.json", json.dumps(document)))
    assert (contents.pairs, contents.facts) == ([Pair("Who built the mill?", ("Oren",))], [])


def test_a_record_of_text_is_prose(file):
    assert formats.read(file("a.jsonl", lines({"text": "Ada likes tea."})))[0].passages[0].text == "Ada likes tea."


def test_a_memory_file_keeps_exact_names_and_may_lack_observations(loaded):
    content = lines(
        {"type": "entity", "name": "Ada", "entityType": "person", "observations": ["Likes tea"]},
        {"type": "entity", "name": "ADA", "entityType": "Person"},
        {"type": "entity", "name": "Cy", "entityType": ""},
        {"type": "relation", "from": "Ada", "to": "Bo", "relationType": "knows"},
    )
    assert loaded("memory.jsonl", content) == {
        ("Ada", formats.ENTITY_TYPE, "person"),
        ("Ada", formats.OBSERVATION, "Likes tea"),
        ("ADA", formats.ENTITY_TYPE, "Person"),
        ("Cy", formats.ENTITY_TYPE, "entity"),
        ("Ada", "knows", "Bo"),
    }


def test_each_named_list_is_a_type_and_a_list_inside_a_record_is_a_table(kb, file):
    lines = [{"part": "bolt", "count": 2}, {"part": "nut", "count": 2}]
    shop = {"orders": [{"id": 1, "day": "2024-01-05", "lines": lines}], "depots": [{"id": 1, "name": "North"}]}
    report = kb.load(file("shop.json", json.dumps(shop)))
    assert {table.type: table.count for table in report.tables} == {"orders": 1, "lines": 2, "depots": 1}
    [nut] = kb.facts((None, "part", "nut"))
    assert {fact.object for fact in kb.facts((nut.subject, None, None))} == {"order 1", "nut", "2"}


def test_a_record_with_an_entity_type_keeps_its_other_fields(loaded):
    assert ("Ada", "city", "Cork") in loaded("a.jsonl", lines({"name": "Ada", "entityType": "person", "city": "Cork"}))


def test_a_field_beside_a_triple_may_make_it_false(loaded):
    assert loaded("a.jsonl", lines(FACT | {"label": 1}, FACT | {"object": "Cy", "label": 0})) == {
        ("Ada", "knows", "Bo")
    }


def test_yaml_is_read_as_json_is(loaded):
    content = "- &ada {name: Ada, zip: 01234, land: NO, boss: ~}\n- {<<: *ada, name: Bo}\n"
    assert loaded("a.yaml", content) == {
        (who, *said) for who in ("Ada", "Bo") for said in [("zip", "01234"), ("land", "NO")]
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases"),
        ("[" * 100_000, "nest"),
        ("a: [1\nb: 2\n", "line 2: It is not valid YAML"),
    ],
    ids=["aliases", "nesting", "syntax"],
)
def test_bad_yaml_is_refused(file, content, message):
    with pytest.raises(AskbackError, match=message):
        formats.read(file("a.yaml", content))
