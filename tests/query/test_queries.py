"""The typed query, on tables and on a graph. It needs no model."""

import json

import pytest

import askback

FILES = {
    "staff.csv": """name,team,salary,hired,manager,remote,load
Ann Lee,Sales,"52,000",2019-03-01,Cleo Park,yes,900 g
Bo Lind,Sales,"48,000",2021-06-15,Ann Lee,no,5 kg
Cleo Park,Ops,"61,000",2012-05-05,,no,200 g
Dev Rao,Ops,"61,000",2021-11-30,Cleo Park,yes,3 m
Eli Moss,,"40,000",2022-01-10,Dev Rao,no,100 g
""",
    "clubs.csv": "club_id,name\n1,Chess\n2,Choir\n3,Judo\n",
    "fees.csv": "member,club_id,fee\nAnn Lee,1,10\nAnn Lee,2,25\nBo Lind,2,25\n",
}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    folder = tmp_path_factory.mktemp("team")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    with askback.KnowledgeBase() as kb:
        kb.load(folder)
        yield kb


def condition(path, op="=", value=None, **more):
    return {"path": path.split("/") if path else [], "op": op, "value": value, **more}


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ([condition("team", "=", "sales")], ["Ann Lee", "Bo Lind"]),
        ([condition("team", "!=", "Sales")], ["Cleo Park", "Dev Rao"]),  # an empty cell is not known to differ
        ([condition("team", "missing")], ["Eli Moss"]),
        ([condition("remote", "present")], ["Ann Lee", "Dev Rao"]),
        ([condition("remote", "=", True)], ["Ann Lee", "Dev Rao"]),
        ([condition("salary", ">", 50000), condition("team", "=", "Sales")], ["Ann Lee"]),
        ([condition("salary", "=", "48000")], ["Bo Lind"]),
        ([condition("hired", "=", "2021")], ["Bo Lind", "Dev Rao"]),
        ([condition("hired", ">", "June 2021")], ["Dev Rao", "Eli Moss"]),
        ([condition("name", "contains", "li")], ["Bo Lind", "Eli Moss"]),
        ([condition("manager/team", "=", "Ops")], ["Ann Lee", "Dev Rao", "Eli Moss"]),
        ([condition("^fees.member/club_id", "=", "Chess")], ["Ann Lee"]),
        ([{"any": [condition("team", "missing"), condition("hired", "<", "2015")]}], ["Cleo Park", "Eli Moss"]),
        (
            [condition("salary", ">", {"type": "staff", "select": [{"path": ["salary"], "aggregate": "average"}]})],
            ["Cleo Park", "Dev Rao"],
        ),
    ],
)
def test_conditions(team, where, expected):
    assert sorted(team.query({"type": "staff", "where": where}).values) == expected


def test_units_are_converted_and_what_cannot_be_is_named(team):
    answer = team.query({"type": "staff", "where": [condition("load", ">", "850 g")]})
    assert sorted(answer.values) == ["Ann Lee", "Bo Lind"]
    assert "I left out Dev Rao" in answer.text


def test_the_top_keeps_its_ties_and_the_nth_is_counted_from_it(team):
    by_salary = {"type": "staff", "order_by": {"path": ["salary"]}, "limit": 1}
    assert sorted(team.query(by_salary | {"descending": True}).values) == ["Cleo Park", "Dev Rao"]
    assert team.query(by_salary | {"offset": 1}).values == ["Bo Lind"]


def test_groups_make_a_table(team):
    select = [{"path": ["team"]}, {"aggregate": "count"}, {"path": ["salary"], "aggregate": "sum"}]
    answer = team.query({"type": "staff", "select": select, "group_by": ["team"]})
    assert answer.columns == ["team", "number of staff", "total salary"]
    assert answer.rows == [["Sales", "2", "100000"], ["Ops", "2", "122000"]]


def test_a_test_of_groups(team):
    query = {"type": "fees", "select": [{"path": ["member"]}], "group_by": ["member"]}
    assert team.query(query | {"where": [condition("", ">", 1, aggregate="count")]}).values == ["Ann Lee"]


def test_equal_values_of_different_rows_all_count(team):
    query = {"type": "fees", "where": [condition("club_id", "=", "Choir")]}
    assert team.query(query | {"select": [{"path": ["fee"], "aggregate": "sum"}]}).value == "50"


def test_rows_that_nothing_links_to(team):
    assert team.query({"type": "clubs", "where": [condition("^fees.club_id", "missing")]}).values == ["Judo"]


def test_an_answer_has_its_reading_its_facts_and_their_source(team):
    query = {"type": "staff", "where": [condition("", "=", "Bo Lind")], "select": [{"path": ["manager", "team"]}]}
    answer = team.query(json.dumps(query))
    assert (answer.value, answer.reading) == ("Sales", "the manager team of Bo Lind")
    assert answer.evidence[0].facts == (("Bo Lind", "manager", "Ann Lee"), ("Ann Lee", "team", "Sales"))
    assert "staff.csv" in answer.evidence[0].source


def test_no_is_known_from_a_cell_and_not_from_a_graphs_silence(team, kb):
    where = [condition("", "=", "Ann Lee"), condition("team", "=", "Ops")]
    assert team.query({"type": "staff", "where": where, "exists": True}).value is False
    kb.tell([("Ann Lee", "team", "Sales"), ("Bo", "team", "Ops")])
    assert kb.query({"where": where, "exists": True}).status == "unknown"


def test_a_graph_is_walked_both_ways_and_never_straight_back(kb):
    kb.tell([("Ember", "director", "Kurt"), ("Aloft", "director", "Kurt"), ("Tide", "director", "Ida")])
    assert kb.query({"where": [condition("director/^director", "=", "Ember")]}).values == ["Aloft"]


def test_it_sees_what_its_speaker_sees(kb):
    guest, query = askback.Speaker("guest", "contributor"), {"where": [condition("likes", "=", "jazz")]}
    kb.tell(("Ada", "likes", "jazz"))
    kb.tell(("Bo", "likes", "jazz"), speaker=guest)
    assert kb.query(query, speaker=guest).values == ["Ada", "Bo"]
    assert kb.query(query).values == ["Ada"]


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"type": "stuff"}, "Did you mean 'staff'"),
        ({"type": "staff", "select": [{"path": ["salry"]}]}, "Did you mean 'salary'"),
        ({"type": "staff", "filter": []}, "at filter"),
        ({"type": "staff", "where": [condition("team", "~", "x")]}, "at where.0.op"),
        ({"type": "staff", "where": [condition("team", ">")]}, "takes a value"),
        ({"type": "staff", "limit": 0}, "limit is 1 or more"),
        ({}, "which rows"),
        ("{not json", "not valid"),
    ],
)
def test_a_mistake_is_named(team, query, message):
    with pytest.raises(askback.InputError, match=message):
        team.query(query)
