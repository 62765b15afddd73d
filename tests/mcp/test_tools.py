import json
import os
import sys
from contextlib import asynccontextmanager

import pytest
from mcp import Client, StdioServerParameters

from askback import KnowledgeBase, Speaker, demo
from askback.ingest import observations

pytestmark = pytest.mark.anyio

ADA = {"name": "Ada", "entityType": "Person", "observations": ["Speaks Dutch", "Likes AC/DC"]}
BO = {"name": "ada", "entityType": "person", "observations": ["speaks dutch", "Likes AC/DC"]}
WORKS = {"from": "Ada", "to": "Volta", "relationType": "works_at"}


@pytest.fixture
def anyio_backend():
    return "asyncio"


@asynccontextmanager
async def connected(*arguments, **environment):
    """Gives a function that calls a tool, on a server in a process of its own."""
    command = ["-m", "askback", "mcp", *map(str, arguments)]
    async with Client(
        StdioServerParameters(command=sys.executable, args=command, env=os.environ | environment)
    ) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            call.text = result.content[0].text
            return {"error": call.text} if result.is_error else result.structured_content

        call.client = client
        yield call


async def test_the_memory_tools(location, tmp_path):
    async with connected(location) as call:
        assert await call("create_entities", entities=[ADA, BO]) == {"entities": [ADA, BO]}
        assert json.loads(call.text) == [ADA, BO]
        assert (await call("create_relations", relations=[WORKS, WORKS]))["relations"] == [WORKS]
        assert await call("create_relations", relations=[WORKS]) == {"relations": []}
        assert await call("read_graph") == {"entities": [ADA, BO], "relations": [WORKS]}
        assert await call("open_nodes", names=["ada", "Volta", "Zed"]) == {"entities": [BO], "relations": []}
        assert (await call("search_nodes", query="c/d"))["entities"] == [ADA, BO]

        additions = [{"entityName": "Ada", "contents": ["Speaks Dutch", "Rows"]}, {"entityName": "Zed", "contents": []}]
        assert "Entity with name Zed not found" in (await call("add_observations", observations=additions))["error"]
        added = await call("add_observations", observations=additions[:1])
        assert added == {"results": [{"entityName": "Ada", "addedObservations": ["Rows"]}]}
        assert await call("create_entities", entities=[ADA | {"observations": ["Sails"]}]) == {"entities": []}
        found = (await call("search_nodes", query="who is into yachts and boats"))["entities"][0]
        assert (found["name"], found["observations"][0]) == ("Ada", "Sails")
        assert (await call("search_nodes", query="quarterly tax deadline"))["entities"] == []
        [hit] = (await call("search", text="sailing", top=1))["items"]
        assert (hit["kind"], hit["key"], hit["text"]) == ("observation", "Ada", "Sails")

        await call(
            "delete_observations", deletions=[{"entityName": "Ada", "observations": ["Rows", "Sails", "Absent"]}]
        )
        with KnowledgeBase(location) as kb, KnowledgeBase(tmp_path / "copy.kb") as copy:
            assert {event.speaker for event in kb.history()} == {"agent"}
            kb.export(tmp_path / "memory.jsonl", format="memory")
            copy.load(tmp_path / "memory.jsonl")
            written = {fact for fact in kb.facts() if fact.relation in ("entity type", "observation", "works_at")}
            assert set(copy.facts()) == written and len(written) == 7

        deleted = await call("delete_relations", relations=[WORKS | {"to": "Nowhere"}])
        assert deleted["success"] and deleted["message"].startswith("Deleted 0 of 1. Not found")
        deleted = await call("delete_relations", relations=[WORKS])
        assert deleted == {"success": True, "message": "Relations deleted successfully"}
        await call("delete_entities", entityNames=["Ada", "Zed"])
        assert await call("read_graph") == {"entities": [BO], "relations": []}


async def test_ask_reply_explain_tell_and_forget(location):
    demo.knowledge_base(location).close()
    async with connected(location) as call:
        asked = await call("ask", question="Is Odile a citizen of France?")
        assert (asked["status"], asked["question"]["text"]) == ("unknown", "Where was Odile born?")
        replied = await call("reply", answer="Lyon")
        assert (replied["status"], replied["value"]) == ("inferred", True)
        assert "Lyon is in France" in (await call("explain"))["text"]
        assert (await call("tell", what=["Odile", "speaks", "French"], source="her CV"))["added"] == 1
        explained = await call("explain", fact=["Odile", "speaks", "French"])
        assert explained["history"][0]["source"] == "her CV"
        assert "Say what to forget" in (await call("forget"))["error"]
        assert await call("forget", pattern="Odile") == {"retracted": 2}


