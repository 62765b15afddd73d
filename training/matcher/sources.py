"""The sources of examples, cut into shards that processes can draw at once."""

import random
import time
from functools import cache
from pathlib import Path

from askback.english.cross_encoder import CrossEncoder
from askback.english.models import CROSS_ENCODER
from askback.qa.matcher import WORD_TOKENS
from training.matcher import domains, films, freebase, paraphrases, sheets, spider, turns
from training.matcher.batches import Batches
from training.matcher.examples import Examples

SOURCES = {
    "paraphrases": (paraphrases.add, 1),
    "Freebase": (freebase.add, 4),
    "renamed": (freebase.add_renamed, 4),
    "Spider": (spider.add, 4),
    "MetaQA": (films.add, 1),
    "domains": (domains.add, 8),
    "sheets": (sheets.add, 8),
    "turns": (turns.add, 1),
}
SHARDS = [(source, slice(at, None, count)) for source, (_, count) in SOURCES.items() for at in range(count)]


def batches(data: Path, source: str, shard: slice, seed: int, size: int) -> Batches:
    start, examples = time.monotonic(), Examples(_tokens, random.Random(f"{seed} {shard.start}"), shard)
    SOURCES[source][0](examples, data)
    counts = f"{len(examples.parses):,} parses, {len(examples.checks):,} groups of readings"
    print(f"{source}: {counts}, {time.monotonic() - start:.0f} s", flush=True)
    return Batches.of(examples, size)


@cache
def _tokens(word: str) -> list[int]:
    return _model().tokens(word, WORD_TOKENS)


@cache
def _model() -> CrossEncoder:
    return CROSS_ENCODER.load(CrossEncoder)
