"""Two experts have one page before them. The second to act is refused, and is told why."""

import pytest


@pytest.fixture(scope="module")
def eve(server):
    return server.client("eve", "expert")


@pytest.fixture(scope="module")
def max_(server):
    return server.client("max", "expert")


def refusal(client, path, **body):
    response = client.post(f"/api/{path}", json=body)
    assert response.status_code == 409, response.text
    return response.json()["error"]


def version(client):
    return client.read("sources")["version"]


def test_a_merge_is_refused_after_another_merge_a_new_fact_or_a_dismissal(eve, max_):
    eve.call("tell", what=[[name, "plays", "viola"] for name in ("Ola", "Olla", "Olaf", "Oluf")])
    seen = version(max_)
    eve.call("merge", key="Olla", into="Olaf", seen=seen)
    assert "eve has merged “Olla” into “Olaf”" in refusal(max_, "merge", key="Olla", into="Ola", seen=seen)
    assert "eve has merged" in refusal(max_, "duplicates/dismiss", key="Olla", into="Olaf", seen=seen)

    eve.call("duplicates/dismiss", key="Oluf", into="Ola", seen=seen)
    assert "not the same" in refusal(max_, "merge", key="Oluf", into="Ola", offered=True, seen=seen)
    eve.call("tell", what=["Ola", "teaches", "Oluf"])
    assert "eve has told “Ola teaches Oluf”" in refusal(max_, "merge", key="Oluf", into="Ola", seen=seen)
    assert "eve has told" in refusal(max_, "forget", entity="Oluf", seen=seen)
    assert sorted(fact[0] for fact in eve.facts(object="viola")) == ["Ola", "Olaf", "Oluf"]


def test_private_words_neither_refuse_an_action_nor_show_in_a_refusal(eve, max_):
    eve.call("tell", what=[["Pim", "plays", "lute"], ["Pym", "plays", "lute"]])
    seen = version(max_)
    eve.call("tell", what=["Pim", "owes", "Pym"], private=True)
    assert max_.call("merge", key="Pym", into="Pim", seen=seen)["joined"] == [["Pym", "Pim"]]


def test_a_veto_is_refused_after_another(eve, max_):
    rule = eve.read("rules")["items"][0]["id"]
    eve.call("veto", rule=rule)
    assert "vetoed that rule" in refusal(max_, "veto", rule=rule)
    eve.call("veto", rule=rule, undo=True)
    assert "lifted" in refusal(max_, "veto", rule=rule, undo=True)


def test_an_older_version_of_a_taught_answer_cannot_be_edited_or_withdrawn(eve, max_):
    eve.call("teach", pairs=[["When is the bin emptied?", "On Mondays."]])
    path = f"pairs/{max_.read('pairs', q='bin')['items'][0]['id']}"
    eve.call(path, answer="On Fridays.")
    assert "edited or withdrawn" in refusal(max_, path, answer="Daily.")
    assert "edited or withdrawn" in refusal(max_, f"{path}/withdraw")
    assert [pair["answers"] for pair in eve.read("pairs", q="bin")["items"]] == [["On Fridays."]]


def test_an_edit_is_not_undone_beneath_a_later_one(eve, max_):
    north, east, west = (["Quill", "sits in", side] for side in ("North", "East", "West"))
    eve.call("tell", what=north)
    written = eve.call("edit", forget=[north], tell=[east])["written"]
    max_.call("edit", forget=[east], tell=[west])
    assert "max has retracted" in refusal(eve, "undo", written=written, seen=written[1])
    assert eve.facts(subject="Quill") == [tuple(west)]


def test_a_source_that_has_grown_is_not_removed_unseen(eve, max_):
    eve.call("tell", what=["Rafa", "keeps", "hens"], source="minutes")
    seen = version(max_)
    eve.call("tell", what=["Rafa", "keeps", "goats"], source="minutes")
    assert "eve has changed that source" in refusal(max_, "forget", source="minutes", seen=seen)
    assert max_.call("forget", source="minutes", seen=version(max_))["retracted"] == 2


def test_a_conflict_that_is_settled_does_not_change_its_relation(eve, max_):
    conflict = [["Alma Arden", "was born in", city] for city in ("Lyon", "Turku")]
    eve.call("tell", what=conflict[1])
    seen = version(max_)
    eve.call("edit", deny=conflict[1:], seen=seen)
    allowing = {"relation": "was born in", "single_valued": False, "conflict": conflict, "seen": seen}
    assert "eve has denied" in refusal(max_, "declare", **allowing)