async def test_a_large_graph_comes_in_pages_and_an_agent_is_no_second_person(location):
    claim = ("Ada", "lives in", "Cork")
    with KnowledgeBase(location) as kb:
        kb.tell((f"item {n}", "is in", "the store") for n in range(50_000))
        kb.tell(claim, speaker=Speaker("ann", "contributor"))
        async with connected(location) as call:
            first = await call("read_graph")
            second = await call("read_graph", offset=first["next"])
            assert len(first["relations"]) <= 500 and first["total"]["relations"] == 50_000
            assert second["relations"][0]["from"] == f"item {len(first['relations'])}"
            listed = await call("ask", question=[None, "is in", "the store"])
            assert (len(listed["values"]), listed["total"]["values"], listed["next"]) == (100, 50_000, 100)
            kept = await call("delete_entities", entityNames=["item 7"])
            assert not kept["success"] and "others said it: 'item 7'" in kept["message"]
            await call("tell", what=claim)
            assert (await call("ask", question=claim))["status"] == "known"
        assert kb.facts(claim) == []


async def test_it_takes_the_reference_servers_place_with_its_settings(tmp_path):
    file = tmp_path / "memory.jsonl"
    file.write_text(json.dumps({"type": "entity"} | ADA))
    async with connected(MEMORY_FILE_PATH=str(file)) as call:
        tools = (await call.client.list_tools()).tools
        assert all(tool.output_schema and "$ref" not in tool.model_dump_json() for tool in tools)
        [resource] = (await call.client.read_resource("memory://knowledge-graph")).contents
        assert json.loads(resource.text) == {"entities": [ADA], "relations": []}

        odd = [{"from": "Adda", "to": "Ada", "relationType": "observation"}, WORKS | {"from": "Bo"}]
        assert "'Adda' (did you mean 'Ada'?)" in (await call("create_relations", relations=odd))["note"]
        assert await call("read_graph") == {"entities": [ADA], "relations": odd}
        assert await call("search_nodes", query="works at") == {"entities": [], "relations": odd[1:]}

        long = [f"{n} " + "ha" * 10_000 for n in range(8)]
        await call("add_observations", observations=[{"entityName": "Ada", "contents": long}])
        pages = [await call("open_nodes", names=["Ada"])]
        while pages[-1]["next"]:
            pages.append(await call("open_nodes", names=["Ada"], offset=pages[-1]["next"]))
        assert max(len(json.dumps(page)) for page in pages) < 100_000
        read = [text for page in pages for entity in page["entities"] for text in entity["observations"]]
        assert read == ADA["observations"] + long
    assert json.loads(file.read_text()) == {"type": "entity"} | ADA


async def test_observations_answer_questions_until_they_are_deleted(location):
    ola = {"name": "Ola", "entityType": "person", "observations": ["Lives in Bergen", "Hopes to learn Welsh"]}
    async with connected(location) as call:
        await call("create_entities", entities=[ola])
        assert await call("read_graph") == {"entities": [ola], "relations": []}
        assert (await call("ask", question="Where does Ola live?"))["values"] == ["Bergen"]
        assert (await call("ask", question="Does Ola learn Welsh?"))["status"] != "known"

        moved = [{"entityName": "Ola", "contents": ["Now lives in Narvik"], "observations": ["Now lives in Narvik"]}]
        await call("add_observations", observations=moved)
        assert (await call("ask", question=["Ola", "lives in", None]))["values"] == ["Narvik"]
        await call("delete_observations", deletions=moved)
        assert (await call("ask", question=["Ola", "lives in", None]))["values"] == ["Bergen"]
        await call(
            "add_observations", observations=[{"entityName": "Ola", "contents": ["Has emigrated, it's Perth now"]}]
        )
        answer = await call("ask", question="Where does Ola live?")
        assert (answer["status"], "Perth" in answer["value"]) == ("quoted", True)
        await call("delete_entities", entityNames=["Ola"])
    with KnowledgeBase(location) as kb:
        assert (kb.facts(), kb.search("Bergen")) == ([], [])


async def test_observations_that_a_server_left_unread_are_read_by_the_next(location):
    with KnowledgeBase(location) as kb, kb.parts() as parts:
        agent, fact = Speaker("agent", "expert"), ("Ola", "observation", "Lives in Bergen")
        remark = observations.read(parts.prose, [fact[::2]], agent)[fact[::2]]
        with kb.writing(agent) as draft:
            observations.write(parts.prose, draft, fact, remark)
        assert kb.facts() == [fact]
    async with connected(location) as call:
        assert (await call("ask", question=["Ola", "lives in", None]))["values"] == ["Bergen"]
        assert (await call("read_graph"))["relations"] == []


async def test_a_private_memory_and_an_unconfirmed_denial_show_to_no_one_else(location):
    cork = ("Bo", "lives in", "Cork")
    with KnowledgeBase(location) as kb:
        kb.tell(cork)
        kb.tell(cork, holds=False, speaker=Speaker("carl", "contributor"))
        async with connected(location, "--private") as call:
            assert [event["action"] for event in (await call("explain", fact=cork))["history"]] == ["told"]
            await call("create_entities", entities=[ADA])
            await call("tell", what=["Ada", "earns", "900"])
            assert (await call("search_nodes", query="dutch"))["entities"] == [ADA]
            everyone = {"type": "Person", "select": [{"path": ["earns"]}]}
            assert (await call("query", query=everyone))["values"] == ["900"]
        assert (kb.facts(), kb.search("Dutch"), [item.facts for item in kb.inbox()]) == ([cork], [], [(cork,)])
