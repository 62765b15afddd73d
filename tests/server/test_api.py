"""The API on a server with no tokens."""

import http.client
import json
from urllib.parse import urlsplit

import pytest
from prometheus_client.parser import text_string_to_metric_families

import askback
from askback import limits
from askback.values import as_json


@pytest.fixture(scope="module")
def api(server):
    return server.client()


def test_an_answer_has_the_librarys_fields(api, server):
    api.call("tell", what=["Odile", "was born in", "Lyon"])
    answer = api.call("ask", question=["Odile", "is a citizen of", None])
    with askback.KnowledgeBase(server.location) as kb:
        expected = as_json(kb.ask(("Odile", "is a citizen of", None)))
    assert (answer["status"], answer["value"]) == ("inferred", "France")
    assert answer == expected | {"total_values": 1, "total_rows": 0}


def test_it_predicts_scores_suggests_and_doubts(api):
    api.call("tell", what=[["Pia", "was born in", "Turku"], ["Quim", "was born in", "Porto"]])
    api.call("tell", what=["Quim", "is a citizen of", "Finland"])
    [best] = api.read("predict", subject="Pia", relation="is a citizen of", top=1)["items"]
    triples = [best["fact"], ["Lyon", "is in", "France"], ["Nobody", "is in", "France"]]
    likely, stored, unheard_of = api.call("score", triples=triples)["scores"]
    assert (best["name"], likely > 0.7, stored, unheard_of) == ("Finland", True, 1, None)
    assert best["fact"] in [one["fact"] for one in api.read("suggest", subject="Pia")["items"]]
    assert "Quim" in [one["fact"]["subject"] for one in api.read("doubts", top=3)["items"]]


def test_it_learns_from_english_and_from_pairs(api):
    assert api.call("tell", what="Ravi works at Volta.")["added"] == 1
    api.call("teach", pairs=[["What is the door code?", "4711"]])
    assert api.call("ask", question="Where does Ravi work?")["value"] == "Volta"
    assert api.call("ask", question="What is the door code?")["value"] == "4711"
    assert api.call("extract", text="Oren built the mill.")["items"][0]["subject"] == "Oren"
    assert api.call("declarative", question="Who built the mill?", answer="Oren") == {"text": "Oren built the mill."}


def test_a_conversation_asks_back_and_takes_a_bare_yes(api):
    path = f"conversations/{api.call('conversations')['id']}"
    asked = api.call(f"{path}/ask", question=["Sunniva", "is a citizen of", "France"])
    guessed = api.call(f"{path}/reply", response=["Sunniva", "was born in", "Nantes"])
    api.call(f"{path}/reply", response=True)
    assert (asked["answer"]["status"], asked["question"]["subject"]) == ("unknown", "Sunniva")
    assert (guessed["answer"]["status"], guessed["question"]["kind"]) == ("inferred", "confirm")
    assert api.facts(subject="Sunniva", object="France") == [("Sunniva", "is a citizen of", "France")]
    assert [turn["said"] for turn in api.read(path)["turns"]][-1] == "Yes."
    assert api.delete(f"/api/{path}").status_code == 204
    assert api.get(f"/api/{path}").status_code == 404


def test_an_unanswered_question_waits_in_the_inbox_until_it_is_answered(api):
    assert api.call("ask", question="When is the spring party?")["status"] == "unknown"
    [item] = [item for item in api.read("inbox", kind="question")["items"] if "party" in item["text"]]
    api.call(f"inbox/{item['id']}", answer="On 3 May")
    assert "3 May" in api.call("ask", question="When is the spring party?")["text"]
    assert item not in api.read("inbox")["items"]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("AC/DC", ["AC/DC"]),
        ("c++", ["C++", "Visual C++"]),
        ("50%_off", ["50%_off"]),
        ("%", ["50%_off", "50%xoff"]),
        (".*", []),
        ("lodz", ["Łódź"]),
        ("Ło\u0301dz\u0301", ["Łódź"]),
    ],
)
def test_search_is_literal(api, typed, found):
    names = ["AC/DC", "ACDC", "Visual C++", "C++", "C#", "50%_off", "50%xoff", "Łódź"]
    api.call("tell", what=[[name, "is tagged", "odd"] for name in names])
    assert [entity["name"] for entity in api.read("search", q=typed)["items"]] == found


