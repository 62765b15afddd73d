"""Queries, time, taught answers and documents over HTTP."""

import pytest


@pytest.fixture(scope="module")
def api(server):
    return server.client("eve", "expert")


def test_a_fact_has_a_time_and_a_private_one_serves_only_its_speaker(api, server):
    lyon, porto = ["Wren", "was based in", "Lyon"], ["Wren", "was based in", "Porto"]
    api.call("tell", what=lyon, since="2019")
    api.call("edit", end=[lyon], tell=[porto], since="2023-05")
    assert (api.facts(subject="Wren"), api.facts(subject="Wren", as_of="2021")) == ([tuple(porto)], [tuple(lyon)])
    assert api.call("ask", question=["Wren", "was based in", None], as_of="2021")["values"] == ["Lyon"]
    carl = server.client("carl", "contributor")
    carl.call("tell", what=["Wren", "owes", "Zenobia"], private=True)
    assert len(carl.facts(subject="Wren")) == 2
    assert api.read("search", q="zenobia")["items"] == api.read("history", speaker="carl")["items"] == []


def test_a_confirmed_claim_keeps_its_dates(api, server):
    fact = ["Vesna", "chaired", "the board"]
    server.client("cora", "contributor").call("tell", what=fact, since="2001", until="2004")
    api.call("edit", tell=[fact], confirming=True)
    assert (api.facts(subject="Vesna"), api.facts(subject="Vesna", as_of="2002")) == ([], [tuple(fact)])


def test_a_name_of_two_rows_is_reported_in_a_load_and_refused_in_an_edit(api):
    crew = "id,name,mentor\n1,Sam Lee,Ny\n2,Sam Lee,Ny\n3,Ny,Oz\n4,Oz,Sam Lee\n5,Pim,Oz\n6,Quin,Pim\n"
    [table] = api.finished(api.upload("crew.csv", crew))["result"]["tables"]
    assert table["remarks"] == ["In mentor, a name that several rows of crew have links to none of them: Sam Lee."]
    assert "Sam Lee (2)" in api.post("/api/edit", json={"tell": [["Pim", "mentor", "Sam Lee"]]}).json()["error"]
    assert api.call("edit", tell=[["Pim", "mentor", "Sam Lee (2)"]])["added"] == 1


def test_a_query_gives_a_table(api):
    query = {"where": [{"path": ["is in"], "value": "France"}], "select": [{"path": []}, {"path": ["is in"]}]}
    assert api.call("query", query=query)["rows"] == [["Lyon", "France"], ["Nantes", "France"]]
    assert "is in" in [relation["key"] for relation in api.read("schema")["relations"]]
    assert api.post("/api/query", json={"query": {"wher": []}}).status_code == 400


def test_a_taught_answer_is_found_edited_withdrawn_and_restored(api):
    api.call("teach", pairs=[["Where do spare keys go?", "Into the grey box."]])
    [pair] = api.read("pairs", q="KEYS spare")["items"]
    api.call(f"pairs/{pair['id']}", answer="To reception.")
    [pair] = api.read("pairs", q="keys")["items"]
    withdrawn = api.call(f"pairs/{pair['id']}/withdraw")
    assert api.read("pairs", q="keys")["items"] == []
    api.call("undo", written=withdrawn["written"])
    assert api.call("ask", question="Where do spare keys go?")["value"] == "To reception."


def test_a_passage_is_found_and_opens_among_its_neighbours(api):
    text = (
        "# Bikes\n\nLock them to the rack.\n\n# Plants\n\nWater the ferns on Mondays.\n\n# Post\n\nIt comes at noon.\n"
    )
    assert api.finished(api.upload("notes.md", text))["result"]["passages"] == 3
    [hit] = api.read("find", q="watering ferns", top=1, kind="passage")["items"]
    document = api.read("document", id=hit["id"], around=1)
    assert [passage["headings"] for passage in document["passages"]] == [["Bikes"], ["Plants"], ["Post"]]


def test_turns_before_the_last_forty_are_kept(api):
    path = f"conversations/{api.call('conversations')['id']}"
    for _ in range(43):
        api.call(f"{path}/ask", question=["Lyon", "is in", None])
    latest = api.read(path)["turns"]
    earlier = api.read(path, before=latest[0]["number"])["turns"]
    assert [turn["number"] for turn in earlier + latest] == list(range(1, 44))


def test_an_answer_from_several_sources_shows_a_reader_no_path(api, server):
    api.call("tell", what=["Xanthe", "was born in", "Turku"])
    reader = server.client("rita", "reader")
    query = {"where": [{"value": "Xanthe"}], "select": [{"path": ["was born in", "is in"]}]}
    assert reader.call("query", query=query)["evidence"][0]["source"] == "eve, world.tsv"
    turn = reader.conversation()("Which country is the city where Xanthe was born in?")
    assert "private-folder" not in str(turn)
