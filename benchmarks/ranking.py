"""Link prediction: filtered MRR on each graph's test split, from both ends, with ties at their mean rank."""

import argparse
import random
import time
from collections.abc import Iterator

import askback
from benchmarks import common

SOURCES = "paths", "similar entities", "TransE", "ComplEx"


def measure(arguments: argparse.Namespace, name: str, mode: str) -> list[object]:
    folder = arguments.data / "kg" / name
    valid, test = (common.read_tsv(folder / f"{split}.tsv.gz") for split in ("valid", "test"))
    asked = valid if arguments.split == "valid" else test
    asked = random.Random(arguments.seed).sample(asked, min(len(asked), arguments.sample or len(asked)))
    complete = [arguments.data / "kg" / graph / "train.tsv.gz" for graph in arguments.also_true]
    names = folder / "entities.tsv.gz"
    with askback.KnowledgeBase(exact_names=True) as kb:
        kb.load(folder / "train.tsv.gz", names=names if arguments.names and names.exists() else None)
        began, began_cpu = time.perf_counter(), time.process_time()
        if mode != "untrained":
            held_out = sorted(set(valid) - set(asked)) if mode == "held-out" else None
            kb.train(held_out=held_out, seconds=arguments.seconds, seed=arguments.seed, device=arguments.device)
        seconds = f"{time.perf_counter() - began:.0f} ({time.process_time() - began_cpu:.0f})"
        result = kb.evaluate(asked, also_true=valid + test + [t for path in complete for t in common.read_tsv(path)])
    alone = [result.by_source[source].mrr if source in result.by_source else "" for source in SOURCES]
    return [name, mode, seconds, result.mrr, result.hits_at_1, result.hits_at_10, *alone]


def rows(arguments: argparse.Namespace) -> Iterator[list[object]]:
    for name in arguments.graphs:
        for mode in arguments.modes:
            yield measure(arguments, name, mode)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("graphs", nargs="*", default=["fb15k-237", "wn18rr", "codex-s", "codex-m"])
    parser.add_argument("--modes", nargs="+", choices=["untrained", "trained", "held-out"], default=["trained"])
    parser.add_argument("--names", action="store_true", help="load the entities' names and descriptions")
    parser.add_argument("--split", choices=["test", "valid"], default="test", help="tune on valid")
    parser.add_argument("--sample", type=int, help="rank only this many triples")
    parser.add_argument(
        "--also-true", nargs="+", default=[], metavar="GRAPH", help="filter out these graphs' facts too"
    )
    parser.add_argument("--seconds", type=float, help="the time that training is given")
    parser.add_argument("--device", default="cpu")
    header = ["Graph", "Mode", "Training s (CPU s)", "MRR", "Hits@1", "Hits@10", *SOURCES]
    common.print_table(header, rows(parser.parse_args()))


if __name__ == "__main__":
    main()