def test_a_large_relation_hides_no_other_in_a_neighbourhood(api):
    api.call("tell", what=[*(["Hub", "links to", f"spoke {n}"] for n in range(60)), ["Tove", "owns", "Hub"]])
    page = api.read("entity", key="hub")
    assert (page["entity"]["key"], page["entity"]["facts"], len(page["neighbourhood"])) == ("Hub", 61, 16)
    assert {fact["relation"] for fact in page["neighbourhood"]} == {"links to", "owns"}


def test_a_fact_shows_its_sources_and_its_history(api):
    for source in ("minutes", "e-mail"):
        api.call("tell", what=["Ulla", "chairs", "the board"], source=source)
    assert api.read("entity/facts", key="Ulla")["items"][0]["sources"] == ["minutes", "e-mail"]
    assert api.call("forget", entity="Ulla", source="minutes")["retracted"] == 1
    assert api.read("entity/facts", key="Ulla")["items"][0]["sources"] == ["e-mail"]
    assert [event["action"] for event in api.read("history", entity="Ulla")["items"]] == ["told", "told", "retracted"]


def test_likely_duplicates_are_offered_until_merged_or_dismissed(api):
    def offered():
        return {frozenset((pair["entity"]["key"], pair["into"]["key"])) for pair in api.read("duplicates")["items"]}

    before = offered()
    born = [("Zoë Marsh", "Lyon"), ("Zoe Marsh", "Lyon"), ("Gerta Arden", "Lyon"), ("Gerta Birch", "Turku")]
    api.call("tell", what=[[name, "was born in", city] for name, city in born])
    api.call("tell", what=[["UK", "borders", "Ireland"], ["United Kingdom", "borders", "Ireland"]])
    likely = [{"Zoë Marsh", "Zoe Marsh"}, {"Gerta Arden", "Greta Arden"}, {"UK", "United Kingdom"}]
    assert offered() - before == set(map(frozenset, likely))  # Gerta and Greta Birch were born in different places

    api.call("merge", key="UK", into="United Kingdom")
    api.call("duplicates/dismiss", key="Greta Arden", into="Gerta Arden")
    assert offered() - before == {frozenset(likely[0])}
    assert api.read("entity", key="UK")["entity"]["merged"] == ["UK"]
    api.call("unmerge", key="UK")
    assert frozenset(likely[2]) in offered()


def test_erasing_reaches_search_and_conversations(api):
    path = f"conversations/{api.call('conversations')['id']}"
    api.call("tell", what=["Vesna", "was born in", "Braga"])
    api.call(f"{path}/ask", question=["Vesna", "was born in", None])
    assert api.read("search", q="vesna")["total"] == 1
    api.call("erase", entity="Vesna")
    assert api.read("search", q="vesna")["total"] == 0
    assert api.get(f"/api/{path}").status_code == 404


def test_an_upload_reports_and_an_edited_one_replaces_it(api):
    def load(*rows, **options):
        return api.finished(api.upload("desks.csv", "\n".join(["subject,relation,object", *rows]), **options))

    assert load("Wim,sits at,desk 1", "Xia,sits at,desk 2")["result"]["added"] == 2
    assert load("Wim,sits at,desk 3")["needs_reload"]
    assert len(api.facts(relation="sits at")) == 2
    assert load("Wim,sits at,desk 3", reload="replace")["result"]["retracted"] == 2
    assert api.facts(relation="sits at") == [("Wim", "sits at", "desk 3")]


def test_a_names_file_names_the_keys_on_a_page(api):
    api.call("tell", what=["Q456", "lies on", "Q602"])
    api.finished(api.upload("names.csv", "key,name\nQ602,Rhône\n", names=True))
    assert api.read("facts", subject="Q456")["names"] == {"Q602": "Rhône"}
    assert [entity["key"] for entity in api.read("search", q="rhone")["items"]] == ["Q602"]


