"""Tokens, roles and cross-verification."""

import json
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def people(server):
    roles = {"rita": "reader", "carl": "contributor", "cora": "contributor", "bot": "agent", "eve": "expert"}
    return {name: server.client(name, role) for name, role in roles.items()}


def test_once_there_is_a_token_everything_but_health_needs_one(server, people):
    stranger = server.client()
    paths = stranger.get("/openapi.json").json()["paths"]
    calls = [(method, path.replace("{id}", "1" * 32)) for path in paths for method in paths[path] if path != "/health"]
    for headers in ({}, {"Authorization": "Bearer askback_guess"}):
        assert {stranger.request(method, path, headers=headers).status_code for method, path in calls} == {401}
    assert stranger.get("/health").status_code == 200


def test_with_a_token_any_host_name_will_do(people):
    assert people["rita"].get("/api/me", headers={"Host": "kb.example"}).json()["name"] == "rita"


FOR_WRITERS = {"tell", "teach", "forget", "edit", "undo", "edit_pair", "withdraw_pair"}
FOR_EXPERTS = {"inbox", "answer", "duplicates", "dismiss_duplicate", "erase", "merge", "unmerge", "declare", "export"}
FOR_EXPERTS |= {
    "load",
    "train",
    "evaluate",
    "jobs",
    "job",
    "people",
    "admit",
    "revoke",
    "sources",
    "veto",
    "confirm_pair",
}


@pytest.mark.parametrize(
    ("name", "refused"), [("rita", FOR_WRITERS | FOR_EXPERTS), ("carl", FOR_EXPERTS), ("bot", FOR_EXPERTS)]
)
def test_each_role_is_refused_just_what_is_above_it(people, name, refused):
    person = people[name]
    paths = person.get("/openapi.json").json()["paths"]
    forbidden = {
        operation["operationId"]
        for path in paths
        for method, operation in paths[path].items()
        if person.request(method, path.replace("{id}", "1" * 32)).status_code == 403
    }
    assert forbidden == refused


@pytest.mark.parametrize(("second", "is_enough"), [("cora", True), ("eve", True), ("bot", False), ("carl", False)])
def test_a_contributors_fact_serves_others_once_a_second_person_confirms_it(people, second, is_enough):
    fact = (f"Friend of {second}", "plays", "oboe")
    people["carl"].call("tell", what=fact)
    assert (people["carl"].facts(subject=fact[0]), people["rita"].facts(subject=fact[0])) == ([fact], [])
    people[second].call("tell", what=fact)
    assert people["rita"].facts(subject=fact[0]) == [fact] * is_enough
    assert [event["speaker"] for event in people["eve"].read("history", entity=fact[0])["items"]] == ["carl", second]
    people["eve"].call("forget", entity=fact[0])


def test_others_are_asked_to_confirm_in_passing(people):
    people["carl"].call("tell", what=["Nadia", "plays", "cello"])
    say = people["cora"].conversation()
    assert say("Where was Alma Arden born?")["question"]["subject"] == "Nadia"
    say("Yes.")
    assert people["rita"].facts(subject="Nadia") == [("Nadia", "plays", "cello")]


def test_an_unconfirmed_word_shows_nowhere_to_others(people):
    people["carl"].call("tell", what=["Alma Arden", "secretly owes", "Zebulon"])
    people["carl"].call("tell", what=["Alma Arden", "was born in", "Lyon"], holds=False)

    def seen(person):
        pages = [person.read(path, key="Alma Arden") for path in ("entity", "entity/facts")]
        pages += [person.read(path) for path in ("facts", "history", "relations", "overview", "suggest")]
        pages += [person.read("search", q="zeb"), person.read("history", speaker="carl", entity="Alma Arden")]
        return json.dumps([*pages, person.call("ask", question=["Alma Arden", None, None])])

    for word in ("Zebulon", "secretly", '"action": "denied"'):
        assert word in seen(people["carl"])
        assert word not in seen(people["rita"])
    assert people["cora"].get("/api/entity", params={"key": "Zebulon"}).status_code == 404
    assert people["carl"].call("forget", speaker="carl", entity="Alma Arden")["retracted"] == 2


def test_a_contributor_cannot_forget_what_others_said(people):
    assert people["carl"].call("forget", entity="Bruno Birch")["retracted"] == 0
    assert len(people["rita"].facts(subject="Bruno Birch")) == 2


def test_only_an_expert_learns_where_the_servers_files_are(people):
    def seen(person):
        say = person.conversation()
        turns = [say("Where was Celia Cole born?"), say("Why?")]
        pages = [person.read("history", entity="Celia Cole"), person.read("entity/facts", key="Celia Cole")]
        return [json.dumps(one) for one in [*turns, *pages, person.call("ask", question=["Celia Cole", None, None])]]

    assert all("world.tsv" in text and "private-folder" not in text for text in seen(people["rita"]))
    assert all("private-folder" in text for text in seen(people["eve"]))


def test_nobody_reads_or_continues_anothers_conversation(people):
    path = f"/api/conversations/{people['carl'].call('conversations')['id']}"
    for other in (people["cora"], people["eve"]):
        responses = other.get(path), other.post(f"{path}/say", json={"text": "Why?"}), other.delete(path)
        assert [response.status_code for response in responses] == [404] * 3
    assert people["carl"].get(path).status_code == 200


def test_a_token_is_made_listed_and_revoked_while_the_server_runs(server, people, run):
    token = run("token", server.location, "dana", "--role", "contributor").stdout.strip()
    dana = server.client()
    dana.headers["Authorization"] = f"Bearer {token}"
    assert dana.read("me")["role"] == "contributor"
    assert "dana\tcontributor" in run("token", server.location).stdout
    assert not any(token.encode() in file.read_bytes() for file in Path(server.location).parent.iterdir())
    assert "count as two" in run("token", server.location, "Dana").stderr
    dana.call("tell", what=["Orla", "plays", "fife"])
    run("token", server.location, "dana", "--revoke")
    refused = dana.get("/api/me")
    assert (refused.status_code, "revoked" in refused.text) == (401, True)
    people["cora"].call("tell", what=["Orla", "plays", "fife"])
    assert people["rita"].facts(subject="Orla") == []


def test_a_new_role_ends_the_old_tokens_but_never_the_last_experts(server, people):
    finn = server.client("finn", "expert")
    people["eve"].call("people", name="finn", role="reader")
    assert finn.get("/api/me").status_code == 401
    assert people["eve"].post("/api/people", json={"name": "eve", "role": "reader"}).status_code == 409
    assert people["eve"].post("/api/people/revoke", json={"name": "eve"}).status_code == 409


def test_a_token_for_a_mistyped_base_makes_none(run, tmp_path):
    assert "does not exist" in run("token", "typo.kb", "ada").stderr
    assert list(tmp_path.iterdir()) == []
