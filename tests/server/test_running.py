"""Starting, stopping, background work, and more than one server."""

import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import httpx
import psutil

import askback
from tests.server.running import Server, eventually
from tests.server.world import FACTS


def test_it_refuses_to_listen_widely_with_no_tokens(run, loaded):
    result = run("serve", loaded, "--host", "0.0.0.0")
    assert result.returncode == 1
    assert "askback token" in result.stderr


def test_a_restart_keeps_conversations_and_counts_and_revoking_the_last_token_opens_nothing(loaded, location, run):
    shutil.copy(loaded, location)
    with Server(location) as server:
        api = server.client()
        path = f"conversations/{api.call('conversations')['id']}"
        assert api.call(f"{path}/ask", question=["Odile", "is a citizen of", "France"])["question"]
    assert server.process.returncode == 0

    with Server(location) as server:
        api = server.client()
        assert api.call(f"{path}/reply", response=["Odile", "was born in", "Lyon"])["answer"]["value"] is True
        assert sum(day["unknown"] for day in api.read("overview")["days"]) == 1

        server.token("eve", "expert")
        assert run("token", location, "eve", "--revoke").returncode == 0
        assert api.get("/api/facts").status_code == 401


def test_questions_are_answered_while_a_write_waits_for_a_long_load(server):
    api, writer = server.client(), server.client()
    with ThreadPoolExecutor(1) as pool, closing(sqlite3.connect(server.location, isolation_level=None)) as load:
        load.execute("BEGIN IMMEDIATE")
        waiting = pool.submit(writer.call, "tell", what=["Tove", "was born in", "Turku"])
        for _ in range(50):
            assert api.call("ask", question=["Lyon", "is in", None])["value"] == "France"
        chat = api.call("conversations")["id"]
        assert "France" in api.call(f"conversations/{chat}/ask", question=["Lyon", "is in", None])["text"]
        assert len(api.read(f"conversations/{chat}")["turns"]) == 1
        assert (api.read("jobs")["total"], waiting.done()) == (0, False)
        load.execute("COMMIT")
        assert waiting.result()["added"] == 1


def test_a_crowd_is_answered_alike_by_a_second_process_even_if_that_is_killed(loaded, location):
    def crowd(question):
        return {response.text for response in pool.map(lambda _: api.post("/api/ask", json=question), range(48))}

    question = {"question": ["Odile", "is a citizen of", None]}
    with (
        Server(shutil.copy(loaded, location), "--no-train", "--workers", "2") as server,
        ThreadPoolExecutor(16) as pool,
    ):
        api = server.client()
        eventually(lambda: crowd(question) and "askback_workers 2" in api.get("/metrics").text)
        api.call("tell", what=["Odile", "was born in", "Lyon"])
        [answer] = crowd(question)
        [refusal] = crowd({"question": ["Odile", " ", None]})
        assert ("Probably France" in answer, "blank" in refusal) == (True, True)

        [child] = psutil.Process(server.process.pid).children()
        pool.submit(child.kill)
        assert crowd(question) == {answer}


def test_it_trains_by_itself_and_another_server_picks_the_model_up(database):
    question = {"subject": "Odile", "relation": "is a citizen of", "top": 3}
    visits = [(f"guest {n}", "visited", f"room {(n * step) % 41}") for n in range(300) for step in (1, 3, 7, 11)]
    with askback.KnowledgeBase(database) as kb:
        kb.tell([*FACTS, ("Odile", "was born in", "Lyon")])
    with Server(database, "--train") as trainer, Server(database) as other:
        trainer, other = trainer.client(), other.client()
        other.call("tell", what=visits)
        untrained = other.read("predict", **question)
        [job] = eventually(lambda: other.read("jobs")["items"])
        assert (job["kind"], other.finished(job)["state"]) == ("train", "done")
        assert other.read("predict", **question) == trainer.read("predict", **question) != untrained


def test_a_job_that_its_server_stops_is_recorded_as_failed(location):
    with Server(location) as server:
        server.client().upload("parts.csv", "".join(f"part {n},is in bin,{n % 7}\n" for n in range(100_000)))
    with Server(location) as server:
        api = server.client()
        [job] = api.read("jobs")["items"]
        assert (job["state"], api.read("stats")["facts"]) == ("failed", 0)


def test_two_servers_on_postgresql_lose_no_acknowledged_write(postgresql):
    url, acknowledged, numbers = postgresql.new_database(), [], count()

    def tell(api):
        fact = (f"parcel {next(numbers)}", "went to", "depot")
        api.call("tell", what=fact)
        acknowledged.append(fact)
        return fact

    def tell_until_it_fails(api):
        with suppress(httpx.TransportError, AssertionError):
            while True:
                tell(api)

    def interrupt(server, mishap):
        with ThreadPoolExecutor(2) as pool:
            enough = len(acknowledged) + 20
            pool.map(tell_until_it_fails, [server.client(), server.client()])
            eventually(lambda: len(acknowledged) > enough)
            mishap()

    with Server(url) as doomed, Server(url) as survivor:
        one, other = doomed.client(), survivor.client()
        for teller, asker in [(one, other), (other, one)] * 5:
            assert asker.call("ask", question=tell(teller))["status"] == "known"
        path = f"conversations/{one.call('conversations')['id']}"
        one.call(f"{path}/ask", question=acknowledged[0])

        interrupt(doomed, doomed.process.kill)
        assert len(other.read(path)["turns"]) == 1

        try:
            interrupt(survivor, lambda: postgresql.control("stop", "--mode=immediate"))
            outage = [other.get(path) for path in ("/health", "/api/facts")]
        finally:
            postgresql.control("start")
        assert [response.status_code for response in outage] == [503, 503]
        assert "postgresql" not in outage[1].text
        tell(other)
        total = other.read("facts")["total"]
        assert set(acknowledged) <= {fact for at in range(0, total, 100) for fact in other.facts(offset=at)}
