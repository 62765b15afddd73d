"""Sixteen clients at once on `askback serve`, with FB15k-237 loaded: 90% questions that need inference, 10% writes."""

import asyncio
import itertools
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import psutil

import askback
from benchmarks import common

WRITE_SHARE = 0.1
ASKBACK = [sys.executable, "-m", "askback"]


@dataclass
class Results:
    seconds: dict[str, list[float]] = field(default_factory=lambda: {"ask": [], "tell": []})
    statuses: Counter[str] = field(default_factory=Counter)
    acknowledged: list[Any] = field(default_factory=list)
    errors: int = 0


def prepare(folder: Path, location: Path) -> None:
    with askback.KnowledgeBase(location) as kb:
        kb.load(folder / "train.tsv.gz", names=[folder / "entities.tsv.gz", folder / "relations.tsv.gz"])
        kb.train()


def workload(folder: Path, seed: int) -> Iterator[tuple[str, Any]]:
    """Questions come from the test split and writes from the validation split. No question's answer is ever stored.

    Half of the questions are yes/no, and half have a blank.
    """
    stored, writes, unseen = (common.read_tsv(folder / f"{split}.tsv.gz") for split in ("train", "valid", "test"))
    answered = {pattern for triple in stored + writes for pattern in blanked(triple)}
    open_patterns = sorted({pattern for triple in unseen for pattern in blanked(triple)} - answered, key=str)
    rng = random.Random(seed)
    told, checked, asked = (itertools.cycle(rng.sample(rows, len(rows))) for rows in (writes, unseen, open_patterns))
    while True:
        yield ("tell", next(told)) if rng.random() < WRITE_SHARE else ("ask", next(rng.choice([checked, asked])))


def blanked(triple: Any) -> list[Any]:
    return [(triple[0], triple[1], None), (None, triple[1], triple[2])]


async def client(url: str, token: str, work: Iterator[tuple[str, Any]], until: float, results: Results) -> None:
    """Bare HTTP/1.1 on one connection, since a client library would take much of the CPU that is being measured."""
    address = urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    headers = f"Host: {address.netloc}\r\nAuthorization: Bearer {token}\r\nContent-Type: application/json"
    while (began := time.perf_counter()) < until:
        verb, triple = next(work)
        body = json.dumps({"question" if verb == "ask" else "what": triple})
        writer.write(f"POST /api/{verb} HTTP/1.1\r\n{headers}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
        results.seconds[verb].append(time.perf_counter() - began)
        if not head.startswith(b"HTTP/1.1 200"):
            results.errors += 1
        elif verb == "ask":
            results.statuses[json.loads(reply)["status"]] += 1
        else:
            results.acknowledged.append(triple)
    writer.close()


async def drive(url: str, token: str, work: Iterator[tuple[str, Any]], clients: int, seconds: float) -> Results:
    results, until = Results(), time.perf_counter() + seconds
    await asyncio.gather(*(client(url, token, work, until, results) for _ in range(clients)))
    return results


def cpu_seconds(pid: int) -> float:
    """Of a process and its children."""
    server = psutil.Process(pid)
    return sum(sum(process.cpu_times()[:2]) for process in [server, *server.children()])


def measure(location: Path, work: Iterator[tuple[str, Any]], arguments: Any) -> list[tuple[str, str]]:
    issue = [*ASKBACK, "token", location, "benchmark", "--role", "expert"]
    token = subprocess.run(issue, capture_output=True, text=True, check=True).stdout.strip()
    with subprocess.Popen([*ASKBACK, "serve", location, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            warm_up = asyncio.run(drive(url, token, work, arguments.clients, arguments.warm_up))
            began, cpu = time.perf_counter(), cpu_seconds(server.pid)
            results = asyncio.run(drive(url, token, work, arguments.clients, arguments.seconds))
            elapsed, cpu = time.perf_counter() - began, cpu_seconds(server.pid) - cpu
        finally:
            server.kill()  # with no chance to save anything
    acknowledged = warm_up.acknowledged + results.acknowledged
    with askback.KnowledgeBase(location) as kb:
        lost = len(set(acknowledged).difference(kb.facts()))
    everything = results.seconds["ask"] + results.seconds["tell"]
    return [
        ("Requests a second", f"{len(everything) / elapsed:.0f}"),
        ("All requests: median, p99", percentiles(everything)),
        ("Questions: median, p99", percentiles(results.seconds["ask"])),
        ("Writes: median, p99", percentiles(results.seconds["tell"])),
        ("Server CPU a request", f"{1000 * cpu / len(everything):.2f} ms"),
        ("Answers", ", ".join(f"{count:,} {status}" for status, count in results.statuses.most_common())),
        ("Errors", str(warm_up.errors + results.errors)),
        ("Acknowledged writes lost", f"{lost} of {len(acknowledged):,}"),
    ]


def percentiles(seconds: list[float]) -> str:
    return ", ".join(f"{1000 * value:.0f} ms" for value in np.percentile(seconds, [50, 99]))


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--warm-up", type=float, default=3, help="seconds of the same traffic before measuring")
    parser.add_argument("--kb", type=Path, help="keep the trained base here, to skip training the next time")
    arguments = parser.parse_args()
    folder = arguments.data / "kg" / "fb15k-237"
    with tempfile.TemporaryDirectory() as scratch:
        trained = arguments.kb or Path(scratch) / "trained.kb"
        if not trained.exists():
            prepare(folder, trained)
        location = Path(shutil.copy(trained, Path(scratch) / "served.kb"))
        common.print_table(["Measure", "Result"], measure(location, workload(folder, arguments.seed), arguments))


if __name__ == "__main__":
    main()