def test_an_uploads_name_is_never_opened(api, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text("subject,relation,object\nvault,has code,1234\n")
    job = api.finished(api.upload(str(secret), b""))
    assert (job["state"], job["text"]) == ("failed", "secret.csv: It is empty.")
    assert api.facts(subject="vault") == []


def test_an_export_can_be_loaded_elsewhere(api, kb, tmp_path):
    response = api.get("/api/export", params={"format": "csv"})
    (tmp_path / "facts.csv").write_bytes(response.content)
    assert kb.load(tmp_path / "facts.csv").added >= api.read("stats")["facts"] == kb.stats()["facts"]


def test_answers_are_counted_for_the_overview_and_for_prometheus(api):
    def counts():
        families = text_string_to_metric_families(api.get("/metrics").text)
        samples = {(one.name, *one.labels.values()): one.value for family in families for one in family.samples}
        scraped = [
            samples.get(key, 0)
            for key in [("askback_answers_total", "known"), ("askback_requests_total", "ask", "200")]
        ]
        return [api.read("overview")["days"][-1]["known"], *scraped]

    before = counts()
    api.call("ask", question=["Lyon", "is in", None])
    assert counts() == [count + 1 for count in before]
    skills = [one["skill"] for one in api.read("overview")["weakest"]]
    assert skills and skills == sorted(skills)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "shop.example"},
        {"Host": "127.0.0.1.shop.example"},
        {"Origin": "https://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"X-Forwarded-For": "192.0.2.1"},
    ],
)
def test_with_no_tokens_other_hosts_and_origins_are_refused(api, headers):
    assert api.post("/api/tell", json={"what": ["a page", "wrote", "this"]}, headers=headers).status_code == 403
    assert api.get("/api/facts", headers=headers).status_code == 403
    assert api.facts(subject="a page") == []


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("tell", b'{"what": ["a", "b", "c"], "hold": false}', 422, "body.hold"),
        ("tell", b'{"what": ["a", "b", " "]}', 400, "object is blank"),
        ("tell", b'{"what": ["a", "b", "\\ud800"]}', 400, "not text"),
        ("tell", b'{"what": ', 422, "JSON"),
        ("forget", b"{}", 400, "Say what to forget"),
        ("forget", b'{"pattern": ["Lyon"]}', 422, "body.pattern"),
        ("ask", b'{"question": "Why?", "confidence": NaN}', 422, "body.confidence"),
        ("merge", b'{"key": "Lyon", "into": "Atlantis"}', 400, "Atlantis"),
    ],
)
def test_bad_input_is_refused_with_its_cause(api, path, body, status, cause):
    response = api.post(f"/api/{path}", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_a_body_that_is_not_sent_as_json_says_so(api):
    response = api.post(
        "/api/tell", content=json.dumps({"what": ["a", "b", "c"]}), headers={"Content-Type": "text/plain"}
    )
    assert response.status_code == 415


@pytest.mark.parametrize(("path", "size"), [("tell", 9 * 2**20), ("load?name=big.csv", limits.FILE_BYTES + 1)])
def test_a_body_past_the_limit_is_refused_before_it_is_sent(server, path, size):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    connection.request("POST", f"/api/{path}", headers={"Content-Length": str(size)})
    assert connection.getresponse().status == 413
    connection.close()


def test_fifty_thousand_facts_come_a_page_at_a_time(api):
    report = api.call("tell", what=[[f"part {n}", "is in bin", f"bin {n % 7}"] for n in range(50_000)])
    first = api.read("facts", relation="is in bin")
    second = api.read("facts", relation="is in bin", offset=first["next"])
    last = api.read("facts", relation="is in bin", offset=49_990)
    assert (report["added"], first["total"], len(first["items"])) == (50_000, 50_000, 100)
    assert (second["items"][0]["subject"], len(last["items"]), last["next"]) == ("part 100", 10, None)
    assert api.get("/api/facts", params={"limit": 50_000}).status_code == 422

    answer = api.call("ask", question=[None, "is in bin", "bin 0"])
    assert (len(answer["values"]), answer["total_values"]) == (100, 7143)
    assert len(api.read("search", q="part")["items"]) == 100
    api.call("forget", pattern=[None, "is in bin", None])
