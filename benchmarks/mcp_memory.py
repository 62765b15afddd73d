"""One write and one search over MCP, against the reference memory server, with FB15k-237 in both."""

import asyncio
import json
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

from mcp import Client, StdioServerParameters

import askback
from benchmarks.common import parser, print_table, read_tsv

REFERENCE = "@modelcontextprotocol/server-memory@2026.8.31"


def memory_records(folder: Path) -> Iterator[dict]:
    for key, name, description in read_tsv(folder / "entities.tsv.gz"):
        texts = list(dict.fromkeys(filter(None, [name, description])))
        yield {"type": "entity", "name": key, "entityType": "topic", "observations": texts}
    for subject, relation, object in read_tsv(folder / "train.tsv.gz"):
        yield {"type": "relation", "from": subject, "to": object, "relationType": relation}


async def timed(server: StdioServerParameters, calls: dict[str, list[dict]]) -> dict[str, float]:
    """Each tool's median, in milliseconds."""
    medians = {}
    async with Client(server) as client:
        for tool, arguments in calls.items():
            times = []
            for one in arguments:
                start = perf_counter()
                result = await client.call_tool(tool, one)
                times.append(perf_counter() - start)
                assert not result.is_error and any(result.structured_content.values()), result
            medians[tool] = 1000 * median(times)
    return medians


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--calls", type=int, default=21)
    arguments = options.parse_args()
    records = list(memory_records(arguments.data / "kg" / "fb15k-237"))
    entities = [record for record in records if record.get("observations")]
    sample = random.Random(arguments.seed).sample(entities, arguments.calls)
    calls = {
        "create_entities": [
            {"entities": [{"name": f"New {n}", "entityType": "person", "observations": [f"Joined in week {n}"]}]}
            for n in range(arguments.calls)
        ],
        "create_relations": [
            {"relations": [{"from": f"New {n}", "to": entity["name"], "relationType": "likes"}]}
            for n, entity in enumerate(sample)
        ],
        "search_nodes": [{"query": entity["observations"][0]} for entity in sample],
    }
    with tempfile.TemporaryDirectory() as folder:
        memory, base = Path(folder) / "memory.jsonl", Path(folder) / "memory.kb"
        memory.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
        with askback.KnowledgeBase(base) as kb:
            kb.load(memory)
        environment = {**os.environ, "MEMORY_FILE_PATH": str(memory)}
        ours, theirs = (
            asyncio.run(timed(StdioServerParameters(command=command, args=rest, env=environment), calls))
            for command, *rest in ([sys.executable, "-m", "askback", "mcp", str(base)], ["npx", "--yes", REFERENCE])
        )
    rows = ([tool, f"{ours[tool]:.1f}", f"{theirs[tool]:.0f}", f"{theirs[tool] / ours[tool]:.0f}x"] for tool in calls)
    print_table(["Tool", "askback, ms", "Reference, ms", "Ratio"], rows)


if __name__ == "__main__":
    main()
