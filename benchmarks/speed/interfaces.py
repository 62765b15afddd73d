"""The same features, as each interface calls them. A call takes a number, so that no two are alike."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

import askback
from benchmarks.speed.world import land, person, town

Calls = dict[str, Callable[[int], object]]

ASKBACK = [sys.executable, "-m", "askback"]
CITIZEN = "is a citizen of"


def known(n: int) -> list:
    return [person(n), "was born in", None]


def inferred(n: int) -> list:
    return [person(5 * n), CITIZEN, land(0)]


def english(n: int) -> str:
    return f"Where was {person(n)} born?"


def new_fact(n: int, interface: str) -> list:
    return [f"Newcomer {interface} {n}", "was born in", town(n % 3)]


def sentence(n: int, interface: str) -> str:
    return f"{person(n).split()[0]} {interface} lives in {town(n % 3)}."


def pair(n: int, interface: str) -> list:
    return [f"Who built mill {n} of {interface}?", person(n)]


@contextmanager
def library(base: Path) -> Iterator[Calls]:
    with askback.KnowledgeBase(base) as kb:
        yield {
            "ask, known": lambda n: kb.ask(known(n)),
            "ask, inferred": lambda n: kb.ask(inferred(n)),
            "ask, English": lambda n: kb.ask(english(n)),
            "predict": lambda n: kb.predict((person(5 * n), CITIZEN, None)),
            "score 100": lambda n: kb.score([(person(5 * (i % 20)), CITIZEN, land(i // 20)) for i in range(100)]),
            "facts": lambda n: kb.facts((person(n), None, None)),
            "history": lambda n: kb.history(person(n)),
            "tell": lambda n: kb.tell(new_fact(n, "Library")),
            "tell, English": lambda n: kb.tell(sentence(n, "Library")),
            "teach": lambda n: kb.teach([pair(n, "Library")]),
            "forget": lambda n: kb.forget(new_fact(n, "Library")),
            "suggest": lambda n: kb.suggest(),
            "doubts": lambda n: kb.doubts(),
            "inbox": lambda n: kb.inbox(),
            "export": lambda n: kb.export(base.with_name("export.tsv")),
        }


@contextmanager
def command_line(base: Path) -> Iterator[Calls]:
    def run(command: str, *terms: object) -> None:
        words = ["_" if term is None else str(term) for term in terms]
        subprocess.run([*ASKBACK, command, base, *words], check=True, stdout=subprocess.DEVNULL)

    yield {
        "ask, known": lambda n: run("ask", *known(n)),
        "ask, inferred": lambda n: run("ask", *inferred(n)),
        "ask, English": lambda n: run("ask", english(n)),
        "predict": lambda n: run("predict", person(5 * n), CITIZEN, None),
        "facts": lambda n: run("facts", person(n), None, None),
        "history": lambda n: run("history", person(n)),
        "tell": lambda n: run("tell", *new_fact(n, "Shell")),
        "tell, English": lambda n: run("tell", sentence(n, "Shell")),
        "teach": lambda n: run("teach", *pair(n, "Shell")),
        "forget": lambda n: run("forget", *new_fact(n, "Shell")),
        "inbox": lambda n: run("inbox"),
    }


@contextmanager
def http(base: Path) -> Iterator[Calls]:
    command = [*ASKBACK, "serve", base, "--port", "0", "--no-train"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        client = httpx.Client(base_url=f"{server.stdout.readline().split()[-1]}/api", timeout=None, trust_env=False)

        def get(path: str, **query: object) -> None:
            client.get(path, params=query).raise_for_status()

        def post(path: str, **body: object) -> None:
            client.post(path, json=body).raise_for_status()

        try:
            yield {
                "ask, known": lambda n: post("ask", question=known(n)),
                "ask, inferred": lambda n: post("ask", question=inferred(n)),
                "ask, English": lambda n: post("ask", question=english(n)),
                "predict": lambda n: get("predict", subject=person(5 * n), relation=CITIZEN),
                "facts": lambda n: get("facts", subject=person(n)),
                "history": lambda n: get("history", entity=person(n)),
                "search": lambda n: get("search", q=person(n)),
                "tell": lambda n: post("tell", what=[new_fact(n, "Web")]),
                "tell, English": lambda n: post("tell", what=sentence(n, "Web")),
                "teach": lambda n: post("teach", pairs=[pair(n, "Web")]),
                "forget": lambda n: post("forget", pattern=new_fact(n, "Web")),
                "inbox": lambda n: get("inbox"),
            }
        finally:
            client.close()
            server.terminate()


@contextmanager
def mcp(base: Path) -> Iterator[Calls]:
    server = StdioServerParameters(command=ASKBACK[0], args=[*ASKBACK[1:], "mcp", str(base)])
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:

        def call(tool: str, **arguments: object) -> None:
            result = portal.call(client.call_tool, tool, arguments)
            assert not result.is_error, result

        yield {
            "ask, known": lambda n: call("ask", question=known(n)),
            "ask, inferred": lambda n: call("ask", question=inferred(n)),
            "ask, English": lambda n: call("ask", question=english(n)),
            "facts": lambda n: call("open_nodes", names=[person(n)]),
            "search": lambda n: call("search_nodes", query=person(n)),
            "tell": lambda n: call("tell", what=new_fact(n, "Agent")),
            "tell, English": lambda n: call("tell", what=sentence(n, "Agent")),
            "forget": lambda n: call("forget", pattern=new_fact(n, "Agent")),
        }


INTERFACES = {"Library": library, "Command line": command_line, "HTTP": http, "MCP": mcp}
