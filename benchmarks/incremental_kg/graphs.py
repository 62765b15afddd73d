"""The three graphs, split as in section 4.1."""

import gzip
import json
from pathlib import Path
from random import Random
from typing import NamedTuple

import askback
from benchmarks.common import read_jsonl, read_tsv

GRAPHS = "fb15k-237", "yago3-10-quarter", "squad"


class Split(NamedTuple):
    train: list
    valid: list
    test: list
    unseen: list  # every fact of the entities that are kept back


def split(data: Path, graph: str, squad_facts: Path, seed: int) -> Split:
    random = Random(seed)
    if graph == "squad":
        facts = _squad_graph(data, squad_facts)
        random.shuffle(facts)
        tenth = len(facts) // 10
        parts = [facts[2 * tenth :], facts[:tenth], facts[tenth : 2 * tenth]]
    else:
        parts = [read_tsv(data / "kg" / graph / f"{name}.tsv.gz") for name in ("train", "valid", "test")]
    entities = sorted({entity for fact in parts[0] for entity in fact[::2]})
    kept_back = set(random.sample(entities, 50 if graph == "squad" else 100))
    seen = ([fact for fact in part if kept_back.isdisjoint(fact[::2])] for part in parts)
    return Split(*seen, [fact for part in parts for fact in part if not kept_back.isdisjoint(fact[::2])])


def squad_pairs(data: Path, count: int | None = None) -> list[tuple[str, str]]:
    """The file is shuffled, so its first lines are a sample."""
    return [(pair["question"], pair["answer"]) for pair in read_jsonl(data / "text/squad/train.jsonl.gz")[:count]]


def taught_facts(pairs: list[tuple[str, str]]) -> list[askback.Fact]:
    with askback.KnowledgeBase() as kb:
        kb.teach(pairs)
        return kb.facts()


def _squad_graph(data: Path, cache: Path) -> list:
    if not cache.exists():
        lines = "".join(json.dumps(fact) + "\n" for fact in taught_facts(squad_pairs(data)))
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(gzip.compress(lines.encode()))
    return list(map(tuple, read_jsonl(cache)))
