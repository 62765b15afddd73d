"""Learning without retraining: entities that training never saw, and the growing graphs of LKGE."""

import argparse
import random
from collections import Counter
from collections.abc import Iterator

import askback
from benchmarks import common

NEWCOMERS = 100
FACTS_OF_ONE = range(8, 200)


def newcomers(arguments: argparse.Namespace) -> Iterator[list[object]]:
    folder, chance = arguments.data / "kg" / arguments.graph, random.Random(arguments.seed)
    train, valid, test = (common.read_tsv(folder / f"{split}.tsv.gz") for split in ("train", "valid", "test"))
    degrees = Counter(entity for triple in train for entity in triple[::2])
    new = set(chance.sample(sorted(entity for entity, degree in degrees.items() if degree in FACTS_OF_ONE), NEWCOMERS))
    old, theirs = ([triple for triple in train if new.isdisjoint(triple[::2]) == wanted] for wanted in (True, False))
    chance.shuffle(theirs)
    told, asked = theirs[::2], theirs[1::2]
    old_test = [triple for triple in test if new.isdisjoint(triple[::2])]
    old_test = chance.sample(old_test, min(len(old_test), arguments.sample))

    with askback.KnowledgeBase(exact_names=True) as kb:

        def mrr(triples: list) -> float:
            return kb.evaluate(triples, also_true=theirs + valid + test).mrr

        kb.tell(old)
        kb.train(seed=arguments.seed)
        before = mrr(old_test)
        kb.tell(told)
        incremental, after = mrr(asked), mrr(old_test)
        kb.train(seed=arguments.seed)
        retrained = mrr(asked)
    yield ["New entities' other facts: MRR without retraining", incremental]
    yield ["The same after retraining", retrained]
    yield ["The first as a share of the second", incremental / retrained]
    yield ["Old test facts: MRR before the new entities", before]
    yield ["The same after them, without retraining", after]
    yield ["The loss", f"{before - after:.4f}"]


def lkge(arguments: argparse.Namespace) -> Iterator[list[object]]:
    folders, chance = [arguments.data / "kg" / "lkge-entity" / str(n) for n in range(5)], random.Random(arguments.seed)
    trains, valids, tests = (
        [common.read_tsv(f / f"{split}.tsv.gz") for f in folders] for split in ("train", "valid", "test")
    )
    valid, test = ([triple for snapshot in snapshots for triple in snapshot] for snapshots in (valids, tests))
    with askback.KnowledgeBase(exact_names=True) as kb:
        kb.tell(trains[0])
        kb.train(seed=arguments.seed)
        for snapshot in trains[1:]:
            kb.tell(snapshot)
        asked = valid if arguments.tune else test
        result = kb.evaluate(chance.sample(asked, min(len(asked), arguments.sample)), also_true=valid + test)
    yield ["LKGE ENTITY, trained on snapshot 0 and told 1 to 4: MRR on all five", result.mrr]


def main() -> None:
    parts = {"newcomers": newcomers, "lkge": lkge}
    parser = common.parser(__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    parser.add_argument("--graph", default="fb15k-237", help="for the newcomers")
    parser.add_argument("--sample", type=int, default=5000, help="test triples to rank")
    parser.add_argument("--tune", action="store_true", help="rank LKGE's validation triples instead")
    arguments = parser.parse_args()
    common.print_table(["Measure", "Value"], (row for part in arguments.parts for row in parts[part](arguments)))


if __name__ == "__main__":
    main()
