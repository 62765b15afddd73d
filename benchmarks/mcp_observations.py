"""Writes LoCoMo's observations over MCP, one a call, and then searches them for its questions."""

import asyncio
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from mcp import Client, StdioServerParameters

from benchmarks import common
from benchmarks.search.baselines import Baselines
from benchmarks.search.conversations import NO_ANSWER, TOP


async def measure(conversation: Any, base: Path, step: int, found: dict[str, list], times: dict[str, list]) -> None:
    turns = defaultdict(set)
    for observation in (one for chat in conversation["chats"] for one in chat["observations"]):
        turns[observation["about"], observation["text"]].update(observation["evidence"])
    keys, baselines = list(turns), Baselines([f"{about}: {text}" for about, text in turns])
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "askback", "mcp", str(base)], env=dict(os.environ)
    )
    async with Client(command) as client:

        async def call(tool: str, **arguments: Any) -> Any:
            start = perf_counter()
            result = await client.call_tool(tool, arguments)
            times[tool].append(1000 * (perf_counter() - start))
            assert not result.is_error, result
            return result.structured_content

        people = dict.fromkeys(about for about, _ in turns)
        await call("create_entities", entities=[{"name": name, "entityType": "person"} for name in people])
        for about, text in turns:
            await call("add_observations", observations=[{"entityName": about, "contents": [text]}])
        asked = [one for one in conversation["questions"] if one["category"] != NO_ANSWER and one["evidence"]]
        for one in asked[::step]:
            hits = (await call("search", text=one["question"], top=TOP, kinds=["observation"]))["items"]
            results = {
                "BM25": [keys[row] for row in baselines.by_words(one["question"], TOP)],
                "`search`": [(hit["key"], hit["text"]) for hit in hits],
                "Any observation at all": keys,
            }
            for method, observations in results.items():
                found[method].append(any(turns[key].intersection(one["evidence"]) for key in observations))


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--conversations", type=int, default=5)
    parser.add_argument("--step", type=int, default=1, help="ask every nth question")
    arguments = parser.parse_args()
    conversations = common.read_jsonl(arguments.data / "text" / "locomo" / "first-five.jsonl.gz")
    found, times = defaultdict(list), defaultdict(list)
    for conversation in conversations[: arguments.conversations]:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(measure(conversation, Path(folder, "memory.kb"), arguments.step, found, times))
    observed = np.array(found.pop("Any observation at all"))
    rows = ([method, np.mean(hits), np.array(hits)[observed].mean()] for method, hits in found.items())
    common.print_table(["An evidence turn among five", f"All {len(observed)}", f"{observed.sum()} observed"], rows)
    rows = ([tool, len(ms), *(f"{np.percentile(ms, p):.1f}" for p in (50, 90))] for tool, ms in times.items())
    common.print_table(["Tool", "Calls", "Median, ms", "p90, ms"], rows)


if __name__ == "__main__":
    main()
