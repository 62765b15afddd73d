import gzip
import random

import pytest

from askback import Question
from benchmarks.simulation import split
from benchmarks.simulation.user import User


@pytest.fixture
def parts(tmp_path):
    chance, folder = random.Random(0), tmp_path / "kg" / "random"
    pairs = [[f"e{n}" for n in chance.sample(range(150), 2)] for _ in range(400)]
    facts = sorted({fact for a, b in pairs for r in [f"r{chance.randrange(6)}"] for fact in [(a, r, b), (b, r, a)]})
    folder.mkdir(parents=True)
    for start, part in enumerate(["train", "valid", "test"]):
        lines = "".join("\t".join(fact) + "\n" for fact in facts[start::3])
        (folder / f"{part}.tsv.gz").write_bytes(gzip.compress(lines.encode()))
    return split.make(tmp_path, "random", seed=0)


def test_the_queries_are_balanced_unstored_and_of_every_sort(parts):
    true = {query for query, holds in parts.queries if holds}
    false = {query for query, holds in parts.queries if not holds}
    assert 2 * len(true) == len(parts.queries)
    assert true <= set(parts.whole) - set(parts.base)
    assert false.isdisjoint(parts.whole)
    assert len({(q[1] in parts.relations, parts.entities.issuperset(q[::2])) for q in true}) == 4


@pytest.mark.parametrize("mode", ["strict", "open"])
def test_the_user_never_reveals_a_query_in_either_direction(parts, mode):
    user, told = User(parts.user, mode, seed=0), []
    for (s, r, o), _ in parts.queries:
        for pattern in [(s, r, o), (s, r, None), (None, r, s), (s, None, o), (None, r, None), (o, None, None)]:
            while facts := user(Question(*pattern, "")):
                assert len(facts) == 1
                told += facts
    assert told
    assert {one for query, _ in parts.queries for one in (query, query[::-1])}.isdisjoint(told)


def test_only_the_open_user_fills_a_blank(parts):
    subject, relation, _ = parts.user[0]
    question = Question(subject, relation, None, "")
    assert User(parts.user, "strict", seed=0)(question) is None
    assert User(parts.user, "open", seed=0)(question)[0][:2] == (subject, relation)
